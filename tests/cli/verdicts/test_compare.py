import math
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from commune.core import CHALLENGE, InputError, compare
from commune.strategies.odds import Odds
from tests.cli.running import commune, commune_json, write_bot

QUICK = ["-j", 1, "--no-save"]
WIDE = {"elo0": -60, "elo1": 0, "jobs": 1}
CASH = {"variants": "holdem", "rules": {"mode": "cash", "hands": 10}, "players": 2, "jobs": 1}
TOP_BID = "return view.legal_bids[-1] if view.min_bid else CHALLENGE"
RAISER = """
by: int = 0
def bet(self, view): return raise_to(view.min_raise_to + self.by) if view.min_raise_to else CALL
"""
DONOR = "def bet(self, view): return FOLD if view.board and view.to_call else CALL"
TAKER = """
size: int = 0
def bet(self, view): return raise_to(view.min_raise_to if view.board else self.size)
"""
USES_NEIGHBOUR = """
def bid(self, view):
    import style
    return style.choose(view)
"""
STRONG = "from commune.strategies.odds import Odds\nchoose = Odds().bid\n"
WEAK = "def choose(view): return view.legal_bids[-1] if view.min_bid else view.legal_moves[0]\n"


def junit_outcomes():
    cases = ElementTree.parse("out.xml").iter("testcase")
    return {case.get("name"): [part.tag for part in case] for case in cases}


def test_a_stronger_candidate_passes_and_a_weaker_one_fails():
    passed = commune_json("compare", "odds", "random", *QUICK)
    failed = commune_json("compare", "random", "odds", *QUICK, "--junit", "out.xml", status=1)
    assert (passed["verdict"], failed["verdict"]) == ("pass", "fail")
    assert passed["elo"] > passed["elo_low"] > 0 > failed["elo_high"] > failed["elo"]
    assert junit_outcomes() == {"overall": ["failure"]}


def test_a_fault_of_either_side_is_status_3_and_names_the_culprit():
    write_bot(Path("bot.py"), "def bid(self, view): return 1 / 0")
    for sides in (["bot.py", "odds"], ["odds", "bot.py"]):
        report = commune("compare", *sides, *QUICK, "--junit", "out.xml", status=3).stdout
        assert "FAULT: bot committed a fault." in report and "ZeroDivisionError" in report
    assert junit_outcomes() == {"overall": ["error"]}


def test_a_fault_in_the_field_is_status_3_too():
    write_bot(Path("bot.py"), "def bid(self, view): return 1 / 0")
    field = ["-s", "bot.py", "-s", "caller", "--junit", "out.xml"]
    report = commune("compare", "random", "odds", *field, *QUICK, status=3).stdout
    assert "FAULT: bot, of the field, committed a fault." in report
    assert junit_outcomes() == {"overall": ["error"]}


@pytest.mark.parametrize("better", [[], ["--better"]])
def test_a_field_that_both_sweep_decides_nothing(better):
    job = ["compare", "honest", "odds", "-s", "caller", "-p", 2, *QUICK]
    report = " ".join(commune(*job, *better, status=4).stdout.split())
    assert "play differently, but the field cannot separate them in commune at 2 seats" in report
    assert "after 800 games" in report  # It does not play on to the cap.


def test_nor_does_one_that_pays_both_the_same_chips():
    write_bot(Path("raiser.py"), RAISER)
    write_bot(Path("folder.py"), "def bet(self, view): return FOLD")
    result = compare("raiser.py,by=1", "raiser.py", field="folder.py", **CASH)
    assert (result.verdict, result.inseparable, result.games_needed) == ("undecided", True, None)


def test_the_very_same_moves_pass_even_against_a_field_that_they_sweep():
    job = ["compare", "odds", "odds", "-s", "caller", "--elo0", -100]
    assert "The two made the very same moves" in commune(*job, "-p", 2, *QUICK).stdout


@pytest.mark.parametrize("field", [[], ["honest"]])
def test_a_regression_at_a_larger_table_alone_fails(field):
    class HeadsUpOnly(Odds):
        def bid(self, view):
            return CHALLENGE if len(view.lives) > 2 and view.last_bid else super().bid(view)

    result = compare(HeadsUpOnly, "odds", field=field, **WIDE)
    small, large = result.variants["commune"].tables
    assert (result.verdict, result.players, result.elo) == ("fail", 4, large.elo)
    assert (small.players, small.same_moves, large.same_moves) == (2, True, False)


def test_sizes_can_be_named_and_the_reproduce_line_keeps_them():
    job = ["compare", "odds", "random", "-j", 1, "-p", "5,3", "--no-adjust-luck", "--out", "a.db"]
    assert [one["players"] for one in commune_json(*job)["variants"]["commune"]["tables"]] == [3, 5]
    commune("report", "a.db", "--html", "a.html")
    assert "-p 3,5 --no-adjust-luck" in Path("a.html").read_text()
    with pytest.raises(InputError, match="11"):
        compare("odds", "random", players=[2, 11])


def test_a_size_that_the_baseline_cannot_play_is_skipped_but_not_one_that_the_candidate_lost():
    write_bot(Path("two.py"), "def bid(self, view):\n    _, _ = view.lives\n    " + TOP_BID)
    done = commune("compare", "odds", "two.py", "-j", 1, "--out", "a.db")
    assert "commune at 4 seats is skipped: two cannot play it" in done.stderr
    assert list(commune_json("report", "a.db")["variants"]) == ["commune"]
    assert compare("two.py", "odds", jobs=1).verdict == "fault"


