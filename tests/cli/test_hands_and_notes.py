"""`export --per`, `replay --hand` and `--worst`, and the notes that they show."""

import csv
import io
import json
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.cli.running import commune, commune_json, write_bot
from tests.libraries import pandas

CASH = ("-v", "holdem", "--rule", "mode=cash", "--rule", "hands=5")
NOTING = """
    def bid(self, view):
        view.note(mine=str(view.hand[0]), plan="=bluff\\x1b[2J")
        return CHALLENGE if view.last_bid else view.min_bid
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    message, answer = json.loads(line), {}
    if message["type"] == "hello":
        answer = {"protocol": 1, "decisions": ["bid"]}
    elif message["type"] == "decide":
        view = message["view"]
        note = {"mine": view["hand"][0], "plan": "=bluff\\x1b[2J"}
        answer = {"move": "challenge" if view["last_bid"] else view["min_bid"], "note": note}
    print(json.dumps(answer), flush=True)
"""


def play(*options, out="run.db"):
    return commune_json("run", "-j", 1, "--out", out, *options)


def rows(per, run="run.db", jobs=1):
    lines = commune("export", run, "--per", per, "--format", "jsonl", "-j", jobs).stdout
    return list(map(json.loads, lines.splitlines()))


def test_hands_and_decisions_add_up_to_the_games():
    result = play(
        *CASH, "-v", "commune", "-v", "menteur", "-s", "odds", "-s", "random", "-p", 3, "-n", 30
    )
    hands, decisions, nets = rows("hand"), rows("decision", jobs=2), Counter()
    assert len({(row["game"], row["hand"]) for row in hands}) == result["hands"]
    assert len(decisions) == result["decisions"]
    assert [row["game"] for row in decisions] == sorted(row["game"] for row in decisions)
    for row in hands:
        nets[row["game"], row["seat"], row["strategy"]] += row["net"]
    for row in rows("game"):
        net = nets[row["game"], row["seat"], row["strategy"]]
        if row["variant"] == "holdem":
            assert net == row["chips"]
        elif row["variant"] == "commune":
            assert (net == -3) == (row["place"] > 1)
    held = {(row["game"], row["hand"], row["seat"]): row["cards"] for row in hands}
    for row in decisions:
        if row["variant"] != "menteur":
            assert row["cards"] == held[row["game"], row["hand"], row["seat"]]


@pytest.mark.parametrize("per", ["hand", "decision"])
def test_csv_holds_what_json_lines_do(per):
    bot = write_bot(Path("bot.py"), NOTING)
    play("-s", bot, "-s", "odds", "-n", 6, "--sweep", "players=2,3")
    table = list(csv.DictReader(io.StringIO(commune("export", "--per", per).stdout)))
    for cells, row in zip(table, rows(per), strict=True):
        assert json.loads(cells.pop("note", "") or "null") == row.pop("note", None)
        assert cells == {key: "" if value is None else str(value) for key, value in row.items()}
    assert {cells["sweep.players"] for cells in table} == {"2", "3"}


def test_pandas_reads_numbers_as_numbers():
    play(*CASH, "-v", "commune", "-s", "odds", "-s", "random", "-n", 4)
    numbers = {"hand": ["game", "hand", "seat", "net"], "decision": ["decision", "pot", "odds"]}
    for per, columns in numbers.items():
        commune("export", "--per", per, "--out", f"{per}.csv")
        commune("export", "--per", per, "--out", f"{per}.jsonl")
        frames = pandas.read_csv(f"{per}.csv"), pandas.read_json(f"{per}.jsonl", lines=True)
        assert all(pandas.api.types.is_numeric_dtype(frames[0][name]) for name in columns)
        pandas.testing.assert_frame_equal(*(frame[columns] for frame in frames))


def test_a_forfeit_has_a_row():
    play("-s", write_bot(Path("bot.py"), "def bid(self, view): 1 / 0"), "-s", "odds", "-n", 2)
    mine = [(row["move"], row["fault"]) for row in rows("decision") if row["strategy"] == "bot"]
    assert mine == [("forfeit", "exception")] * 2


def test_one_hand_is_its_part_of_the_whole_game():
    play(*CASH, "-s", "odds", "-s", "random", "-n", 4)
    whole = commune("replay", 3).stdout.split("\n\n")
    assert commune("replay", 3, "--hand", 2).stdout == f"{whole[0]}\n\n{whole[3]}\n"
    (hand,) = commune_json("replay", 3, "--hand", 2)["hands"]
    assert hand["moves"] == [
        one for one in rows("decision") if (one["game"], one["hand"]) == (3, 2)
    ]
    assert "hands 0 to 4, not 5" in commune("replay", 3, "--hand", 5, status=2).stderr


def test_the_worst_hands_are_those_that_another_move_would_have_saved():
    """The caller loses whole stacks with good hands too, and those are not its mistakes."""
    shove = "def bet(self, view): return raise_to(view.max_raise_to) if view.max_raise_to else CALL"
    play(*CASH, "-s", "caller", "-s", write_bot(Path("shover.py"), shove), "-n", 40)
    lost = [row for row in rows("hand") if row["strategy"] == "caller" and row["net"] < 0]
    worst = commune_json("replay", "run.db", "--worst", "caller", "--top", len(lost))["hands"]
    assert [hand["net"] for hand in worst] == [row["net"] for row in lost]
    holes = [hand["seats"][hand["seat"]]["cards"].split() for hand in worst]
    is_good = [one[0] == other[0] and one[0] in "TJQKA" for one, other in holes]
    assert any(is_good) and not any(is_good[: len(lost) // 2])
    assert commune("replay", "--worst", "caller").stdout.count("\nHand ") == 5
    assert "leave out GAME" in commune("replay", "run.db", 1, "--worst", "odds", status=2).stderr


@pytest.mark.parametrize("how", ["recorded", "played again", "isolated", "program"])
def test_a_note_is_kept_with_its_decision_and_changes_no_game(how):
    Path("program.py").write_text(PROGRAM)
    source = (
        f"exec:{sys.executable} program.py"
        if how == "program"
        else write_bot(Path("bot.py"), NOTING)
    )
    options = {"recorded": ["--record"], "isolated": ["--isolate"]}.get(how, [])
    result = play("-s", f"me={source}", "-s", "odds", "-n", 6, *options)
    for row in rows("decision"):
        noted = {"mine": row["cards"].split()[0], "plan": "=bluff\x1b[2J"}
        assert row["note"] == (noted if row["strategy"] == "me" else None)
    silent = write_bot(Path("silent.py"), NOTING.replace("view.note", "dict"))
    assert (
        play("-s", f"me={silent}", "-s", "odds", "-n", 6, out="b.db")["digest"] == result["digest"]
    )


def test_a_note_is_shown_as_text_and_only_to_its_own_seat():
    play("-s", write_bot(Path("bot.py"), NOTING), "-s", "odds", "-n", 2)
    mine = commune_json("replay", 1)["strategies"].index("bot")
    text = commune("replay", 1, "--seat", mine).stdout
    assert 'plan="=bluff\\u001b[2J"' in text and "\x1b" not in text
    assert "bluff" not in commune("replay", 1, "--seat", 1 - mine).stdout
    for hand in commune_json("replay", 1, "--seat", 1 - mine)["hands"]:
        theirs = [one for one in hand["moves"] + hand["seats"] if one["seat"] == mine]
        assert theirs and not any(one.get("cards") or one.get("note") for one in theirs)
    commune("report", "--html", "page.html")
    assert '"note":"mine=' in Path("page.html").read_text()
