"""How `odds` plays Commune and Liars Cards."""

from typing import Annotated

from commune.core import CHALLENGE, BidView, Range, Strategy

TIES = 16  # How many raises it looks through for ones as likely as the likeliest.


class PoolOdds(Strategy):
    # Added to the chance that the last bid is false, since a challenge ends the risk at once.
    doubt: Annotated[float, Range(-1, 1)] = -0.3053
    # The share of that chance that it writes off, since people tend to bid what they hold.
    trust: Annotated[float, Range(0, 1)] = 0.394
    # Whether it takes the highest of several equally likely raises, or the lowest.
    jump: bool = True

    def bid(self, view: BidView) -> object:
        raises = view.likeliest_raises(TIES if self.jump else 1, tied=True)
        if not raises:
            return CHALLENGE
        if (last_bid := view.last_bid) is not None:
            urge = (1.0 - view.odds(last_bid)) * (1.0 - self.trust) + self.doubt
            if urge > 0.0 and urge > view.odds(raises[0]):
                return CHALLENGE
        return max(raises) if len(raises) > 1 else raises[0]
