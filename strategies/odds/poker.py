"""How `odds` plays poker."""

from typing import Annotated

from commune.core import CALL, FOLD, BetView, Range, Strategy, raise_to

TRIALS = 200


class PokerOdds(Strategy):
    # How far from an even share towards a sure win its equity must be for a raise.
    value: Annotated[float, Range(0, 1)] = 0.25
    # Equity that a call needs beyond its price.
    caution: Annotated[float, Range(-0.3, 0.5)] = 0.08

    def bet(self, view: BetView) -> object:
        equity, even = view.equity(TRIALS), 1 / len(view.in_hand)
        least, most = view.min_raise_to, view.max_raise_to
        if least is not None and most is not None and equity > even + self.value * (1 - even):
            return raise_to(min(max(least, max(view.bets) + view.pot), most))
        price = view.to_call / (view.pot + view.to_call)
        return CALL if equity >= price + self.caution else FOLD
