# cython: binding=True, nonecheck=True
"""Bids, and the sequences of bids and discards that views offer as legal moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import cython

from commune.core.bluff.bids.needs import Need, count_cards, jokers_first
from commune.core.bluff.bids.terms import Category
from commune.core.cards.card import Suit, rank_letter
from commune.core.cards.sealing import seal
from commune.core.game.discards import Discard
from commune.core.game.window import Window

_TEXTS: dict[Bid, str] = {}  # Records, exports and measures spell out every bid that is made.


class Bid:
    """One bid of one ladder. Each exists once, so bids are equal only to themselves.

    They sort by `level`, which bids that differ only in suit share. `ranks` are in order of weight.
    """

    def __init__(
        self,
        numbered: Callable[[int], Bid],
        need: Need,
        category: Category,
        ranks: tuple[int, ...],
        suit: Suit | None,
        level: cython.int,
    ) -> None:
        """`numbered` gives the ladder's bid at an index, which is how a pickled one is found."""
        self.category, self.ranks, self.suit = category, ranks, suit
        self.level: int = level
        self._numbered, self._need, self._index = numbered, need, need.start
        self._named = need.named  # Every bid is checked against these cards, so keep them near.
        self._category = int(category)
        self._above = need.start + (1 if suit is None else 4 - suit)  # The lowest raise's index.

    def beats(self, other: Bid | None) -> bool:
        """Whether this is a raise over the other. Any bid beats None."""
        return other is None or self.level > other.level

    def __lt__(self, other: Bid) -> bool:
        return self.level < other.level

    def __gt__(self, other: Bid) -> bool:
        return self.level > other.level

    def __le__(self, other: Bid) -> bool:
        return self.level <= other.level

    def __hash__(self) -> int:
        return self._index  # Not the address, so that a set of bids has one order everywhere.

    def __repr__(self) -> str:
        if (text := _TEXTS.get(self)) is None:
            suit = [] if self.suit is None else [str(self.suit)]
            words = [str(self.category), *suit, *map(rank_letter, self.ranks)]
            text = _TEXTS[self] = " ".join(words)
        return text

    def __reduce__(self) -> tuple[object, ...]:
        return self._numbered, (self._index,)


seal(Bid, "category", "suit", "ranks")


@cython.no_gc
@cython.cclass
class Moves(Window):
    """A window in which a bid is found without a search."""

    def __contains__(self, move: object) -> bool:
        if isinstance(move, Bid):
            bid: Bid = move
            return 0 <= bid._index - self._start < self._length and (
                self._at(bid._index - self._start) is bid
            )
        return move in iter(self)


class Discards(Moves):
    """The ways to swap up to four of five cards. Bit n of a position takes the nth card."""

    _hand: cython.ulonglong

    def _at(self, position: cython.Py_ssize_t) -> object:
        rest: cython.ulonglong = self._hand
        chosen: cython.ulonglong = 0
        if self._hand >> 52 == 3 and position >= 16:
            position += 8  # Past the choices of the second joker alone, which repeat the first's.
        while position:
            if position & 1:
                chosen |= rest & ~(rest - 1)
            rest &= rest - 1
            position >>= 1
        move: Discard = Discard.__new__(Discard)
        move._cards = jokers_first(chosen)
        return move

    def __iter__(self) -> Iterator[object]:
        return iter([self._at(position) for position in range(self._length)])


def moves_between(
    moves: Sequence[object], start: cython.Py_ssize_t, stop: cython.Py_ssize_t
) -> Moves:
    window: Moves = Moves.__new__(Moves)
    window._moves, window._start, window._length = moves, start, stop - start
    return window


def discards_from(hand: cython.ulonglong) -> Moves:
    choices: Discards = Discards.__new__(Discards)
    choices._hand, choices._start = hand, 0
    choices._length = 23 if count_cards(hand >> 52) == 2 else 31
    return choices
