"""A small network that scores each of several items, and draws moves from its scores.

It is trained in floats and played in whole numbers, which add up the same on every machine.
"""

from collections.abc import Callable
from importlib import resources
from itertools import accumulate, repeat
from operator import mul
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

BITS = 12  # After the binary point, in a weight, an input or a score.
STEP_BITS = 7  # Scores are told apart down to a 32nd.
# The odds of a move, by how many 32nds it scores under the best: e to that power. A move that is
# six worse than the best is never made.
ODDS = np.array([*accumulate(repeat(0.969233, 191), mul, initial=65536.0), 0]).astype(np.int64)


class Layers(NamedTuple):
    """A matrix for each sum in `activate`."""

    item: Array
    setting: Array
    whole: Array
    second: Array
    spread: Array
    scores: Array
    last: Array
    verdicts: Array


class Activity(NamedTuple):
    """`first`, `second` and `scores` are by item, case and unit. The rest are by case and unit."""

    first: Array
    summary: Array
    whole: Array
    second: Array
    review: Array
    last: Array
    scores: Array
    verdicts: Array


def times(values: Array, matrix: Array) -> Array:
    product: Array = values.reshape(-1, len(matrix)) @ matrix
    return product.reshape(*values.shape[:-1], -1)


def activate(
    layers: Layers, items: Array, setting: Array, rectify: Callable[[Array], Array]
) -> Activity:
    """Every item goes through the same weights, and hears of the others through their maximum."""
    first = times(items, layers.item)
    first += setting @ layers.setting
    first = rectify(first)
    summary = np.concatenate([first.max(axis=0), setting], axis=1)
    whole = rectify(summary @ layers.whole)
    second = times(first, layers.second)
    second += whole @ layers.spread
    second = rectify(second)
    review = np.concatenate([second.max(axis=0), whole], axis=1)
    last = rectify(review @ layers.last)
    scores, verdicts = times(second, layers.scores), last @ layers.verdicts
    return Activity(first, summary, whole, second, review, last, scores, verdicts)


class Network:
    def __init__(self, name: str) -> None:
        file = resources.files("commune.strategies.expert") / f"{name}.npz"
        with file.open("rb") as stream, np.load(stream) as stored:
            self._layers = Layers(*[stored[layer].astype(np.int64) for layer in Layers._fields])

    def judge(self, items: Array, setting: Array) -> tuple[Array, int]:
        """For one case: the scores by item and output, and the score of a challenge."""
        found = activate(self._layers, _fixed(items), _fixed(setting), _rectified)
        return found.scores[:, 0] >> BITS, int(found.verdicts[0, 0]) >> BITS


def _fixed(values: Array) -> Array:
    return (values * (1 << BITS)).astype(np.int64)


def _rectified(sums: Array) -> Array:
    values: Array = np.maximum(sums, 0) >> BITS
    return values


def odds_of(scores: Array) -> Array:
    """Whole numbers, in proportion to e to the power of each score."""
    odds: Array = ODDS[np.minimum((scores.max() - scores) >> STEP_BITS, len(ODDS) - 1)]
    return odds


def pick(scores: Array, rng: Random) -> int:
    """The place of one of the scores, drawn by its odds."""
    reach = odds_of(scores).cumsum()
    return int(reach.searchsorted(int(rng.random() * int(reach[-1])), side="right"))


def challenges(score: int, rng: Random) -> bool:
    return pick(np.array([0, score]), rng) == 1
