"""The cheapest strategy, and a yardstick for whether another one's bids and bets mean anything."""

from commune.core import (
    CALL,
    CHALLENGE,
    BetView,
    BidView,
    ClaimView,
    DrawView,
    RespondView,
    Strategy,
    discard,
)


class Caller(Strategy):
    """Challenges or calls whenever it may."""

    def bid(self, view: BidView) -> object:
        return view.min_bid if view.last_bid is None else CHALLENGE

    def respond(self, view: RespondView) -> object:
        return CHALLENGE

    def draw(self, view: DrawView) -> object:
        return discard(())

    def claim(self, view: ClaimView) -> object:
        return view.min_bid

    def bet(self, view: BetView) -> object:
        return CALL
