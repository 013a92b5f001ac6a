"""An Elo estimate whose interval is valid whenever it is read (a confidence sequence).

It keeps every Elo against which a spread of constant stakes has not won enough: see `betting`.
"""

import math

import numpy as np

from commune.core.ratings.finishes import Floats, Integers
from commune.core.ratings.scale import ELO_PER_LOGIT, MISS_RATE, Estimate

MAX_ELO = 2000.0  # the end of the scale: an interval that reaches it is unbounded on that side
STAKES = np.append(0.95, 0.7 * 0.5 ** np.arange(9))
GRID = 64
MAX_WAITING = 1024
PRIOR_RESULT = 0.25  # added to both sides of the point estimate, so that a sweep stays finite


class AnytimeElo:
    """Constant stakes ignore order, so a histogram of the (won, lost) pairs is all that is kept."""

    def __init__(self, *, is_adjusted: bool = False) -> None:
        """Scores that are adjusted for luck can be negative, so their grid starts at -1/2."""
        self._is_adjusted = is_adjusted
        self._points = np.arange(-GRID // 2 if is_adjusted else 0, GRID + 1)
        self._counts = np.zeros((len(self._points), len(self._points)))
        self._waiting: list[tuple[float, float]] = []

    def add(self, won: float, lost: float, reach: float = 0.0) -> None:
        """Shrinking both sides alike keeps the odds, and lets every stake survive that `reach`."""
        room = (1 + reach) ** 2
        self._waiting.append((won / room, lost / room))
        if len(self._waiting) == MAX_WAITING:
            self._counts += _histogram(self._waiting, self._points)
            self._waiting.clear()

    def estimate(self) -> Estimate:
        histogram = self._counts + _histogram(self._waiting, self._points)
        won, lost = self._points[np.argwhere(histogram).T] / GRID
        counts = histogram[histogram != 0]
        odds = (max(counts @ won, 0) + PRIOR_RESULT) / (max(counts @ lost, 0) + PRIOR_RESULT)
        low = _lower_bound(won, lost, counts, self._is_adjusted)
        high = -_lower_bound(lost, won, counts, self._is_adjusted)
        return Estimate(min(max(ELO_PER_LOGIT * math.log(odds), low), high), low, high)


def _histogram(pairs: list[tuple[float, float]], grid: Integers) -> Floats:
    """Shares each pair among the four grid points around it.

    That keeps the means and can only lower the capital, so the interval stays valid.
    """
    points = np.reshape(pairs, (-1, 2, 1)) * GRID
    shares = np.maximum(1 - np.abs(points - grid), 0)
    histogram: Floats = shares[:, 0].T @ shares[:, 1]
    return histogram


def _lower_bound(won: Floats, lost: Floats, counts: Floats, is_adjusted: bool) -> float:
    rejected, kept = -MAX_ELO, MAX_ELO
    goal = math.log(len(STAKES) / (MISS_RATE / 2))
    while kept - rejected > 0.005:
        elo = (rejected + kept) / 2
        price = math.exp(-elo / ELO_PER_LOGIT)
        payoffs = won * price - lost
        if is_adjusted:  # A high price would magnify a negative score past the capital.
            payoffs /= max(price, 1)
        capital = np.logaddexp.reduce(np.log1p(np.outer(STAKES, payoffs)) @ counts)
        rejected, kept = (elo, kept) if capital >= goal else (rejected, elo)
    return rejected
