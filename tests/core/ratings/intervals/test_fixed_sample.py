import numpy as np
import pytest

from commune.core.ratings.intervals.fixed_sample import fixed_sample_estimate


@pytest.mark.parametrize(("blocks", "chance"), [(10, 0.5), (20, 0.97), (300, 0.6)])
def test_the_interval_covers_the_truth(blocks, chance):
    draws = np.random.default_rng(0).binomial(2, chance, (1000, 2, blocks)) / 2
    estimates = [fixed_sample_estimate(variants) for variants in draws]
    assert np.mean([one.low < chance < one.high for one in estimates]) > 0.935


def test_with_many_blocks_it_is_the_usual_interval():
    result = fixed_sample_estimate([np.array([0.0, 1.0] * 5000)])
    assert result.high - result.value == pytest.approx(1.96 * 0.5 / 100, rel=0.001)


def test_one_block_bounds_nothing():
    assert fixed_sample_estimate([np.array([1.0])]).low is None
