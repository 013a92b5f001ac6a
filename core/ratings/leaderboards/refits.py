"""Overall ratings fitted again to parts of a run: its prefixes, or all but one fold."""

from collections import Counter
from collections.abc import Callable

import attrs
import numpy as np
from numpy.typing import NDArray

from commune.core.ratings.intervals.jackknife import FOLDS, Folded
from commune.core.ratings.leaderboards.fit import Anchor
from commune.core.ratings.leaderboards.joint_fit import JointFit, gather, weighted
from commune.core.ratings.results.field import EVEN_FIELD, Field
from commune.core.ratings.results.finishes import Floats, Integers, Stream
from commune.core.ratings.results.pairings import Pairings, paired


@attrs.frozen(kw_only=True, eq=False)
class History:
    """How the overall ratings settled. The last point is the leaderboard's."""

    games: Integers  # [point]
    elos: Floats  # [point, strategy]; NaN until it has met another


def history(
    stream: Stream,
    *,
    strategies: int,
    field: Field = EVEN_FIELD,
    anchor: Anchor = None,
    points: int = 30,
) -> History:
    """The ratings after each of up to `points` equal shares of every variant's blocks."""
    run = _Run(stream, strategies, field, points)
    seen: Counter[int] = Counter()

    def share(pairings: Pairings) -> Integers:
        positions = seen[pairings.variant] + np.arange(len(pairings.numbers))
        seen[pairings.variant] += len(positions)
        return positions * points // run.variants[pairings.variant].blocks

    run.split(share)
    elos = [run.elos(np.arange(points) <= last, anchor) for last in np.flatnonzero(run.games)]
    return History(games=run.games.cumsum()[run.games > 0], elos=np.reshape(elos, (-1, strategies)))


def folded_elos(
    stream: Stream, *, strategies: int, field: Field = EVEN_FIELD, anchor: Anchor = None
) -> dict[int, Folded]:
    """Each rated strategy's overall Elo, whole and without each fold, for paired differences."""
    run = _Run(stream, strategies, field, FOLDS)
    run.split(lambda pairings: pairings.numbers.astype(np.intp) % FOLDS)
    whole = run.elos(run.games > 0, anchor)
    without = np.full((FOLDS, strategies), np.nan)
    for fold in np.flatnonzero(run.games):
        without[fold] = run.elos(np.arange(FOLDS) != fold, anchor)
    return {
        strategy: Folded(float(whole[strategy]), without[:, strategy].tolist())
        for strategy in np.flatnonzero(~np.isnan(whole)).tolist()
    }


class _Run:
    """A stream's sums in parts. Blocks and variants keep their weights in the whole."""

    def __init__(self, stream: Stream, strategies: int, field: Field, parts: int) -> None:
        self._batches = weighted(lambda: paired(stream(), strategies), strategies, field)
        self.variants = gather(self._batches(), strategies, field)
        self._joint = JointFit(self.variants, strategies, field)
        self.games = np.zeros(parts, dtype=np.int64)
        self._wins = np.zeros((parts, strategies, strategies))
        self._money = {variant: np.zeros((2, parts, strategies)) for variant in self._joint.cash}

    def split(self, part_of: Callable[[Pairings], Integers]) -> None:
        for pairings in self._batches():
            part, variant = part_of(pairings), pairings.variant
            np.add.at(self.games, part, pairings.finishes.block_lengths())
            if variant in self._money:
                amounts = (pairings.chips, pairings.seats)
                for sums, amount in zip(self._money[variant], amounts, strict=True):
                    np.add.at(sums, (part[:, None], pairings.members), pairings.weighted(amount))
            else:
                wins = self._joint.weights[variant] * pairings.weighted(pairings.wins)
                pairings.add_pairs(self._wins, wins, part)

    def elos(self, parts: NDArray[np.bool_], anchor: Anchor) -> Floats:
        """Measured from the same strategies as the whole run's are, so that parts compare."""
        money = {variant: sums[:, parts].sum(axis=1) for variant, sums in self._money.items()}
        share = float(self.games[parts].sum() / max(self.games.sum(), 1))
        fit = self._joint.fit_to(self._wins[parts].sum(axis=0), money, share)
        return attrs.evolve(fit, centre=self._joint.fit.centre).elos(anchor)
