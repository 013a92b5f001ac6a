"""The covariance of a fit, with the block as the independent unit (a sandwich estimate)."""

from collections.abc import Mapping

import numpy as np

from commune.core.ratings.finishes import Floats, Integers
from commune.core.ratings.fit import Fit, surprises
from commune.core.ratings.pairings import Pairings
from commune.core.ratings.totals import Totals

# Blocks that all ended alike show no scatter, which proves little. So the scatter of this many
# blocks of coin flips is always added; it fades as real blocks accumulate.
IMAGINED_BLOCKS = 2.0


class Uncertainty:
    """Gathers, in a second pass, how the blocks scatter around a fit."""

    def __init__(self, fit: Fit, totals: Mapping[int, Totals], weights: Mapping[int, float]):
        self.fit = fit
        self._weights = weights
        self._blocks = {variant: totals[variant].blocks for variant in weights}
        strategies = len(fit.strengths)
        self._products = np.zeros((strategies, strategies))
        self._sums = {variant: np.zeros(strategies) for variant in weights}
        self._results = (fit.wins + fit.wins.T).sum(axis=1)
        self._blocks_played = self._effective_blocks(totals)

    def add(self, pairings: Pairings) -> None:
        excess = surprises(pairings.wins, self.fit.strengths[pairings.members])
        blocks = self._blocks[pairings.variant]
        excess *= self._weights[pairings.variant] * np.sqrt(blocks / max(blocks - 1, 1))
        pairings.add_members(self._sums[pairings.variant], excess)
        pairings.add_pairs(self._products, excess[:, :, None] * excess[:, None, :])

    def covariance(self) -> Floats:
        """Of the strengths, in squared logits. Only contrasts within a group have a meaning."""
        inverse = np.linalg.inv(self.fit.information()).astype(np.float64)
        covariance: Floats = inverse @ (self._scatter() + self._imagined(inverse)) @ inverse
        return covariance

    def freedom(self) -> Integers:
        """Each strategy's degrees of freedom: its blocks, less its part in the variants' means."""
        means = sum(blocks > 1 for blocks in self._blocks.values())
        kept = 1 - means / max(sum(self._blocks.values()), 1)
        freedom: Integers = np.maximum(self._blocks_played * kept + 1e-6, 1).astype(np.intp)
        return freedom

    def _effective_blocks(self, totals: Mapping[int, Totals]) -> Floats:
        """How many blocks of equal weight each strategy's blocks are worth; at least 1."""
        squares = np.zeros_like(self._results)
        for variant, weight in self._weights.items():
            wins, played = totals[variant].wins, totals[variant].blocks_played
            squares += (weight * (wins + wins.T).sum(axis=1)) ** 2 / np.maximum(played, 1)
        blocks: Floats = np.maximum(self._results**2 / np.where(squares > 0, squares, 1), 1)
        return blocks

    def _scatter(self) -> Floats:
        """Taken around each variant's own mean, since the mix of variants is fixed, not drawn."""
        scatter = self._products.copy()
        for variant, sums in self._sums.items():
            if self._blocks[variant] > 1:
                scatter -= np.outer(sums, sums) / self._blocks[variant]
        # A strategy that played few of the blocks has pulled the fit towards them.
        all_blocks = max(sum(self._blocks.values()), 2)
        pull = (1 - 1 / all_blocks) / (1 - 1 / np.maximum(self._blocks_played, 2))
        corrected: Floats = scatter * np.sqrt(np.outer(pull, pull))
        return corrected

    def _imagined(self, inverse_information: Floats) -> Floats:
        """The scatter of the imagined blocks, held down where the fit has less information.

        Without that limit a clean sweep would not even show which side is the stronger.
        """
        sizes = self.fit.together().sum(axis=1)
        coin_flips = self._results / self._blocks_played / 4 * sizes / np.maximum(sizes - 1, 1)
        limit = np.diag(1 / np.where(coin_flips > 0, coin_flips, 1))
        return IMAGINED_BLOCKS * np.linalg.inv(inverse_information + limit)
