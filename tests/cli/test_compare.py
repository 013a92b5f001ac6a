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


def test_a_fault_in_the_field_does_not_stop_the_test():
    write_bot(Path("bot.py"), "def bid(self, view): return 1 / 0")
    result = compare("odds", "random", field=["bot.py", "caller"], **WIDE)
    assert (result.verdict, result.faults[0].strategy) == ("pass", "bot")


@pytest.mark.parametrize(("override", "status"), [(None, 4), ("pass", 0), ("fail", 1)])
def test_at_the_cap_it_is_undecided_unless_told_otherwise(override, status):
    options = ["-n", 20, "--junit", "out.xml", *(["--undecided", override] if override else [])]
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

    result = compare(Lopsided, "caller", variants=["commune", "liars-cards"], better=better, jobs=1)
    assert result.verdict == result.variants["liars-cards"].verdict == "fail"
    assert result.variants["commune"].elo > 0


def test_a_cash_game_is_scored_by_chips():
    write_bot(Path("folder.py"), "def bet(self, view): return FOLD")
    cash = {"variants": "holdem", "rules": {"mode": "cash", "hands": 10}, "jobs": 1}
    result = compare("folder.py", "maniac", **cash)
    # It is last in every game, which by places would be a clean sweep.
    assert result.verdict == "fail" and -200 < result.elo < 0 and math.isfinite(result.elo_low)


def test_the_verdict_and_the_games_do_not_depend_on_the_jobs():
    options = {"variants": ["commune", "liars-cards"], "field": "honest", "elo0": -30}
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
