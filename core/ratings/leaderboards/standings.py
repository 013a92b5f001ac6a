"""Leaderboards: ratings with their intervals, overall and for each variant."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import attrs
import numpy as np
from numpy.typing import NDArray

from commune.core.ratings.intervals.scale import ELO_PER_LOGIT, MISS_RATE, Estimate, expected_score
from commune.core.ratings.intervals.student import critical_value, estimate
from commune.core.ratings.leaderboards.cycles import Cycle, significant_cycles
from commune.core.ratings.leaderboards.fit import Anchor
from commune.core.ratings.leaderboards.joint_fit import JointFit, assess, gather, weighted
from commune.core.ratings.leaderboards.uncertainty import Uncertainty
from commune.core.ratings.results.field import EVEN_FIELD, Draw, Field
from commune.core.ratings.results.finishes import Floats, Stream
from commune.core.ratings.results.outcomes import Outcomes
from commune.core.ratings.results.pairings import Pairings, paired
from commune.core.ratings.results.totals import Totals


@attrs.frozen(kw_only=True)
class Standing:
    """One strategy's row. Its Elo is None when it met no other strategy."""

    strategy: int
    group: int  # from 0, largest first; ranks and ratings compare only within a group
    position: int  # from 1, in the order shown
    rank: int  # the same, but equal ratings share it
    best_rank: int  # the ranges of all the rows hold at once
    worst_rank: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    games: int
    seats_played: int
    win_share: float
    mean_place: float
    prize: float  # its mean share of the pool
    mean_chips: Estimate  # per seat played; 0 overall, since variants differ in their stakes


@attrs.frozen(kw_only=True)
class Gap:
    """The difference between two neighbours on a leaderboard."""

    upper: int
    lower: int
    elo: Estimate

    @property
    def told_apart(self) -> bool:
        return self.elo.low is not None and self.elo.low > 0


@attrs.frozen(kw_only=True, eq=False)
class Standings:
    rows: tuple[Standing, ...]  # the strategies that played: by group, then best first
    gaps: tuple[Gap, ...]
    head_to_head: Floats  # [strategy, opponent]: share of their results; NaN if there are none
    cycles: tuple[Cycle, ...]  # each beats the next, and the last beats the first
    games: int
    blocks: int

    @property
    def not_told_apart(self) -> tuple[tuple[int, int], ...]:
        return tuple((gap.upper, gap.lower) for gap in self.gaps if not gap.told_apart)


@attrs.frozen(kw_only=True, eq=False)
class Ratings:
    overall: Standings
    variants: Mapping[int, Standings]  # those with any games


def rate(
    stream: Stream,
    *,
    strategies: int,
    field: Field = EVEN_FIELD,
    anchor: Anchor = None,
    hidden: Sequence[int] = (),
) -> Ratings:
    """Rates strategies 0 to `strategies` - 1. All calls of `stream` must give the same games.

    The games of the `hidden` count, but they have no row and take no rank.
    """
    shown = ~np.isin(np.arange(strategies), hidden)
    totals: dict[int, Totals] = defaultdict(lambda: Totals(strategies))
    batches = weighted(lambda: paired(stream(), strategies), strategies, field)

    def counted() -> Iterator[Pairings]:
        for pairings in batches():
            totals[pairings.variant].add(pairings)
            yield pairings

    outcomes = gather(counted(), strategies, field)
    joints = [JointFit({number: one}, strategies, field) for number, one in outcomes.items()]
    if len(joints) != 1:
        joints.append(JointFit(outcomes, strategies, field))
    assessed = assess(joints, batches)
    variants = {
        number: _Board(totals[number], uncertainty, anchor, shown, [one]).standings()
        for (number, one), uncertainty in zip(outcomes.items(), assessed, strict=False)
    }
    if len(variants) == 1:
        return Ratings(overall=next(iter(variants.values())), variants=variants)
    pooled = Totals(strategies)
    for number in outcomes:
        pooled.merge(totals[number], joints[-1].weights[number])
    board = _Board(pooled, assessed[-1], anchor, shown, list(outcomes.values()))
    return Ratings(overall=board.standings(), variants=variants)


