"""Keeps copies of strategies' files in the cache, by content, and lays them out for play."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from attrs import evolve, field, frozen

from commune.core.arena.bots.sources.entries import Checkout, Kind, Source
from commune.core.arena.bots.tracing.reads import ABSENT, LISTED, VARIABLE, WRITTEN, hashed
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import cache_folder, replacing
from commune.core.inputs.paths import local_path
from commune.core.inputs.records import build, plain

MAX_MEGABYTES = 256
MAX_BYTES = MAX_MEGABYTES * MEGABYTE
MAX_FILES = 20_000
COPY_FOLDER = re.compile(r'(?<=File ")[^"]*[/\\]copies[/\\][0-9a-f]{16}[/\\]')  # In a traceback.
IN_A_COPY = re.compile(r".*[/\\]copies[/\\][0-9a-f]{16}[/\\](.+)")
LEFT_OUT = (
    "was not copied, since no trial read it. Name it under `include` in an entrant.toml, and "
    "enter the bot afresh"
)


@frozen(kw_only=True)
class Manifest:
    """What a copy holds. Its own hash names the copy. Other paths are relative to `top`."""

    top: str  # Where the files were.
    folder: str  # The working folder.
    roots: tuple[str, ...]  # Those from which it imported packages.
    files: dict[str, str]  # The hash of each one's content.
    programs: tuple[str, ...]  # The files that may be executed.
    left_out: tuple[str, ...]  # Neighbours that it must not take to be missing.
    # When each was last changed, in nanoseconds. One that is left out is then an empty file.
    times: dict[str, int] = field(factory=dict)
    folders: tuple[str, ...] = ()  # Even if they are empty.
    outside: dict[str, str] = field(factory=dict)  # Hashes of what it reads by an absolute path.

    def __attrs_post_init__(self) -> None:
        """It may come from a stranger's file."""
        for name in (self.folder, *self.roots, *self.files, *self.left_out, *self.folders):
            if PurePath(name).anchor or ".." in PurePath(name).parts or "\0" in name:
                raise InputError(f"a strategy's copy names {name!r:.80}, which is outside it.")

    def keep(self) -> str:
        return keep(json.dumps(plain(self), sort_keys=True).encode())


def hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _place_of(key: str) -> Path:
    if not re.fullmatch("[0-9a-f]{64}", key):
        raise InputError(f"a strategy's copy names {key!r:.80}, which is not a hash.")
    return cache_folder("contents") / key


def _holds(path: Path, key: str) -> bool:
    return path.is_file() and hash_of(path.read_bytes()) == key


def is_kept(key: str) -> bool:
    return _holds(_place_of(key), key)


def keep(content: bytes) -> str:
    if not is_kept(key := hash_of(content)):
        with replacing(_place_of(key)) as draft:
            draft.write_bytes(content)
    return key


def content_of(key: str) -> bytes:
    return _place_of(key).read_bytes()


def manifest_of(key: str) -> Manifest:
    try:
        return build(Manifest, json.loads(content_of(key)))
    except (json.JSONDecodeError, UnicodeDecodeError):
        raise InputError("the list of a strategy's copied files cannot be read.") from None


def _folder_of(key: str) -> Path:
    return cache_folder("copies") / key[:16]


def originals_read(key: str, reads: Mapping[str, str]) -> dict[str, str]:
    """What a copy read, wherever it was laid out, by the paths that its files had before."""
    manifest, found = manifest_of(key), dict[str, str]()
    for path, mark in reads.items():
        if inside := IN_A_COPY.fullmatch(path):
            name = PurePath(inside[1]).as_posix()
            old = str(Path(local_path(manifest.top), name))
            if name in manifest.files and mark != WRITTEN and not name.endswith(".py"):
                found[old] = manifest.files[name]  # Even if a program has since written to it.
            elif name in manifest.files or mark.startswith((ABSENT, LISTED, WRITTEN)):
                (found[old],) = hashed({str(_folder_of(key) / name): mark}).values()
        elif mark != VARIABLE and path not in manifest.outside:
            found[path] = mark
    return found


def tidy(key: str) -> None:
    """Removes the files that the strategy has added to its folder in earlier runs."""
    manifest, copy = manifest_of(key), _folder_of(key)
    own = {*manifest.files, *manifest.times}
    for path in copy.rglob("*"):
        if not (path.is_dir() or path.relative_to(copy).as_posix() in own):
            path.unlink(missing_ok=True)


def _is_untouched(path: Path, time: int | None) -> bool:
    """Told without opening it, which would be slow, and would pass for the strategy's read."""
    return path.is_file() and path.stat().st_mtime_ns == time


def lay_out(manifest: Manifest, copy: Path) -> None:
    """Makes the copy's folder, or mends it if the strategy has written over its files."""
    for name in (manifest.folder, *manifest.folders):
        (copy / name).mkdir(parents=True, exist_ok=True)
    for name, content in manifest.files.items():
        if not (
            _is_untouched(copy / name, manifest.times.get(name)) or _holds(copy / name, content)
        ):
            with replacing(copy / name) as draft:
                draft.write_bytes(content_of(content))
        (copy / name).chmod(0o755 if name in manifest.programs else 0o644)
    for name in manifest.times.keys() & {*manifest.files, *manifest.left_out}:
        path, time = copy / name, manifest.times[name]
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o755 if name in manifest.programs else 0o644)
        if path.stat().st_mtime_ns != time:
            with suppress(OverflowError):
                os.utime(path, ns=(time, time))


def laid_out(source: Source, key: str) -> Source:
    manifest, copy = manifest_of(key), _folder_of(key)
    lay_out(manifest, copy)
    checkout = Checkout(
        top=local_path(manifest.top),
        copy=str(copy),
        gaps={str(copy / name): LEFT_OUT for name in manifest.left_out},
        folder=manifest.folder,
        roots=manifest.roots,
        outside=tuple(manifest.outside),
    )
    folder = str(copy / manifest.folder) if source.kind is Kind.EXEC else source.folder
    return evolve(source, folder=folder, checkout=checkout)
