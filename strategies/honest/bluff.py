"""How `honest` plays the bluffing games."""

from collections import Counter

from commune.core import (
    ACCEPT,
    CHALLENGE,
    BidCategory,
    BidView,
    ClaimView,
    DrawView,
    RespondView,
    Strategy,
    discard,
)


class BluffHonest(Strategy):
    def bid(self, view: BidView) -> object:
        held = view.best_held
        if view.last_bid is None:
            return held or view.min_bid
        return held if held is not None and held.beats(view.last_bid) else CHALLENGE

    def respond(self, view: RespondView) -> object:
        """It holds nothing yet, so it takes only a hand that a draw will usually improve."""
        assert view.last_bid is not None
        return ACCEPT if view.last_bid.category <= BidCategory.PAIR else CHALLENGE

    def draw(self, view: DrawView) -> object:
        ranks = Counter(card.rank for card in view.hand)
        singles = [card for card in view.hand if ranks[card.rank] == 1 and not card.is_joker]
        return discard(singles[:4])

    def claim(self, view: ClaimView) -> object:
        """A claim must be higher than the last, so this is the one place where it may lie."""
        held = view.best_held
        if held is not None and (view.last_bid is None or held.beats(view.last_bid)):
            return held
        return view.min_bid
