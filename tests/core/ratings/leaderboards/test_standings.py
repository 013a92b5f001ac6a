import math
import tracemalloc
from itertools import combinations

import attrs
import numpy as np
import pytest

from benchmarks.support.simulated import tournament
from commune.core.ratings.leaderboards.fit import PRIOR_PRECISION
from commune.core.ratings.leaderboards.standings import rate
from commune.core.ratings.results.payoffs import Score
from tests.core.ratings.games import duel, in_batches, rows_of, scored, written
from tests.libraries import choix, stats


def rated(*finishes, strategies=8, **options):
    return rate(lambda: finishes, strategies=strategies, **options)


def by_strategy(standings):
    return {row.strategy: row for row in standings.rows}


def numbers(standings, order=None):
    rows = by_strategy(standings)
    return np.array(
        [
            [*attrs.astuple(rows[each])[1:-1], *attrs.astuple(rows[each].mean_chips)]
            for each in (sorted(rows) if order is None else order)
        ]
    )


def random_run(seed=0, **options):
    options = {"seats": 4, "blocks": 700, **options}
    return tournament(np.random.default_rng(seed), np.linspace(-200, 200, 6), **options)


def as_elos(strengths):
    return 1500 + 400 / math.log(10) * (strengths - strengths.mean())


@pytest.mark.parametrize("seats", [2, 5])
def test_ratings_agree_with_choix_on_pairwise_finishes(seats):
    run = random_run(seats=seats, blocks=40)
    orders = np.take_along_axis(run.strategies, run.places.argsort(axis=1), axis=1).tolist()
    pairs = [pair for order in orders for pair in combinations(order, 2)]
    pair_weight = 3 / (seats + 1)
    expected = choix.opt_pairwise(6, pairs, alpha=PRIOR_PRECISION / 2 / pair_weight, tol=1e-9)
    rows = by_strategy(rated(run).overall)
    assert [rows[each].elo for each in range(6)] == pytest.approx(as_elos(expected), abs=0.01)


def test_first_place_ratings_are_close_to_the_choice_model_of_choix():
    run = random_run(seats=6, blocks=500)
    orders = np.take_along_axis(run.strategies, run.places.argsort(axis=1), axis=1).tolist()
    expected = choix.ilsr_top1(6, [(order[0], order[1:]) for order in orders])
    rows = by_strategy(rated(scored(run, Score.WIN)).overall)
    assert [rows[each].elo for each in range(6)] == pytest.approx(as_elos(expected), abs=1)


def test_three_wins_in_four_are_191_elo():
    (gap,) = rated(written(duel(0, 1, 3000) + duel(1, 0, 1000))).overall.gaps
    assert gap.elo.value == pytest.approx(400 * math.log10(3), abs=0.1)
    error = 400 / math.log(10) / math.sqrt(4000 * 0.75 * 0.25)
    assert gap.elo.high - gap.elo.value == pytest.approx(1.96 * error, rel=0.01)


@pytest.mark.parametrize("blocks", [1, 7, 300])
def test_batching_changes_nothing(blocks):
    runs = [random_run(seed, variant=seed) for seed in range(2)]
    batches = zip(*(in_batches(run, blocks) for run in runs), strict=True)
    cut = rated(*(batch for both in batches for batch in both), rows_of(runs[0], slice(0)))
    assert numbers(cut.overall) == pytest.approx(numbers(rated(*runs).overall))


def test_order_and_names_change_nothing():
    run = random_run()
    names = np.array([7, 2, 0, 5, 3, 4])
    backwards = rows_of(run, slice(None, None, -1))
    other = attrs.evolve(backwards, block=run.block, strategies=names[backwards.strategies])
    assert numbers(rated(other).overall, names) == pytest.approx(numbers(rated(run).overall))


@pytest.mark.parametrize("score", Score)
def test_a_three_way_tie_treats_its_players_alike(score):
    rows = rated(scored(written([{0: 1, 1: 1, 2: 1, 3: 4}] * 30), score)).overall.rows
    assert [row.rank for row in rows] == [1, 1, 1, 4]
    assert [row.win_share for row in rows] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    for row in rows[1:3]:
        assert (row.elo, row.elo_low) == pytest.approx((rows[0].elo, rows[0].elo_low))


def test_a_timid_bot_leads_by_places_and_trails_by_wins():
    games = [{0: 2, 1: 1, 2: 3, 3: 4}, {0: 2, 1: 4, 2: 1, 3: 3}, {0: 2, 1: 3, 2: 4, 3: 1}] * 20
    assert rated(written(games)).overall.rows[0].strategy == 0
    assert rated(scored(written(games), Score.WIN)).overall.rows[-1].strategy == 0


def test_each_variant_weighs_the_same_overall():
    long = written(duel(0, 1, 3000) + duel(1, 0, 1000))
    short = written(duel(0, 1, 10) + duel(1, 0, 30), variant=3)
    ratings = rated(long, short)
    assert [row.elo for row in ratings.overall.rows] == pytest.approx([1500, 1500])
    assert ratings.overall.gaps[0].elo.high > 40  # the short variant's luck counts in full
    assert {v: each.rows[0].strategy for v, each in ratings.variants.items()} == {0: 0, 3: 1}


