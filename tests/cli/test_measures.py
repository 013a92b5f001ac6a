"""`--measure`, on a run, a sweep, a resume and a report."""

import csv
import io
from collections import Counter
from pathlib import Path
from textwrap import dedent

import pytest

from commune.core import InputError, JobError, open_run, run
from tests.cli.running import commune, commune_json, write_bot
from tests.libraries import pandas

MEASURES = """
@measure
def length(game):
    return len(game.hands) / 3

@measure
def first_seat_wins(game):
    return game.places[0] == 1

@measure
def last_bid(game):
    for hand in game.hands:
        yield str(hand.bid).split()[0]

@measure
def wins(game):
    for label, place in zip(game.strategies, game.places):
        yield label, place == 1

@measure
def never(game):
    return None
"""
PAIR = ("-s", "odds", "-s", "random")
CASH = {"mode": "cash", "hands": 4}


def write(text, name="m.py"):
    Path(name).write_text(f"from commune.core import measure\n{dedent(text)}")
    return name


def one(body):
    """A measure called `mine`, whose body starts at line 4."""
    return write(f"@measure\ndef mine(game):\n    {body}\n")


def measured(file, **options):
    options = {"strategies": ["odds"], "games": 40, "jobs": 1} | options
    return next(iter(run(measures=[file], **options).variants.values())).measures


def test_each_form_agrees_with_the_run_and_its_rows():
    options = {"strategies": ["odds", "honest"], "games": 200, "jobs": 1}
    result = run(measures=write(MEASURES), out="run.db", **options)
    assert result.digest == run(**options).digest
    variant, hands = result.variants["commune"], open_run("run.db", jobs=1).hands()
    assert isinstance(hands, pandas.DataFrame)
    found, seat = variant.measures, variant.stats["seats"]["0"]
    assert found["length"]["mean"] == pytest.approx(result.hands / 200 / 3)
    assert found["first_seat_wins"]["mean"] == pytest.approx(seat["win_share"])
    assert found["first_seat_wins"]["high"] == pytest.approx(seat["win_share_high"], abs=0.03)
    bids = Counter(bid.split()[0] for bid in hands.drop_duplicates(["game", "hand"]).last_bid)
    assert found["last_bid"]["count"] == result.hands
    assert {
        text: (own["count"], own["mean"]) for text, own in found["last_bid"]["groups"].items()
    } == {text: (count, count / result.hands) for text, count in bids.items()}
    for row in result.leaderboard:
        assert found["wins"]["groups"][row.strategy]["mean"] == pytest.approx(row.win_share)
    assert (found["never"]["count"], found["never"]["mean"]) == (0, None)


def test_jobs_a_resume_and_a_report_all_give_one_result():
    """The bot is the user's own, so that each seating has a process to itself."""
    write(MEASURES)
    bot = write_bot(
        Path("bot.py"), "def bid(self, v): return CHALLENGE if v.last_bid else v.min_bid"
    )
    field = ("-s", "odds", "-s", bot)
    whole = commune_json("run", *field, "-n", 120, "--measure", "m.py", "-j", 2)
    commune("run", *field, "-n", 120, "-j", 1)
    asked = commune_json("report", "--measure", "m.py")
    commune("run", *field, "-n", 50, "--measure", "m.py", "-j", 1)
    Path("m.py").unlink()
    resumed = commune_json("resume", "-n", 120, "-j", 1)
    assert whole["variants"] == asked["variants"] == resumed["variants"]
    assert whole["variants"]["commune"]["measures"]["length"]["count"] == 120


def test_a_resume_measures_every_game_with_the_mended_file():
    commune("run", *PAIR, "-n", 10, "--measure", one("return 1"), "-j", 1)
    one("return 3")
    found = commune_json("resume", "-n", 30, "-j", 1)["variants"]["commune"]["measures"]["mine"]
    assert (found["count"], found["mean"]) == (30, 3)


def test_a_report_adds_to_the_stored_measures_and_leaves_the_file_alone():
    commune("run", *PAIR, "-n", 10, "--measure", write(MEASURES, "old.py"), "-j", 1, "--record")
    new = write("@measure\ndef length(game): return 7\n@measure\ndef more(game): return 'x'")
    found = commune_json("report", "--measure", new)["variants"]["commune"]["measures"]
    assert (found["length"]["mean"], found["more"]["count"], found["wins"]["count"]) == (7, 10, 20)
    assert "more" not in commune_json("report")["variants"]["commune"]["measures"]


@pytest.mark.parametrize(
    ("variant", "cards"), [("commune", 1), ("menteur", 5), ("holdem", 2), ("iron-cross", 5)]
)
def test_a_measure_sees_every_card(variant, cards):
    body = "yield ' '.join(map(str, sorted(game.hands[0].dealt[0])))"
    options = {"variants": [variant], "games": 3, "players": 2, "out": "run.db"}
    if variant in ("holdem", "iron-cross"):
        options |= {"rules": CASH, "strategies": ["caller"]}
    seen = measured(one(body), **options)["mine"]["groups"]
    moves = open_run("run.db", jobs=1).decisions()
    held = moves[(moves.hand == 0) & (moves.seat == 0)].groupby("game").cards.first()
    assert {frozenset(text.split()) for text in seen} == {frozenset(one.split()) for one in held}
    assert {len(text.split()) for text in seen} == {cards}


