"""Finds the files that a strategy needs in order to play somewhere else."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from commune.core.arena.bots.belongings import python_code, quoted_names
from commune.core.arena.bots.classes import file_of
from commune.core.arena.bots.copies import MAX_FILES, MAX_MEGABYTES, manifest_of
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Kind, Source
from commune.core.arena.bots.folders import is_searched
from commune.core.arena.bots.neighbours import files_used_by
from commune.core.arena.bots.programs import files_named_by, words_of
from commune.core.arena.bots.reads import WRITTEN
from commune.core.arena.bots.revisions import checked_out
from commune.core.arena.runfile.opening import is_run_file
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

SMALL_FILE = MEGABYTE  # A larger one travels only if the strategy's code names it.


def files_read(entrant: Entrant) -> list[Path]:
    paths = [Path(path) for path, mark in entrant.reads.items() if mark != WRITTEN]
    files = [path for path in paths if may_travel(path) and not is_run(path)]
    return [path for path in files if path == path.resolve()]  # A link's target is noted too.


def files_lacking(old: Entrant, other: Entrant) -> list[Path]:
    """What one read in the working tree and a revision names but lacks, like an ignored model."""
    if (checkout := checked_out(old.source).checkout) is None:
        return []
    top, copy = Path(checkout.top), Path(checkout.copy)
    read = [path.relative_to(top) for path in files_read(other) if path.is_relative_to(top)]
    names = quoted_names([path for path in files_read(old) if path.suffix == ".py"])
    return [path for path in read if path.name in names and not (copy / path).exists()]


def files_needed(source: Source) -> set[Path]:
    """An installed package stays behind: the cluster must have its own."""
    if source.copy is not None and source.checkout is not None:
        return {Path(source.checkout.copy, name) for name in manifest_of(source.copy).files}
    if source.kind is Kind.EXEC:
        words = words_of(source.location)
        code = [path for path in files_named_by(source) if str(path) not in words]
    elif source.checkout is not None:
        whole = set(files_below(Path(source.checkout.copy)))
        if _fits(whole) or source.kind is not Kind.FILE:
            return whole
        words, code = [], files_used_by(file_of(source))
    else:
        words, code = [], python_code(source)
    names = {*words, *quoted_names(code)}
    homes = {path.parent for path in code}
    searched = homes | {Path(source.folder or Path.cwd())}
    data = [path for folder in homes for path in _small_files(folder)]
    data += [path for folder in searched for path in _named_files(folder, names)]
    return {*code, *(path for path in data if not is_run(path))}


def _small_files(folder: Path) -> list[Path]:
    files = filter(may_travel, folder.iterdir())
    return [path for path in files if path.stat().st_size <= SMALL_FILE]


def _named_files(folder: Path, names: set[str]) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name in names and may_travel(path):
            yield path
        elif path.name in names and path.is_dir() and is_searched(path):
            yield from files_below(path)


def files_below(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if is_searched(Path(parent, name))]
        yield from filter(may_travel, (Path(parent, name) for name in names))


def may_travel(path: Path) -> bool:
    return not path.name.startswith(".") and path.is_file() and os.access(path, os.R_OK)


def is_run(path: Path) -> bool:
    """Or its journal or its lock. A run file holds a seed, and no strategy has a use for one."""
    run = Path(re.sub(r"(-journal|-wal|-shm|\.lock)$", "", str(path)))
    if run != path and may_travel(run):
        return is_run(run)
    if Path(f"{path}.lock").exists() and not Path(f"{path}.lock").stat().st_size:
        return True  # It is being written, and closing it here would undo SQLite's locks.
    return is_run_file(path)


def _fits(paths: set[Path]) -> bool:
    size = sum(path.stat().st_size for path in paths)
    return len(paths) <= MAX_FILES and size <= MAX_MEGABYTES * MEGABYTE


def check_size(paths: set[Path], consequence: str) -> None:
    if not _fits(paths):
        raise InputError(f"over {MAX_MEGABYTES} MB or {MAX_FILES:,} files {consequence}.")
