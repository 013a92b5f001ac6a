"""A plain network in floats, and the steps that follow its gradients."""

from itertools import pairwise

import numpy as np

from commune.strategies.expert.network import Array

MOMENTUM, MEMORY = 0.9, 0.99
STEPS_TO_AN_AXIS = 80


class Layer:
    """Adam, in the axes along which its gradients are uncorrelated (Vyas and others' SOAP).

    The inputs are close kin, such as equities against three ranges, and plain Adam is slow to
    learn from their differences.
    """

    def __init__(self, weights: Array) -> None:
        self.weights, self.average = weights, weights.copy()
        self._drift, self._scale = np.zeros_like(weights), np.zeros_like(weights)
        self._spreads = [1e-12 * np.eye(size, dtype=np.float32) for size in weights.shape]
        self._axes = [np.eye(size, dtype=np.float32) for size in weights.shape]

    def step(self, slope: Array, rate: float, count: int) -> None:
        if count % 2 == 0 or count < STEPS_TO_AN_AXIS:
            for spread, side in zip(self._spreads, (slope, slope.T), strict=True):
                spread += (1 - MEMORY) * (side @ side.T - spread + 1e-20)
        if count % STEPS_TO_AN_AXIS == 0 or count == 10:
            drift = self._axes[0] @ self._drift @ self._axes[1].T
            self._axes = [np.linalg.eigh(spread)[1] for spread in self._spreads]
            self._drift = self._axes[0].T @ drift @ self._axes[1]
        # The small number keeps an unused weight's averages from becoming slow, subnormal ones.
        turned = self._axes[0].T @ slope @ self._axes[1] + 1e-14
        self._drift += (1 - MOMENTUM) * (turned - self._drift)
        self._scale += (1 - MEMORY) * (turned * turned - self._scale)
        change = self._drift / (np.sqrt(self._scale) + 1e-7)
        self.weights *= 1 - 0.02 * rate
        self.weights += rate * (self._axes[0] @ change @ self._axes[1].T)


class Network:
    def __init__(self, sizes: list[int], rng: np.random.Generator) -> None:
        shapes = list(pairwise(sizes))
        matrices = [rng.standard_normal(shape) * (2 / shape[0]) ** 0.5 for shape in shapes]
        matrices[-1] *= 0.05
        self.layers = [Layer(matrix.astype(np.float32)) for matrix in matrices]
        self.steps = 0

    def activate(self, inputs: Array) -> list[Array]:
        """What goes into each layer, and then the outputs."""
        seen = [inputs]
        for layer in self.layers:
            seen.append(sums := seen[-1] @ layer.weights)
            if layer is not self.layers[-1]:
                np.maximum(sums, np.zeros(sums.shape[1], np.float32), out=sums)
        return seen

    def learn(self, seen: list[Array], slopes: Array, rate: float) -> None:
        """One step uphill, given how the goal rises with each output."""
        self.steps += 1
        slopes, rate = slopes / len(slopes), rate * min(1, self.steps / 200)
        for layer, inputs in reversed(list(zip(self.layers, seen, strict=False))):
            slope = inputs.T @ slopes
            if layer is not self.layers[0]:
                slopes = slopes @ layer.weights.T
                slopes *= inputs > 0
            layer.step(slope, rate, self.steps)
            # Self-play circles round its goal, so what ships is an average of the weights.
            layer.average += min(1, 20 / self.steps) * (layer.weights - layer.average)
