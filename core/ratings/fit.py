"""The Bradley-Terry fit: one strength per strategy from a matrix of pairwise wins."""

from collections.abc import Mapping
from typing import TypeAlias

import attrs
import numpy as np

from commune.core.ratings.finishes import Floats, Integers
from commune.core.ratings.scale import ELO_PER_LOGIT, expected_score

Anchor: TypeAlias = tuple[int, float] | None

MEAN_ELO = 1500.0
PRIOR_ELO = 500.0  # the standard deviation of the normal prior on every rating
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_ELO) ** 2
MAX_STEPS = 200
LONGEST_STEP = 1.0  # in logits; beyond it the curvature is no guide
CONVERGED = 1e-9


@attrs.frozen(kw_only=True, eq=False)
class Fit:
    wins: Floats  # [strategy, opponent]
    strengths: Floats  # in logits, with mean 0 in each group
    groups: Integers  # the lowest strategy that each is linked to by a chain of meetings

    def together(self) -> Floats:
        """1 for each pair in the same group, else 0."""
        return np.asarray(self.groups[:, None] == self.groups, dtype=np.float64)

    def pairs(self) -> int:
        """How many pairs of strategies can be compared."""
        return int(np.triu(self.together(), 1).sum())

    def leads(self) -> Floats:
        """Each strategy's Elo over each other's in its group, else 0.

        Rounded, so that float noise cannot order strategies whose results are the same.
        """
        elos = ELO_PER_LOGIT * self.strengths
        leads: Floats = np.round(elos[:, None] - elos, 6) * self.together()
        return leads

    def information(self) -> Floats:
        return _information(self.wins, self.strengths)

    def contrasts(self, anchor: Anchor) -> Floats:
        """The matrix that measures strengths from the anchor, or else from their group's mean."""
        together = self.together()
        origins: Floats = together / together.sum(axis=1, keepdims=True)
        if anchor is not None:
            origins[self.groups == self.groups[anchor[0]]] = np.eye(len(origins))[anchor[0]]
        return np.eye(len(origins)) - origins

    def elos(self, anchor: Anchor) -> Floats:
        """The ratings; NaN for a strategy that met no other."""
        origins = np.full(len(self.groups), MEAN_ELO)
        if anchor is not None:
            origins[self.groups == self.groups[anchor[0]]] = anchor[1]
        elos = origins + ELO_PER_LOGIT * (self.contrasts(anchor) @ self.strengths)
        return np.where(self.together().sum(axis=1) > 1, elos, np.nan)


def fit(wins: Floats) -> Fit:
    """The most probable strengths, by Newton's method."""
    strengths = np.zeros(len(wins))
    for _ in range(MAX_STEPS):
        slope = surprises(wins, strengths) - PRIOR_PRECISION * strengths
        step = np.linalg.solve(_information(wins, strengths), slope)
        length = np.abs(step).max(initial=0)
        strengths = strengths + step / max(1, length / LONGEST_STEP)
        if length < CONVERGED:
            break
    return Fit(wins=wins, strengths=strengths, groups=_groups(wins))


def surprises(wins: Floats, strengths: Floats) -> Floats:
    """Each strategy's wins less those its strength predicts. Leading axes are kept."""
    upsets = wins * expected_score(strengths[..., None, :] - strengths[..., :, None])
    excess: Floats = upsets.sum(axis=-1) - upsets.sum(axis=-2)
    return excess


def equal_weights(results: Mapping[int, float]) -> dict[int, float]:
    """Factors that give every variant with any results the same amount, and keep the total."""
    amounts = [amount for amount in results.values() if amount]
    share = sum(amounts) / max(len(amounts), 1)
    return {variant: share / amount if amount else 0.0 for variant, amount in results.items()}


def _information(wins: Floats, strengths: Floats) -> Floats:
    chances = expected_score(strengths[:, None] - strengths)
    links = (wins + wins.T) * chances * chances.T
    information: Floats = np.diag(links.sum(axis=1) + PRIOR_PRECISION) - links
    return information


def _groups(wins: Floats) -> Integers:
    met = (wins + wins.T) > 0
    groups = np.arange(len(wins))
    while True:
        lowest = np.where(met, groups, groups[:, None]).min(axis=1, initial=len(wins))
        if np.array_equal(lowest, groups):
            return groups
        groups = lowest
