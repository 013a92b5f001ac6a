"""Picks a bot's own files out of all that its processes have named."""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from commune.core.arena.bots.files.inventory import CODE, home_of, is_run
from commune.core.arena.bots.files.reach import incidental
from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.bots.tracing.installed import Tools, is_library
from commune.core.arena.bots.tracing.reads import (
    LISTED,
    MAX_NOTED,
    UNHASHED,
    UNKNOWN,
    WRITTEN,
    Reads,
    stamp_of,
)
from commune.core.arena.faults import Fault
from commune.core.arena.options import Limits
from commune.core.arena.process.file_uses import Named, Use
from commune.core.arena.process.sandbox import SCRATCH
from commune.core.arena.process.trace import Trace
from commune.core.arena.process.worker import PENDING, Worker, wait_for
from commune.core.inputs.outputs import cache_home

T = TypeVar("T")


class Opened(NamedTuple):
    reads: Reads  # Unhashed.
    missed: set[Path]  # Asked for, but not there, or not given to its sandbox.
    replaced: list[Path]  # Read again after somebody else has changed them.


def traced(
    source: Source, limits: Limits, call: Callable[[], T]
) -> tuple[T | Fault, Opened | None]:
    """Makes the call in a worker, whose prints are dropped. None if this system cannot tell."""
    files = OwnFiles(source, time.time())
    with closing(Trace()) as trace:
        worker = Worker(limits, partial(partial, call), trace)
        worker.show = len
        try:
            worker.send(_make)
            while (outcome := worker.outcome(wait_for([worker]))) is PENDING:
                pass
        finally:
            worker.stop()
        named = trace.take()
        return outcome, files.among(named) if trace.sees_all else None


def _make(call: Callable[[], T]) -> T:
    return call()


