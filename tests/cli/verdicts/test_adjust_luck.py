import csv
import io
from pathlib import Path

import pytest

from commune.core import InputError, compare, run
from commune.core.game.family import Family
from commune.core.poker.family import Poker
from tests.cli.running import commune, commune_json

PAIR = {"strategies": ["odds", "honest"], "jobs": 1}
CASH = ("-v", "holdem", "--rule", "mode=cash", "--rule", "hands=5", "-s", "maniac", "-s", "caller")


def width(row):
    return row.elo_high - row.elo_low


def steady(data):
    return {key: value for key, value in data.items() if key != "timing"}


def test_the_games_stay_and_each_rows_luck_is_what_its_rating_lost():
    plain, calm = (run(**PAIR, games=2000, adjust_luck=asked) for asked in (False, True))
    assert calm.digest == plain.digest
    for before, after in zip(plain.leaderboard, calm.leaderboard, strict=True):
        assert before.luck is None
        assert after.luck != 0
        assert after.elo + after.luck == pytest.approx(before.elo, abs=1e-5)
        assert after.win_share == before.win_share
        assert (width(before) / width(after)) ** 2 > 5


def test_a_win_rate_is_adjusted_and_every_format_shows_the_luck():
    plain = commune_json("run", *CASH, "-n", 200, "-j", 1, "--out", "plain.db")
    calm = commune_json("run", *CASH, "-n", 200, "-j", 1, "--adjust-luck", "--out", "calm.db")
    rates = [one["variants"]["holdem"]["win_rates"] for one in (plain, calm)]
    before, after = ({row["strategy"]: row for row in rows}["maniac"] for rows in rates)
    assert after["win_rate"] + after["win_rate_luck"] == pytest.approx(before["win_rate"], abs=1e-5)
    assert after["win_rate_luck"] != 0
    assert sum(row["win_rate"] for row in rates[1]) == pytest.approx(0, abs=1e-5)

    for name, is_shown in (("plain.db", False), ("calm.db", True)):
        rows = csv.DictReader(io.StringIO(commune("report", name, "--format", "csv").stdout))
        assert {"luck", "win_rate_luck"} & set(rows.fieldnames) == (
            {"luck", "win_rate_luck"} if is_shown else set()
        )
        assert commune("report", name).stdout.count(" luck") == 3 * is_shown
        commune("report", name, "--html", f"{name}.html")
        assert Path(f"{name}.html").read_text().count("<th>luck</th>") == 2 * is_shown


def test_neither_workers_nor_a_resume_change_the_result():
    Path("luck.toml").write_text(
        'variants = ["commune", "menteur", "holdem"]\nstrategies = ["honest", "maniac", "caller"]\n'
        "players = 2\nadjust_luck = true\nrules = { max_hands = 5 }\n"
    )
    whole = commune_json("run", "luck.toml", "-n", 500, "-j", 1, "--no-save")
    assert all(row["luck"] for row in whole["leaderboard"])
    commune("run", "luck.toml", "-n", 130, "-j", 2, "--out", "part.db")
    assert steady(commune_json("resume", "part.db", "-n", 500, "-j", 3)) == steady(whole)


def test_a_ranking_settles_sooner():
    close = {"strategies": ["a=odds", "b=odds,jump=false"], "until_settled": True, "margin": 14}
    plain, calm = (run(**close, jobs=1, adjust_luck=asked) for asked in (False, True))
    assert calm.settled
    assert calm.games < plain.games


def test_a_sweep_has_the_adjusted_figures():
    options = {"variants": ["holdem"], "rules": {"mode": "cash"}, "sweep": {"hands": [2, 4]}}
    result = run(**options, strategies=["maniac", "caller"], games=200, jobs=1, adjust_luck=True)
    for row, variant in zip(result.sweep, result.variants.values(), strict=True):
        best, rate = variant.leaderboard[0], variant.win_rates[0]
        assert rate.win_rate_luck
        assert row[f"elo.{best.strategy}"] == pytest.approx(best.elo)
        assert row[f"win_rate.{rate.strategy}"] == pytest.approx(rate.win_rate)


@pytest.mark.parametrize("strategies", [["caller"], ["caller", "other=caller"]])
def test_one_block_or_one_strategy_has_no_luck_to_take_out(strategies):
    for games in (1, 100):
        options = {"variants": ["commune", "holdem"], "rules": {"mode": "cash", "hands": 2}}
        result = run(**options, strategies=strategies, games=games, jobs=1, adjust_luck=True)
        assert {row.luck for row in result.leaderboard} == {0 if strategies[1:] else None}


@pytest.mark.parametrize(("field", "elo"), [((), 174), (["other=odds"], None)])
def test_a_comparison_is_the_same_with_any_workers(field, elo):
    options = {"field": field, "games": 1200, "adjust_luck": True, "elo0": 174, "elo1": 175}
    options["players"] = 2
    calm = compare("odds", "honest", **options, jobs=1)
    plain = compare("odds", "honest", **options | {"adjust_luck": False}, jobs=1)
    assert compare("odds", "honest", **options, jobs=2) == calm
    assert calm.adjust_luck
    assert calm.elo != plain.elo
    assert plain.elo_low < calm.elo < plain.elo_high
    if elo:  # From 200,000 games without the adjustment.
        assert calm.elo_low < elo < calm.elo_high
        assert width(calm) < width(plain)


def test_identical_bots_pass_as_soon_as_they_would_anyway():
    job = ["compare", "odds", "odds", "-p", 2, "-j", 1, "--no-save"]
    plain, calm = commune_json(*job, "--no-adjust-luck"), commune_json(*job)
    assert (calm["verdict"], calm["games"], calm["elo"]) == ("pass", plain["games"], 0)
    assert not calm["adjust_luck"]  # There was none to take out.


def test_a_comparison_adjusts_each_variant_that_it_can(monkeypatch):
    def but_for_jokers(family, variant, meter=Poker.luck_meter):
        return (Family.luck_meter if variant.jokers else meter)(family, variant)

    monkeypatch.setattr(Poker, "luck_meter", but_for_jokers)
    Path("jokers.toml").write_text('extends = "holdem"\njokers = 2\n')
    options = {"rules": {"mode": "cash", "hands": 2}, "players": 2, "games": 400, "out": "a.db"}
    result = compare("maniac", "caller", variants=["holdem", "jokers.toml"], **options, jobs=1)
    assert [one.adjust_luck for one in result.variants.values()] == [True, False]
    assert commune_json("report", "a.db")["games"] == result.games


def test_a_family_without_a_meter_says_so(monkeypatch):
    monkeypatch.setattr(Poker, "luck_meter", Family.luck_meter)
    with pytest.raises(InputError, match="holdem: the poker family does not support --adjust-luck"):
        run(**PAIR, variants=["holdem"], adjust_luck=True)
