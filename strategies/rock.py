"""A style: it waits for a sure thing."""

from commune.core import CALL, CHALLENGE, FOLD, BetView, BidView, RespondView, raise_to
from commune.strategies.honest import Honest

SAFE = 0.6  # The chance of being true that a raise needs.
GOOD, GREAT = 0.2, 0.5  # How far from an even share towards a sure win a call and a raise need.


class Rock(Honest):
    """Raises only what is likely, never takes a doubtful hand, and folds most hands."""

    def bid(self, view: BidView) -> object:
        for bid in view.likeliest_raises():
            if view.last_bid is None or view.odds(bid) >= SAFE:
                return bid
        return CHALLENGE

    def respond(self, view: RespondView) -> object:
        assert view.last_bid is not None
        return super().respond(view) if view.odds(view.last_bid) > 1 - SAFE else CHALLENGE

    def bet(self, view: BetView) -> object:
        even = 1 / len(view.in_hand)
        edge = (view.equity(100) - even) / (1 - even)
        if edge >= GREAT and view.max_raise_to is not None:
            return raise_to(view.max_raise_to)
        return CALL if edge >= GOOD else FOLD
