import math
from copy import copy
from itertools import product

import attrs
import numpy as np
import pytest

from benchmarks.honesty import chance
from benchmarks.support.simulated import tournament, with_terms
from commune.core.ratings.luck import luck
from commune.core.ratings.luck.luck import DuelLuck, RunningLuck, without_luck
from commune.core.ratings.results.finishes import Finishes, Luck, joined
from commune.core.ratings.results.pairings import pair_up
from commune.core.ratings.results.payoffs import Score
from commune.core.ratings.verdicts.anytime import AnytimeElo
from commune.core.ratings.verdicts.capital import Bettor
from commune.core.ratings.verdicts.sequential import NO_REGRESSION, SequentialTest
from tests.core.ratings.games import scored


def games(seed, elos, *, blocks, seats=2, blur=0.5):
    rng = np.random.default_rng(seed)
    return with_terms(rng, tournament(rng, elos, seats=seats, blocks=blocks), elos, blur=blur)


def adjusted(*parts):
    return joined(list(without_luck(lambda: parts)()))


def cut(finishes, blocks):
    return [
        finishes.select(finishes.block // blocks == n) for n in np.unique(finishes.block // blocks)
    ]


def wins(finishes):
    return pair_up(finishes, 6).wins[:, 0].sum(axis=1)


@pytest.mark.parametrize(("seats", "score"), [(2, Score.PLACE), (4, Score.PLACE), (4, Score.WIN)])
def test_wins_and_chips_keep_their_means_and_scatter_less(seats, score):
    played = games(0, [100, 0, 0, -50][:seats], blocks=2000, seats=seats)
    played = scored(played, score)
    calm = adjusted(played)
    before, after = wins(played), wins(calm)
    assert before.var() / after.var() > 1.4
    assert abs((before - after).mean()) < 3 * (before - after).std() / math.sqrt(2000)
    assert calm.chips.sum(axis=1) == pytest.approx(0, abs=1e-9)
    totals = [
        one.chips[one.strategies == 0].reshape(-1, seats).sum(axis=1) for one in (played, calm)
    ]
    assert totals[0].var() / totals[1].var() > 3


@pytest.mark.parametrize(("elo", "blocks", "blur"), [(0, 16, 1e6), (0, 40, 1e6), (800, 150, 0.5)])
@pytest.mark.usefixtures("no_coverage")
def test_useless_terms_and_lopsided_runs_cost_next_to_nothing(elo, blocks, blur):
    runs = [games(seed, [elo, 0], blocks=blocks, blur=blur) for seed in range(30)]
    before, after = np.array([[wins(one), wins(adjusted(one))] for one in runs]).swapaxes(0, 1)
    assert before.var() / after.var() > 0.95


def test_a_strategy_that_never_wins_gets_none_of_its_rivals_luck():
    played = scored(games(0, [-3000, 100, 0, 0], blocks=400, seats=4), Score.WIN)
    before, after = (pair_up(one, 4).wins.sum(axis=2) for one in (played, adjusted(played)))
    assert not before[:, 0].any()
    assert not after[:, 0].any()
    assert before[:, 1].var() / after[:, 1].var() > 1.1


def test_a_pair_that_is_always_swept_stays_so_beside_close_ones():
    played = games(0, [3000, 3000, 0, 0], blocks=1200)
    pairings = pair_up(adjusted(played), 4)
    across = (pairings.members[:, 0] < 2) & (pairings.members[:, 1] >= 2)
    assert (pairings.wins[across, 1, 0] == 0).all()
    assert pairings.wins[~across, 1, 0].var() < 0.3  # It is 0.5 for two coin flips.


@pytest.mark.parametrize("adjust", [adjusted, lambda one: RunningLuck().adjust(one)])
def test_a_blocks_own_result_has_no_say_in_its_luck(adjust):
    played = games(0, [50, 0], blocks=200)
    block = (played.block == 90)[:, None]
    one, other = (
        adjust(attrs.evolve(played, places=np.where(block, swept, played.places))).windfalls
        for swept in (1 + played.strategies, 2 - played.strategies)
    )
    assert one[block[:, 0]].any()
    assert np.array_equal(one[block[:, 0]], other[block[:, 0]])
    assert not np.array_equal(one, other)


def test_chunks_make_no_difference_even_once_the_sample_is_thinned(monkeypatch):
    monkeypatch.setattr(luck, "SAMPLE_SEATS", 1000)
    played = games(0, [50, 0, 0], blocks=1500)
    whole = adjusted(played)
    assert whole.windfalls.any()
    assert np.array_equal(adjusted(*cut(played, 37)).windfalls, whole.windfalls)
    running = RunningLuck()
    in_parts = joined([running.adjust(part) for part in cut(played, 37)])
    assert np.array_equal(in_parts.windfalls, RunningLuck().adjust(played).windfalls)


def test_strategies_that_join_a_long_run_late_are_adjusted_too(monkeypatch):
    monkeypatch.setattr(luck, "SAMPLE_SEATS", 2000)
    early, late = games(0, [0, 0], blocks=2000), games(1, [0, 0], blocks=1000)
    late = attrs.evolve(late, block=late.block + 2000, strategies=late.strategies + 2)
    calm = adjusted(early, late)
    assert wins(late).var() / wins(calm.select(calm.block >= 2000)).var() > 1.4


def test_a_table_of_hands_finds_the_deals_that_win_and_is_centred_by_their_chances():
    """Games of one hand, which the first seat wins with a deal in cell 1, or with a coin in 2."""
    rng, chances = np.random.default_rng(0), np.array([0.7, 0.2, 0.1])
    cells = rng.choice(3, (4000, 1, 1), p=chances)
    won = (cells[:, 0] == 1) | (cells[:, 0] == 2) & (rng.random((4000, 1)) < 0.5)
    seats = np.tile([0, 1], (4000, 1, 1))
    hands = Luck(
        np.zeros((4000, 2, 0)), np.zeros((4000, 1), int), seats, won, cells, chances[cells]
    )
    places = np.hstack([2 - won, 1 + won])
    played = Finishes(0, np.arange(4000), seats[:, 0], places, 0 * places, hands)
    after = wins(adjusted(played))
    assert after.var() == pytest.approx(0.1 / 4, rel=0.15)
    assert after.mean() == pytest.approx(0.25, abs=3 * math.sqrt(0.1 / 4 / 4000))


def duel(played, blocks=10**9):
    ours = (played.places[played.strategies == 0] == 1).reshape(-1, 2).mean(axis=1)
    adjuster = DuelLuck()
    parts = [(part, ours[np.unique(part.block)]) for part in cut(played, blocks)]
    return ours, np.vstack([adjuster.adjust(part, own, 1 - own) for part, own in parts])


def test_a_duel_is_adjusted_alike_in_any_chunks_and_ends_sooner():
    blocks = np.zeros(2)
    for seed in range(4):
        played = games(seed, [20, 0], blocks=2000, blur=0.1)
        ours, calm = duel(played)
        assert np.array_equal(calm, duel(played, 37)[1])
        assert calm[:, 0] + calm[:, 1] == pytest.approx(1)
        plain, test = SequentialTest(NO_REGRESSION), SequentialTest(NO_REGRESSION, is_adjusted=True)
        variants = np.zeros(len(ours), int)
        blocks += plain.feed(variants, ours), test.feed(variants, calm[:, 0], None, calm[:, 2])
        assert test.estimate().low < 20 < test.estimate().high
    assert blocks[0] / blocks[1] > 1.5


def test_luck_past_the_reach_is_carried_on_and_not_lost():
    played = games(0, [0, 0], blocks=64)
    _, usual = duel(played)
    played.luck.terms[played.block == 62] *= 20
    ours, wild = duel(played)
    assert max(-wild[62, 0], wild[62, 0] - 1) == pytest.approx(wild[62, 2])
    # The excess pushes the next block the same way.
    assert (wild[63, 0] - usual[63, 0]) * (wild[62, 0] - ours[62]) > 0


@pytest.mark.parametrize("elo", [-300, -45, -10, 0, 10, 300])
@pytest.mark.parametrize("reach", [0.1, 1.0])
def test_no_scores_within_the_reach_take_all_the_capital(elo, reach):
    for c1, b1, c2, b2 in product([-reach, 1 + reach], repeat=4):
        won, lost = (c1 * (1 - b2) + c2 * (1 - b1)) / 2, (b1 * (1 - c2) + b2 * (1 - c1)) / 2
        for observation in [(won, lost, (c1 - b1) * (c2 - b2)), (c1, 1 - c1, None)]:
            bettor = Bettor(against=elo, hoping=elo + 100, error_rate=0.05)
            for _ in range(300):  # Calm blocks, after which it stakes all that it may.
                bettor.add(chance(elo), 1 - chance(elo))
            pooled = copy(bettor)
            pooled.add(*observation[:2], None, reach * (1 + reach))
            bettor.add(*observation, reach)
            assert math.isfinite(bettor.evidence + pooled.evidence)
            interval = AnytimeElo(is_adjusted=True)
            interval.add(*observation[:2], reach)
            with np.errstate(all="raise", under="ignore"):
                assert interval.estimate().low < 0 < interval.estimate().high
