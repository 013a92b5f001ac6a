import math

import numpy as np
import pytest

from benchmarks.honesty import allowed
from commune.core.ratings.verdicts.bounds import Bounds
from commune.core.ratings.verdicts.money import Cash
from commune.core.ratings.verdicts.sequential import BETTER, SequentialTest, Verdict

HOLDEM = Cash(scale=283, most=10_000, games=2)  # Heads-up, 100 big blinds deep, for 100 hands.
BOUNDS = Bounds(rates=(-8, 0))


def fed(leads, bounds=BOUNDS):
    test = SequentialTest(bounds, cash={0: HOLDEM})
    test.feed(0, leads)
    return test


@pytest.mark.parametrize("loss", [400, 1500, 9000])
@pytest.mark.parametrize(("side", "truth", "wrong"), [(1, -8, "pass"), (-1, 0, "fail")])
@pytest.mark.usefixtures("no_coverage")
def test_one_disaster_or_windfall_in_a_hundred_games_seldom_misleads(loss, side, truth, wrong):
    rng, tests = np.random.default_rng(0), 100
    struck = rng.random((tests, 300, 2)) < 0.01
    leads = truth + side * loss * (0.01 - struck.mean(axis=2)) + rng.normal(0, 10, (tests, 300))
    assert np.mean([fed(one).verdict.value == wrong for one in leads]) <= allowed(0.05, tests)


def test_a_steady_gain_waits_until_a_rare_disaster_could_have_shown():
    fewest = math.log(0.05) / math.log(0.99) / 2
    test = fed(np.full(1000, 50.0))
    assert test.verdict is Verdict.PASS and fewest < test.blocks < 1.1 * fewest


def test_a_rout_that_no_disaster_could_make_up_for_ends_soon():
    test = fed(np.full(1000, -3000.0))
    assert test.verdict is Verdict.FAIL and test.blocks < 15
    assert test.win_rate().low < test.win_rate().value == -3000 < test.win_rate().high < 0


def test_a_bot_that_is_ahead_despite_its_disasters_passes_in_the_end():
    leads = np.tile([100.0] * 49 + [-2000.0], 100)
    assert fed(leads).verdict is Verdict.PASS


def test_the_interval_holds_the_mean_wherever_the_test_stops():
    leads = np.random.default_rng(0).normal(-4, 60, (40, 1500))
    found = [fed(one).win_rate() for one in leads]
    assert np.mean([one.low < -4 < one.high for one in found]) >= 0.95


@pytest.mark.parametrize(("lead", "verdict"), [(40, Verdict.PASS), (0, Verdict.FAIL)])
def test_a_gain_in_cash_is_pooled_with_games_that_end_in_places(lead, verdict):
    test = SequentialTest(BETTER, variants=2, better=True, cash={1: HOLDEM})
    test.feed(np.tile([0, 1], 1000), np.tile([0.5, lead], 1000))
    assert (test.verdict, test.win_rate().value) == (verdict, lead)
