"""Sees which of their files programs and C libraries open in play, where a trial is too short."""

from contextlib import closing
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.cache.copies import LEFT_OUT, manifest_of
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.tracing.inotify import Watch
from commune.core.arena.bots.tracing.reads import UNHASHED
from commune.core.arena.bots.trials.nearby import files_to_watch, with_opened
from commune.core.arena.planning.plan import Plan
from commune.core.arena.runfile.writer import RunWriter
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import note_input


class PlayWatch:
    """Where that cannot be seen, a league's program is taken to read all of its copy."""

    def __init__(self, writer: RunWriter, plan: Plan) -> None:
        self._writer, self._entrants = writer, plan.entrants
        # By entrant: the files of its home, those of its league's copy, and the empty stand-ins.
        self._near: dict[int, set[Path]] = {}
        self._unread: dict[int, set[Path]] = {}
        self._gaps: dict[int, dict[Path, str]] = {}
        for index, entrant in enumerate(plan.entrants):
            if entrant.version and entrant.source.copy and not (entrant.sent or entrant.error):
                manifest = manifest_of(entrant.source.copy)
                copy = Path(str(checked_out(entrant.source).own_folder))
                self._unread[index] = {copy / name for name in manifest.files}
                self._gaps[index] = {copy / name: name for name in manifest.left_out}
            elif near := files_to_watch(entrant):
                self._near[index] = near
        self._watch: Watch | None = None
        self._read: set[Path] = set()

    def begin(self) -> None:
        every = [*self._near.values(), *self._unread.values(), *self._gaps.values()]
        if files := {path for paths in every for path in paths}:
            self._watch = Watch(files)

    def look(self) -> None:
        read = self._watch.files_read() if self._watch else None
        for index, unread in self._unread.items():
            entrant, gaps = self._entrants[index], self._gaps[index]
            for path in gaps.keys() & (read or ()):
                raise InputError(f"{entrant.label} reads {gaps[path]}, which {LEFT_OUT}.")
            is_program = entrant.source.starts_a_program
            if new := set(unread) if read is None and is_program else unread & (read or set()):
                unread -= new
                self._writer.add_reads(index, dict.fromkeys(map(str, sorted(new)), UNHASHED))
        self._note_near(read)

    def _note_near(self, read: set[Path] | None) -> None:
        if not self._near or read is None or read == self._read:
            return
        new, written, self._read = read - self._read, self._read - read, read
        run = self._writer.stored()
        entrants = list(run.plan.entrants)
        for index, near in self._near.items():
            entrants[index] = with_opened(entrants[index], new & near, written & near)
            for path in new & near:
                note_input(path, f"a strategy's file, read by {entrants[index].label}")
        self._writer.set_plan(evolve(run.plan, entrants=tuple(entrants)), settled=run.is_settled)

    def close(self) -> None:
        """After the workers have ended, since a program may write its log only then."""
        if self._watch:
            with closing(self._watch):
                self._note_near(self._watch.files_read())
