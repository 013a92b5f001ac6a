"""Plays drills inside a worker, and notes what the strategy did."""

import math
from collections.abc import Sequence
from random import Random
from time import perf_counter

from attrs import define, field, frozen

from commune.core.arena.bots.loader import Loader
from commune.core.arena.faults import Fault, FaultError
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.table.script import Game, situation
from commune.core.cards.deal import sample_deal
from commune.core.families import family_of
from commune.core.game.engine import GAME_OVER
from commune.core.game.family import Drill
from commune.core.game.views import View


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
    faults: list[tuple[Fault, Moment | None]] = field(factory=list, eq=False)
    slowest: float = field(default=0.0, eq=False)  # In seconds.
    last: Moment | None = field(default=None, eq=False)
    was_stopped: bool = field(default=False, eq=False)  # Before the game or the seat was done.
    was_hurried: bool = field(default=False, eq=False)

    @property
    def is_fatal(self) -> bool:
        """A strategy in a process of its own can hang or crash without taking the worker along."""
        return any(fault.is_strike for fault, _ in self.faults)


@frozen(kw_only=True)
class Candidate:
    """The entrant that is being checked. A fault's `game` is its drill's number, from 1."""

    entrant: int
    seed: int

    def play_first(
        self, drills: Sequence[Drill], slow: float, seconds: float, loader: Loader
    ) -> list[Trial]:
        """After that many seconds, each drill is cut to what it needs to reach its spot.

        If the last trial is a slow one, so was the same drill before it.
        """
        trials: list[Trial] = []
        deadline = math.inf
        for number, drill in enumerate(drills, 1):
            if drill.is_spare and perf_counter() > deadline:
                trials[-1].was_hurried = True
                break
            # Once may be a busy machine or a table being built, so a slow game is played again.
            for _ in range(2):
                game = _DrillGame(self, drill, number, loader)
                deadline = min(deadline, perf_counter() + seconds)
                trials.append(trial := game.play(slow=slow, deadline=deadline))
                if trial.is_fatal or trial.slowest <= slow:
                    break
                deadline += trial.slowest
            if trial.is_fatal or trial.slowest > slow:
                break
        return trials

    def play_again(self, trials: Sequence[Trial], loader: Loader) -> list[Trial]:
        """Each drill as far as it went before, or up to the first move that differs."""
        again: list[Trial] = []
        for number, trial in enumerate(trials, 1):
            again.append(_DrillGame(self, trial.drill, number, loader).play(like=trial))
            if again[-1].is_fatal:
                break
        return again


class _DrillGame:
    def __init__(self, candidate: Candidate, drill: Drill, number: int, loader: Loader) -> None:
        self._drill, self._trial, self._family = drill, Trial(drill=drill), family_of(drill.variant)
        _, seed = block_keys(candidate.seed, drill.variant, drill.block, drill.players)
        deal = sample_deal(drill.players, seed, [drill.deck] if drill.deck else [])
        self._game = Game(drill.variant, drill.players, deal, seed, number)
        self._rng = Random(seed + 1)
        self._asked: tuple[int, View] | None = None  # The latest decision, and its view.
        drill.variant.prepare()
        try:
            self._game.sit(drill.seat, loader.load(candidate.entrant))
        except FaultError as error:
            self._trial.faults.append((error.fault, None))

    def play(
        self, *, slow: float = math.inf, deadline: float = math.inf, like: Trial | None = None
    ) -> Trial:
        trial, drill = self._trial, self._drill
        most = len(like.moves) if like and like.was_stopped else drill.decisions
        while self._game.seats and self._reach_turn() and not trial.is_fatal:
            self._decide()
            self._hear()
            has_strayed = like is not None and like.moves[: len(trial.moves)] != trial.moves
            trial.was_hurried = perf_counter() > deadline and drill.spot in (None, *trial.spots)
            if has_strayed or trial.was_hurried or trial.slowest > slow or len(trial.moves) == most:
                trial.was_stopped = True
                break
        self._game.leave()
        trial.last = self._moment()
        return trial

    def _reach_turn(self) -> bool:
        """Lets the opponents play. False if the strategy has no more decisions to make."""
        engine, drill = self._game.engine, self._drill
        while engine.actor not in (GAME_OVER, drill.seat) and engine.is_in(drill.seat):
            self._game.apply(drill.opponent(engine.view(), self._rng))
            self._hear()
        return engine.actor == drill.seat

    def _hear(self) -> None:
        try:
            if not self._trial.is_fatal:
                self._game.tell(self._drill.seat)
        except FaultError as error:
            self._trial.faults.append((error.fault, None))

    def _decide(self) -> None:
        engine, trial = self._game.engine, self._trial
        self._asked = engine.decision, (view := engine.view())
        trial.spots.update(self._family.spots_in(view))
        started = perf_counter()
        try:
            trial.moves.append(self._family.recorded(self._game.decide(), view))
        except FaultError as error:
            trial.faults.append((error.fault, self._moment()))
            trial.moves.append(f"({error.fault.kind.value})")
            self._game.apply(engine.passive_move())
        trial.slowest = max(trial.slowest, perf_counter() - started)

    def _moment(self) -> Moment | None:
        if self._asked is None:
            return None
        variant, (decision, view) = self._drill.variant, self._asked
        spots = tuple(self._family.spots_in(view))
        return Moment(method=variant.decisions[decision], saw=situation(variant, view), spots=spots)
