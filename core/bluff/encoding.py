"""Encodes bluffing views and moves as numbers for training. Every legal move has an action."""

from typing import Any

import numpy as np

from commune.core.bluff.moves import Bid, discard
from commune.core.bluff.terms import ACCEPT, CHALLENGE, Category, Swap
from commune.core.bluff.variant import BluffVariant
from commune.core.bluff.views import (
    BidView,
    BluffView,
    ClaimView,
    DrawView,
    MenteurView,
    RespondView,
)
from commune.core.game.encoding import Encoding, Mask, Observation

CARDS = 54
RANKS = 13
SUITS = 4
HAND_SIZE = 5
DISCARDS = 2**HAND_SIZE - 1  # Bit n swaps the nth card of the hand. All five may not go.
MENTEUR_VIEWS = (RespondView, DrawView, ClaimView)

# A bid's numbers: its height on the ladder, category, first rank, other ranks, and suit.
CATEGORY = 1
FIRST_RANK = CATEGORY + len(Category)
OTHER_RANKS = FIRST_RANK + RANKS
SUIT = OTHER_RANKS + RANKS
BID_SIZE = SUIT + SUITS


class BluffEncoding(Encoding):
    """Action 0 challenges, and the bids follow from the lowest. Menteur adds accept and draws."""

    def __init__(self, variant: BluffVariant) -> None:
        self._moves: tuple[object, ...] = (CHALLENGE, *variant.bids, ACCEPT)
        self._accept = len(self._moves) - 1
        self._levels, self._most_lives = variant.bids[-1].level + 1, variant.starting_lives
        self._marks: dict[Bid, list[int]] = {}  # The places of each bid's ones.
        seats, has_draw = variant.most_players, "draw" in variant.decisions
        sizes = {"hand": CARDS, "last_bid": BID_SIZE, "odds": 2, "unseen": 1}
        sizes |= {"lives": seats, "opener": seats, "bids": seats * BID_SIZE}
        if has_draw:
            sizes |= {"decision": len(MENTEUR_VIEWS), "swaps": seats, "seen": CARDS}
        else:
            sizes |= {"card_counts": seats}
        super().__init__(len(self._moves) + DISCARDS if has_draw else self._accept, sizes)

    def mask(self, view: BluffView) -> Mask:
        mask = np.zeros(self.actions, np.int8)
        if isinstance(view, DrawView):
            mask[self._accept + 1 :] = 1
        elif isinstance(view, RespondView):
            mask[0], mask[self._accept] = 1, view.min_bid is not None
        else:
            mask[0] = isinstance(view, BidView) and view.last_bid is not None
            mask[self._accept - len(view.legal_bids) : self._accept] = 1
        return mask

    def _move(self, view: BluffView, action: int) -> object:
        if action <= self._accept:
            return self._moves[action]
        chosen = action - self._accept - 1
        return discard(card for place, card in enumerate(view.hand) if chosen >> place & 1)

    def observation(self, view: BluffView) -> Observation:
        numbers = np.zeros(self.size, np.float32)
        cells: Any = numbers.data
        at, own, lives, last, least = (
            self._starts,
            view.seat,
            view.lives,
            view.last_bid,
            view.min_bid,
        )
        seats, most_lives, latest = len(lives), self._most_lives, {}
        for card in view.hand:
            cells[card.code] = 1
        if last is not None:
            self._write_bid(last, cells, at["last_bid"])
            cells[at["odds"]] = view.odds(last)
        if least is not None:
            cells[at["odds"] + 1] = view.odds(least)
        cells[at["unseen"]] = view.unseen / CARDS
        cells[at["opener"] + (view.opener - own) % seats] = 1
        for place, left in enumerate(lives[own:] + lives[:own], at["lives"]):
            cells[place] = left / most_lives
        for seat, move in view.history:
            if type(move) is Bid:
                latest[seat] = move
            elif type(move) is Swap:
                cells[at["swaps"] + (seat - own) % seats] = (move.count + 1) / HAND_SIZE
        for seat, bid in latest.items():
            self._write_bid(bid, cells, at["bids"] + (seat - own) % seats * BID_SIZE)
        if isinstance(view, BidView):
            counts = view.card_counts
            for place, count in enumerate(counts[own:] + counts[:own], at["card_counts"]):
                cells[place] = count / most_lives
        elif isinstance(view, MenteurView):
            cells[at["decision"] + MENTEUR_VIEWS.index(type(view))] = 1
            for cards in view.seen:
                for card in cards:
                    cells[at["seen"] + card.code] = 1
        return numbers

    def _write_bid(self, bid: Bid, cells: Any, start: int) -> None:
        if (marks := self._marks.get(bid)) is None:
            ranks = [
                (OTHER_RANKS if n else FIRST_RANK) + rank - 2 for n, rank in enumerate(bid.ranks)
            ]
            suit = [] if bid.suit is None else [SUIT + bid.suit]
            marks = self._marks[bid] = [CATEGORY + bid.category, *ranks, *suit]
        cells[start] = (bid.level + 1) / self._levels
        for mark in marks:
            cells[start + mark] = 1
