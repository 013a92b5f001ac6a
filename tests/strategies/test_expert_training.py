"""The script that makes the network of `expert`."""

import numpy as np
import pytest
from click.testing import CliRunner

from commune.strategies.expert.network import Layers
from training.__main__ import OTHER_TABLES, SHIPPED, main
from training.learner import VERDICTS, Learner, fresh_layers, load


def test_the_slopes_are_those_of_the_network():
    rng = np.random.default_rng(0)
    learner = Learner(Layers(*[matrix.astype(float) for matrix in fresh_layers(rng, 4, 3, 2, 6)]))
    items, setting = rng.normal(size=(5, 7, 4)), rng.normal(size=(7, 3))
    scores, verdicts = rng.normal(size=(5, 7, 2)), rng.normal(size=(7, VERDICTS))

    def goal():
        seen = learner.activate(items, setting)
        return (seen.scores * scores).sum() + (seen.verdicts * verdicts).sum()

    learner.learn(items, setting, learner.activate(items, setting), scores, verdicts)
    for weights, slopes in zip(learner.layers, learner.slopes, strict=True):
        before, nudge = goal(), rng.normal(size=weights.shape) * 1e-7
        weights += nudge
        assert goal() - before == pytest.approx((slopes * nudge).sum(), rel=1e-3)
        weights -= nudge


@pytest.mark.usefixtures("no_coverage")
def test_a_seed_settles_the_network_which_has_the_shipped_ones_shape(tmp_path, monkeypatch):
    monkeypatch.setattr("training.__main__.OTHER_TABLES", OTHER_TABLES[:2])  # One for each step.

    def trained(seed):
        out = tmp_path / "network.npz"
        result = CliRunner().invoke(main, ["--steps", "2", "--seed", seed, "--out", str(out)])
        assert result.exit_code == 0, result.output
        return [matrix.tolist() for matrix in load(out)]

    first = trained("1")
    assert first == trained("1") != trained("2")
    assert list(map(np.shape, first)) == list(map(np.shape, load(SHIPPED)))
