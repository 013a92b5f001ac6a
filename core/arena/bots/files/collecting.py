"""Collects a bot's files into the manifest of a new copy."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve

from commune.core.arena.bots.cache import copies
from commune.core.arena.bots.files.inventory import Files, is_hidden, listed
from commune.core.arena.bots.sources.entries import Kind, Source
from commune.core.arena.bots.tracing.importer import package_root
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

MOST_LEFT_OUT, MOST_FOLDERS = 2000, 200


def fits(paths: Collection[Path]) -> bool:
    size = sum(path.stat().st_size for path in paths)
    return len(paths) <= copies.MAX_FILES and size <= copies.MAX_MEGABYTES * MEGABYTE


def check_size(
    paths: Collection[Path], what: str = "would be copied. A copy may hold no more"
) -> None:
    if not fits(paths):
        raise InputError(f"over {copies.MAX_MEGABYTES} MB or {copies.MAX_FILES:,} files {what}.")


def copy_of(
    source: Source, files: Files, taken: Collection[Path], without: Collection[Path] = ()
) -> copies.Manifest:
    """Its other files are there but empty, so that a listing is the same and a read is noticed."""
    check_size(taken := sorted(set(taken)))
    rest = {*files.spare, *files.large, *files.private}.difference(taken, without)
    left_out = sorted(rest, key=lambda one: (is_hidden(one, files.home), len(one.parts), one))
    left_out = left_out[:MOST_LEFT_OUT]
    folders = [one for one in listed(files.home) if one.is_dir() and one not in without]
    folders = [one for one in folders if not is_hidden(one, files.home)][:MOST_FOLDERS]
    used = [path for path in files.used if path in taken]
    roots = sorted({package_root(path) for path in used if path.suffix == ".py"})
    working = source.working_folder
    working = working if source.now(working).anchor == source.now(files.home).anchor else files.home
    places = [working, *roots, *(path.parent for path in [*taken, *left_out, *folders])]
    top = os.path.commonpath([source.now(place) for place in places])

    def names(paths: Iterable[Path]) -> tuple[str, ...]:
        return tuple(source.now(path).relative_to(top).as_posix() for path in paths)

    every = [*taken, *left_out]
    times = [one.stat().st_mtime_ns for one in every]
    return copies.Manifest(
        top=top,
        folder=names([working])[0],
        roots=names(roots),
        files=dict(
            zip(names(taken), (copies.keep(one.read_bytes()) for one in taken), strict=True)
        ),
        programs=names(path for path in every if os.access(path, os.X_OK)),
        left_out=names(left_out),
        times=dict(zip(names(every), times, strict=True)),
        folders=names(folders),
    )


@contextmanager
def in_its_surroundings(source: Source) -> Iterator[Source]:
    """Its copy among links to all that is around the original, so that `..` leads somewhere."""
    assert source.checkout is not None
    top = Path(source.checkout.top)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve()
        copy = root / top.relative_to(top.anchor)
        shutil.copytree(source.checkout.copy, copy, symlinks=True, dirs_exist_ok=True)
        for real, place in zip(top.parents[:3], copy.parents, strict=False):
            with suppress(OSError):  # As on Windows, where links take a privilege.
                for path in islice(real.iterdir(), MOST_LEFT_OUT):
                    if not (place / path.name).exists():
                        (place / path.name).symlink_to(path)
        placed = evolve(source, checkout=evolve(source.checkout, copy=str(copy), gaps={}))
        is_program = source.kind is Kind.EXEC
        yield evolve(placed, folder=str(placed.working_folder)) if is_program else placed
