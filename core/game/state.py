# cython: binding=True, nonecheck=True
# cc: -O2
"""The base class of the forward model: one hand, with every card dealt, for a search to play on."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random
from typing import TYPE_CHECKING, Any

import cython

from commune.core.cards.stream import Stream
from commune.core.game.engine import IllegalMove

ORIGIN = "states come from view.sample_state or rules.new_state"


def stream_from(rng: Random) -> Stream:
    stream: Stream = Stream.__new__(Stream)
    stream.restart(rng.getrandbits(64), 0, 0)
    return stream


class State:
    """One hand with all its cards dealt. `seat` is the one to move, or None once it is over.

    It is its deal and the moves made since. A copy is just those, so it costs little until it is
    used, when it plays them on an engine of its own.
    """

    if TYPE_CHECKING:  # Compiled, state.pxd declares these.
        seat: int | None
        _moves: list[object]
        _has_engine: bool

    def __init__(self) -> None:
        raise TypeError(ORIGIN)

    def view(self) -> Any:
        """What the seat to move knows, as its strategy would be shown it."""
        if self.seat is None:
            raise ValueError("the hand is over: no seat has a decision to view.")
        self._catch_up()
        return self._view()

    def apply(self, move: object) -> None:
        """Plays the move of `seat`. An illegal one raises IllegalMove, and changes nothing."""
        if self.seat is None:
            raise IllegalMove("the hand is over: no move is legal.")
        self._catch_up()
        self._step(move)
        self._moves.append(move)

    def play_out(self, rng: Random) -> tuple[int, ...]:
        """Plays random legal moves to the end of the hand, and gives `returns`."""
        stream: Stream = stream_from(rng)
        self._catch_up()
        while self.seat is not None:
            move = self._random_move(stream)
            self._step(move)
            self._moves.append(move)
        return self._returns()

    @property
    def returns(self) -> tuple[int, ...]:
        """By seat, once the hand is over: net chips, or in a bluffing game -1 for its loser."""
        if self.seat is not None:
            raise ValueError("the hand is not over, so it has no returns yet.")
        self._catch_up()
        return self._returns()

    def key(self) -> Hashable:
        """Equal for two states of one hand exactly when the seat to move cannot tell them apart."""
        self._catch_up()
        key: Hashable = self._key()
        return key

    def copy(self) -> State:
        twin: State = self._same_deal()
        twin.seat, twin._moves, twin._has_engine = self.seat, self._moves.copy(), False
        return twin

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def _begin(self, seat: cython.int) -> State:
        self.seat, self._moves, self._has_engine = seat, [], False
        return self

    def _catch_up(self) -> cython.int:
        if not self._has_engine:
            if self._moves is None:  # Compiled, a bare `__new__` leaves it so.
                raise TypeError(ORIGIN)
            self._start_engine()
            self._has_engine = True
            for move in self._moves:
                self._step(move)
        return 0

    def _same_deal(self) -> State:
        raise NotImplementedError

    def _start_engine(self) -> cython.int:
        raise NotImplementedError

    def _step(self, move: object) -> cython.int:
        """Also sets `seat`."""
        raise NotImplementedError

    def _random_move(self, stream: Stream) -> object:
        raise NotImplementedError

    def _view(self) -> object:
        raise NotImplementedError

    def _key(self) -> Any:
        raise NotImplementedError

    def _returns(self) -> tuple[int, ...]:
        raise NotImplementedError
