"""How `odds` plays Commune and Liars Cards."""

from typing import Annotated

from commune.core import CHALLENGE, BidView, Range, Strategy


class PoolOdds(Strategy):
    # Added to the chance that the last bid is false, since a challenge ends the risk at once.
    doubt: Annotated[float, Range(-1, 1)] = 0.0

    def bid(self, view: BidView) -> object:
        raises = view.likeliest_raises()
        if not raises:
            return CHALLENGE
        last = view.last_bid
        if last is not None and 1 - view.odds(last) + self.doubt > view.odds(raises[0]):
            return CHALLENGE
        return raises[0]
