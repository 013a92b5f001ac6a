import numpy as np

from commune.core.arena.results.advice_gains import Paired
from commune.core.arena.results.leaks import Proposal
from commune.core.game.tools.review import Advice

ADVICE = Advice("topic", "calls the turn", "call", "fold", "folding")


def played(rng, gain, spread, blocks=200):
    """Blocks of one hand, in which luck makes nine tenths of the variance."""
    luck, rest = rng.normal(size=(2, blocks))
    nets = gain + spread * (0.9**0.5 * luck + 0.1**0.5 * rest)
    return Paired(np.tile([0.0, 1, 0], (blocks, 1)), np.column_stack([nets, np.ones(blocks), luck]))


def test_taking_luck_out_narrows_the_interval_and_keeps_it_honest():
    rng = np.random.default_rng(0)
    gains = [played(rng, 1, 10).gain(played(rng, 1, 10).luck_weights(), 0.05) for _ in range(300)]
    assert 0.92 < np.mean([gain.low < 1 < gain.high for gain in gains]) < 0.98
    assert np.mean([gain.high - gain.value for gain in gains]) < 0.4 * 1.96 * 10 / 200**0.5


def test_a_rare_leak_that_the_run_shows_outlasts_a_bad_stage_and_a_tiny_sure_gain():
    rng = np.random.default_rng(0)
    rare = played(rng, -0.2, 10, 50).promise(Proposal(ADVICE, 1, 1000, is_exact=True), 500)
    tiny = played(rng, 0.05, 0.01, 50).promise(Proposal(ADVICE, 0.05, 1000, is_exact=True), 500)
    assert rare > tiny > 0


def test_play_overrules_a_guess():
    guess = Proposal(ADVICE, 1, 10**6, is_exact=False)
    assert played(np.random.default_rng(0), -1, 1).promise(guess, 500) <= 0
