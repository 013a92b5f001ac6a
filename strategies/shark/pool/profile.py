"""What `shark` learns about one seat of Commune or Liars Cards from the cards that it shows."""

from collections.abc import Sequence
from itertools import product
from math import sqrt
from typing import Any

from commune.core import Bid, Card, Habits

Cards = Sequence[Card]

# The candidate rules for challenging, as (wariness, doubt): see `Habits`.
RULES = [
    (wariness, doubt - wariness / 2)
    for wariness, doubt in product((0.0, 0.5, 1.0), (0.05, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95))
]
BLUR = 0.15  # Nobody keeps to a rule exactly: this is the `spread` of one that is known.
SURPRISE = 0.04  # The chance of a move against the rule, however clear the case.
ACCURACY = 0.85  # How often a seat with insight is right to challenge, or not to.
ANY_RAISE = 0.06  # The chance that a seat which bids loosely picks one given raise.


class Profile:
    """Every hand ends face up, so each move can be judged by the odds that its maker saw."""

    def __init__(self, insight: float, blind: float) -> None:
        # How many raises of each kind it has made, starting from a few imaginary ones.
        self._kinds = [0.6, 0.4, 0.5, blind]
        self._weights = [1 / len(RULES)] * len(RULES)
        # The chance that it follows none of the rules, but can tell true bids from false.
        self.insight = insight

    def watch(self, rules: Any, cards: Cards, pool: Cards, last: Bid | None, move: object) -> None:
        """Learns from one move, made over `last` while holding those of the pool's cards."""
        unseen = len(pool) - len(cards)

        def safest_over(bid: Bid | None) -> tuple[Bid | None, float]:
            for best in rules.likeliest_raises(bid, cards, unseen):
                return best, rules.odds(best, cards, unseen)
            return None, 0.0

        safest, safety = safest_over(last)
        if safest is None:
            return
        if last is not None:
            challenged = not isinstance(move, Bid)
            by_rule = self._weigh_rules(rules.odds(last, cards, unseen), safety, challenged)
            was_right = rules.is_true(last, pool) != challenged
            by_insight = self.insight * (ACCURACY if was_right else 1 - ACCURACY)
            self.insight = by_insight / (by_insight + (1 - self.insight) * by_rule)
        if isinstance(move, Bid):
            odds = rules.odds(move, cards, unseen)
            is_highest = odds == safety and safest_over(move)[1] < safety
            self._count_raise(move is safest, is_highest, odds / safety if safety else 1)

    def _weigh_rules(self, odds: float, safety: float, challenged: bool) -> float:
        """Each rule gains by the chance that it gave to the move. Returns their joint chance."""
        sign = 1 / BLUR if challenged else -1 / BLUR
        fits = [0.5 + sign * (wary * (1 - odds) + doubt - safety) for wary, doubt in RULES]
        weights = [
            weight * (SURPRISE if fit < SURPRISE else 1 if fit > 1 else fit)
            for weight, fit in zip(self._weights, fits, strict=True)
        ]
        total = sum(weights)
        self._weights = [weight / total for weight in weights]
        return total

    def _count_raise(self, is_lowest: bool, is_highest: bool, soundness: float) -> None:
        """Shares one raise among the kinds that could explain it."""
        fits = (is_lowest, is_highest, 3 * ANY_RAISE * soundness, ANY_RAISE)
        shares = [count * fit for count, fit in zip(self._kinds, fits, strict=True)]
        total = sum(shares)
        self._kinds = [n + share / total for n, share in zip(self._kinds, shares, strict=True)]

    def habits(self) -> Habits:
        """The average rule, with a spread that is wide while the candidates disagree."""
        wariness = middle = square = 0.0
        for weight, (wary, doubt) in zip(self._weights, RULES, strict=True):
            urge = doubt + wary * 0.6  # Towards a bid that is false a little more often than not.
            wariness += weight * wary
            middle += weight * urge
            square += weight * urge * urge
        spread = 2 * BLUR + 3 * sqrt(max(0.0, square - middle * middle))
        raises = sum(self._kinds)
        lowest, highest, plausible, blind = [count / raises for count in self._kinds]
        return Habits(lowest, highest, plausible, blind, wariness, middle - wariness * 0.6, spread)