class _Board:
    """Reads one leaderboard off a fit and its covariance."""

    def __init__(
        self,
        totals: Totals,
        uncertainty: Uncertainty,
        anchor: Anchor,
        shown: NDArray[np.bool_],
        outcomes: Sequence[Outcomes],
    ) -> None:
        self._totals, self._shown, self._outcomes = totals, shown, outcomes
        self._fit = uncertainty.fit
        self._elos = self._fit.elos(anchor)
        self._leads = self._fit.leads() * np.outer(shown, shown)
        self._gap_variances = uncertainty.gap_variances
        self._variances = uncertainty.variances(anchor)
        self._chips = _mean_chips(outcomes[0], uncertainty) if len(outcomes) == 1 else []
        self._freedom = uncertainty.freedom
        self._elo_freedom = self._freedom.copy()
        if anchor is not None:
            anchored = self._fit.groups == self._fit.groups[anchor[0]]
            self._elo_freedom[anchored] = self._freedom[anchored].clip(max=self._freedom[anchor[0]])

    def standings(self) -> Standings:
        rows = tuple(self._rows())
        wins = self._totals.wins
        results = wins + wins.T
        shares = wins / np.where(results > 0, results, np.nan)
        if all(one.is_cash for one in self._outcomes):  # The share that their lead in Elo means.
            shares[results > 0] = expected_score(4 * shares[results > 0] - 2)
        return Standings(
            rows=rows,
            gaps=tuple(
                self._gap(upper.strategy, lower.strategy)
                for upper, lower in pairwise(rows)
                if upper.group == lower.group
            ),
            head_to_head=shares.clip(0, 1),
            cycles=significant_cycles(self._totals, np.flatnonzero(~self._shown).tolist()),
            games=self._totals.games,
            blocks=self._totals.blocks,
        )

    def _rows(self) -> Iterator[Standing]:
        played = np.flatnonzero(self._totals.seats_played * self._shown)
        groups = self._fit.groups
        sizes = np.bincount(groups[self._shown])
        largest_first = sorted(set(groups[played].tolist()), key=lambda low: (-sizes[low], low))
        clearly_ahead = self._leads > self._simultaneous_reach()
        for group, low in enumerate(largest_first):
            order, rank = self._in_order(played[groups[played] == low].tolist()), 1
            for at, strategy in enumerate(order):
                rank = at + 1 if at and self._leads[order[at - 1], strategy] else rank
                yield self._row(
                    strategy,
                    group=group,
                    position=at + 1,
                    rank=rank,
                    best_rank=1 + int(clearly_ahead[:, strategy].sum()),
                    worst_rank=int(sizes[low] - clearly_ahead[strategy].sum()),
                )

    def _in_order(self, group: list[int]) -> list[int]:
        """By rating. Mean place orders equals, and those with too few wins to tell them apart."""
        totals = self._totals
        then = {
            one: (
                sum(not variant.blocks_played[one] for variant in self._outcomes),
                totals.places[one] / totals.seats_played[one],
            )
            for one in group
        }
        order = sorted(group, key=lambda one: ((self._leads[one] < 0).sum(), then[one]))
        strengths, centre = self._fit.strengths, self._fit.centre
        weakest = strengths[group][centre[group]].min(initial=np.inf)
        rare = ~centre & (strengths < weakest) & (weakest < np.inf)
        for start in range(1, len(order)):
            for at in range(start, 0, -1):
                upper, lower = order[at - 1 : at + 1]
                is_behind = then[lower] >= then[upper]
                if (
                    is_behind
                    or not rare[[upper, lower]].all()
                    or self._gap(upper, lower).told_apart
                ):
                    break
                order[at - 1 : at + 1] = lower, upper
        return order

    def _row(self, strategy: int, **ranks: int) -> Standing:
        totals = self._totals
        seats = totals.seats_played[strategy]
        rated = not np.isnan(self._elos[strategy])
        elo = estimate(
            float(self._elos[strategy]), self._variances[strategy], int(self._elo_freedom[strategy])
        )
        return Standing(
            strategy=strategy,
            **ranks,
            elo=elo.value if rated else None,
            elo_low=elo.low if rated else None,
            elo_high=elo.high if rated else None,
            games=int(totals.games_played[strategy]),
            seats_played=int(seats),
            win_share=float(totals.win_shares[strategy] / seats),
            mean_place=float(totals.places[strategy] / seats),
            prize=float(totals.prizes[strategy] / seats),
            mean_chips=self._chips[strategy] if self._chips else Estimate(0, 0, 0),
        )

    def _gap(self, upper: int, lower: int) -> Gap:
        freedom = int(min(self._freedom[upper], self._freedom[lower]))
        lead = float(self._leads[upper, lower])
        elo = estimate(lead, self._gap_variances[upper, lower], freedom)
        return Gap(upper=upper, lower=lower, elo=elo)

    def _simultaneous_reach(self) -> Floats:
        """Half the width of each difference's interval, when all must hold at once (Bonferroni)."""
        sizes = np.bincount(self._fit.groups[self._shown])
        pairs = max(int((sizes * (sizes - 1)).sum()) // 2, 1)
        errors = np.array(
            [critical_value(each, MISS_RATE / pairs) for each in self._freedom.tolist()]
        )
        reach: Floats = np.maximum.outer(errors, errors) * np.sqrt(self._gap_variances)
        return reach


def _mean_chips(outcomes: Outcomes, uncertainty: Uncertainty) -> list[Estimate]:
    """A league's are those of an even tournament. A gauntlet's are those of the games played."""
    money = outcomes.winnings
    variances = money.variances()
    if outcomes.is_cash and outcomes.field.draw is Draw.LEAGUE:
        variances += np.diag(uncertainty.rings) * (outcomes.payoff.chip_scale / ELO_PER_LOGIT) ** 2
    return list(map(estimate, money.means().tolist(), variances, map(int, money.freedom())))
