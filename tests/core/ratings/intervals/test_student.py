import pytest

from commune.core.ratings.intervals.student import critical_value
from tests.libraries import stats


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 9, 31, 50, 51, 200, 10**6])
@pytest.mark.parametrize("miss_rate", [0.05, 1e-3, 1e-6])
def test_critical_values_agree_with_scipy(freedom, miss_rate):
    expected = stats.t.isf(miss_rate / 2, freedom)
    assert critical_value(freedom, miss_rate) == pytest.approx(expected, rel=1e-4)
