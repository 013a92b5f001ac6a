import math

import numpy as np
import pytest

from commune.core.ratings.intervals.jackknife import Folded, difference, interval
from commune.core.ratings.intervals.scale import Estimate
from tests.libraries import stats


def folded_mean(values):
    return Folded(values.mean(), [np.delete(values, fold).mean() for fold in range(len(values))])


def test_a_mean_gets_its_t_interval():
    values = np.random.default_rng(0).normal(size=32)
    found = interval(folded_mean(values))
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(values, 0).confidence_interval()
    )


def test_a_difference_gets_the_paired_t_interval():
    luck, noise = np.random.default_rng(0).normal(size=(2, 32))
    ours, theirs = 10 * luck + noise, 10 * luck
    found = difference(folded_mean(ours), folded_mean(theirs))
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_rel(ours, theirs).confidence_interval()
    )


def test_empty_folds_are_ignored():
    plain = folded_mean(np.array([1.0, 4.0, 2.0]))
    assert interval(Folded(plain.whole, [*plain.without, None, math.nan])) == interval(plain)


def test_one_fold_gives_no_interval():
    assert interval(Folded(2.0, [None])) == Estimate(2.0, None, None)
    assert difference(Folded(2.0, [None]), Folded(1.5, [1, 2])) == Estimate(0.5, None, None)
