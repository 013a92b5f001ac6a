"""Turns hands of Commune or Liars Cards into the network's inputs, in which an item is a rank.

Arrays hold many hands at once, along their last axis: one in play, and hundreds in training.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from commune.core import Bid, BidCategory, Card
from commune.strategies.expert.network import Array

RANKS = 13
WILD = RANKS  # Cards are counted by rank from the two up, and then the wilds.
# How many cards of each of its ranks a bid names.
SETS = {
    BidCategory.HIGH: (1,),
    BidCategory.PAIR: (2,),
    BidCategory.TWO_PAIR: (2, 2),
    BidCategory.TRIPS: (3,),
    BidCategory.STRAIGHT: (1,),
    BidCategory.FULL_HOUSE: (3, 2),
    BidCategory.QUADS: (4,),
    BidCategory.FIVE: (5,),
    BidCategory.SIX: (6,),
    BidCategory.SEVEN: (7,),
    BidCategory.EIGHT: (8,),
}
KINDS = len(SETS)
# A rank's outputs: a score for leading each kind of bid, then two for being its second rank.
OUTPUTS = KINDS + 2
SECOND_OUTPUT = np.array([KINDS + (kind is BidCategory.FULL_HOUSE) for kind in SETS])

_RANK = np.arange(RANKS, dtype=np.float32)[:, None]
# By top card, the ranks of a straight.
_RUNS = np.array(
    [[top >= 3 and (top - rank) % RANKS < 5 for rank in range(RANKS)] for top in range(RANKS)],
    dtype=np.float32,
)


class Ladder:
    """The bids that name no suit, by their place in `bids`. The place -1 is "no bid yet".

    A bid is chosen in two steps: its lead, which is a rank and a kind, and then its second rank.
    """

    def __init__(self, rules: Any) -> None:
        self.rules = rules
        self.bids: list[Bid] = [bid for bid in rules.bids if bid.category in SETS]
        self.places = {bid: place for place, bid in enumerate(self.bids)}
        self.wilds = sum(map(rules.is_wild, rules.deck))
        self.needs = np.zeros((RANKS, len(self.bids) + 1), np.float32)
        self.kinds, self.firsts, self.seconds = np.full((3, len(self.bids) + 1), -1)
        self.by_lead = np.full((RANKS * KINDS, RANKS), -1)
        for place, bid in enumerate(self.bids):
            kind, ranks = list(SETS).index(bid.category), [rank - 2 for rank in bid.ranks]
            self.needs[ranks, place] = SETS[bid.category]
            if bid.category is BidCategory.STRAIGHT:
                self.needs[:, place] = _RUNS[ranks[0]]
            self.kinds[place], self.firsts[place], self.seconds[place] = kind, ranks[0], ranks[-1]
            self.by_lead[ranks[0] * KINDS + kind, ranks[-1]] = place
        self.tops = self.by_lead.max(axis=1)  # The highest bid of each lead.

    def count(self, cards: Iterable[Card]) -> Array:
        kinds = [WILD if self.rules.is_wild(card) else card.rank - 2 for card in cards]
        return np.bincount(kinds, minlength=RANKS + 1).astype(np.float32)


class Bidding:
    """What has been bid so far. Seats are counted from the opener, among those still in."""

    def __init__(self, ladder: Ladder, sizes: Array) -> None:
        """`sizes` is how many cards each seat holds."""
        self.ladder, self.sizes, self.turn = ladder, sizes.astype(np.float32), 0
        seats, hands = sizes.shape
        self.recent = np.full((3, hands), -1)  # The latest bids, last first.
        # By seat and rank: the most cards that it has named, how many of those nobody had named
        # before, and those of its first bid.
        self._named, self._added, self._opened = np.zeros((3, seats, RANKS, hands), np.float32)

    @property
    def seat(self) -> int:
        return self.turn % len(self.sizes)

    def add(self, places: Array) -> None:
        needs, seat = self.ladder.needs[:, places], self.seat
        self._added[seat] += np.maximum(needs - self._named.max(axis=0), 0)
        self._named[seat] = np.maximum(self._named[seat], needs)
        if self.turn == seat:
            self._opened[seat] = needs
        self.recent = np.array([places, *self.recent[:-1]])
        self.turn += 1

    def keep(self, hands: Array) -> None:
        self.sizes, self.recent = self.sizes[:, hands], self.recent[:, hands]
        self._named, self._added = self._named[..., hands], self._added[..., hands]
        self._opened = self._opened[..., hands]

    def items(self, counts: Array) -> Array:
        """By rank, hand and input, for the seat to move with those cards."""
        ladder, seat, own = self.ladder, self.seat, counts[:RANKS]
        behind, ahead = seat - 1, (seat + 1) % len(self.sizes)
        last, before, earlier = (ladder.needs[:, places] for places in self.recent)
        first, second = ladder.firsts[self.recent[0]], ladder.seconds[self.recent[0]]
        theirs = self._added.sum(axis=0) - self._added[seat]
        backers = (self._named > 0).sum(axis=0, dtype=np.float32) - (self._named[seat] > 0)
        hoped = own + theirs / 2
        inputs = [
            *(own > 0, own > 1, own > 2, own > 3),
            *(_RANK / 4 - 1.5, _RANK == 12, _RANK >= 11, _RANK >= 9),
            *(last > 0, last > 1, last > 2, last > 3, np.maximum(last - own, 0) / 2),
            *(first == _RANK, first < _RANK, first + 1 == _RANK, second < _RANK),
            *(before > 0, before / 2, earlier / 2),
            *(self._named[seat] > 0, self._added[seat] / 2, self._opened[seat] / 2),
            *(self._named[behind] / 2, self._added[behind] / 2, self._opened[behind] / 2),
            *(self._added[ahead] / 2, self._opened[ahead] / 2, theirs > 0, theirs / 2, backers / 2),
            *(_RUNS @ (own > 0) / 2, _RUNS @ (hoped > 0) / 2),  # Small whole numbers, so exact.
            *(_most_before(own), _most_before(hoped), _most_before(hoped[::-1])[::-1]),
        ]
        return _stacked(inputs, own.shape).transpose(1, 2, 0)

    def setting(self, counts: Array, trust: Array, trusted: Array) -> Array:
        """By hand and input. `trust` is the chance that a rival plays by the bare odds.

        `trusted` is the rival's chance for this seat, which only training tells it.
        """
        ladder, sizes, seat, turn = self.ladder, self.sizes, self.seat, self.turn
        wilds, size, seats = counts[WILD], sizes[seat], len(sizes)
        unseen = sizes.sum(axis=0) - size
        last, before = self.recent[:2]
        kind = ladder.kinds[last]
        short = np.maximum(ladder.needs[:, last] - counts[:RANKS], 0).sum(axis=0) - wilds
        inputs = [
            *(1, ladder.wilds > 0, ladder.wilds > 4, seats > 2, seats > 3, seats / 4 - 0.5),
            *(turn > 0, turn > 1, turn > 2, turn > 3, min(turn // seats, 4) / 2, turn >= seats),
            *(wilds > 0, wilds > 1, wilds > 2, size > 1, size > 2, size > 3, size > 4),
            *(unseen > 1, unseen > 2, unseen > 3, unseen > 4, unseen / 8),
            *(sizes[seat - 1] / 4, sizes[(seat + 1) % seats] / 4),
            *(kind == np.arange(KINDS - 2)[:, None]),
            *(kind / 4, ladder.firsts[last] / 8, ladder.seconds[last] / 8),
            *(ladder.kinds[before] / 4, ladder.kinds[before] == kind),
            *(short > 0, short > 1, short > 2, short > 3, short / np.maximum(unseen, 2)),
            *(trust * 4, trusted * 4),
        ]
        return _stacked(inputs, wilds.shape).T


def _most_before(values: Array) -> Array:
    most = np.zeros_like(values)
    for rank in range(1, RANKS):
        np.maximum(most[rank - 1], values[rank - 1], out=most[rank])
    return most


def _stacked(inputs: list[Any], shape: tuple[int, ...]) -> Array:
    stack = np.empty((len(inputs), *shape), np.float32)
    for place, values in enumerate(inputs):
        stack[place] = values
    return stack
