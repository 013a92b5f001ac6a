"""A quick, seeded version of benchmarks/honesty.py."""

import numpy as np
import pytest

from benchmarks import honesty
from benchmarks.honesty import FIELDS, MATCHES, allowed
from commune.core.ratings.verdicts.sequential import Bounds

TRIALS = 150


@pytest.mark.parametrize(
    ("name", "elo0"),
    [("independent games", -50), ("10% of blocks differ", -18), ("against a field", -30)],
)
@pytest.mark.usefixtures("no_coverage")
def test_wrong_verdicts_are_rare_and_games_are_saved(name, elo0):
    """Bounds wider than the default keep it quick, at some cost in the share of games saved."""
    rng, bounds = np.random.default_rng(0), Bounds(elo0=elo0)
    both = [honesty.run_tests(MATCHES[name], elo, TRIALS, rng, bounds) for elo in (elo0, 0)]
    assert np.mean([outcome.wrong for outcome in both]) <= allowed(0.05, 2 * TRIALS)
    assert np.mean([outcome.covered for outcome in both]) >= 0.95
    fixed = honesty.fixed_size(MATCHES[name], rng, bounds)
    assert np.mean([outcome.blocks for outcome in both]) < 0.7 * fixed


@pytest.mark.parametrize(
    ("name", "runs"),
    [
        ("heads-up", 800),
        ("six seats", 200),
        ("six seats, 70% of blocks repeat", 200),
        ("30 strategies, six seats", 40),
        ("four variants", 200),
    ],
)
@pytest.mark.usefixtures("no_coverage")
def test_intervals_cover_the_truth(name, runs):
    assert 0.93 <= honesty.coverage(FIELDS[name], runs, np.random.default_rng(0)) <= 0.97


@pytest.mark.usefixtures("no_coverage")
def test_equal_strategies_are_rarely_told_apart():
    rng = np.random.default_rng(0)
    assert honesty.false_rankings(TRIALS, rng) <= allowed(0.05, TRIALS)
    assert honesty.false_separations(60, rng, checks=15) <= allowed(0.05, 60)
