# cython: nonecheck=True
"""The cards of every hand of a game: shuffled from a key, or stacked in advance."""

from collections.abc import Sequence

import cython

from commune.core.cards.card import Card
from commune.core.cards.stream import Key


class Deal:
    """The deck of each hand, and each seat's own key for whatever its views sample.

    Engines give each seat fixed positions in the deck, so that a seat's cards do not depend
    on who is still in or on what was played.
    """

    def __init__(
        self, key: Key, seat_keys: Sequence[Key], stacked: Sequence[Sequence[Card | None]] = ()
    ) -> None:
        """`stacked[hand]` gives that hand's deck from the top; None leaves a place to chance."""
        self._key = key
        self._stacked = tuple(stacked)
        self.seat_keys = tuple(seat_keys)
        self.stream = key.stream(0)
        if not cython.compiled:
            self.cards = [0] * 54

    def shuffle(
        self, hand: cython.int, size: cython.int, needed: cython.int, first: cython.int = 0
    ) -> object:
        """Puts the top `needed` of that hand's deck into `cards`: `size` codes from `first` on.

        `stream` then goes on from the shuffle, for games that reshuffle within a hand.
        """
        if not 0 <= needed <= size <= 54 - first <= 54:
            raise ValueError(f"cannot deal {needed} cards from a deck of {size}")
        self.stream.restart(self._key.low, self._key.high, hand)
        self.stream.shuffle(self.cards, size, needed)
        top: cython.int
        for top in range(size if first else 0):
            self.cards[top] += first
        if hand < len(self._stacked):
            self._stack(self._stacked[hand], size)
        return None

    def _stack(self, given: Sequence[Card | None], size: cython.int) -> None:
        taken = {card.code for card in given if card is not None}
        spare = [self.cards[top] for top in range(size) if self.cards[top] not in taken]
        for top in range(size):
            card = given[top] if top < len(given) else None
            self.cards[top] = spare.pop(0) if card is None else card.code


def sample_deal(seats: int, seed: int = 0, stacked: Sequence[Sequence[Card | None]] = ()) -> Deal:
    """A deal for use outside tournaments, where no strategy has to be kept from the deck."""
    return Deal(Key(seed, 0), [Key(seed, seat + 1) for seat in range(seats)], stacked)
