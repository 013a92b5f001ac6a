"""Chooses, one after another, the tables whose games would most narrow some rating differences."""

import numpy as np

from commune.core.ratings.finishes import Floats
from commune.core.ratings.scale import expected_score

DIGITS = 7  # Gains that agree so far are equal, so that float noise chooses no table.


class Design:
    """Each choice counts as played, so that the next goes where there is still most to learn."""

    def __init__(self, strengths: Floats, covariance: Floats, seats: int) -> None:
        """Both arrays are in logits."""
        chances = expected_score(strengths[:, None] - strengths)
        self._information = chances * chances.T * 3 * seats / (seats + 1)  # Of a pair, in a block.
        self._covariance, self._seats = covariance, seats
        self._reach = np.zeros_like(covariance)

    def aim_at(self, wanted: Floats) -> None:
        """`wanted[i, j]` weighs the variance of the difference between `i` and `j`."""
        self._reach = self._covariance @ _laplacian(wanted) @ self._covariance

    def next_table(self, field: list[int], blocks: int) -> tuple[int, ...]:
        """Members of the field, to play that many blocks. In a small field some sit twice."""
        among = np.ix_(field, field) if len(field) < len(self._reach) else ...
        gains = _gaps(self._reach[among]) / (
            _gaps(self._covariance[among]) + 1 / (blocks * self._information[among] + 1e-12)
        )
        gains = (gains / (float(gains.max()) or 1.0)).round(DIGITS)
        np.fill_diagonal(gains, -np.inf)
        chosen = list(dict.fromkeys(divmod(int(gains.argmax()), len(field))))
        while len(chosen) < min(self._seats, len(field)):
            chosen.append(int(gains[chosen].sum(axis=0).round(DIGITS).argmax()))
        members = [field[one] for one in chosen]
        self._count_as_played(members, blocks)
        return tuple(sorted((members * self._seats)[: self._seats]))

    def _count_as_played(self, members: list[int], blocks: int) -> None:
        """The Woodbury identity, which spares inverting the whole matrix for each table."""
        added = _laplacian(blocks * self._information[np.ix_(members, members)])
        columns = self._covariance[:, members]
        step = columns @ np.linalg.solve(np.eye(len(members)) + added @ columns[members], added)
        self._covariance = self._covariance - step @ columns.T
        half = self._reach - step @ self._reach[members]
        self._reach = half - half[:, members] @ step.T


def _laplacian(weights: Floats) -> Floats:
    matrix: Floats = np.diag(weights.sum(axis=1)) - weights
    return matrix


def _gaps(matrix: Floats) -> Floats:
    """Its quadratic form at each difference of two strategies."""
    diagonal = np.diag(matrix)
    gaps: Floats = np.abs(diagonal[:, None] + diagonal - 2 * matrix)
    return gaps
