"""Stops a job once a bot has played without a file that it has today, or with one that it must not.

A trial sees only what a bot does at once, so this goes on through all of play.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import is_run, ready_to_play
from commune.core.arena.bots.files.reach import incidental
from commune.core.arena.bots.tracing.reads import Reads, files_in
from commune.core.arena.bots.trials.proofs import (
    ADVICE,
    names,
    refuse_withheld_paths,
    require_no_refusal,
    require_shown,
    require_within,
)
from commune.core.arena.bots.trials.trial import Table, try_out
from commune.core.arena.faults import NOBODY, Fault
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError, located


class Guard:
    def __init__(
        self, entrants: Sequence[Entrant], tables: Sequence[Table], limits: Limits, *, is_far: bool
    ) -> None:
        """`is_far` if they play on other machines."""
        self._entrants, self._limits, self._is_far = entrants, limits, is_far
        self._began = time.time()
        self._source = cache(lambda at: ready_to_play(entrants[at].source, limits))
        self._trial = cache(lambda at: try_out(entrants[at], tables, limits))

    def check(
        self, reads: Mapping[int, Reads], missed: Mapping[int, list[str]], faults: Sequence[Fault]
    ) -> None:
        """By entrant. A submission has no original that it could fall short of."""
        for at in sorted({*reads, *missed, *(one.entrant for one in faults)} - {NOBODY}):
            entrant = self._entrants[at]
            if entrant.sent or entrant.error or entrant.source.is_bundled:
                continue
            with located(entrant.label):
                if self._limits.isolate:
                    refuse_withheld_paths(reads.get(at, {}))
                if entrant.source.is_fixed or self._limits.sandbox or self._is_far:
                    for fault in [one for one in faults if one.entrant == at]:
                        require_no_refusal(fault)
                    paths = set(map(Path, missed.get(at, ())))
                    self._check(at, files_in(reads.get(at, {})), paths)

    def _check(self, at: int, read: Iterable[Path], missed: set[Path]) -> None:
        source = self._source(at)
        today = source.original_of
        lacking = {one for one in missed if today(one).exists() and not is_run(today(one))}
        if lacking:  # What its trial did without has been judged by its moves.
            is_proved = source.is_fixed or self._limits.sandbox
            lacking -= incidental(source, self._trial(at).missed if is_proved else missed)
        if source.is_fixed:
            require_within(source, read, lacking, self._began)
        if self._limits.sandbox:
            require_shown(source, set(map(today, lacking)))
        if self._is_far and (files := {one for one in lacking if one.is_file()}):
            raise InputError(f"it needs {names(files)}, which the cluster lacks. {ADVICE}.")
