"""How `odds` plays poker: by its equity against random hands, and the price of a call."""

from typing import Annotated

from commune.core import CALL, FOLD, BetView, Range, Strategy, raise_to

TRIALS = 200


class PokerOdds(Strategy):
    # How far from an even share towards a sure win its equity must be for a bet.
    value: Annotated[float, Range(0, 1)] = 0.25
    # How much further it must be to raise someone else's bet.
    respect: Annotated[float, Range(0, 1)] = 0.2
    # Equity that a call needs beyond its price.
    caution: Annotated[float, Range(-0.3, 0.5)] = 0.08
    # Its bets and raises, as a part of the pot.
    sizing: Annotated[float, Range(0.2, 3)] = 1.0

    def bet(self, view: BetView) -> object:
        equity, even = view.equity(TRIALS), 1 / len(view.in_hand)
        edge = (equity - even) / (1 - even)
        needed = self.value + (self.respect * (1 - self.value) if view.to_call else 0)
        least, most, pot = view.min_raise_to, view.max_raise_to, view.pot + view.to_call
        if least is not None and most is not None and edge > needed:
            return raise_to(min(max(least, max(view.bets) + round(self.sizing * pot)), most))
        return CALL if equity >= view.to_call / pot + self.caution else FOLD
