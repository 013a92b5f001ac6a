"""How `honest` plays poker."""

from commune.core import CALL, FOLD, BetView, Strategy, raise_to

TRIALS = 100
STRONG = 1.4  # Times an even share of the pot.


class PokerHonest(Strategy):
    def bet(self, view: BetView) -> object:
        strength = view.equity(TRIALS) * len(view.in_hand)
        if strength >= STRONG and view.min_raise_to is not None:
            return raise_to(view.min_raise_to)
        return CALL if strength >= 1 else FOLD
