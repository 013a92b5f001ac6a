"""Makes the copy of a strategy that a league keeps, and says which files make it this version."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.belongings import python_code, quoted_names
from commune.core.arena.bots.copies import Manifest, hash_of, keep, manifest_of
from commune.core.arena.bots.entrants import Entrant, Version
from commune.core.arena.bots.entries import LIVE_CLASSES, Entry, Kind
from commune.core.arena.bots.folders import is_searched
from commune.core.arena.bots.neighbours import files_used_by, package_root
from commune.core.arena.bots.probe import probe
from commune.core.arena.bots.programs import files_named_by, words_of
from commune.core.arena.bots.reads import file_hash, is_library
from commune.core.arena.options import Limits
from commune.core.arena.runner.files import (
    check_size,
    files_below,
    files_read,
    is_run,
    may_travel,
)
from commune.core.inputs.errors import InputError, located

MAX_LEFT_OUT = 200
BLANK = re.compile(r"\{[^{}]*\}|%\d*[sd]")  # In a name that is filled in later.
TOO_LARGE = "would be copied. A version may hold no more"


def as_version(entrant: Entrant, limits: Limits) -> Entrant:
    """The entrant as it loads from a copy of its files, which is now in the cache."""
    if entrant.source.is_bundled:
        return evolve(entrant, version=Version(identity=_identity(entrant, [])))
    if entrant.sent:  # It is a copy already.
        contents = list(manifest_of(str(entrant.source.copy)).files.items())
        return evolve(entrant, version=Version(identity=_identity(entrant, contents)))
    with located(entrant.label):
        files = _Files(entrant)
        source = evolve(files.source, copy=files.manifest().keep(), checkout=None)
        identity = _identity(entrant, files.marks())
        text = "its copy"
        entry = Entry(source=source, text=text, label=entrant.label, parameters=entrant.parameters)
        (copied,) = probe([entry], limits)
    return evolve(copied, source=source, reads={}, version=Version(identity=identity))


def _identity(entrant: Entrant, files: list[tuple[str, str]]) -> str:
    source = entrant.source
    name = "" if source.kind is Kind.FILE else source.location
    play = entrant.fingerprint if source.is_bundled else ""
    parts = [name, source.class_name, play, entrant.parameters, sorted(files)]
    return hash_of(json.dumps(parts, sort_keys=True).encode())


class _Files:
    """Its code, what its import read, and the data that its code names.

    Unlike a cluster's bundle it takes no other neighbour: a rival's upload is no new version.
    """

    def __init__(self, entrant: Entrant) -> None:
        self.source = source = entrant.source
        self._checkout = source.checkout
        if source.kind is Kind.NAME or (source.location, source.class_name) in LIVE_CLASSES:
            raise InputError("a league keeps a copy of each strategy, so enter it by its file.")
        self._folder = self._then(Path(source.folder or "") if self._is_program else Path.cwd())
        read = [path for path in files_read(entrant) if not self._is_of_a_tool(path)]
        self._roots = sorted({package_root(path) for path in read if path.suffix == ".py"})
        code = self._program_code() if self._is_program else self._python_code()
        if not code:
            raise InputError(
                "none of its files is outside the installed packages, so a league cannot keep a "
                "copy of it. Enter it by its file."
            )
        self._main = code[0]
        code = [*code, *(path for path in read if path.suffix == ".py")]
        self._searched = sorted({self._folder, *(path.parent for path in code)})
        self._paths = {*code, *read, *self._named_by(code)}
        check_size(self._paths, TOO_LARGE)

    @property
    def _is_program(self) -> bool:
        return self.source.kind is Kind.EXEC

    def _is_of_a_tool(self, path: Path) -> bool:
        """Such as a library's cache in a hidden folder."""
        path = self._now(path)
        shared = os.path.commonpath([path, self.source.folder or Path.cwd()])
        is_hidden = any(part.startswith(".") for part in path.relative_to(shared).parts)
        own = Path(self.source.location).parent
        return is_hidden and not (self.source.kind is Kind.FILE and path.is_relative_to(own))

    def _then(self, path: Path) -> Path:
        """Where a file of the working tree is at the revision."""
        if self._checkout is None or not path.is_relative_to(self._checkout.top):
            return path
        return Path(self._checkout.copy, path.relative_to(self._checkout.top))

    def _now(self, path: Path) -> Path:
        if self._checkout is None or not path.is_relative_to(self._checkout.copy):
            return path
        return Path(self._checkout.top, path.relative_to(self._checkout.copy))

    def _python_code(self) -> list[Path]:
        source = self.source
        if source.kind is Kind.FILE:
            main = self._then(Path(source.location))
            root = package_root(main)
            package = root / main.relative_to(root).parts[0]
            modules = [path for path in files_below(package) if path.suffix == ".py"]
            return [*files_used_by(main), *modules]  # A module may be imported late.
        for root in [self._then(Path(source.folder or "")), *self._roots]:
            if code := python_code(evolve(source, folder=str(root))):
                self.source = evolve(source, folder=str(self._now(root)))
                return sorted(code)
        return []

    def _program_code(self) -> list[Path]:
        words = words_of(self.source.location)
        for path in map(Path, words):
            is_tool = is_library(path) or (path.parents[1:2] and not is_searched(path.parents[1]))
            if path.is_absolute() and os.path.exists(path) and not is_tool:  # noqa: PTH110
                raise InputError(
                    f"its command names {path}, so it would not play from the league's copy. "
                    "Give a path from the working folder."
                )
        code = [path for path in files_named_by(self.source) if str(path) not in words]
        for path in code:  # It grows by the neighbours that these import.
            if path.suffix == ".py":
                code += [one for one in files_used_by(path) if one not in code]
            elif path.suffix:
                names = quoted_names([path])
                kin = sorted(filter(may_travel, path.parent.glob(f"*{path.suffix}")))
                code += [one for one in kin if one not in code and names & {one.stem, one.name}]
        return code

    def _named_by(self, code: list[Path]) -> Iterator[Path]:
        names = quoted_names(code)
        names |= set(words_of(self.source.location) if self._is_program else ())
        blanked = {BLANK.sub("*", name) for name in names}
        patterns = [one for one in blanked if "*" in one and re.search(r"\.\w+$", one)]
        # The working folder is everybody's, so `*.txt` is too wide a net there.
        homes, narrow = {path.parent for path in code}, [one for one in patterns if one[0] != "*"]
        for path in self._neighbours():
            fitting = patterns if path.parent in homes else narrow
            if path.name in names or any(fnmatchcase(path.name, one) for one in fitting):
                found = [path] if may_travel(path) else files_below(path) if path.is_dir() else []
                yield from (one for one in found if not is_run(one))

    def _neighbours(self) -> list[Path]:
        folders = filter(Path.is_dir, self._searched)
        paths = sorted(path for folder in folders for path in folder.iterdir() if is_searched(path))
        if self._checkout is None:
            return paths
        today = Path(self._checkout.top)
        return [path for path in paths if not today.is_relative_to(path)]

    def marks(self) -> list[tuple[str, str]]:
        """The same wherever the strategy's folder is, and whatever its own file is called."""

        def name(path: Path) -> str:
            homes = filter(path.is_relative_to, (self._main.parent, self._folder))
            return os.path.relpath(path, next(homes, self._main.parent)).replace(os.sep, "/")

        return [("" if path == self._main else name(path), file_hash(path)) for path in self._paths]

    def manifest(self) -> Manifest:
        folders = [*self._searched, *self._roots, *(path.parent for path in self._paths)]
        top = os.path.commonpath([self._now(folder) for folder in folders])

        def names(paths: Iterable[Path]) -> tuple[str, ...]:
            return tuple(self._now(path).relative_to(top).as_posix() for path in paths)

        paths = sorted(self._paths)
        used = {*paths, *(above for one in [*paths, self._folder / "_"] for above in one.parents)}
        others = [one for one in self._neighbours() if one not in used and one.suffix != ".py"]
        return Manifest(
            top=top,
            folder=names([self._folder])[0],
            roots=names(self._roots),
            files=dict(zip(names(paths), (keep(one.read_bytes()) for one in paths), strict=True)),
            programs=names(path for path in paths if os.access(path, os.X_OK)),
            left_out=names(others[:MAX_LEFT_OUT]),
        )
