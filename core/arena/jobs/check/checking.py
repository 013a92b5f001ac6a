"""Checks strategies: plays the drills, then plays them again to see whether the moves repeat.

The second pass runs in another process and another order. If a move differs, both passes are
repeated exactly. A strategy that then repeats itself depends on which games came before; one
that does not is random. Only moves count, so a cache of pure results is never a problem.
"""

import math
import os
import time
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.loader import Loader
from commune.core.arena.bots.sources.entries import LIVE_CLASSES, lent, read_entry
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.faults import Fault
from commune.core.arena.jobs.check import findings
from commune.core.arena.jobs.check.drilling import Candidate, Moment, Trial
from commune.core.arena.jobs.check.findings import Checked, CheckResult, Coverage, Problem
from commune.core.arena.options import Selection
from commune.core.arena.planning.config import read_options
from commune.core.arena.planning.keys import read_seed
from commune.core.arena.planning.variants import candidate_variants, claimed_variants, half_claims
from commune.core.arena.process.worker import Worker
from commune.core.arena.runner.scheduler import Scheduler, Steps, call
from commune.core.families import family_of
from commune.core.game.family import Drill
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between

DEFAULT_SLOW = 1.0  # Seconds.
FIRST_PASS_SECONDS = 20.0  # Shared among the variants, as is the next.
FIRST_PASS_DECISIONS = 2000  # A strategy that learns may need hundreds of hands to change a move.
ADVICE = {
    findings.UNSEEDED: "Draw from self.rng. Do not go by the clock, a file, or the order of a set.",
    findings.CARRIED_STATE: (
        "Keep state on self, not in a class or a module. Deals repeat, so to remember a game is "
        "to see the others' cards."
    ),
}


def check(
    strategies: Iterable[object], *, slow: float | None = None, **options: object
) -> CheckResult:
    config = read_options("check", options, ("variants", "rules", "players", "seed"))
    slow, asked, limits = DEFAULT_SLOW if slow is None else slow, config.selection, config.limits
    require_between("slow", slow, 0.001, 10**6)
    candidate_variants(asked)
    seed = read_seed(asked.seed or 0)
    entrants = probe(lent([read_entry(one, Path()) for one in strategies], asked.share), limits)
    tasks = [
        _Check(entrant, Candidate(entrant=index, seed=seed), asked, slow).steps
        for index, entrant in enumerate(entrants)
    ]
    set_up = partial(Loader, entrants, limits)
    with closing(Scheduler[Loader, Checked](limits, config.execution.jobs, set_up)) as scheduler:
        checked = tuple(scheduler.map(tasks))
    if not any(one.variants or one.problems for one in checked):
        raise InputError(checked[0].notices[0])
    return CheckResult(checked)


def _drills(entrant: Entrant, variant: Variant, players: int | None, decisions: int) -> list[Drill]:
    """The family's, and then the same on other deals until they ask for so many decisions.

    Games against one kind of opponent stay together. What a strategy has learnt by a given game
    then differs widely between the passes, where a steady mix would teach it the same in both.
    """
    sizes = [players] if players else sorted({variant.fewest_players, variant.most_players})
    drills = [drill for size in sizes for drill in family_of(variant).drills(variant, size)]
    drills = [one for one in drills if entrant.obstacle(one.variant, one.players) is None]
    ordinary = [one for one in drills if one.spot is None]
    missing = decisions - sum(one.decisions for one in drills)
    rounds = math.ceil(missing / max(sum(one.decisions for one in ordinary), 1))
    stride = 1 + max((one.block for one in drills), default=0)
    more = [
        evolve(one, block=one.block + stride * turn, is_spare=True)
        for opponent in dict.fromkeys(one.opponent for one in ordinary)
        for turn in range(1, rounds + 1)
        for one in ordinary
        if one.opponent is opponent
    ]
    return sorted(drills, key=lambda drill: drill.is_spare) + more


