import numpy as np
import pytest

from benchmarks.support.simulated import tournament
from commune.core.inputs.errors import InputError
from commune.core.ratings.leaderboards.settling import Settling
from tests.core.ratings.games import duel, in_batches, written


def checks(elos, margin, *, seats=3, step=100, batch=100):
    run = tournament(np.random.default_rng(0), elos, seats=seats, blocks=30 * step)
    settling = Settling(strategies=len(elos), margin=margin)
    answers = []
    for stage in in_batches(run, step):
        for finishes in in_batches(stage, batch):
            settling.feed(finishes)
        answers.append(settling.check())
    return answers


def test_distinct_strategies_settle_without_ties():
    answers = checks([0, 50, 100, 150], margin=0)
    assert not answers[0].settled
    assert answers[-1].settled
    assert answers[-1].tied_pairs == answers[-1].open_pairs == ()


def test_equal_strategies_settle_only_within_a_margin():
    strict, lenient = checks([0, 200, 0], margin=0)[-1], checks([0, 200, 0], margin=25)[-1]
    assert (strict.settled, lenient.settled) == (False, True)
    assert [set(pair) for pair in strict.open_pairs] == [{0, 2}]
    assert lenient.tied_pairs == strict.open_pairs


def test_batching_changes_no_answer():
    assert checks([0, 30, 60], 20, batch=7) == checks([0, 30, 60], 20)


def test_a_sweep_settles_but_not_at_once():
    answers = checks([0, 5000, 10000], margin=10, step=10)
    assert not answers[0].settled
    assert answers[-1].settled


def test_groups_that_never_meet_do_not_hold_up_the_rest():
    settling = Settling(strategies=5, margin=10)
    assert not settling.check().settled
    settling.feed(written(duel(0, 1, 300) + duel(1, 0, 100)))
    settling.feed(written(duel(2, 3, 300) + duel(3, 2, 100), variant=1))
    assert settling.check().settled


@pytest.mark.parametrize("margin", [-1, float("nan")])
def test_a_senseless_margin_is_refused(margin):
    with pytest.raises(InputError, match="margin"):
        Settling(strategies=2, margin=margin)
