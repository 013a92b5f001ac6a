"""Gives a revision the files that `--share` names, and says which other files it may not read."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlparse

from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.bots.tracing.installed import is_library, system_folders
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import cache_folder, replacing

CHECKOUT = re.compile(r".*\.revision(?=[/\\]files)")
# Before any bot adds to it. The first entry is the folder of the script, or the working folder.
IMPORT_PATH = (*sys.path[1:], *os.environ.get("PYTHONPATH", "").split(os.pathsep))


class Loan:
    """Files of the working tree are copied in. Any others are linked, so that `..` finds them."""

    def __init__(self, top: Path, shared: Sequence[Path]) -> None:
        for path in [one for one in shared if top.is_relative_to(one.resolve())]:
            raise InputError(f"--share {path} holds the whole repository. Name what the bot reads.")
        inside = [one for path in shared if top in path.parents for one in [path, *path.rglob("*")]]
        self._top, self.files = top, {one: one.stat() for one in inside if one.is_file()}
        ends = {one for path in shared for one in (path, path.resolve())}
        self._outside = sorted(one for one in ends if top not in one.parents)
        self._near = [one for one in self._outside if one.anchor == top.anchor]
        self._base = Path(os.path.commonpath([top.parent, *self._near]))
        self.place = top.relative_to(self._base)  # Of the repository, among those links.
        stamps = sorted((path, one.st_size, one.st_mtime_ns) for path, one in self.files.items())
        digest = hashlib.sha256(ascii([top, stamps, self._outside]).encode()).hexdigest()
        self.mark = f"-{digest[:12]}" if shared else ""

    def lay_out(self, root: Path, held: Collection[Path]) -> tuple[str, ...]:
        """Git's version of a file stands. Gives the paths outside the copy that may be read."""
        links = {root / path.relative_to(self._base): path for path in self._near}
        for link, path in links.items():
            with suppress(OSError):  # It is there, or links take a privilege, as on Windows.
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(path)
        for path in self.files.keys() - held:
            copy = root / path.relative_to(self._base)
            is_stale = not copy.exists() or copy.stat().st_mtime_ns != self.files[path].st_mtime_ns
            if is_stale and root in copy.resolve().parents:  # A link may lead to the user's file.
                with replacing(copy) as draft:
                    shutil.copy2(path, draft)
        return tuple(map(str, [*self._outside, *links]))


def reads_today(source: Source, reads: Mapping[str, str]) -> dict[str, str]:
    """A revision's reads, moved to the checkout that has what is shared as it is now."""
    assert source.checkout is not None
    home = CHECKOUT.findall(source.checkout.copy)[0]
    return {CHECKOUT.sub(lambda _: home, name): mark for name, mark in reads.items()}


def is_unlent(source: Source, path: Path) -> bool:
    """Whether it is a file of the user's outside the revision's repository, and not shared."""
    assert source.checkout is not None
    if not path.is_file():
        return False
    top, path = source.repository, path.resolve()
    known = [top, Path(source.checkout.copy), *map(Path, source.checkout.outside)]
    if any(map(path.is_relative_to, known)) or is_library(path):
        return False
    return not any(path.is_relative_to(one) and one not in top.parents for one in _installations())


@cache
def _installations() -> list[Path]:
    folders = [*system_folders(), *(Path(one) for one in IMPORT_PATH if one)]
    folders += [folder for folder, _, is_editable in installed_projects(IMPORT_PATH) if is_editable]
    with suppress(InputError):
        folders.append(cache_folder(""))
    return [one.resolve() for one in folders]


def installed_projects(import_path: Iterable[str]) -> Iterator[tuple[Path, Path, bool]]:
    """Each folder that pip has installed from, its dist-info, and whether it is editable."""
    for note in [one for at in import_path for one in Path(at).glob("*-info/direct_url.json")]:
        with suppress(OSError, ValueError, KeyError):
            origin = json.loads(note.read_bytes())
            yield _path_in(origin["url"]), note.parent, bool(origin["dir_info"].get("editable"))


def _path_in(url: str) -> Path:
    """The library's `url2pathname` takes 30 ms to import. On Windows a path begins with /C:."""
    host, path = map(unquote, urlparse(url)[1:3])
    return Path(f"//{host}{path}" if host else path.removeprefix("/" * (os.name == "nt")))
