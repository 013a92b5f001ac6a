import pytest

from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.intervals.shares import share_of_games, with_few_events
from commune.core.ratings.leaderboards.standings import rate
from commune.core.ratings.results.payoffs import Score
from tests.core.ratings.games import duel, scored, written
from tests.libraries import stats


@pytest.mark.parametrize("events", [0, 6])
def test_six_events_that_went_one_way_get_wilsons_interval(events):
    found = with_few_events(Estimate(*[events / 6] * 3), 6)
    expected = stats.binomtest(events, 6).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-5)


def test_a_mean_of_a_few_equal_values_has_no_interval():
    assert with_few_events(Estimate(40, 40, 40), 3) == Estimate(40, None, None)


@pytest.mark.parametrize("repeats", [1, 4])
def test_games_that_repeat_within_a_block_narrow_no_share(repeats):
    found = share_of_games(300 * repeats, 300 * repeats**2, 1000, 1000 * repeats)
    expected = stats.binomtest(300, 1000).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-3)


def test_equal_blocks_still_leave_a_win_rate_an_interval():
    games = scored(written(duel(0, 1, 8), per_block=2), Score.CHIPS, chip_scale=2000)
    found = rate(lambda: [games], strategies=2).overall.rows[0].mean_chips
    assert found.low < found.value < found.high
