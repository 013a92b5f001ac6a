"""Skill or luck: how many hands it takes for the best strategy to lead the worst."""

import math
from collections.abc import Iterable
from statistics import NormalDist

import numpy as np

from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.intervals.student import critical_value
from commune.core.ratings.results.finishes import Finishes
from commune.core.ratings.results.payoffs import Score

SURE = NormalDist().inv_cdf(0.95)


def games_to_tell(stream: Iterable[Finishes], best: int, worst: int) -> Estimate | None:
    """The games after which the best has the greater payoff 95% of the time, on ordinary deals.

    It rests on the games that seated both. None if those do not show that it is the better.
    """
    sums, is_cash = np.zeros(9), False
    for finishes in stream:
        seats = [finishes.strategies == one for one in (best, worst)]
        both = seats[0].any(axis=1) & seats[1].any(axis=1)
        if not both.any():
            continue
        payoffs, is_cash = finishes.payoffs()[both], finishes.payoff.score is Score.CHIPS
        ours, theirs = (np.mean(payoffs, axis=1, where=own[both]) for own in seats)
        lead, block = ours - theirs, np.unique(finishes.block[both], return_inverse=True)[1]
        leads, sizes = np.bincount(block, lead), np.bincount(block)
        by_game = (len(lead), lead.sum(), lead @ lead, (lead > 0).sum(), (lead < 0).sum())
        sums += np.array([*by_game, len(leads), leads @ leads, leads @ sizes, sizes @ sizes])
    games, total, squares, won, lost, blocks, lead_lead, lead_size, size_size = sums.tolist()
    if blocks < 2 or total <= 0:
        return None
    mean = total / games
    scatter = max(lead_lead - 2 * mean * lead_size + mean**2 * size_size, 0)
    # A few blocks can all agree by chance, so one more is imagined that strays by a whole lead.
    scatter += squares / games * size_size / blocks
    reach = critical_value(int(blocks) - 1) * math.sqrt(scatter * blocks / (blocks - 1)) / games
    if reach >= mean or (not is_cash and won <= lost):
        return None
    needed = SURE**2 * max(squares / games - mean**2, 0) / mean**2
    if not is_cash:
        # Where one game all but decides it, the lead is taken to have grown steadily in that game.
        steady = (SURE / NormalDist().inv_cdf((won + 0.5) / (won + lost + 1))) ** 2
        needed = max(needed, steady * games / (won + lost))
    return Estimate(needed, *(needed * (mean / end) ** 2 for end in (mean + reach, mean - reach)))