def test_a_clean_sweep_is_finite_and_wide_yet_told_apart():
    (gap,) = rated(written(duel(0, 1, 200), per_block=2)).overall.gaps
    assert 200 < gap.elo.low < gap.elo.value < 2000
    assert gap.elo.high - gap.elo.low > 600
    assert gap.told_apart


def test_a_sweep_between_two_even_pairs_stays_wide():
    games = [{0: 1, 1: 2, 2: 3, 3: 4}, {1: 1, 0: 2, 3: 3, 2: 4}] * 200
    inside, between, _ = rated(written(games)).overall.gaps
    assert between.elo.high - between.elo.low > 400 > 4 * (inside.elo.high - inside.elo.low)


@pytest.mark.parametrize("blocks", [1, 2, 3])
def test_few_blocks_tell_nobody_apart(blocks):
    standings = rated(written(duel(0, 1, 6 * blocks), per_block=6)).overall
    assert standings.not_told_apart == ((0, 1),)
    assert [(row.best_rank, row.worst_rank) for row in standings.rows] == [(1, 2), (1, 2)]


def test_blocks_that_are_all_drawn_still_leave_an_interval():
    (gap,) = rated(written((duel(0, 1, 1) + duel(1, 0, 1)) * 50, per_block=2)).overall.gaps
    assert gap.elo.low < -10
    assert gap.elo.high > 10


def test_repeating_each_game_within_its_block_narrows_nothing():
    run = random_run(blocks=200)
    once, fivefold = rated(run), rated(rows_of(run, np.repeat(np.arange(len(run.block)), 5)))
    for row, same in zip(once.overall.rows, fivefold.overall.rows, strict=True):
        assert same.elo_high - same.elo_low == pytest.approx(row.elo_high - row.elo_low, rel=0.02)


def test_groups_that_never_met_are_ranked_apart_and_only_one_is_anchored():
    games = duel(0, 1, 30) + duel(1, 0, 10) + duel(2, 3, 9) + duel(3, 4, 9) + duel(4, 3, 5)
    standings = rated(written(games), anchor=(1, 1000)).overall
    rows = by_strategy(standings)
    assert [(row.group, row.rank) for row in standings.rows] == [
        (0, 1),
        (0, 2),
        (0, 3),
        (1, 1),
        (1, 2),
    ]
    assert (rows[1].elo_low, rows[1].elo, rows[1].elo_high) == (1000, 1000, 1000)
    assert rows[0].elo_low - 1000 == pytest.approx(standings.gaps[-1].elo.low)
    assert np.mean([rows[each].elo for each in (2, 3, 4)]) == pytest.approx(1500)
    assert len(standings.gaps) == 3


def test_a_lone_strategy_has_no_elo_but_has_its_counts():
    ratings = rated(written([[(2, 1), (2, 2)]] * 3 + [[(2, 2), (2, 1)]]), anchor=(2, 0))
    (row,) = ratings.overall.rows
    assert (row.elo, row.elo_low, row.elo_high) == (None, None, None)
    assert (row.games, row.seats_played, row.win_share, row.mean_place) == (4, 8, 0.5, 1.5)


def test_no_games_give_an_empty_leaderboard():
    assert rated().overall.rows == ()


def test_copies_are_not_rated_against_each_other():
    shares = rated(written([[(0, 1), (1, 2), (0, 3), (0, 4)]] * 9)).overall.head_to_head
    assert shares[0, 1] == pytest.approx(1 / 3)
    assert np.isnan(shares[0, 0])


def test_mean_chips_have_the_t_interval_of_the_block_means():
    run = random_run(seats=6, blocks=12)
    means = run.chips[run.strategies == 0].reshape(12, 6).mean(axis=1)
    found = by_strategy(rated(run).overall)[0].mean_chips
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_1samp(means, 0).confidence_interval()
    )


def test_rank_ranges_cover_only_the_strategies_that_are_close():
    run = tournament(np.random.default_rng(1), [300, 0, 0, -300], seats=4, blocks=200)
    ranges = [(row.best_rank, row.worst_rank) for row in rated(run).overall.rows]
    assert ranges == [(1, 1), (2, 3), (2, 3), (4, 4)]


@pytest.mark.parametrize(("wins", "cycles"), [(80, ((0, 2, 1),)), (45, ())])
def test_a_cycle_is_reported_only_when_all_three_leads_are_clear(wins, cycles):
    games = duel(0, 2, 80) + duel(2, 1, 80) + duel(1, 0, wins) + duel(0, 1, 40) + duel(0, 3, 80)
    assert rated(written(games)).overall.cycles == cycles


def test_memory_does_not_grow_with_the_games():
    run = random_run(blocks=100)

    def peak(batches):
        tracemalloc.start()
        rate(
            lambda: (attrs.evolve(run, block=run.block + 100 * n) for n in range(batches)),
            strategies=6,
        )
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(120) < 1.2 * peak(12)
