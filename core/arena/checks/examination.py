"""Examines strategies: plays the drills, then plays them again to see whether the moves repeat.

The second pass runs in another process and another order. If a move differs, both passes are
repeated exactly. A strategy that then repeats itself depends on which games came before; one
that does not is random. Only moves count, so a cache of pure results is never a problem.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

from attrs import evolve, frozen

from commune.core.arena.checks import findings
from commune.core.arena.checks.findings import CheckResult, Coverage, Examined, Problem
from commune.core.arena.checks.trials import FirstPass, Moment, Trial, play_again, play_first
from commune.core.arena.loading.admission import admit
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import LIVE_CLASSES, read_entry
from commune.core.arena.planning.claims import claimed_variants, half_claims
from commune.core.arena.planning.keys import read_seed
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.selection import EVERY_FAMILY, check_rules, choose_variants
from commune.core.arena.playing.seat import Mishap
from commune.core.arena.pool.errands import Errand, count_jobs, given_limits, run_errands
from commune.core.arena.pool.worker import Death, Relay, Worker
from commune.core.families import BUILT_IN, family_of
from commune.core.game.family import Drill
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between

DEFAULT_SLOW = 1.0  # Seconds.
FIRST_PASS_SECONDS = 20.0  # Shared among the variants.
ADVICE = {
    findings.UNSEEDED: "Draw from self.rng. Do not go by the clock, a file, or the order of a set.",
    findings.CARRIED_STATE: (
        "Keep state on self, not in a class or a module. Deals repeat, so to remember a game is "
        "to see the others' cards."
    ),
}


@frozen(kw_only=True)
class Syllabus:
    """What to examine strategies in."""

    variants: Sequence[Any] | None
    rules: Mapping[str, Any] | None
    players: int | None
    slow: float


def check(
    strategies: Iterable[Any],
    *,
    variants: Any = None,
    rules: Mapping[str, Any] | None = None,
    players: int | None = None,
    slow: float | None = None,
    seed: int | str | None = None,
    jobs: int | None = None,
    isolate: bool | None = None,
    **limits: Any,
) -> CheckResult:
    names = variants if isinstance(variants, list | tuple | None) else [variants]
    slow = DEFAULT_SLOW if slow is None else slow
    require_between("slow", slow, 0.001, 10**6)
    check_rules(choose_variants(names or [EVERY_FAMILY]), rules or {})
    syllabus = Syllabus(variants=names, rules=rules, players=players, slow=slow)
    plan = Plan(
        entrants=(),
        settings=(),
        games=1,
        seed=read_seed(seed or 0),
        limits=given_limits(limits),
        isolate=bool(isolate),
    )
    entrants = admit(
        [read_entry(one, Path()) for one in strategies], plan.limits, isolate=plan.isolate
    )
    relay = Relay()
    exams = [_Examination(evolve(plan, entrants=(one,)), syllabus, relay) for one in entrants]
    examined = run_errands([exam.errand() for exam in exams], count_jobs(jobs))
    if not any(one.variants or one.problems for one in examined):
        raise InputError(examined[0].notices[0])
    return CheckResult(tuple(examined))


def drills_for(variant: Variant, players: int | None) -> list[Drill]:
    sizes = [players] if players else sorted({2, variant.most_players})
    drills = [drill for size in sizes for drill in family_of(variant).drills(variant, size)]
    return sorted(drills, key=lambda drill: drill.is_spare)


class _Stranger(Worker):
    """A worker that shares nothing with this process, not even the order of its sets."""

    def _start(self) -> None:
        hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
        with mock.patch.dict(os.environ, COMMUNE_START_METHOD="spawn", PYTHONHASHSEED=hash_seed):
            super()._start()


class _Examination:
    def __init__(self, plan: Plan, syllabus: Syllabus, relay: Relay) -> None:
        self._plan, self._syllabus, self._relay = plan, syllabus, relay
        self._entrant: Entrant = plan.entrants[0]
        self._problems: dict[tuple[str, str], Problem] = {}
        self._trials: dict[str, list[Trial]] = {}
        self._repeatable: list[Trial] = []  # Those of the last worker, in the order played.
        self._skipped: list[str] = []

    def errand(self) -> Errand[Examined]:
        entrant, asked = self._entrant, self._syllabus
        if entrant.error is not None:
            self._note(Problem(kind=findings.IMPORT, message=entrant.error))
            return self._result([])
        try:
            variants = claimed_variants(entrant, asked.variants, asked.rules, asked.players)
        except InputError as error:
            return self._result([*half_claims(entrant), str(error)])
        yield from self._first_pass(variants)
        yield from self._second_pass()
        notices = [] if asked.variants else half_claims(entrant)
        trials = [trial for trials in self._trials.values() for trial in trials]
        if any(trial.was_hurried for trial in trials):
            slowest = max(trial.slowest for trial in trials)
            notices.append(
                f"{entrant.label} took up to {slowest:.2f} s a decision; games were cut short."
            )
        return self._result(notices)

    def _first_pass(self, variants: Sequence[Variant]) -> Errand[None]:
        """A hang, a crash or a slow decision ends the examination of the methods that it is in."""
        given_up = set()
        slow, seconds = self._syllabus.slow, FIRST_PASS_SECONDS / len(variants)
        with Worker(self._plan.limits, self._relay) as worker:
            for variant in variants:
                if variant.decisions in given_up:
                    self._skipped.append(variant.name)
                    continue
                drills = drills_for(variant, self._syllabus.players)
                played = yield worker, partial(play_first, self._plan, drills, slow, seconds)
                self._read_first(played, drills)
                if isinstance(played, Death) or played.is_slow or played.trials[-1].is_fatal:
                    given_up.add(variant.decisions)
                    worker.stop()
                    self._repeatable = []
                else:
                    self._repeatable += played.trials

    def _read_first(self, played: FirstPass | Death, drills: Sequence[Drill]) -> None:
        trials = [] if isinstance(played, Death) else played.trials
        self._trials[drills[0].variant.name] = trials
        self._note_mishaps(trials)
        if isinstance(played, Death):
            self._note_mishap(Mishap.of_death(played), drills[played.position.game], None)
        elif played.is_slow:
            last, slow = trials[-1], self._syllabus.slow
            message = f"took {last.slowest:.2f} s over a decision; --slow allows {slow:g} s."
            self._note(_problem(findings.SLOW, message, last.drill, last.last))

    def _second_pass(self) -> Errand[None]:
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

    def _again(self, trials: list[Trial]) -> Errand[list[Trial]]:
        if not trials:
            return []
        source = self._entrant.source
        is_live = (source.location, source.class_name) in LIVE_CLASSES  # It may exist only here.
        with (Worker if is_live else _Stranger)(self._plan.limits, self._relay) as worker:
            played = yield worker, partial(play_again, self._plan, trials)
        if isinstance(played, Death):
            self._note_mishap(Mishap.of_death(played), trials[played.position.game].drill, None)
            return []
        self._note_mishaps(played)
        return [] if played[-1].is_fatal else list(played)

    def _note_mishaps(self, trials: Sequence[Trial]) -> None:
        for trial in trials:
            for mishap, moment in trial.mishaps:
                self._note_mishap(mishap, trial.drill, moment)

    def _note_mishap(self, mishap: Mishap, drill: Drill, moment: Moment | None) -> None:
        problem = _problem(mishap.kind.value, mishap.message, drill, moment)
        self._note(evolve(problem, traceback=mishap.stack), mishap.cause or problem.method or "")

    def _note(self, problem: Problem, cause: str = "") -> None:
        known = self._problems.setdefault((problem.kind, cause), problem)
        variants = tuple(dict.fromkeys([*known.variants, *problem.variants]))
        self._problems[problem.kind, cause] = evolve(known, variants=variants)

    def _result(self, notices: list[str]) -> Examined:
        return Examined(
            strategy=self._entrant.label,
            variants={name: _coverage(trials) for name, trials in self._trials.items()},
            problems=tuple(self._problems.values()),
            skipped=tuple(self._skipped),
            notices=tuple(dict.fromkeys(notices)),
        )


def _problem(kind: str, message: str, drill: Drill, moment: Moment | None) -> Problem:
    found = Problem(
        kind=kind, message=message, variants=(drill.variant.name,), players=drill.players
    )
    if moment is None:
        return found
    spots = moment.spots
    return evolve(found, method=moment.method, saw=moment.saw, spots=spots)


def _coverage(trials: Sequence[Trial]) -> Coverage:
    return Coverage(
        players=tuple(sorted({trial.drill.players for trial in trials})),
        games=len(trials),
        decisions=sum(len(trial.moves) for trial in trials),
        spots=tuple(
            spot
            for family in BUILT_IN
            for spot in family.spots
            if any(spot in trial.spots for trial in trials)
        ),
    )
