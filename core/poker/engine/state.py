# cython: boundscheck=False, wraparound=False, infer_types=True
# cc: -O2
"""The forward model of poker: the hand so far, played again with sampled cards."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING, Any

import cython

from commune.core.cards.stream import Stream
from commune.core.game.state import State, stream_from
from commune.core.poker.engine.hand import Hand
from commune.core.poker.equity.discarding import legal_discards
from commune.core.poker.rules.moves import CALL, FOLD, shared_raise
from commune.core.poker.rules.showdown import BOTH, HIGH, LOW
from commune.core.poker.views.log import Log
from commune.core.poker.views.making import bet_view, unpriced_view
from commune.core.poker.views.position import STRADDLE, UNREAD_TALLY, Discards, Position
from commune.core.poker.views.views import (
    PokerView,
    unpack_hole,
)

ONE = cython.declare(cython.ulonglong, 1)
DECLARES = (HIGH, LOW, BOTH)


class _Start:
    """A Position, with what is read for every sample in C."""

    def __init__(self, view: PokerView) -> None:
        self.context, self.end, self.hole = view._context, view._end, view._hole
        self.position = position = Position(view)
        self.seat, self.seats, self.hand_number = view.seat, view.seats, view.hand_number
        self.button, self.first_actor = view.button, position.first_actor
        self.rules, self.stakes, self.stacks = view.rules, view.stakes, view.starting_stacks
        self.forced, self.steps = position.forced, position.steps
        self.deck, self.blanks, self.known = position.places({}, ())
        self.spare: Hand | None = None  # Making one takes longer than a play-out.


class PokerState(State):
    if TYPE_CHECKING:  # Compiled, state.pxd declares these.
        _start: _Start
        _deck: list[int]
        _contexts: Any

    def __del__(self) -> None:
        if self._has_engine and self._contexts is None:  # Or else a view may still read its log.
            self._start.spare, self._has_engine = self._hand, False

    def _same_deal(self) -> State:
        twin: PokerState = PokerState.__new__(PokerState)
        twin._start, twin._deck = self._start, self._deck
        return twin

    def _start_engine(self) -> cython.int:
        start: _Start = self._start
        hand: Hand | None = start.spare
        start.spare = None
        if hand is None:
            hand = Hand(start.rules, start.seats, UNREAD_TALLY)
        hand.log.clear()
        hand.open(start.button, start.stakes)
        for place in range(len(start.deck)):
            hand.dealer.place(place, self._deck[place])
        for seat in range(start.seats):
            if start.stacks[seat]:
                hand.sit(seat, start.stacks[seat])
        for kind, payer, chips in start.forced:
            if kind == STRADDLE:
                hand.betting.straddle(payer, chips)
            elif kind:
                hand.betting.post(kind, payer, chips)
            else:
                hand.ante(payer, chips, False)
        hand.start(start.first_actor - 1)
        for step in start.steps:
            if type(step) is int:
                hand.forfeit(step)
            elif type(step) is tuple:
                while hand.undeclared:
                    hand.apply(step[hand.actor] or HIGH)
            elif type(step) is Discards:
                while hand.discarding and step.includes(hand.round, hand.actor):
                    hand.apply(hand.last_cards())
            else:
                hand.apply(step)
        if hand.undeclared:  # Declares are secret, so the others may as well make theirs later.
            hand.actor = start.seat
        self._hand, self._contexts = hand, None
        return 0

    def _step(self, move: object) -> cython.int:
        self._hand.apply(move)
        self.seat = None if self._hand.actor < 0 else self._hand.actor
        return 0

    def _random_move(self, stream: Stream) -> object:
        """Each kind of move is as likely, and so is each size of raise."""
        if self._hand.undeclared:
            return DECLARES[stream.below(3)]
        if self._hand.discarding:
            moves = legal_discards(self._hand.dealer.held(self._hand.actor), self._hand.to_discard)
            return moves[stream.below(len(moves))]
        least: cython.longlong = self._hand.betting.min_raise_to
        most: cython.longlong = self._hand.betting.max_raise_to
        may_fold: cython.int = self._hand.betting.to_call > 0
        kind: cython.int = stream.below(1 + may_fold + (most > 0))
        if kind <= may_fold:
            return FOLD if kind else CALL
        above: cython.longlong = int(stream.fraction() * (most - least + 1))
        return shared_raise(least + above)

    def _view(self) -> object:
        hand: Hand = self._hand
        if self._contexts is None:
            self._contexts = [None] * self._start.seats
        if self._contexts[hand.actor] is None:
            self._contexts[hand.actor] = self._start.context.beside(
                hand.actor, hand.log, self._start.hand_number
            )
        context, hole = self._contexts[hand.actor], hand.dealer.packed_holes[hand.actor]
        number, pot = self._start.hand_number, hand.pots.total
        if hand.undeclared | hand.discarding:
            return unpriced_view(context, hole, number, hand.round, pot, not hand.undeclared)
        least, most = hand.betting.min_raise_to, hand.betting.max_raise_to
        return bet_view(context, hole, number, hand.round, pot, hand.betting.to_call, least, most)

    def _key(self) -> Any:
        log: Log = self._hand.log
        hole = 0 if self.seat is None else self._hand.dealer._holes[self._hand.actor]
        key = self.seat, hole, log._buffer[: log.length].tobytes()
        if hole and self._hand.dealer.packed_holes[self._hand.actor] >> 60:
            size: cython.int = self._start.context.hole_size
            dealt = unpack_hole(self._hand.dealer.packed_holes[self._hand.actor], size)
            return *key, frozenset(dealt)
        return key

    def _returns(self) -> tuple[int, ...]:
        seats = range(self._start.seats)
        return tuple([self._hand.pots.won[seat] - self._hand.pots.paid[seat] for seat in seats])


_latest: list[Any] = [None]  # A search samples one view many times.


def sample_state(view: PokerView, rng: Random, hands: Any, to_come: Any) -> State:
    start: _Start | None = _latest[0]
    if (
        start is None
        or start.context is not view._context
        or start.end != view._end
        or start.hole != view._hole
    ):
        start = _latest[0] = _Start(view)
    deck, blanks, known = start.deck, start.blanks, start.known
    if hands or to_come:
        deck, blanks, known = start.position.places(hands or {}, to_come)
    state: PokerState = PokerState.__new__(PokerState)
    state._start = start
    if not cython.compiled:
        state._deck = [0] * 54
    for place in range(len(deck)):
        state._deck[place] = deck[place]
    _deal(state, blanks, known, stream_from(rng))
    return state._begin(start.seat)


def _deal(state: PokerState, blanks: Any, taken: cython.ulonglong, stream: Stream) -> cython.int:
    """The places with the most barred cards come first, and that keeps the deals equally likely."""
    place: cython.int
    barred: cython.ulonglong
    for place, barred in blanks:
        code: cython.int = stream.below(54)
        while (taken | barred) >> code & 1:
            code = stream.below(54)
        state._deck[place] = code
        taken |= ONE << code
    return 0
