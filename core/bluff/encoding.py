"""Encodes bluffing views and moves as numbers for training. Every legal move has an action."""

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
from commune.core.game.encoding import Encoding, Mask, Observation, Parts, clockwise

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
        self._variant = variant
        self._moves: tuple[object, ...] = (CHALLENGE, *variant.bids, ACCEPT)
        self._accept = len(self._moves) - 1
        self._levels = variant.bids[-1].level + 1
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

    def _fill(self, view: BluffView, parts: Parts) -> None:
        lives, most_lives = view.lives, self._variant.starting_lives
        order = clockwise(view.seat, len(lives))
        parts["hand"][[card.code for card in view.hand]] = 1
        self._fill_bid(view.last_bid, parts["last_bid"])
        parts["odds"][:] = [view.odds(bid) if bid else 0 for bid in (view.last_bid, view.min_bid)]
        parts["unseen"][0] = view.unseen / CARDS
        parts["lives"][: len(order)] = [lives[seat] / most_lives for seat in order]
        parts["opener"][order.index(view.opener)] = 1
        history = view.history
        latest = {seat: move for seat, move in history if isinstance(move, Bid)}
        for seat, bid in latest.items():
            self._fill_bid(bid, parts["bids"][order.index(seat) * BID_SIZE :])
        if isinstance(view, BidView):
            counts = view.card_counts
            parts["card_counts"][: len(order)] = [counts[seat] / most_lives for seat in order]
            return
        assert isinstance(view, MenteurView)
        parts["decision"][:] = [isinstance(view, kind) for kind in MENTEUR_VIEWS]
        parts["seen"][[card.code for cards in view.seen for card in cards]] = 1
        for seat, move in history:
            if isinstance(move, Swap):
                parts["swaps"][order.index(seat)] = (move.count + 1) / HAND_SIZE

    def _fill_bid(self, bid: Bid | None, numbers: Observation) -> None:
        if bid is None:
            return
        numbers[0] = (bid.level + 1) / self._levels
        numbers[CATEGORY + bid.category] = 1
        for place, rank in enumerate(bid.ranks):
            numbers[(OTHER_RANKS if place else FIRST_RANK) + rank - 2] = 1
        if bid.suit is not None:
            numbers[SUIT + bid.suit] = 1