@pytest.mark.parametrize("variant", ["commune", "menteur"])
def test_a_bluffing_hand_is_the_summary_that_strategies_hear(variant):
    write_bot(Path("bot.py"), "def bid(self, view): 1 / 0\nrespond = draw = claim = bid")
    body = "for at, hand in enumerate(game.hands):\n        usual = game._engine.summary(at)"
    body += "\n        yield (hand.to_json(), str(hand)) == (usual.to_json(), str(usual))"
    found = measured(
        one(body), variants=[variant], strategies=["odds", "honest", "bot.py"], games=6
    )
    assert found["mine"]["mean"] == 1


def test_a_measure_cannot_change_the_games_and_no_strategy_can_import_it():
    body = """
    def bid(self, view):
        import random
        assert not any(hasattr(module, "mine") for module in list(sys.modules.values())[-30:])
        return CHALLENGE if view.last_bid and random.random() < 0.5 else view.min_bid or CHALLENGE
    """
    options = {"strategies": [write_bot(Path("bot.py"), body), "odds"], "games": 20, "jobs": 1}
    result = run(measures=one("import random; return random.random()"), **options)
    assert (result.digest, result.faults) == (run(**options).digest, ())


def test_a_file_may_import_the_modules_beside_it_and_give_numpy_values():
    Path("own").mkdir()
    Path("own/helper.py").write_text("import numpy\nFOUR = numpy.int64(4)")
    file = write("import helper\n@measure\ndef mine(game): return {'a': helper.FOUR}", "own/m.py")
    assert measured(file)["mine"]["groups"]["a"]["mean"] == 4


def test_a_sweep_pairs_each_setting_with_the_first():
    file = one("return len(game.hands)")
    result = run(strategies=["odds"], measures=[file], games=200, jobs=1, sweep={"jokers": [0, 2]})
    for end in ("", "_low", "_diff", "_diff_high"):
        own, usual = (result.sweep[1][name + end] for name in ("measures.mine", "hands_per_game"))
        assert own == pytest.approx(usual, abs=1e-5)


def test_the_table_csv_and_page_show_the_same_figures():
    write(MEASURES + "@measure\ndef odd(game): return '<b>=1'")
    text = commune("run", "-s", "odds", "-n", 50, "--measure", "m.py", "-j", 1).stdout
    (row,) = csv.DictReader(io.StringIO(commune("report", "--format", "csv").stdout))
    commune("report", "--html", "r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    for figure in (
        f"{float(row['measures.length']):.4g}",
        f"{float(row['measures.last_bid.pair']):.1%}",
    ):
        assert figure in text and figure in page
    assert "&lt;b&gt;=1" in page and "<b>=1" not in page


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "game 1, at line 4 of m.py: ZeroDivisionError"),
        ("raise SystemExit", "game 1, at line 4 of m.py: SystemExit"),
        ("yield 1\n    yield float('nan')", "game 1, at line 5 of m.py: it gives NaN"),
        ("return 'a', float('inf')", "a number beyond"),
        ("return game.places", r"gives \(\d, "),
        ("yield 1\n    yield 'a'", "gives both a number and text"),
        ("yield from map(str, range(10**9))", "over 2,000 different texts"),
        ("import os; os._exit(3)", "game 1, in m.py"),
        ("import time; time.sleep(600)", "game 1, at line 4 of m.py: did not answer"),
    ],
)
def test_a_failing_measure_stops_the_job_and_is_no_fault_of_a_strategy(body, message):
    bot = write_bot(
        Path("bot.py"), "def bid(self, v): return CHALLENGE if v.last_bid else v.min_bid"
    )
    limits = {"load_timeout": 2} if "sleep" in body else {}
    with pytest.raises(JobError, match=f'the measure "mine" .*{message}'):
        measured(one(body), strategies=["odds", bot], players=3, out="run.db", **limits)
    assert open_run("run.db").result.faults == ()


def test_a_report_names_a_measure_that_ends_its_worker():
    commune("run", *PAIR, "-n", 2, "-j", 1)
    failed = commune("report", "--measure", one("import os; os._exit(3)"), status=5)
    assert 'the measure "mine" failed in game 1' in failed.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def mine(game): return 1", "has no measure"),
        ("@measure\ndef mine(): return 1", "must take one argument"),
        ("import no_such_thing", "at line 2 of m.py: ModuleNotFoundError"),
        ("def (", "at line 2 of m.py: SyntaxError"),
    ],
)
def test_a_bad_file_is_refused_before_any_game(text, message):
    with pytest.raises(InputError, match=message):
        measured(write(text))


def test_a_config_names_its_measures_beside_itself():
    Path("own").mkdir()
    write(MEASURES, "own/m.py")
    Path("own/c.toml").write_text('strategies = ["odds"]\ngames = 3\nmeasures = ["m.py"]')
    assert run("own/c.toml", jobs=1).variants["commune"].measures["length"]["count"] == 3
    with pytest.raises(InputError, match='both have a measure "length"'):
        run("own/c.toml", measures=["own/m.py", write(MEASURES)])
