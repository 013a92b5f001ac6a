"""What a seat does with each band of hands, learnt from its moves in this game."""

from enum import Enum
from functools import lru_cache
from math import exp

from commune.strategies.shark.poker.bands import ByBand, apparent_equities, narrowed, weighted

# How much is settled, the variant's loading, and how many opponents the seat has.
Setting = tuple[float, float, int]

SOFTNESS = 0.045  # In equity: how blurred the line is between doing a thing and not.
FIRST_STEP = 0.15  # The most that the first surprise moves a line. Later ones move it less.
LEAST_STEP = 0.02  # Enough to follow a seat that changes its ways.
TRUST_IN_PRIOR = 5  # In moves seen.


class Choice(Enum):
    """Each has the line and the whim that are expected of a stranger."""

    BET = (0.22, 0.08)  # With nothing to call. The line is an edge over an even share.
    RAISE = (0.36, 0.03)
    STAY = (0.1, 0.08)  # Facing a bet. The line is equity to spare over the price.
    MEAN_IT = (0.05, 0.2)  # Having chosen to bet: more than a token amount.
    GO_BIG = (0.2, 0.2)  # Having chosen to mean it: close to the pot or the limit, or beyond.


class Habit:
    """A seat does a thing with the hands above a line, and on a whim with some of the others."""

    def __init__(self, choice: Choice) -> None:
        self.line, self.whim = choice.value
        self._seen = 0
        self._weak_hands = float(TRUST_IN_PRIOR)

    def chances(self, setting: Setting, par: float) -> ByBand:
        """For each band, the chance of doing it. `par` is the equity that the line is above."""
        return _curve(setting, round((par + self.line) * 100), round(self.whim * 50))

    def observe(self, weights: ByBand, setting: Setting, par: float, did: bool) -> list[float]:
        """Learns from one move, and returns the range that is left by Bayes' rule."""
        chances = self.chances(setting, par)
        doing, expected = narrowed(weights, chances), weighted(weights, chances)
        step = max(LEAST_STEP, FIRST_STEP * TRUST_IN_PRIOR / (TRUST_IN_PRIOR + self._seen))
        self.line += step * (expected - did)
        self._seen += 1
        self._learn_whim(expected, did)
        if did:
            return [weight / expected for weight in doing]
        return [(old - gone) / (1 - expected) for old, gone in zip(weights, doing, strict=True)]

    def _learn_whim(self, expected: float, did: bool) -> None:
        """Counts the move as one made with a weak hand, as far as it is likely to have been."""
        weak = min((1 - expected) / (1 - self.whim), 1)
        blame = min(weak * self.whim / expected, 1) if did else 1
        self._weak_hands += blame
        self.whim += blame * (did - self.whim) / self._weak_hands


@lru_cache(maxsize=1 << 15)
def _curve(setting: Setting, line_percent: int, whim_fiftieths: int) -> ByBand:
    """No chance is 0 or 1, so no move ever rules a band out for good."""
    line, least, most = min(line_percent / 100, 2), max(whim_fiftieths / 50, 0.01), 0.98
    return tuple(
        least + (most - least) / (1 + exp((line - equity) / SOFTNESS))
        for equity in apparent_equities(*setting)
    )
