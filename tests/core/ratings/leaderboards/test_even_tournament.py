"""Ratings are those of an even tournament, whoever was scheduled against whom."""

import math
from itertools import combinations

import attrs
import numpy as np
import pytest

from benchmarks.support.pools import Pool, PoolLeague
from benchmarks.support.simulated import played, tournament
from commune.core.ratings.leaderboards.refits import history
from commune.core.ratings.leaderboards.settling import Settling
from commune.core.ratings.leaderboards.standings import rate
from commune.core.ratings.results.field import Draw, Field
from commune.core.ratings.results.finishes import joined
from commune.core.ratings.results.payoffs import Score
from tests.core.ratings.games import duel, scored, written

LEAGUE = Field(draw=Draw.LEAGUE)


def rows(*finishes, strategies=7, **options):
    ratings = rate(lambda: finishes, strategies=strategies, **options)
    return {row.strategy: row for row in ratings.overall.rows}


def elos(*finishes, **options):
    return [row.elo for _, row in sorted(rows(*finishes, **options).items())]


def width(row):
    return row.elo_high - row.elo_low


def ring(times):
    """Each of three beats the next 3 times in 4, so they are equals."""
    pairs = [(0, 1), (1, 2), (2, 0)]
    meetings = [duel(one, other, 3) + duel(other, one, 1) for one, other in pairs]
    return [game for games, count in zip(meetings, times, strict=True) for game in games * count]


def ring_pool(seats, blocks):
    """Six strategies, each 300 Elo weaker at a table with the one before it."""
    rng, parts = np.random.default_rng(0), []
    for table in combinations(range(6), seats):
        strengths = [40 * one - 300 * ((one - 1) % 6 in table) for one in range(6)]
        parts.append(played(rng, strengths, np.tile(table, (blocks, 1))))
    games = joined(parts)
    return Pool(attrs.evolve(games, block=np.arange(len(games.block)) // seats))


@pytest.mark.parametrize("score", [Score.WIN, Score.CHIPS])
def test_a_pair_that_met_more_often_counts_no_more(score):
    games = written(ring([50, 5, 1]))
    games = scored(attrs.evolve(games, chips=2 * games.chips + 3), score)
    assert np.ptp(elos(games)) > 50
    assert elos(games, field=LEAGUE) == pytest.approx([1500] * 3)
    assert history(lambda: [games], strategies=3, field=LEAGUE).elos[-1] == pytest.approx(1500)


def test_a_table_that_played_more_often_counts_no_more():
    pool = ring_pool(4, 300)
    tables = [table for table in pool.tables for _ in range(3000 if {0, 1} < {*table} else 300)]
    games, truth = pool.at_tables(np.random.default_rng(0), tables), elos(pool.games)
    assert elos(games) != pytest.approx(truth, abs=40)
    assert elos(games, field=LEAGUE) == pytest.approx(truth, abs=8)


def test_a_retired_strategy_is_rated_and_moves_nobody():
    games = written(ring([20] * 3) + duel(0, 3, 200) + duel(3, 1, 200))
    found = elos(games, field=attrs.evolve(LEAGUE, retired=[3]))
    assert found == pytest.approx([1500] * 4, abs=0.5)


@pytest.mark.parametrize("draw", [Draw.LEAGUE, Draw.GAUNTLET])
def test_intervals_allow_for_a_pair_that_has_not_met(draw):
    games = written(ring([300, 300, 0]))
    assert all(
        row.elo_low < 1500 < row.elo_high for row in rows(games, field=Field(draw=draw)).values()
    )
    even = written(ring([300] * 3))
    assert width(rows(even, field=Field(draw=draw))[0]) == pytest.approx(width(rows(even)[0]))


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.usefixtures("no_coverage")
def test_a_leagues_intervals_hold_the_all_play_alls_ratings(seats):
    pool, held = ring_pool(seats, 1000), []
    truth = elos(pool.games)
    for seed in range(5):
        league = PoolLeague(np.random.default_rng(seed), pool)
        league.play(4000)
        held += [row.elo_low <= truth[one] <= row.elo_high for one, row in league.rows().items()]
    assert np.mean(held) >= 0.9


@pytest.mark.parametrize("seats", [2, 6])
def test_those_that_never_win_widen_no_interval_and_keep_no_ranking_open(seats):
    def play(hopeless):
        strengths = [0, 150, 300, 450, *[-9000] * hopeless]
        blocks = 200 * math.comb(len(strengths), 2) if seats == 2 else 1600
        table = min(seats, len(strengths))
        games = tournament(np.random.default_rng(0), strengths, seats=table, blocks=blocks)
        return scored(games, Score.WIN)

    alone, games = rows(play(0)), play(2)
    for one, row in alone.items():
        assert width(rows(games)[one]) < 1.3 * width(row)
        assert rows(games)[one].elo == pytest.approx(row.elo, abs=30)
    settling = Settling(strategies=6, margin=150 if seats == 2 else 20)
    settling.feed(games)
    assert settling.check().settled


def test_a_strategy_that_never_wins_gets_few_of_a_leagues_games():
    games = tournament(np.random.default_rng(0), [0, 0, -9000], seats=2, blocks=3000)
    league = PoolLeague(np.random.default_rng(0), Pool(scored(games, Score.WIN)))
    league.play(10**5)
    assert league.is_settled()
    assert league.rows()[2].games < 0.15 * league.games


def test_those_with_too_few_wins_to_tell_apart_are_in_order_of_mean_place():
    games = [{0: 1, 1: 2, 4: 3, 3: 4, 2: 5}, {1: 1, 0: 2, 4: 3, 3: 4, 2: 5}] * 200
    games += [{2: 1, 0: 2, 1: 3, 4: 4, 3: 5}, {1: 1, 0: 2, 4: 3, 3: 4, 2: 5}]
    found = rows(scored(written(games), Score.WIN))
    assert [(one, row.position) for one, row in found.items()] == [
        (1, 1),
        (0, 2),
        (4, 3),
        (3, 4),
        (2, 5),
    ]


@pytest.mark.parametrize("rivals", [1, 3])
def test_sitting_out_a_variant_raises_no_rank(rivals):
    rng, last = np.random.default_rng(0), rivals
    first = tournament(rng, [0] * rivals + [200], seats=2, blocks=600)
    second = tournament(rng, [0] * rivals + [-400], seats=2, blocks=600, variant=1)
    without = tournament(rng, [0] * rivals, seats=2, blocks=600, variant=1)
    sat_out = rows(first, without, field=Field(absent={1: [last]}))[last]
    assert sat_out.position == rivals + 1
    assert sat_out.elo <= rows(first, second)[last].elo


def test_cash_is_rated_by_money_with_none_clipped():
    chips = np.array([[10, -10]] * 99 + [[-100_990, 100_990]])
    games = scored(attrs.evolve(written(duel(0, 1, 100)), chips=chips), Score.CHIPS, chip_scale=500)
    for variants in ([games], [games, attrs.evolve(games, variant=1)]):
        found = rows(*variants)
        assert list(found) == [1, 0]
        assert found[1].elo - 1500 == pytest.approx(1000 / 500 * 400 / np.log(10))
    winner = rows(games)[1]
    assert winner.mean_chips.low < 0
    assert winner.elo_low < 1500
