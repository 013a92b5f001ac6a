"""Plays drills inside a worker, and notes what the strategy did."""

import math
from collections.abc import Sequence
from random import Random
from time import perf_counter
from typing import Any

from attrs import define, field, frozen

from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.blocks import seed_shared_generators
from commune.core.arena.playing.seat import Faulted, Mishap, Seat, player_of, situation
from commune.core.arena.playing.watch import Watch
from commune.core.cards.deal import sample_deal
from commune.core.families import family_of
from commune.core.game.engine import GAME_OVER
from commune.core.game.family import Drill


@frozen(kw_only=True)
class Moment:
    """A decision, as a report shows it."""

    method: str
    saw: str
    spots: tuple[str, ...]


@define(kw_only=True)
class Trial:
    """How one drill went. Trials are equal if the strategy did the same in them."""

    drill: Drill
    moves: list[str] = field(factory=list)  # The strategy's; a fault stands in by its kind.
    spots: set[str] = field(factory=set, eq=False)
    mishaps: list[tuple[Mishap, Moment | None]] = field(factory=list, eq=False)
    slowest: float = field(default=0.0, eq=False)  # In seconds.
    last: Moment | None = field(default=None, eq=False)
    was_stopped: bool = field(default=False, eq=False)  # Before the game or the seat was done.
    was_hurried: bool = field(default=False, eq=False)

    @property
    def is_fatal(self) -> bool:
        """A strategy in a process of its own can hang or crash without taking the worker along."""
        return any(mishap.is_fatal for mishap, _ in self.mishaps)


@frozen(kw_only=True)
class FirstPass:
    trials: list[Trial]
    is_slow: bool = False  # Then the last trial ends with the slow decision.


def play_first(
    plan: Plan, drills: Sequence[Drill], slow: float, seconds: float, watch: Watch
) -> FirstPass:
    """After that many seconds, each drill is cut to what it needs to reach its spot."""
    trials: list[Trial] = []
    deadline = math.inf
    for number, drill in enumerate(drills):
        if drill.is_spare and perf_counter() > deadline:
            trials[-1].was_hurried = True
            break
        # Once may be a busy machine or a table being built, so a slow game is played again.
        for _ in range(2):
            game = _Game(plan, drill, number, watch)
            deadline = min(deadline, perf_counter() + seconds)
            trials.append(game.play(slow=slow, deadline=deadline))
            if trials[-1].is_fatal:
                return FirstPass(trials=trials)
            if trials[-1].slowest <= slow:
                break
            deadline += trials[-1].slowest
        else:
            return FirstPass(trials=trials, is_slow=True)
    return FirstPass(trials=trials)


def play_again(plan: Plan, trials: Sequence[Trial], watch: Watch) -> list[Trial]:
    """Each drill as far as it went before, or up to the first move that differs."""
    again: list[Trial] = []
    for number, trial in enumerate(trials):
        again.append(_Game(plan, trial.drill, number, watch).play(like=trial))
        if again[-1].is_fatal:
            break
    return again


class _Game:
    def __init__(self, plan: Plan, drill: Drill, number: int, watch: Watch) -> None:
        self._drill, self._trial, self._step = drill, Trial(drill=drill), 0
        variant, players = drill.variant, drill.players
        _, seed = block_keys(plan.seed, variant, drill.block, players)
        deal = sample_deal(players, seed, [drill.deck] if drill.deck else [])
        self._engine = variant.start(players, deal, variant.new_tally(players))
        self._rng = Random(seed + 1)
        self._seat: Seat | None = None
        self._view: Any = None
        watch.game(number)
        try:
            player_of(plan, 0, watch)  # First, since it may import NumPy.
            seed_shared_generators(seed)
            self._seat = Seat(plan, 0, variant, drill.seat, deal, watch)
        except Faulted as fault:
            self._trial.mishaps.append((fault.mishap, None))

    def play(
        self, *, slow: float = math.inf, deadline: float = math.inf, like: Trial | None = None
    ) -> Trial:
        trial, drill = self._trial, self._drill
        most = len(like.moves) if like and like.was_stopped else drill.decisions
        while self._seat is not None and not trial.is_fatal and self._reach_turn(self._seat):
            self._decide(self._seat)
            self._hear(self._seat)
            has_strayed = like is not None and like.moves[: len(trial.moves)] != trial.moves
            trial.was_hurried = perf_counter() > deadline and drill.spot in (None, *trial.spots)
            if has_strayed or trial.was_hurried or trial.slowest > slow or len(trial.moves) == most:
                trial.was_stopped = True
                break
        if self._seat is not None:
            self._seat.leave()
        trial.last = None if self._view is None else self._moment()
        return trial

    def _reach_turn(self, seat: Seat) -> bool:
        """Lets the partners play. False if the strategy has no more decisions to make."""
        engine, drill = self._engine, self._drill
        while engine.actor not in (GAME_OVER, drill.seat) and engine.is_in(drill.seat):
            engine.apply(drill.opponent(engine.view(), self._rng))
            self._hear(seat)
        return engine.actor == drill.seat

    def _hear(self, seat: Seat) -> None:
        self._step += 1
        try:
            if not self._trial.is_fatal:
                seat.hear(self._engine, self._step)
        except Faulted as fault:
            self._trial.mishaps.append((fault.mishap, None))

    def _decide(self, seat: Seat) -> None:
        engine, trial = self._engine, self._trial
        self._view, self._method = engine.view(), self._drill.variant.decisions[engine.decision]
        trial.spots.update(family_of(self._drill.variant).spots_in(self._view))
        started = perf_counter()
        try:
            trial.moves.append(seat.play(engine, self._step))
        except Faulted as fault:
            trial.mishaps.append((fault.mishap, self._moment()))
            trial.moves.append(f"({fault.mishap.kind.value})")
            engine.apply(engine.passive_move())
        trial.slowest = max(trial.slowest, perf_counter() - started)

    def _moment(self) -> Moment:
        saw = situation(self._drill.variant, self._view)
        return Moment(
            method=self._method,
            saw=saw,
            spots=tuple(family_of(self._drill.variant).spots_in(self._view)),
        )
