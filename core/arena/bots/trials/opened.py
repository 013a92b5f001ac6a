"""Picks a bot's own files out of all that its trial has opened."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path

from commune.core.arena.bots.files.inventory import home_of
from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.bots.tracing.installed import Tools, is_library
from commune.core.arena.bots.tracing.syscalls import Tracer
from commune.core.inputs.outputs import cache_home


def own_files_opened(tracer: Tracer, source: Source, began: float) -> frozenset[Path] | None:
    """Those that it has read and not written. None if this system cannot tell."""
    if not tracer.has_seen_all:
        return None
    home, ended, found, cache = home_of(source), time.time(), set[Path](), cache_home()
    copy = Path(source.checkout.copy) if source.checkout else home
    places = [home, copy, source.now(home), source.working_folder, source.repository.absolute()]
    programs = [one for name in tracer.programs if os.path.isfile(name) for one in _names_of(name)]  # noqa: PTH113
    tools, shown = Tools(programs, places), set(map(Path, source.shown))
    installed_home = (str(home),) if is_library(home) else ()

    def is_others(name: str) -> bool:
        return is_library(name) and not name.startswith(installed_home)

    for name, flags in tracer.flags.items():
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_DIRECTORY | os.O_PATH) or is_others(name):
            continue
        with suppress(OSError, ValueError):
            file = Path(source_from_cache(name) if "/__pycache__/" in name else name)
            if file.is_file() and not began < file.stat().st_mtime < ended:
                found |= {
                    one
                    for one in _names_of(str(file))
                    if not is_others(str(one))
                    and (copy in one.parents or cache not in one.parents)
                    and not (shown and shown.isdisjoint([one, *one.parents]))
                    and not tools.have(one, is_for_update=bool(flags & os.O_RDWR))
                }
    return frozenset(found)


def _names_of(name: str) -> Iterator[Path]:
    """Both, where a link leads to the file, since the link may be pointed elsewhere."""
    yield (real := Path(name).resolve())
    if (plain := Path(os.path.normpath(name))).resolve() == real:
        yield plain
