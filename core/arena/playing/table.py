# cython: boundscheck=False, wraparound=False, initializedcheck=False, infer_types=True
"""The table loop: asks the strategies for their moves, and charges them for their faults."""

from collections.abc import Mapping, Sequence
from time import perf_counter_ns
from typing import Any

import cython

from commune.core.arena.playing.faults import STRIKE_KINDS, FaultKind, Foul, OnFault, kind_of
from commune.core.arena.playing.players import Player
from commune.core.arena.playing.referee import Referee
from commune.core.arena.playing.watch import Watch
from commune.core.cards.deal import Deal
from commune.core.game.engine import Engine, IllegalMove
from commune.core.game.tally import MAX_SEATS
from commune.core.game.variant import Variant

FORFEIT = "forfeit"  # In a game's moves, followed by the seat.
NEVER_FALLS_BACK = frozenset({FaultKind.BENCHED, FaultKind.SAT_OUT})

# Reading the clock costs as much as a quick decision, so after an entrant's first few decisions
# only every so many are timed. The gap is a prime above the largest table: it favours no seat.
ALWAYS_TIMED = cython.declare(cython.int, 16)
TIMING_GAP = cython.declare(cython.int, 61)

WORD = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
GOLDEN = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


def mix(digest: cython.ulonglong, value: cython.ulonglong) -> cython.ulonglong:
    """Adds a value to a running hash. Each step is reversible, so no single change is lost."""
    digest = (((digest ^ value) + 1) * GOLDEN) & WORD
    return digest ^ (digest >> 32)


