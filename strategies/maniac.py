"""A style: it keeps the pressure on."""

from commune.core import ACCEPT, CALL, CHALLENGE, BetView, BidView, RespondView, raise_to
from commune.strategies.honest import Honest

HOPELESS = 0.02  # It doubts only a bid that is less likely than this.
RAISE_RATE = 0.6


class Maniac(Honest):
    """Hardly ever challenges, never folds, and raises most of the time."""

    def bid(self, view: BidView) -> object:
        raises = view.likeliest_raises(4)
        if not raises or (view.last_bid is not None and view.odds(view.last_bid) < HOPELESS):
            return CHALLENGE
        return self.rng.choice(raises)

    def respond(self, view: RespondView) -> object:
        assert view.last_bid is not None
        believable = view.min_bid is not None and view.odds(view.last_bid) >= HOPELESS / 10
        return ACCEPT if believable else CHALLENGE

    def bet(self, view: BetView) -> object:
        least, most = view.min_raise_to, view.max_raise_to
        if least and most and self.rng.random() < RAISE_RATE:
            return raise_to(min(max(least, max(view.bets) + view.pot), most))
        return CALL
