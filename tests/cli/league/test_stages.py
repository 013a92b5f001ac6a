import csv
import io
import shutil
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from commune.core import run
from tests.cli.league.leagues import new, play, write_player
from tests.cli.running import commune, commune_json

FIELD = ["a=odds", "b=odds", "honest", "random", "maniac"]


@pytest.mark.parametrize("seats", [2, 3])
def test_a_gauntlet_seats_one_strategy_at_every_table_and_the_rest_evenly(seats):
    run(strategies=FIELD, gauntlet="honest", players=seats, games=120, jobs=1, out="run.db")
    commune("resume", "run.db", "-n", 240, "-j", 1)
    tables = defaultdict(list)
    for row in csv.DictReader(io.StringIO(commune("export", "run.db").stdout)):
        tables[row["game"]].append(row["strategy"])
    assert all(table.count("honest") == 1 for table in tables.values())
    counts = Counter(label for table in tables.values() for label in table if label != "honest")
    assert counts == dict.fromkeys(["a", "b", "random", "maniac"], 240 * (seats - 1) / 4)


def test_the_next_stage_takes_the_best_and_the_rules_but_not_the_deals():
    options = {"players": 2, "games": 600, "jobs": 1, "rules": {"jokers": 2}}
    first = run(strategies=FIELD[:4], out="heats.db", **options)
    final = commune("run", "--from", "heats.db", "--top", 2, "-n", 50, "-j", 1, "--seed", 0)
    assert "Warning" not in final.stderr
    result = commune_json("report")
    assert {row["strategy"] for row in result["leaderboard"]} == {"a", "b"}
    assert result["seed"] != first.seed
    same = run(strategies=FIELD[:2], seed=result["seed"], **options | {"games": 50})
    assert same.digest == result["digest"]
    assert "no top 9" in commune("run", "--from", "heats.db", "--top", 9, status=2).stderr
    assert "--top" in commune("run", "--from", "heats.db", status=2).stderr


def test_a_cut_between_equals_is_warned_of():
    run(strategies=["odds", "a=random", "b=random"], players=2, games=200, jobs=1, out="heats.db")
    final = run(from_run=Path("heats.db"), top=2, games=2, jobs=1)
    assert "were not told apart" in final.notices[0]


def test_a_stage_after_a_league_keeps_its_own_copies():
    write_player("bot.py")
    new("-s", "bot.py", "-s", "odds", "-s", "random")
    play(200)
    Path("bot.py").unlink()
    commune("run", "--from", "l.db", "--top", 2, "-n", 20, "-j", 1, "--out", "final.db")
    Path("l.db").unlink()
    shutil.rmtree(".cache")
    result = commune_json("resume", "final.db", "-n", 40, "-j", 1)
    assert {row["strategy"]: row["faults"] for row in result["leaderboard"]} == {
        "bot": 0,
        "odds": 0,
    }
