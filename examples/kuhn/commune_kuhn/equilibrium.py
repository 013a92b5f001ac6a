"""A strategy for Kuhn poker that no opponent can beat in the long run."""

from typing import Annotated

from commune.core import Range, Strategy
from commune_kuhn.views import BET, CARDS, PASS, KuhnView, Move


class Equilibrium(Strategy):
    """Plays one of Kuhn's equilibria, in which the first player loses 1/18 of a chip a hand."""

    bluff: Annotated[float, Range(0, 1 / 3)] = 0.2  # How often it opens a hand by betting a jack.

    def bet_chance(self, view: KuhnView) -> float:
        jack_queen_king: dict[tuple[Move, ...], tuple[float, float, float]] = {
            (): (self.bluff, 0, 3 * self.bluff),
            (PASS,): (1 / 3, 0, 1),
            (BET,): (0, 1 / 3, 1),
            (PASS, BET): (0, self.bluff + 1 / 3, 1),
        }
        return jack_queen_king[view.history][CARDS.index(view.card)]

    def pass_or_bet(self, view: KuhnView) -> Move:
        return BET if self.rng.random() < self.bet_chance(view) else PASS
