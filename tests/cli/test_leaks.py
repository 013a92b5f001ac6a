import re
import shlex
from pathlib import Path

import pytest

from tests.cli.running import commune, commune_json, write_bot

SAMPLES = Path(__file__).parents[1] / "samples"
TRUSTING = """
    def bid(self, view):
        bid = view.last_bid
        if view.min_bid is None or (bid and str(bid.category) != "pair" and view.odds(bid) < 0.2):
            return CHALLENGE
        return view.likeliest_raises()[0]
"""
TIMID = """
    def bet(self, view):
        return FOLD if view.round == 3 else CALL
"""


def play(*options, out="run.db"):
    commune("run", "-j", 1, "--out", out, *options)
    return out


@pytest.fixture
def trusting():
    return write_bot(Path("trusting.py"), TRUSTING)


def test_a_planted_leak_comes_first_with_hands_that_show_it(trusting):
    run = play("-s", trusting, "-s", "odds", "-n", 300)
    first = commune_json("leaks", run, "trusting", "-j", 1)["leaks"][0]
    assert (first["move"], first["instead"], first["category"]) == ("raise", "challenge", "pair")
    assert 0 < first["gain_low"] < first["gain"] < first["gain_high"]
    text = commune("leaks", "Trusting", "-j", 1).stdout
    assert f" 1. {first['advice']} " in " ".join(text.split()) and "rivals who do not" in text
    for example in first["examples"]:
        (hand,) = commune_json("replay", run, example["game"], "--hand", example["hand"])["hands"]
        mine = [move for move in hand["moves"] if move["strategy"] == "trusting"]
        assert any(move["category"] == "pair" and move["move"] != "challenge" for move in mine)
        assert [seat["net"] for seat in hand["seats"] if seat["strategy"] == "trusting"] == [-1]
    assert commune(*shlex.split(text.rpartition("To see a hand: commune")[2])).stdout


def test_the_gain_is_what_the_other_move_then_gains():
    """The rival never folds or adapts, and the river is exact."""
    raiser = write_bot(
        Path("raiser.py"),
        """
        def bet(self, view):
            return raise_to(20) if view.round == 3 and not view.to_call else CALL
        """,
    )
    options = ("-v", "holdem", "--rule", "mode=cash", "--rule", "hands=20", "-n", 40, "-s", raiser)
    timid = write_bot(Path("timid.py"), TIMID)
    rates = []
    for name, source in (("before.db", timid), ("after.db", "caller")):
        result = commune_json("run", *options, "-s", f"me={source}", "--out", name, "-j", 1)
        rows = result["variants"]["holdem"]["win_rates"]
        rates += [row["win_rate"] for row in rows if row["strategy"] == "me"]
    found = commune_json("leaks", "before.db", "me", "-j", 1)
    first = found["leaks"][0]
    assert (first["situation"], first["round"], first["times"]) == ("folds the river", 3, 800)
    assert first["gain"] == pytest.approx(rates[1] - rates[0], abs=0.01)
    assert found["variants"]["holdem"]["hands"] == 800


def test_recording_and_workers_change_nothing(trusting):
    options = ("-s", trusting, "-s", "odds", "-s", "honest", "-s", "bluffer", "-p", 2, "-n", 600)
    again = commune_json("leaks", play(*options), "trusting", "-j", 2)
    recorded = play(*options, "--record", out="recorded.db")
    trusting.write_text("changed")
    assert commune_json("leaks", recorded, "trusting", "-j", 1) == again
    assert again["leaks"] and again["variants"]["commune"]["games"] == 300
    assert "--record" in commune("leaks", "run.db", "trusting", status=2).stderr


def test_every_variant_is_read_at_a_larger_table():
    run = play(
        "-v", "all", "-s", "random", "-s", "caller", "-p", 4, "-n", 4, "--rule", "max_hands=6"
    )
    searched = commune_json("leaks", run, "random", "-j", 1)["variants"]
    assert len(searched) == 19 and all(one["situations"] for one in searched.values())


def test_a_run_of_the_first_release_is_read():
    result = commune_json("report", SAMPLES / "plain-1.db")
    found = commune_json("leaks", SAMPLES / "plain-1.db", "odds", "-j", 1)
    assert list(found["variants"]) == list(result["variants"])


def test_a_long_run_is_read_in_part_and_says_so():
    run = play("-v", "commune", "-v", "menteur", "-s", "random", "-s", "honest", "-n", 40)
    found = commune_json("leaks", run, "honest", "-n", 10, "-v", "menteur", "-j", 1)
    assert {name: one["games"] for name, one in found["variants"].items()} == {"menteur": 10}
    assert "first 10 games" in found["notices"][0]
    assert 'Did you mean "honest"' in commune("leaks", run, "honset", status=2).stderr
    assert "RUN LABEL" in commune("leaks", run, status=2).stderr


def test_a_strategy_that_is_not_repeatable_is_refused():
    body = """
        def bid(self, view):
            return view.legal_moves[os.urandom(1)[0] % len(view.legal_moves)]
    """
    run = play("-s", write_bot(Path("bot.py"), body), "-s", "odds", "-n", 40)
    assert "not repeatable" in commune("leaks", run, "bot", "-j", 1, status=2).stderr


def test_games_beside_a_crash_that_does_not_recur_are_left_out_with_a_notice():
    body = """
        def bid(self, view):
            if os.path.exists("unlucky") and view.seat == 0 and str(view.hand[0])[0] == "A":
                os._exit(1)
            return CHALLENGE if view.last_bid else view.min_bid
    """
    Path("unlucky").touch()
    run = play("-s", write_bot(Path("bot.py"), body), "-s", "odds", "-n", 60)
    Path("unlucky").unlink()
    found = commune_json("leaks", run, "odds", "-j", 1)
    left_out = int(re.match(r"Left out (\d+) games", found["notices"][0])[1])
    assert found["variants"]["commune"]["games"] == 60 - left_out


def test_a_report_has_leaks_but_runs_strategies_only_when_asked(trusting):
    run = play("-s", trusting, "-s", "odds", "-n", 300)
    advice = commune_json("leaks", run, "trusting", "-j", 1)["leaks"][0]["advice"]
    commune("report", run, "--html", "asked.html", "--leaks")
    play("-s", trusting, "-s", "odds", "-n", 300, "--record", out="recorded.db")
    trusting.unlink()
    commune("report", run, "--html", "plain.html")
    commune("report", "recorded.db", "--html", "recorded.html")
    pages = [Path(f"{name}.html").read_text() for name in ("asked", "recorded", "plain")]
    assert [advice in page for page in pages] == [True, True, False]
    assert "did not keep its moves" in pages[2]


def test_a_failed_comparison_points_to_a_command_that_works(trusting):
    text = commune("compare", trusting, "odds", "-j", 1, status=1).stdout
    command = re.search(r"To see where it loses: commune (.*)", text)[1]
    assert commune(*shlex.split(command)).stdout.startswith("trusting in commune")