class _Check:
    def __init__(
        self, entrant: Entrant, candidate: Candidate, asked: Selection, slow: float
    ) -> None:
        self._entrant, self._candidate, self._asked, self._slow = entrant, candidate, asked, slow
        self._problems: dict[tuple[str, str], Problem] = {}
        self._trials: dict[str, list[Trial]] = {}
        self._repeatable: list[Trial] = []  # Those of the last process, in the order played.
        self._skipped: list[str] = []
        self._seconds: dict[str, float] = {}

    def steps(self, worker: Worker[Loader]) -> Steps[Loader, Checked]:
        entrant, self._worker = self._entrant, worker
        if entrant.error is not None:
            self._note(Problem(kind=findings.IMPORT, message=entrant.error))
            return self._result([])
        for message in entrant.guard_notices():
            self._note(Problem(kind=findings.IMPORT, message=message))
            return self._result([])
        notices = [] if self._asked.variants else half_claims(entrant)
        try:
            variants = claimed_variants(entrant, self._asked, notices.append)
        except InputError as error:
            return self._result([*half_claims(entrant), str(error)])
        yield from self._first_pass(variants)
        yield from self._second_pass()
        trials = [trial for trials in self._trials.values() for trial in trials]
        if any(trial.was_hurried for trial in trials):
            slowest = max(trial.slowest for trial in trials)
            notices.append(
                f"{entrant.label} took up to {slowest:.2f} s a decision; games were cut short."
            )
        return self._result(notices)

    def _first_pass(self, variants: Sequence[Variant]) -> Steps[Loader, None]:
        """A hang, a crash or a slow decision ends the check of the methods that it is in."""
        given_up, slow, seconds = set(), self._slow, FIRST_PASS_SECONDS / len(variants)
        self._worker.restart(None)
        for variant in variants:
            if variant.decisions in given_up:
                self._skipped.append(variant.name)
                continue
            decisions = FIRST_PASS_DECISIONS // len(variants)
            drills = _drills(self._entrant, variant, self._asked.players, decisions)
            started = time.monotonic()
            played = yield from call(partial(self._candidate.play_first, drills, slow, seconds))
            self._seconds[variant.name] = time.monotonic() - started
            self._trials[variant.name] = trials = self._read(played, drills)
            if trials and not trials[-1].is_fatal and trials[-1].slowest <= slow:
                self._repeatable += trials
                continue
            if trials and not (last := trials[-1]).is_fatal:
                message = f"took {last.slowest:.2f} s over a decision; --slow allows {slow:g} s."
                self._note(_problem(findings.SLOW, message, last.drill, last.last))
            given_up.add(variant.decisions)
            self._worker.restart(None)
            self._repeatable = []

    def _second_pass(self) -> Steps[Loader, None]:
        first = self._repeatable
        shuffled = [*reversed(first), *first[:2], *first[-2:]]
        second = yield from self._again(shuffled)
        differing = [(old, new) for old, new in zip(shuffled, second, strict=False) if old != new]
        if not differing:
            return
        repeats = (yield from self._again(first)) == first
        repeats = repeats and (yield from self._again(shuffled)) == second
        kind = findings.CARRIED_STATE if repeats else findings.UNSEEDED
        when = "after other games" if repeats else "when the game was played again"
        for old, new in sorted(differing, key=lambda pair: first.index(pair[0])):
            moves = zip([*old.moves, "nothing"], [*new.moves, "nothing"], strict=False)
            before, after = next(pair for pair in moves if pair[0] != pair[1])
            message = f'played "{before}", but "{after}" {when}. {ADVICE[kind]}'
            self._note(_problem(kind, message, new.drill, new.last))

    def _again(self, trials: list[Trial]) -> Steps[Loader, list[Trial]]:
        """In an interpreter that shares nothing with this one, not even the order of its sets."""
        if not trials:
            return []
        source = self._entrant.source
        is_live = (source.location, source.class_name) in LIVE_CLASSES  # It may exist only here.
        hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
        self._worker.restart(None if is_live else os.environ | {"PYTHONHASHSEED": hash_seed})
        played = yield from call(partial(self._candidate.play_again, trials))
        again = self._read(played, [trial.drill for trial in trials])
        return [] if not again or again[-1].is_fatal else again

    def _read(self, played: list[Trial] | Fault, drills: Sequence[Drill]) -> list[Trial]:
        """Notes the faults. One that ended the worker leaves no trials."""
        if isinstance(played, Fault):
            self._note_fault(played, drills[max(played.game - 1, 0)], None)
            return []
        for trial in played:
            for fault, moment in trial.faults:
                self._note_fault(fault, trial.drill, moment)
        return played

    def _note_fault(self, fault: Fault, drill: Drill, moment: Moment | None) -> None:
        problem = _problem(fault.kind.value, fault.message, drill, moment)
        self._note(evolve(problem, traceback=fault.stack), fault.cause or problem.method or "")

    def _note(self, problem: Problem, cause: str = "") -> None:
        known = self._problems.setdefault((problem.kind, cause), problem)
        variants = tuple(dict.fromkeys([*known.variants, *problem.variants]))
        self._problems[problem.kind, cause] = evolve(known, variants=variants)

    def _result(self, notices: list[str]) -> Checked:
        return Checked(
            strategy=self._entrant.label,
            variants={name: _coverage(trials) for name, trials in self._trials.items()},
            problems=tuple(self._problems.values()),
            seconds=self._seconds,
            skipped=tuple(self._skipped),
            notices=tuple(dict.fromkeys(notices)),
        )


def _problem(kind: str, message: str, drill: Drill, moment: Moment | None) -> Problem:
    found = Problem(
        kind=kind, message=message, variants=(drill.variant.name,), players=drill.players
    )
    if moment is None:
        return found
    return evolve(found, method=moment.method, saw=moment.saw, spots=moment.spots)


def _coverage(trials: Sequence[Trial]) -> Coverage:
    spots = family_of(trials[0].drill.variant).spots if trials else ()
    return Coverage(
        players=tuple(sorted({trial.drill.players for trial in trials})),
        games=len(trials),
        decisions=sum(len(trial.moves) for trial in trials),
        spots=tuple(spot for spot in spots if any(spot in trial.spots for trial in trials)),
    )
