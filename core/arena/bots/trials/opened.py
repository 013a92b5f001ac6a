"""Picks a bot's own files out of all that its trial has opened."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import NamedTuple

from commune.core.arena.bots.files.inventory import home_of
from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.bots.tracing.installed import Tools, is_library
from commune.core.arena.bots.tracing.syscalls import Tracer
from commune.core.inputs.outputs import cache_home


class Opened(NamedTuple):
    read: frozenset[Path] | None  # And not written. None if this system cannot tell.
    sought: frozenset[Path]  # Today's files that it tried to open, and was not given.


def own_files_opened(tracer: Tracer, source: Source) -> Opened:
    if not tracer.has_seen_all:
        return Opened(None, frozenset())
    home, ended, cache = home_of(source), time.time(), cache_home()
    copy = Path(source.checkout.copy) if source.checkout else home
    places = [home, copy, source.now(home), source.working_folder, source.repository, Path.cwd()]
    programs = [one for name in tracer.programs if os.path.isfile(name) for one in _names_of(name)]  # noqa: PTH113
    tools = Tools(programs, map(Path.absolute, places))
    installed_home = (str(home),) if is_library(home) else ()
    # Such as an added family's, which an isolated bot's host imports afresh.
    modules = {getattr(one, "__dict__", {}).get("__file__") for one in list(sys.modules.values())}

    def is_others(name: str) -> bool:
        return name in modules or (is_library(name) and not name.startswith(installed_home))

    def own_names(file: Path, flags: int) -> Iterator[Path]:
        if file.is_file() and not tracer.began < file.stat().st_mtime < ended:
            for one in _names_of(str(file)):
                is_ours = is_others(str(one)) or (cache in one.parents and copy not in one.parents)
                if not (is_ours or tools.have(one, is_for_update=bool(flags & os.O_RDWR))):
                    yield one

    read, sought = set[Path](), set[Path]()
    for name, flags in tracer.flags.items():
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_DIRECTORY | os.O_PATH) or is_others(name):
            continue
        with suppress(OSError, ValueError):
            file = Path(source_from_cache(name) if "/__pycache__/" in name else name)
            if cache in file.parents and not file.exists():
                sought.update(own_names(source.original_of(file), flags))
            read.update(own_names(file, flags))
    shown = set(map(Path, source.shown))
    withheld = {one for one in read if shown and shown.isdisjoint([one, *one.parents])}
    return Opened(frozenset(read - withheld), frozenset(sought | withheld))


def _names_of(name: str) -> Iterator[Path]:
    """Both, where a link leads to the file, since the link may be pointed elsewhere."""
    yield (real := Path(name).resolve())
    if (plain := Path(os.path.normpath(name))).resolve() == real:
        yield plain
