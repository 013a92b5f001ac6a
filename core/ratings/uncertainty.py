"""The covariance of a fit, with the block as the independent unit (a sandwich estimate)."""

from collections.abc import Mapping

import numpy as np

from commune.core.ratings.finishes import Floats, Integers
from commune.core.ratings.fit import Fit, surprises
from commune.core.ratings.pairings import Pairings
from commune.core.ratings.scale import ELO_PER_LOGIT
from commune.core.ratings.totals import Totals

# Blocks that all ended alike show no scatter, which proves little. So the scatter of this many
# blocks of coin flips is always added; it fades as real blocks accumulate.
IMAGINED_BLOCKS = 2.0


class Scatter:
    """How one variant's blocks scatter around the results that some strengths predict."""

    def __init__(self, strengths: Floats) -> None:
        self._strengths = strengths
        self._blocks = 0
        self._sums = np.zeros(len(strengths))
        self._products = np.zeros((len(strengths), len(strengths)))

    def add(self, pairings: Pairings) -> None:
        excess = surprises(pairings.wins, self._strengths[pairings.members])
        self._blocks += len(excess)
        pairings.add_members(self._sums, excess)
        pairings.add_pairs(self._products, excess[:, :, None] * excess[:, None, :])

    def centred(self) -> Floats:
        """Taken around the variant's own mean, since the mix of variants is fixed, not drawn."""
        if self._blocks < 2:
            return self._products
        scatter: Floats = self._blocks * self._products - np.outer(self._sums, self._sums)
        return scatter / (self._blocks - 1)


class Uncertainty:
    """Of a fit to the variants in `weights`, in Elo. Only contrasts within a group count."""

    def __init__(
        self,
        fit: Fit,
        totals: Mapping[int, Totals],
        weights: Mapping[int, float],
        scatters: Mapping[int, Floats],
    ) -> None:
        self.fit = fit
        self._results = (fit.wins + fit.wins.T).sum(axis=1)
        self._blocks_played = self._effective_blocks(totals, weights)
        blocks = [totals[variant].blocks for variant in weights]

        # A strategy's degrees of freedom are its blocks, less its part in the variants' means.
        kept = 1 - sum(count > 1 for count in blocks) / max(sum(blocks), 1)
        self.freedom: Integers = np.maximum(self._blocks_played * kept + 1e-6, 1).astype(np.intp)

        scatter = sum(weight**2 * scatters[variant] for variant, weight in weights.items())
        inverse = np.linalg.inv(fit.information()).astype(np.float64)
        scatter = scatter * self._pull(sum(blocks)) + self._imagined(inverse)
        self.covariance: Floats = ELO_PER_LOGIT**2 * inverse @ scatter @ inverse
        variances = np.diag(self.covariance)
        self.gap_variances: Floats = np.abs(variances[:, None] + variances - 2 * self.covariance)

    def _effective_blocks(
        self, totals: Mapping[int, Totals], weights: Mapping[int, float]
    ) -> Floats:
        """How many blocks of equal weight each strategy's blocks are worth; at least 1."""
        squares = np.zeros_like(self._results)
        for variant, weight in weights.items():
            wins, played = totals[variant].wins, totals[variant].blocks_played
            squares += (weight * (wins + wins.T).sum(axis=1)) ** 2 / np.maximum(played, 1)
        blocks: Floats = np.maximum(self._results**2 / np.where(squares > 0, squares, 1), 1)
        return blocks

    def _pull(self, all_blocks: int) -> Floats:
        """Makes up for how a strategy that played few of the blocks pulls the fit towards them."""
        pull = (1 - 1 / max(all_blocks, 2)) / (1 - 1 / np.maximum(self._blocks_played, 2))
        factors: Floats = np.sqrt(np.outer(pull, pull))
        return factors

    def _imagined(self, inverse_information: Floats) -> Floats:
        """The scatter of the imagined blocks, held down where the fit has less information.

        Without that limit a clean sweep would not even show which side is the stronger.
        """
        sizes = self.fit.together().sum(axis=1)
        coin_flips = self._results / self._blocks_played / 4 * sizes / np.maximum(sizes - 1, 1)
        limit = np.diag(1 / np.where(coin_flips > 0, coin_flips, 1))
        return IMAGINED_BLOCKS * np.linalg.inv(inverse_information + limit)
