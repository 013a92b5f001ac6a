"""How `odds` plays poker: by its equity against random hands, and the price of a call."""

from typing import Annotated

from commune.core import CALL, FOLD, BetView, Range, Strategy, raise_to

TRIALS = 200
BOLDER = 3  # A hand that is better than average divides its caution by this.


class PokerOdds(Strategy):
    """Its edge is how far its equity has come from an even share towards a sure win."""

    # The edge that a bet needs, and the edge that a raise of someone else's bet needs.
    value: Annotated[float, Range(-1, 0.6)] = -1.0
    respect: Annotated[float, Range(0, 1)] = 0.62
    # The edge that a bet needs in fixed limit, where none is cheap.
    fixed_value: Annotated[float, Range(-0.5, 0.6)] = -0.15
    # Equity that a call needs beyond its price. Equities lie closer together in a split game.
    caution: Annotated[float, Range(0, 0.4)] = 0.25
    split_caution: Annotated[float, Range(0, 0.4)] = 0.14
    # It bets the pot times its edge times this, so with no edge it bets the least that it may.
    sizing: Annotated[float, Range(0.5, 5)] = 2.0

    def bet(self, view: BetView) -> object:
        equity, even = view.equity(TRIALS), 1 / len(view.in_hand)
        edge = (equity - even) / (1 - even)
        least, most, pot = view.min_raise_to, view.max_raise_to, view.pot + view.to_call
        opening = self.fixed_value if view.rules.limit.value == "fixed" else self.value
        if least and most and edge > (self.respect if view.to_call else opening):
            total = max(view.bets) + round(self.sizing * edge * pot)
            return raise_to(min(max(least, total), most))
        caution = self.caution if view.rules.split.value == "none" else self.split_caution
        spare = equity - view.to_call / pot
        return CALL if spare >= (caution / BOLDER if edge > 0 else caution) else FOLD