class OwnFiles:
    def __init__(self, source: Source, began: float) -> None:
        self._source, self._began, self._cache = source, began, f"{cache_home()}{os.sep}"
        home = home_of(source)
        self._copy = Path(source.checkout.copy) if source.checkout else home
        places = [home, self._copy, source.now(home), source.working_folder, source.repository]
        self._places = [one.absolute() for one in (*places, Path.cwd())]
        self._installed_home = (str(home),) if is_library(home) else ()
        self._shown = set(map(Path, source.shown))
        self._programs: set[Path] = set()
        self._stamps: dict[str, tuple[int, ...]] = {}  # Of each file, as it was first read.
        self._listed, self._imported = set[Path](), set[Path]()  # Folders.
        self._updatable, self._written = set[Path](), set[Path]()

    def among(self, named: Sequence[Named]) -> Opened:
        """What is new since the last time. A file that it only writes is left out."""
        again = {one for one in named if one.use is Use.READ and self._stamps.get(one.name)}
        by_use = self._by_use([one for one in named if one not in again])
        self._note_writes(by_use)
        programs = set(filter(Path.is_file, by_use[Use.RUN]))
        read = by_use[Use.READ] | by_use[Use.UPDATE] | programs
        rewritten = {one for one in self._written if str(one) in self._stamps}
        rewritten.update(filter(Path.exists, read & self._written))
        read = {one for one in read - self._written if not (one.is_dir() or is_run(one))}
        reread = {*read, *(Path(one.name) for one in again)} - self._written
        replaced = sorted(filter(self._is_replaced, reread))
        asked = read | by_use[Use.LOOK] | by_use[Use.LIST] | by_use[Use.RUN]
        missed = set(filter(self._is_missing, asked - self._written))
        # It would read these if they were there. Imports look for much code that is no bot's.
        sought = missed - incidental(self._source, missed)
        read |= {one for one in sought if not (CODE.match(one.name) or one.exists())}
        if self._shown:  # There it is read-only. SQLite would try again.
            missed |= by_use[Use.UPDATE] - by_use[Use.READ] - self._written
        reads = self._new_reads(read, by_use[Use.LIST])
        for path in map(str, rewritten):
            reads[path] = WRITTEN
            self._stamps.pop(path, None)
        return Opened(dict(sorted(reads.items())), missed, replaced)

    def _new_reads(self, read: set[Path], listed: set[Path]) -> Reads:
        """A bot that lists a folder and reads `a.pt` there may choose among all of `*.pt`."""
        new = [one for one in read if str(one) not in self._stamps and not self._is_ours(one)]
        if new and len(self._stamps) + len(new) > MAX_NOTED:
            return dict(UNKNOWN)
        self._stamps |= {str(one): stamp_of(str(one))[:2] for one in new}
        self._listed |= listed
        self._imported |= {one.parent for one in new if one.suffix == ".py"}  # Python lists those.
        folders = self._listed - self._imported
        chosen = [one for one in new if one.parent in folders and one.suffix and one.exists()]
        patterns = {str(one.with_name(f"*{one.suffix}")): LISTED for one in chosen}
        return dict.fromkeys(map(str, new), UNHASHED) | patterns

    def _note_writes(self, by_use: Mapping[Use, set[Path]]) -> None:
        updatable = self._updatable | by_use[Use.UPDATE]
        written = by_use[Use.WRITE] | set(filter(self._is_updated, updatable))
        earlier = self._written if len(self._written) < MAX_NOTED else set()  # Temporary files.
        self._updatable, self._written = updatable - written, earlier | written

    def _by_use(self, named: Sequence[Named]) -> dict[Use, set[Path]]:
        programs = {one.name for one in named if one.use is Use.RUN and os.path.isfile(one.name)}  # noqa: PTH113
        self._programs.update(one for name in programs for one in _names_of(name))
        is_own = partial(self._is_own, Tools(self._programs, self._places))
        by_use: dict[Use, set[Path]] = defaultdict(set)
        for _, use, name in [one for one in named if one.name and not self._is_others(one.name)]:
            with suppress(OSError, ValueError):
                if "/__pycache__/" in name:
                    name = source_from_cache(name if use is Use.READ else "")
                if self._shown and name.startswith(f"{SCRATCH}/"):  # Its $HOME there.
                    name = str(Path.home() / Path(name).relative_to(SCRATCH))
                if use is not Use.LOOK or self._shown or not os.path.exists(name):  # noqa: PTH110
                    by_use[use].update(filter(is_own, _names_of(name)))
        return by_use

    def _is_own(self, tools: Tools, path: Path) -> bool:
        path = path if path.exists() else self._source.original_of(path)
        return not (self._is_others(str(path)) or tools.have(path) or self._is_ours(path))

    def _is_ours(self, path: Path) -> bool:
        return str(path).startswith(self._cache) and not path.is_relative_to(self._copy)

    def _is_others(self, name: str) -> bool:
        is_installed = is_library(name) and not name.startswith(self._installed_home)
        return is_installed or _is_imported_here(name)

    def _is_updated(self, path: Path) -> bool:
        """By the bot, or else it holds no data: an empty or lost one is a lock or a journal."""
        for one in (path, self._source.original_of(path)):
            with suppress(OSError):
                is_empty = not (details := one.stat()).st_size or one.name.endswith("-shm")
                return is_empty or self._began < details.st_mtime < time.time()
        return True

    def _is_replaced(self, path: Path) -> bool:
        """Since it was first read. A copy's files are only ever mended."""
        first = self._stamps.get(str(path))
        is_copied = self._source.is_fixed and path.is_relative_to(self._copy)
        return bool(first) and not is_copied and first != stamp_of(str(path))[:2]

    def _is_missing(self, path: Path) -> bool:
        is_withheld = self._shown and self._shown.isdisjoint([path, *path.parents])
        return bool(is_withheld and path.is_file()) or not path.exists()


def _is_imported_here(file: str) -> bool:
    """Such as an added family's module, which an isolated bot's host imports afresh."""
    if not file.endswith((".py", ".so")):
        return False
    *parts, last = file.removesuffix("/__init__.py").split("/")
    parts.append(last.partition(".")[0])
    names = ["__main__", *(".".join(parts[at:]) for at in range(len(parts)))]
    return any(
        getattr(sys.modules.get(one), "__dict__", {}).get("__file__") == file for one in names
    )


def _names_of(name: str) -> Iterator[Path]:
    """Both, where a link leads to the file, since the link may be pointed elsewhere."""
    yield (real := Path(name).resolve())
    if (plain := Path(os.path.normpath(name))) != real and plain.resolve() == real:
        yield plain
