"""The network in floats: its gradients, and the steps that follow them."""

from pathlib import Path

import numpy as np

from commune.strategies.expert.network import BITS, Activity, Array, Layers, activate, times

VERDICTS = 5  # The score of a challenge, then the estimates that only training uses.
MOMENTUM, MEMORY = 0.9, 0.998  # Of Adam's two averages.
SMOOTHING = 0.998  # Self-play circles round its goal, so what ships is an average of the weights.


def fresh_layers(
    rng: np.random.Generator, item: int, setting: int, outputs: int, width: int
) -> Layers:
    """For those numbers of inputs and outputs."""

    def matrix(rows: int, columns: int, gain: float = 1) -> Array:
        return (rng.standard_normal((rows, columns)) * gain / rows**0.5).astype(np.float32)

    return Layers(
        item=matrix(item, width, 1.4),
        setting=matrix(setting, width, 0.5),
        whole=matrix(width + setting, 2 * width),
        second=matrix(width, width),
        spread=matrix(2 * width, width, 0.5),
        scores=matrix(width, outputs, 0.1),
        last=matrix(3 * width, 2 * width),
        verdicts=matrix(2 * width, VERDICTS, 0.1),
    )


def _rectified(sums: Array) -> Array:
    values: Array = np.maximum(sums, np.zeros(sums.shape[1:], sums.dtype), out=sums)
    return values


def _outer(inputs: Array, slopes: Array) -> Array:
    product: Array = inputs.reshape(-1, inputs.shape[-1]).T @ slopes.reshape(-1, slopes.shape[-1])
    return product


class Learner:
    def __init__(self, layers: Layers) -> None:
        self.layers, self.average = (Layers(*map(np.copy, layers)) for _ in range(2))
        self.slopes, self._drift, self._scale = (
            Layers(*map(np.zeros_like, layers)) for _ in range(3)
        )
        self._steps = 0

    def activate(self, items: Array, setting: Array) -> Activity:
        return activate(self.layers, items, setting, _rectified)

    def learn(
        self, items: Array, setting: Array, seen: Activity, scores: Array, verdicts: Array
    ) -> None:
        """Adds to `slopes`, given how the goal rises with each of the scores and verdicts."""
        layers, width = self.layers, seen.first.shape[-1]
        last = verdicts @ layers.verdicts.T * (seen.last > 0)
        review = last @ layers.last.T
        second = times(scores, layers.scores.T)
        second += (seen.second == seen.review[:, :width]) * review[:, :width]
        second *= seen.second > 0
        spread = second.sum(axis=0)
        whole = (review[:, width:] + spread @ layers.spread.T) * (seen.whole > 0)
        first = times(second, layers.second.T)
        first += (seen.first == seen.summary[:, :width]) * (whole @ layers.whole[:width].T)
        first *= seen.first > 0
        found = Layers(
            item=_outer(items, first),
            setting=_outer(setting, first.sum(axis=0)),
            whole=_outer(seen.summary, whole),
            second=_outer(seen.first, second),
            spread=_outer(seen.whole, spread),
            scores=_outer(seen.second, scores),
            last=_outer(seen.review, last),
            verdicts=_outer(seen.last, verdicts),
        )
        for total, slope in zip(self.slopes, found, strict=True):
            total += slope

    def step(self, rate: float) -> None:
        """One step of Adam, uphill."""
        self._steps += 1
        rate *= (1 - MEMORY**self._steps) ** 0.5 * min(1, self._steps / 50)
        share = max(1 - SMOOTHING, 10 / (self._steps + 9))
        arrays = self.layers, self.average, self.slopes, self._drift, self._scale
        for weights, average, slope, drift, scale in zip(*arrays, strict=True):
            slope += 1e-12  # Or an unused weight's averages decay into slow, subnormal numbers.
            drift += (1 - MOMENTUM) * (slope - drift)
            scale += (1 - MEMORY) * (slope * slope - scale)
            weights += rate * drift / (np.sqrt(scale) + 1e-4)
            average += share * (weights - average)
            slope.fill(0)


def between(ends: tuple[float, float], progress: float) -> float:
    """A setting that shrinks by the same factor at each step."""
    return float(ends[0] * (ends[1] / ends[0]) ** progress)


def save(layers: Layers, path: Path) -> None:
    named = layers._asdict().items()
    whole = {name: np.rint(matrix * 2**BITS).astype(np.int32) for name, matrix in named}
    np.savez_compressed(path, **whole)


def load(path: Path) -> Layers:
    with np.load(path) as stored:
        return Layers(*[(stored[name] / 2**BITS).astype(np.float32) for name in Layers._fields])


def softmax(scores: Array, legal: Array) -> tuple[Array, Array]:
    """By case and move: the chances, and how their entropy rises with each score."""
    scores = np.where(legal, scores, np.float32(-1e4))
    scores -= scores.max(axis=1, keepdims=True)
    chances = np.exp(np.maximum(scores, np.float32(-25))) * legal
    chances /= chances.sum(axis=1, keepdims=True) + np.float32(1e-20)
    return chances, chances * ((chances * scores).sum(axis=1, keepdims=True) - scores)


def logistic(scores: Array) -> Array:
    chances: Array = 0.5 + 0.5 * np.tanh(scores / 2)
    return chances


def draw(chances: Array, rng: np.random.Generator) -> Array:
    """A move for each case."""
    reach = chances.cumsum(axis=1)
    mark = (1 - rng.random((len(reach), 1), np.float32)) * reach[:, -1:]
    moves: Array = (reach >= mark).argmax(axis=1)
    return moves


def towards(moves: Array, chances: Array, gains: Array) -> Array:
    """How the expected gain rises with each score, going by the one move that was tried."""
    slopes: Array = chances * -gains[:, None].astype(np.float32)
    slopes[np.arange(len(moves)), moves] += gains
    return slopes
