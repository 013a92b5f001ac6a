"""Sets our cards against each band of an opponent's hands, under each way to declare."""

from math import sqrt
from typing import Any, NamedTuple

from commune.core import BOTH, HIGH, LOW, BetView, DeclareView
from commune.strategies.shark.poker.bands import (
    NORMAL,
    SCORES,
    SIDE_LOADING,
    ByBand,
    chance_above,
    loading_of,
    score_of,
    settled_by_round,
)
from commune.strategies.shark.poker.sides import Sides

BLUR = 0.03  # Variance for the width of a band, and for the error of a sampled equity.
SIDES_APART = 0.79  # Half the spread of the gap between a hand's high score and its low score.
BOTH_WAYS_LEAD = 0.6  # In score, on each side, of a hand that is declared both ways.
DECLARES = (HIGH, LOW, BOTH)
MAX_NARROWING = 0.33  # The variance that is lost on a side by knowing that it was chosen.


class Matchup(NamedTuple):
    """For each band of one opponent, the chance that it lets us have each half of the pot."""

    first: ByBand
    second: ByBand


def matchups(
    view: BetView | DeclareView, seat: int, chances: Any, sides: Sides
) -> dict[object, Matchup]:
    """The matchup under each declare still open to us, or under None if the cards speak.

    `chances` are ours against that seat alone, if it could hold anything.
    """
    rules = view.rules
    settled = settled_by_round(rules)[view.round]
    no_lows = chances.share == chances.high and not chances.low and not any(view.dead_cards)
    if rules.split.value == "none" or (rules.qualifier and no_lows):
        wins = _beats(chances.high, settled, 1.0)
        return {None: Matchup(wins, wins)}
    if not rules.has_declare or (rules.qualifier and settled < 1):
        other_half = 2 * chances.share - chances.high  # With no low, the high hand takes it.
        halves = (_beats(side, settled, loading_of(rules)) for side in (chances.high, other_half))
        return {None: Matchup(*halves)}
    return _declared(view, seat, chances, sides.goes_high(view, seat))


def _declared(
    view: BetView | DeclareView, seat: int, chances: Any, goes_high: float
) -> dict[object, Matchup]:
    """A seat goes for its better side, so it is stronger there than a random hand would be."""
    settled = settled_by_round(view.rules)[view.round]
    mine, theirs = view.declares[view.seat], view.declares[seat]
    leads = (BOTH_WAYS_LEAD,) * 2 if theirs is BOTH else (_lead(goes_high), _lead(1 - goes_high))
    choice = _worth_of_choosing(chances, settled)
    high = _beats(chances.high, settled, SIDE_LOADING, leads[0], choice)
    low = _beats(chances.low, settled, SIDE_LOADING, leads[1], choice)
    if not chances.low:
        low = [0.0] * len(low)
    if theirs is not None:
        goes_high = float(mine is not LOW if theirs is BOTH else theirs is HIGH)
    return {side: _contest(side, goes_high, high, low) for side in ([mine] if mine else DECLARES)}


def _contest(side: object, goes_high: float, high: ByBand, low: ByBand) -> Matchup:
    """We keep our half unless beaten on our side, and take the other if nobody goes for it."""
    if side is BOTH:
        sweeps = [goes_high * h + (1 - goes_high) * lo for h, lo in zip(high, low, strict=True)]
        return Matchup(sweeps, sweeps)
    meets, wins = (goes_high, high) if side is HIGH else (1 - goes_high, low)
    if not wins[0] and side is LOW:
        return Matchup(wins, wins)  # Going low without a valid low wins nothing.
    beaten = [meets * win for win in wins]
    return Matchup([1 - meets + chance for chance in beaten], beaten)


def _beats(
    chance: float, settled: float, loading: float, lead: float = 0.0, bonus: float = 0.0
) -> list[float]:
    """Spreads our chance against a random hand over the bands, which are `lead` above random."""
    mine = score_of(chance) * sqrt(2 - settled) + bonus - lead
    slope = sqrt(settled) * loading
    spread = sqrt(max(2 - settled - slope**2 - min(lead**2, MAX_NARROWING), 0) + BLUR)
    return [chance_above(mine - slope * score, spread) for score in SCORES]


def _lead(share: float) -> float:
    """The mean score on one side, of the share of hands that prefer that side most."""
    return SIDES_APART * NORMAL.pdf(score_of(share)) / share


def _worth_of_choosing(chances: Any, settled: float) -> float:
    """The score that we gain, on average, by picking our side only after the last card."""
    if settled == 1:
        return 0.0
    spread = 2 * SIDES_APART * sqrt(1 - settled)
    gap = abs(score_of(chances.high) - score_of(chances.low)) * sqrt(2 - settled) / spread
    return spread * (NORMAL.pdf(gap) - gap * NORMAL.cdf(-gap))
