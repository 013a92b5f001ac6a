"""Decides a league's next round from its games so far: who meets whom, and for how long.

Each table is for one strategy whose rating is wanted. That rating is its result against the whole
field, so its opponents are those whom it has met least.
"""

from collections import defaultdict
from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from commune.core.ratings.leaderboards.fit import spreads
from commune.core.ratings.leaderboards.joint_fit import JointFit, assess, gather, weighted
from commune.core.ratings.leaderboards.settling import LEAST_BLOCKS, undecided_pairs
from commune.core.ratings.leaderboards.uncertainty import Uncertainty
from commune.core.ratings.results.field import Draw, Field
from commune.core.ratings.results.finishes import Finishes, Floats
from commune.core.ratings.results.outcomes import Outcomes
from commune.core.ratings.results.pairings import Pairings, paired
from commune.core.ratings.results.winnings import per_seat

PLACED_ELO = 25.0  # A newcomer is placed once its 95% interval reaches no further,
PLACING_GAMES = 1500  # or after this many games,
FAR_PLACING_GAMES = 100  # or this many if it is far from the rest, and so has no narrow interval.
GROWTH = 0.25  # A round adds about this share to the games of those it is for.
LEAST_GROWTH = 6  # blocks
MAX_ROUND_GAMES = 50_000
MAX_TABLES = 1024  # in a round, since they are stored; or for a large field,
MAX_TABLES_EACH = 16  # this many for each strategy
LEAST_SPREAD = 0.05  # A pair that always ends one way meets a tenth as often as an even one.

Table = tuple[int, ...]


@attrs.frozen(kw_only=True)
class Round:
    tables: tuple[tuple[Table, ...], ...]  # By variant, equally many, each in its seating order.
    repeats: int  # The blocks that each table plays.


class Matchmaker:
    """Its answers depend on the games that it has been fed, and not on when it was asked."""

    def __init__(self, *, strategies: int, seats: int, margin: float) -> None:
        self._strategies, self._seats, self._margin = strategies, seats, margin
        self._batches: list[Pairings] = []  # To weigh and measure them again for each round.

    def feed(self, finishes: Finishes) -> None:
        self._batches += paired([finishes], self._strategies)

    def next_round(self, fields: Sequence[Sequence[int]]) -> Round | None:
        """`fields` has those who may play each variant. None once their ranking is settled."""
        active = sorted({one for field in fields for one in field})
        variants, uncertainty = self._rate(active, fields)
        blocks = sum((one.blocks_played for one in variants.values()), np.zeros(self._strategies))
        can_meet = np.zeros((self._strategies, self._strategies), dtype=bool)
        for field in fields:
            can_meet[np.ix_(field, field)] = True
        np.fill_diagonal(can_meet, val=False)
        still_open, _ = undecided_pairs(uncertainty, self._margin, active)
        wanted = still_open | still_open.T | (can_meet & (uncertainty.fit.together() == 0))
        is_new = self._unplaced(blocks, uncertainty) & can_meet.any(axis=1)
        # A newcomer makes the others vague too, and it is its games that will mend that.
        is_new &= blocks <= 2 * blocks[is_new].min(initial=np.inf) + LEAST_GROWTH
        waiting = is_new if is_new.any() else wanted.any(axis=1)
        if not waiting.any():
            return None
        count, repeats = self._size(blocks[waiting] / len(fields), len(fields), len(active))
        # The legacy generator, since NumPy promises never to change its stream.
        rng = np.random.RandomState(int(blocks.sum()) % 2**32)
        tables = []
        for number, field in enumerate(fields):
            outcomes = variants[number]
            # A pair's own games tell twice as much of its difference as any others do.
            rates = self._spreads(outcomes, uncertainty) * np.where(wanted & ~is_new.any(), 2, 1)
            among = np.ix_(field, field)
            draw = _Draw(outcomes.met[among], rates[among], self._seats, rng)
            turns = rng.permutation(np.flatnonzero(waiting[field] | ~waiting[field].any()))
            own = (draw.table(turns[at % len(turns)], repeats) for at in range(count))
            tables.append(tuple(tuple(field[one] for one in table) for table in own))
        return Round(tables=tuple(tables), repeats=repeats)

    def _rate(
        self, active: list[int], fields: Sequence[Sequence[int]]
    ) -> tuple[dict[int, Outcomes], Uncertainty]:
        field = Field(
            draw=Draw.LEAGUE,
            retired=sorted(set(range(self._strategies)) - set(active)),
            absent={at: sorted(set(active) - set(own)) for at, own in enumerate(fields)},
        )
        batches = weighted(lambda: self._batches, self._strategies, field)
        variants = gather(batches(), self._strategies, field)
        (uncertainty,) = assess([JointFit(variants, self._strategies, field)], batches)
        return defaultdict(lambda: Outcomes(self._strategies, field), variants), uncertainty

    def _unplaced(self, blocks: Floats, uncertainty: Uncertainty) -> NDArray[np.bool_]:
        reach = (2 * np.sqrt(uncertainty.variances(None))).round(6)
        is_vague = reach > max(PLACED_ELO, self._margin)
        is_vague &= blocks * self._seats < np.where(
            uncertainty.fit.centre, PLACING_GAMES, FAR_PLACING_GAMES
        )
        unplaced: NDArray[np.bool_] = is_vague | (blocks < LEAST_BLOCKS)
        return unplaced

    def _spreads(self, outcomes: Outcomes, uncertainty: Uncertainty) -> Floats:
        """By pair, the standard deviation of a result. Games are best shared in proportion."""
        if self._seats > 2 or outcomes.is_cash:  # Then a lopsided pair's tables are not calm.
            return np.ones_like(outcomes.wins)
        # A pair's own luck never lowers its share of the games, or that luck would stay in it.
        shares = per_seat(outcomes.wins, outcomes.results()).clip(0, 1)
        variances = np.maximum(spreads(uncertainty.fit.strengths), shares * shares.T)
        deviations: Floats = np.sqrt(variances).round(3)
        return deviations.clip(min=LEAST_SPREAD)

    def _size(self, waiting: Floats, variants: int, active: int) -> tuple[int, int]:
        """Tables and repeats, from the blocks that those waiting have. The newest set the pace."""
        newest = waiting[waiting <= 2 * waiting.min() + LEAST_GROWTH]
        each = max(GROWTH * float(newest.mean()), LEAST_GROWTH)
        blocks = each * max(len(newest) / self._seats, 1)
        blocks = max(min(blocks, MAX_ROUND_GAMES / self._seats / variants), LEAST_GROWTH)
        repeats = int(np.ceil(blocks / max(MAX_TABLES, MAX_TABLES_EACH * active)))
        return round(blocks / repeats), repeats


class _Draw:
    """Tables of one variant's field. Each counts as played, so the next evens out the meetings."""

    def __init__(self, met: Floats, rates: Floats, seats: int, rng: np.random.RandomState) -> None:
        self._met, self._rates, self._seats, self._rng = met, rates, seats, rng

    def table(self, member: int, blocks: int) -> list[int]:
        """In a field smaller than the table, some sit twice."""
        met, draws = self._met[member], self._rng.random_sample(len(self._met))
        # Always to take the least met would seat some sets of opponents often, and others never.
        met = met + draws * blocks if self._seats == 2 else -np.log1p(-draws) * (1 + met) ** 2
        met[member] = -1
        members = np.argsort(met / self._rates[member], kind="stable")[: self._seats]
        self._met[members[:, None], members] += blocks
        seated = np.resize(self._rng.permutation(members), self._seats)
        return [int(one) for one in self._rng.permutation(seated)]