@pytest.mark.parametrize(("override", "status"), [(None, 4), ("pass", 0), ("fail", 1)])
def test_at_the_cap_it_is_undecided_unless_told_otherwise(override, status):
    options = ["-n", 10, "--junit", "out.xml", *(["--undecided", override] if override else [])]
    result = commune_json("compare", "odds", "odds", *QUICK, *options, status=status)
    assert (result["verdict"], result["games"]) == ("undecided", 20)
    assert result["games_needed"] > 0
    assert ("failure" in junit_outcomes()["overall"]) == bool(status)


@pytest.mark.parametrize("field", [[], ["honest", "caller"]])
def test_identical_strategies_are_no_regression_and_no_gain_but_not_at_once(field):
    same = compare("odds", "odds", field=field, **WIDE)
    assert (same.verdict, same.elo) == ("pass", pytest.approx(0, abs=1e-6))
    assert same.games > 20 and same.duplicate_saving is None
    assert compare("odds", "odds", field=field, better=True, elo1=60, jobs=1).verdict == "fail"


def test_better_passes_a_real_gain_against_a_field():
    result = commune_json("compare", "odds", "random", "--better", "-s", "honest", "-p", 3, *QUICK)
    assert (result["verdict"], result["elo0"], result["elo1"]) == ("pass", 0, 10)
    assert result["games"] % 6 == 0


@pytest.mark.parametrize("better", [False, True])
def test_a_gain_in_one_variant_cannot_hide_a_regression_in_another(better):
    class Lopsided(Odds):
        def bid(self, view):
            if view.rules.name == "commune":
                return super().bid(view)
            return view.legal_bids[-1] if view.min_bid else CHALLENGE

    options = {"variants": ["commune", "liars-cards"], "players": 2, "jobs": 1}
    result = compare(Lopsided, "caller", **options, better=better)
    assert result.verdict == result.variants["liars-cards"].verdict == "fail"
    assert result.variants["commune"].elo > 0


@pytest.mark.parametrize(
    ("bounds", "verdict"),
    [({}, "fail"), ({"rate0": -60}, "fail"), ({"rate0": -120, "rate1": -80}, "pass")],
)
def test_a_cash_game_is_scored_in_money(bounds, verdict):
    write_bot(Path("folder.py"), "def bet(self, view): return FOLD")
    result = compare("folder.py", write_bot(Path("raiser.py"), RAISER), **CASH, **bounds)
    # It gives up a big blind and a small one in every two hands.
    assert (result.verdict, result.win_rate) == (verdict, pytest.approx(-75))
    assert result.win_rate_low < -75 < result.win_rate_high < 0
    # It is last in every game, which by places would be a clean sweep.
    assert -200 < result.elo < 0 and math.isfinite(result.elo_low)
    assert not result.adjust_luck  # The cards played no part.


def test_no_chips_are_clipped_when_both_win_far_more_than_is_usual():
    write_bot(Path("donor.py"), DONOR)
    write_bot(Path("taker.py"), TAKER)
    job = CASH | {"rules": {"mode": "cash", "hands": 50}, "field": "donor.py"}
    result = compare("taker.py,size=1000", "taker.py,size=1500", **job)
    # Each hand the donor calls the bet and then folds: 25 big blinds fewer.
    assert (result.verdict, result.win_rate) == ("fail", pytest.approx(-2500))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rate0": -5}, "commune is not one"),
        ({"rate0": -5, "elo1": 0}, "not both"),
        ({"rate0": 5, "better": True}, "Give rate1"),
        ({"rate0": 5}, "must be below rate1"),
        ({"rate0": math.nan}, "rate0 is nan"),
    ],
)
def test_senseless_rates_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        compare("odds", "honest", **options)


def test_the_verdict_and_the_games_do_not_depend_on_the_jobs():
    options = {"variants": ["commune", "liars-cards"], "field": "honest", "elo0": -30, "players": 2}
    one, three = (compare("odds,doubt=0.1", "odds", **options, jobs=jobs) for jobs in (1, 3))
    assert one.verdict != "undecided"
    assert (one.verdict, one.games) == (three.verdict, three.games)
    assert one.elo == pytest.approx(three.elo)


def test_markdown_has_a_heading_and_a_row_for_each_variant_and_mentions_nobody():
    options = ["-v", "commune", "-v", "menteur", "--format", "markdown", "--junit", "out.xml"]
    comment = commune("compare", "me@home=odds", "random", *QUICK, *options).stdout
    assert comment.startswith("### PASS: me@") and "@home" not in comment
    assert "| commune " in comment and "| menteur " in comment
    assert list(junit_outcomes()) == ["overall", "commune", "menteur"]


def git(*arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def repository():
    """On `main` the neighbour is strong. The checked-out branch has made it weak."""
    git("init", "-b", "main")
    write_bot(Path("bots/my_bot.py"), USES_NEIGHBOUR)
    for branch, style in (("main", STRONG), ("change", WEAK)):
        git("checkout", "-B", branch)
        Path("bots/style.py").write_text(style)
        git("add", "bots")
        git("commit", "-m", branch)


def test_a_revision_plays_with_the_neighbours_that_it_had(repository):
    result = commune_json("compare", "bots/my_bot.py", "bots/my_bot.py@main", *QUICK, status=1)
    assert result["elo_high"] < 0 and result["baseline"].startswith("my_bot@")


def test_a_shallow_clone_gets_the_remedy(repository):
    git("clone", "--depth", "1", Path.cwd().as_uri(), "shallow")
    with pytest.raises(InputError, match=r"shallow clone.*fetch-depth: 0"):
        compare("shallow/bots/my_bot.py", "shallow/bots/my_bot.py@main")


def test_a_file_that_is_absent_at_the_revision_gets_the_remedy(repository):
    write_bot(Path("bots/new.py"), USES_NEIGHBOUR)
    error = commune("compare", "bots/new.py", "bots/new.py@main", status=2).stderr
    assert "bots/new.py does not exist at revision" in error and "another baseline" in error
