from pathlib import Path

import pytest
from attrs import evolve

from commune.core import InputError, run
from tests.cli.running import write_bot
from tests.libraries import pandas, stats

FIELD = ["random", "caller", "honest"]


def test_shares_and_counts_add_up():
    result = run(strategies=FIELD, variants=["commune", "menteur"], players=4, games=30, jobs=1)
    assert result.games == 64
    for board in (result, *result.variants.values()):
        rows = board.leaderboard
        assert sum(row.seats_played for row in rows) == 4 * board.games
        assert sum(row.win_share * row.seats_played for row in rows) == pytest.approx(board.games)
        assert [row.position for row in rows] == [1, 2, 3]
        assert all(
            row.games == board.games and row.elo_low < row.elo < row.elo_high for row in rows
        )
    stats = result.variants["commune"].stats
    assert stats["strategies"]["caller"]["challenge_rate"] == 1
    assert sum(seat["win_share"] for seat in stats["seats"].values()) == pytest.approx(1)


def test_ratings_average_1500():
    rows = run(strategies=["odds", "honest", "rock"], games=60, jobs=1).leaderboard
    assert sum(row.elo for row in rows) / 3 == pytest.approx(1500)


def test_seat_shares_and_rare_events_have_intervals():
    result = run(strategies=["odds"], sweep={"players": [2]}, games=200, jobs=1)
    (row,), (variant,) = result.sweep, result.variants.values()
    assert all(row[f"{name}_low"] < row[f"{name}_high"] for name in row if name.endswith("_rate"))
    for seat in variant.stats["seats"].values():
        wins = round(200 * seat["win_share"])
        expected = stats.binomtest(wins, 200).proportion_ci(method="wilson")
        assert (seat["win_share_low"], seat["win_share_high"]) == pytest.approx(expected, abs=2e-3)


def test_a_result_suits_pandas_and_a_notebook():
    result = run(strategies=["odds", "honest"], games=20, jobs=1)
    frame = pandas.DataFrame(result.leaderboard)
    assert frame.to_dict("records") == result.to_json()["leaderboard"]
    marked = evolve(result, leaderboard=(evolve(result.leaderboard[0], strategy="<b>"),))
    assert "&lt;b&gt;" in marked._repr_html_()


def test_who_sits_out_a_variant_loses_it():
    write_bot(Path("bids.py"), "def bid(self, view): return view.min_bid or CHALLENGE")
    job = {"variants": ["commune", "holdem", "omaha"], "games": 10, "jobs": 1}
    result = run(strategies=["bids.py", "caller"], **job)
    lead = result.leaderboard[0].elo - result.leaderboard[1].elo
    assert (result.leaderboard[0].strategy, lead > 100) == ("caller", True)


def test_random_commune_has_the_known_length():
    result = run(strategies=["random"], games=4000, jobs=1)
    assert result.leaderboard[0].elo is None
    assert result.hands / result.games == pytest.approx(10.4, abs=0.1)
    assert result.decisions / result.games == pytest.approx(64, abs=1)


def test_the_anchor_fixes_one_rating():
    result = run(strategies=FIELD, games=30, anchor="caller=1000", jobs=1)
    assert {row.strategy: row.elo for row in result.leaderboard}["caller"] == 1000


def test_twins_split_every_block_under_duplicate_dealing():
    result = run(strategies=["random", "random"], games=200, jobs=1)
    assert [row.win_share for row in result.leaderboard] == [0.5, 0.5]
    assert len(result.not_told_apart) == 1


def test_a_cash_win_rate_is_big_blinds_per_hundred_hands():
    # It folds every small blind, and every big blind to the raise: 0.75 big blinds a hand.
    write_bot(Path("folds.py"), "def bet(self, view): return FOLD")
    write_bot(Path("steals.py"), "def bet(self, view): return raise_to(view.min_raise_to)")
    job = {"variants": ["holdem"], "rules": {"mode": "cash", "hands": 10}, "games": 4, "jobs": 1}
    rates = run(strategies=["folds.py", "steals.py"], **job).variants["holdem"].win_rates
    assert [(one.strategy, one.win_rate) for one in rates] == [("steals", 75), ("folds", -75)]


def test_groups_that_never_met_are_ranked_apart():
    for name in "ab":
        write_bot(Path(f"bids/{name}.py"), "def bid(self, view): return view.min_bid or CHALLENGE")
        write_bot(Path(f"bets/{name}.py"), "def bet(self, view): return CALL")
    result = run(strategies=["bids", "bets"], variants=["commune", "holdem"], games=4, jobs=1)
    groups = {row.strategy: row.group for row in result.leaderboard}
    assert groups["bids/a"] == groups["bids/b"] != groups["bets/a"] == groups["bets/b"]


def test_a_group_of_variants_skips_those_that_cannot_seat_the_table():
    result = run(strategies=["caller"], variants=["bluff"], players=9, games=1, jobs=1)
    assert list(result.variants) == ["commune"]
    assert len(result.notices) == 4
    with pytest.raises(InputError, match="menteur"):
        run(strategies=["caller"], variants=["bluff", "menteur"], players=9)


def test_games_per_strategy_sizes_a_large_field():
    field = [f"bot{number}=random" for number in range(20)]
    result = run(strategies=field, games_per_strategy=18, jobs=1)
    assert {row.games for row in result.leaderboard} == {18}


def test_until_settled_stops_early_and_at_one_place_for_any_jobs():
    job = {"strategies": ["random", "caller", "twin=caller"], "until_settled": True, "margin": 60}
    one, many = (run(**job, jobs=jobs) for jobs in (1, 3))
    assert one.settled
    assert one.digest == many.digest
    assert one.games < 10_000
    assert run(**job, games=30).settled is False


def test_a_sweep_plays_each_setting_as_a_plain_run_would():
    job = {"strategies": ["random", "honest"], "games": 64, "jobs": 1}
    swept = run(**job, sweep={"players": "2,3,11", "lives": "1..2"})
    assert [(row["players"], row["lives"]) for row in swept.sweep] == [
        (2, 1),
        (2, 2),
        (3, 1),
        (3, 2),
    ]
    assert len(swept.notices) == 2
    plain = run(**job, players=3, rules={"lives": 2})
    assert swept.variants["commune players=3 lives=2"] == plain.variants["commune"]
    first, _, third, last = swept.sweep
    assert (first["hands_per_game"], third["hands_per_game_diff"]) == (1, 1)
    assert last["elo.honest"] == pytest.approx(plain.leaderboard[0].elo)
    assert last["elo.honest_low"] < last["elo.honest"] < last["elo.honest_high"]
    assert last["elo.honest_diff_high"] - last["elo.honest_diff_low"] > 100  # A clean sweep.


def test_a_sweep_of_a_parameter_uses_common_deals():
    body = "x: int = 0\ndef bid(self, view): return self.rng.choice(view.legal_moves)"
    write_bot(Path("a.py"), body)
    first, second = run(strategies=["a.py", "honest"], sweep={"x": [1, 2]}, games=64, jobs=1).sweep
    assert (first["a.x"], second["a.x"]) == (1, 2)
    assert second["hands_per_game_diff_low"] == second["hands_per_game_diff_high"] == 0
    assert second["hands_per_game_low"] < second["hands_per_game_high"]


def test_a_rule_changes_the_variants_that_have_it_and_no_others():
    job = {"strategies": ["caller"], "variants": ["bluff"], "players": 2, "games": 1, "jobs": 1}
    usual, changed = run(**job).variants, run(**job, rules={"lives": 1}).variants
    assert [name for name in usual if usual[name] != changed[name]] == ["commune"]
