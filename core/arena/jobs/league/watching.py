"""Sees which files of their copies a league's programs and C libraries open as they play."""

from collections.abc import Iterator
from pathlib import Path

from commune.core.arena.bots.cache.copies import LEFT_OUT, manifest_of
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.tracing.opened import Watch
from commune.core.arena.bots.tracing.reads import UNHASHED, Reads
from commune.core.arena.planning.plan import Plan
from commune.core.inputs.errors import InputError


class CopyWatch:
    """Where that cannot be seen, a program is taken to read all of its copy."""

    def __init__(self, plan: Plan, *, is_local: bool) -> None:
        self._entrants = plan.entrants
        self._unread: dict[int, set[Path]] = {}  # By entrant, as are the empty stand-ins.
        self._gaps: dict[int, dict[Path, str]] = {}
        for index, entrant in enumerate(plan.entrants):
            if entrant.source.copy and not (entrant.sent or entrant.error):
                manifest = manifest_of(entrant.source.copy)
                copy = Path(str(checked_out(entrant.source).own_folder))
                self._unread[index] = {copy / name for name in manifest.files}
                self._gaps[index] = {copy / name: name for name in manifest.left_out}
        every = [*self._unread.values(), *self._gaps.values()]
        folders = {path.parent for paths in every for path in paths}
        self._watch = Watch(folders) if folders and is_local else None

    def new_reads(self) -> Iterator[tuple[int, Reads]]:
        opened = self._watch and self._watch.files_read()
        for index, unread in self._unread.items():
            entrant, gaps = self._entrants[index], self._gaps[index]
            for path in gaps.keys() & (opened or ()):
                raise InputError(f"{entrant.label} reads {gaps[path]}, which {LEFT_OUT}.")
            is_program = entrant.source.starts_a_program
            if new := set(unread) if opened is None and is_program else unread & (opened or set()):
                unread -= new
                yield index, dict.fromkeys(map(str, sorted(new)), UNHASHED)

    def close(self) -> None:
        if self._watch:
            self._watch.close()
