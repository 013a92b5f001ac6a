"""A style: sound play, with lies mixed in."""

from typing import Annotated

from commune.core import CHALLENGE, BetView, BidView, ClaimView, Range, raise_to
from commune.strategies.odds import Odds

NEAREST = 12  # A lie is one of this many lowest raises, so that it sounds believable.


class Bluffer(Odds):
    """Plays like odds, but often bids or bets without regard to its cards."""

    lies: Annotated[float, Range(0, 1)] = 0.35

    def bid(self, view: BidView) -> object:
        move = super().bid(view)
        if move is not CHALLENGE and self.rng.random() < self.lies:
            return self.rng.choice(view.legal_bids[:NEAREST])
        return move

    def claim(self, view: ClaimView) -> object:
        if self.rng.random() < self.lies:
            return self.rng.choice(view.legal_bids[: NEAREST**2])
        return super().claim(view)

    def bet(self, view: BetView) -> object:
        least, most = view.min_raise_to, view.max_raise_to
        if least and most and not view.to_call and self.rng.random() < self.lies:
            return raise_to(min(max(least, view.pot), most))
        return super().bet(view)