class Table:
    """Plays games of one variant. After each, its public attributes describe that game."""

    def __init__(
        self, variant: Variant, on_fault: OnFault, referee: Referee, watch: Watch, thinking: Any
    ) -> None:
        """`thinking` gathers two numbers per entrant: nanoseconds, and the decisions that took."""
        self._variant = variant
        self._method_names, self._kinds = variant.decisions, len(variant.decisions)
        self._is_thinking = False
        self._falls_back = on_fault is OnFault.FALLBACK
        self._referee = referee
        self._watch = watch
        self._thinking = thinking
        self._until_timed = 0
        self._remote: list[Any] = []
        if not cython.compiled:
            self._entrants, self.faults = [0] * MAX_SEATS, [0] * MAX_SEATS

    def play(
        self,
        game: cython.longlong,
        engine: Engine,
        deal: Deal,
        lineup: Sequence[int],
        players: Mapping[int, Any],
    ) -> object:
        """`players` has each entrant's Player, or the error that keeps it from playing."""
        self._watch.game(game)
        self._game, self._engine = game, engine
        self._calls = self._hands_told = self.decisions = self.digest = 0
        self.moves: list[Any] = []
        self._methods: list[Any] = [None] * (engine.seats * self._kinds)
        self._listeners: list[Any] = []
        verdicts = self._referee.verdicts
        self._verdicts: list[Any] = list(verdicts.get(game, ())) if verdicts else []
        self._verdict_call = self._verdicts[0].call if self._verdicts else -2
        seat: cython.int
        for seat in range(engine.seats):
            self._entrants[seat], self.faults[seat] = lineup[seat], 0
        for seat in range(engine.seats):
            self._seat(seat, players[lineup[seat]], deal)
        while True:
            if self._hands_told < engine.hands and self._listeners:
                self._tell()
            elif engine.actor >= 0:
                self._decide()
            else:
                break
        while self._verdicts:  # An unseeded strategy may not come to the same call twice.
            self._serve_verdict()
        while self._remote:
            self._remote.pop().leave()
        return None

    def _seat(self, seat: cython.int, player: Any, deal: Deal) -> object:
        if not isinstance(player, Player):
            return self._charge(seat, player, True)
        while not self._begin_call(seat):
            if self.faults[seat]:
                return None
        loaded: Player = player
        first: cython.Py_ssize_t = seat * self._kinds
        kind: cython.Py_ssize_t
        try:
            bot = loaded.sit(self._variant, seat, deal.seat_keys[seat])
            if loaded.is_remote:
                self._remote.append(bot)
            for kind in range(self._kinds):
                self._methods[first + kind] = getattr(bot, self._method_names[kind])
            if loaded.listens:
                self._listeners.append((seat, bot.hand_ended))
        except BaseException as error:
            return self._charge(seat, error, True)
        self._watch.returned()
        return None

    def _decide(self) -> object:
        """Plays on, up to a fault or the end of a hand that someone wants to hear of."""
        try:
            self._play_on(self._engine)
        except BaseException as error:
            if not (self._is_thinking or isinstance(error, IllegalMove)):
                raise
            self._is_thinking = False
            self._charge(self._engine.actor, error, kind_of(error) in STRIKE_KINDS)
            if self._falls_back:
                self._apply(self._engine.passive_move())
        self._watch.returned()
        return None

    def _play_on(self, engine: Engine) -> cython.int:
        """The hot loop. A seat stays on the watch while its move is applied, since a strange
        move can run the seat's code.
        """
        while engine.actor >= 0 and not (self._hands_told < engine.hands and self._listeners):
            seat: cython.int = engine.actor
            method = self._methods[seat * self._kinds + engine.decision]
            if method is None:  # Its strategy is gone, and the run falls back on passive moves.
                self._apply(engine.passive_move())
            elif self._begin_call(seat):
                self._apply(self._think(seat, method, engine.view()))
        return 0

    def _think(self, seat: cython.int, method: Any, view: Any) -> Any:
        self._is_thinking = True
        self._until_timed -= 1
        cell: cython.int = 2 * self._entrants[seat]
        if self._until_timed > 0 and self._thinking[cell + 1] >= ALWAYS_TIMED:
            move = method(view)
        else:
            move = self._think_timed(cell, method, view)
        self._is_thinking = False
        return move

    def _think_timed(self, cell: cython.int, method: Any, view: Any) -> Any:
        """A sampled decision stands for the whole gap, so that a slow first one counts once."""
        weight: cython.int = TIMING_GAP if self._thinking[cell + 1] >= ALWAYS_TIMED else 1
        if self._until_timed <= 0:
            self._until_timed = TIMING_GAP
        started: cython.longlong = perf_counter_ns()
        move = method(view)
        ended: cython.longlong = perf_counter_ns()
        self._thinking[cell] += weight * (ended - started)
        self._thinking[cell + 1] += weight
        return move

    def _apply(self, move: object) -> cython.int:
        self.digest = mix(self.digest, self._engine.apply(move))
        self.decisions += 1
        self.moves.append(move)
        return 0

    def _tell(self) -> object:
        """Tells the listeners of the next hand that ended. Those who are out hear no more."""
        engine: Engine = self._engine
        summary = engine.summary(self._hands_told)
        self._hands_told += 1
        seat: cython.int
        for listener in self._listeners:
            seat, hand_ended = listener
            while listener in self._listeners and not self._begin_call(seat):
                pass
            if listener in self._listeners:
                try:
                    hand_ended(summary)
                except BaseException as error:
                    self._charge(seat, error, kind_of(error) in STRIKE_KINDS)
                self._watch.returned()
        if self._hands_told == engine.hands:
            self._listeners = [one for one in self._listeners if engine.is_in(one[0])]
        return None

    def _begin_call(self, seat: cython.int) -> cython.bint:
        """False if a verdict stood in for the call."""
        self._calls += 1
        if self._calls == self._verdict_call:
            self._serve_verdict()
            return False
        self._watch.calling(self._calls, seat, self._entrants[seat])
        return True

    def _serve_verdict(self) -> object:
        verdict = self._verdicts.pop(0)
        self._verdict_call = max(self._verdicts[0].call, self._calls + 1) if self._verdicts else -2
        return self._charge(verdict.seat, Foul(verdict.kind, verdict.message, verdict.stack), True)

    def _charge(self, seat: cython.int, error: Any, is_fatal: cython.bint) -> object:
        """A fatal fault leaves the seat without a strategy for the rest of the game."""
        if isinstance(error, MemoryError):
            raise error  # The worker is spoilt. The parent tries again in a fresh one.
        if self.faults[seat] == 0 or kind_of(error) in STRIKE_KINDS:
            self._referee.note(error, self._game, len(self.moves), seat, self._entrants[seat])
        self._watch.returned()
        self.faults[seat] += 1
        forfeits: cython.bint = not self._falls_back or kind_of(error) in NEVER_FALLS_BACK
        if is_fatal or forfeits:
            self._methods[seat * self._kinds : (seat + 1) * self._kinds] = [None] * self._kinds
            self._listeners = [one for one in self._listeners if one[0] != seat]
        if forfeits and self._engine.actor >= 0 and self._engine.is_in(seat):
            self._engine.forfeit(seat)
            self.digest = mix(self.digest, WORD - seat)
            self.moves.append(f"{FORFEIT} {seat}")
        return None
