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
from commune.core.arena.bots.tracing.reads import MAX_NOTED, UNHASHED, UNKNOWN, WRITTEN, Reads
from commune.core.arena.faults import Fault
from commune.core.arena.options import Limits
from commune.core.arena.process.file_uses import Named, Use
from commune.core.arena.process.trace import Trace
from commune.core.arena.process.worker import PENDING, Worker, wait_for
from commune.core.inputs.outputs import cache_home

T = TypeVar("T")


class Opened(NamedTuple):
    reads: Reads  # Unhashed.
    missed: set[Path]  # Asked for, but not there, or not shown to its sandbox.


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
        # Such as an added family's, which an isolated bot's host imports afresh.
        modules = [getattr(one, "__dict__", {}) for one in list(sys.modules.values())]
        self._modules = {one.get("__file__") for one in modules}
        self._programs: set[Path] = set()
        self._read, self._updatable, self._written = set[Path](), set[Path](), set[Path]()

    def among(self, named: Sequence[Named]) -> Opened:
        """What is new since the last time. A file that it only writes is left out."""
        by_use = self._by_use(named)
        written = self._newly_written(by_use)
        read = by_use[Use.READ] | by_use[Use.UPDATE] | set(filter(Path.is_file, by_use[Use.RUN]))
        rewritten = set(filter(Path.exists, read & self._written)) | (self._read & written)
        read = {one for one in read - self._written if not (one.is_dir() or is_run(one))}
        missed = set(filter(self._is_missing, read | (by_use[Use.LOOK] - self._written)))
        # It would read these if they were there. Imports look for much code that is no bot's.
        sought = missed - incidental(self._source, missed)
        read |= {one for one in sought if not (CODE.match(one.name) or one.exists())}
        new = {one for one in read - self._read if not self._is_ours(one)}
        if new and len(self._read) + len(new) > MAX_NOTED:
            return Opened(dict(UNKNOWN), missed)
        self._read |= new
        reads = dict.fromkeys(new, UNHASHED) | dict.fromkeys(rewritten, WRITTEN)
        return Opened({str(one): reads[one] for one in sorted(reads)}, missed)

    def _newly_written(self, by_use: Mapping[Use, set[Path]]) -> set[Path]:
        updatable = self._updatable | by_use[Use.UPDATE]
        written = by_use[Use.WRITE] | set(filter(self._has_changed, updatable))
        earlier = self._written if len(self._written) < MAX_NOTED else set()  # Temporary files.
        self._updatable, self._written = updatable - written, earlier | written
        return written

    def _by_use(self, named: Sequence[Named]) -> dict[Use, set[Path]]:
        programs = {one.name for one in named if one.use is Use.RUN and os.path.isfile(one.name)}  # noqa: PTH113
        self._programs.update(one for name in programs for one in _names_of(name))
        tools, by_use = Tools(self._programs, self._places), defaultdict[Use, set[Path]](set)
        for _, use, name in [one for one in named if not self._is_others(one.name)]:
            with suppress(OSError, ValueError):
                is_compiled = "/__pycache__/" in name
                file = source_from_cache(name) if is_compiled and use is Use.READ else name
                is_found = use is Use.LOOK and not self._shown and os.path.exists(name)  # noqa: PTH110
                if not (is_found or (is_compiled and file == name)):
                    by_use[use].update(filter(partial(self._is_own, use, tools), _names_of(file)))
        return by_use

    def _is_own(self, use: Use, tools: Tools, path: Path) -> bool:
        path = path if path.exists() else self._source.original_of(path)
        is_lock = use is Use.UPDATE and path.is_file() and not path.stat().st_size
        is_tools = self._is_others(str(path)) or tools.have(path, is_lock=is_lock)
        return not (is_tools or self._is_ours(path))

    def _is_ours(self, path: Path) -> bool:
        return str(path).startswith(self._cache) and not path.is_relative_to(self._copy)

    def _is_others(self, name: str) -> bool:
        return name in self._modules or (
            is_library(name) and not name.startswith(self._installed_home)
        )

    def _has_changed(self, path: Path) -> bool:
        """One that is gone was a journal or a lock."""
        for one in (path, self._source.original_of(path)):
            with suppress(OSError):
                return self._began < one.stat().st_mtime < time.time()
        return True

    def _is_missing(self, path: Path) -> bool:
        is_withheld = self._shown and self._shown.isdisjoint([path, *path.parents])
        return bool(is_withheld and path.is_file()) or not path.exists()


def _names_of(name: str) -> Iterator[Path]:
    """Both, where a link leads to the file, since the link may be pointed elsewhere."""
    yield (real := Path(name).resolve())
    if (plain := Path(os.path.normpath(name))) != real and plain.resolve() == real:
        yield plain
