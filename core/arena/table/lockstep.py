"""Plays games in lockstep: side by side, asking each policy about all that wait for it."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from time import perf_counter_ns

import cython

from commune.core.arena.bots.seats.seat import Seat
from commune.core.arena.planning.plan import Lineup
from commune.core.arena.process.heartbeat import HEARTBEAT, Heartbeat
from commune.core.arena.table.open_game import OpenGame
from commune.core.game.strategies.notes import NOTEPAD
from commune.core.game.variant import Variant

IN_LOCKSTEP = -1  # On the heartbeat, and so in a fault, in place of the step.


class LockstepGame(OpenGame):
    """It keeps its `moves`, the `times` that they took in nanoseconds, and any `notes` on them."""

    def __init__(self, variant: Variant, number: int, lineup: Lineup, keeps_notes: bool) -> None:
        OpenGame.__init__(self, variant, len(lineup))
        self.number, self.lineup, self._keeps_notes = number, lineup, keeps_notes
        self.moves: list[object] = []
        self.times: list[object] = []
        self.notes: dict[int, object] = {}
        self._rngs: list[Random | None] = [None] * len(lineup)

    def rng(self) -> object:
        """That of the policy to move."""
        actor: cython.int = self.engine.actor
        if self._rngs[actor] is None:
            self._rngs[actor] = self.seats[actor].call("_own_rng", None)
        return self._rngs[actor]

    def _decide(self, seat: Seat) -> cython.int:
        view, started = self.engine.view(), perf_counter_ns()
        if self._keeps_notes:
            NOTEPAD.open(view)
        move = seat.decide(self.engine.decision, view)
        if self._keeps_notes and (note := NOTEPAD.close()) is not None:
            self.notes[len(self.moves)] = note
        return self.apply(move, perf_counter_ns() - started)

    def apply(self, move: object, nanoseconds: object) -> cython.int:
        self.engine.apply(move)
        self.moves.append(move)
        self.times.append(nanoseconds)
        return 0


def play_in_lockstep(games: Sequence[LockstepGame]) -> None:
    """Plays them to their ends."""
    heartbeat: Heartbeat = HEARTBEAT
    game: LockstepGame
    while games:
        waiting: dict[int, list[LockstepGame]] = {}  # By entrant.
        for game in games:
            heartbeat.game(game.number, IN_LOCKSTEP)
            if game.play_on():
                waiting.setdefault(game.lineup[game.engine.actor], []).append(game)
            else:
                game.leave()
        for batch in waiting.values():
            _decide_together(batch)
        games = [one for batch in waiting.values() for one in batch]


def _decide_together(games: Sequence[LockstepGame]) -> None:
    """The first game's instance answers for all, and each is charged an equal share of the time."""
    views, rngs, started = [], [], perf_counter_ns()
    game: LockstepGame
    for game in games:
        views.append(game.engine.view())
        rngs.append(game.rng())
    game = games[0]
    HEARTBEAT.game(game.number, IN_LOCKSTEP)
    moves = game.seats[game.engine.actor].call("_decide_batch", (views, rngs))
    share = (perf_counter_ns() - started) // len(games)
    for game, move in zip(games, moves, strict=True):
        game.apply(move, share)
