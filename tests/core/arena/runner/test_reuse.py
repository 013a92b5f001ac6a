"""Against a field, a baseline's games are played once."""

import shutil
import sys
from pathlib import Path

import pytest

from commune.core import compare
from commune.core.arena.runner import dispatch, reuse
from tests.cli.running import commune_json, write_bot
from tests.core.arena.bots.test_changes import IN_C

# A folder is no file that it reads or writes, so counting its games changes nothing. Those of
# a trial are not counted.
BASELINE = """
def __init__(self):
    import traceback
    if all(frame.f_code.co_name != "try_out" for frame, _ in traceback.walk_stack(None)):
        os.mkdir(f"count/{os.getpid()}-{time.time_ns()}")
def bid(self, view):
    return CHALLENGE if view.last_bid and %s < 0.5 else view.min_bid or CHALLENGE
def bet(self, view): return CALL
"""
STEADY = "self.rng.random() * float(open('weight').read())"
JOB = {
    "field": ["honest", "caller"],
    "games": 120,
    "players": 3,
    "jobs": 1,
    "elo0": -0.01,
    "alpha": 1e-9,
    "beta": 1e-9,
}
ALL = JOB["games"] // 2  # The baseline's.


@pytest.fixture(autouse=True)
def baseline(own_folder, short_trials, monkeypatch):
    # Orders are sized by the clock. One could take in every game left before any is trusted.
    monkeypatch.setattr(dispatch, "FASTEST_GROWTH", 2)
    Path("weight").write_text("1")
    write_bot(Path("old.py"), BASELINE % STEADY)


def played(candidate="random", baseline="old.py", **options):
    """The comparison, and how many games the baseline played in it."""
    shutil.rmtree("count", ignore_errors=True)
    Path("count").mkdir()
    result = compare(candidate, baseline, **JOB | options, out="duel.db", force=True)
    assert result.verdict == "undecided"
    return result, len(list(Path("count").iterdir()))


def stored():
    return commune_json("report", "duel.db") | {"timing": None}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {
            "variants": ["holdem", "commune"],
            "rules": {"mode": "cash", "hands": 3},
            "adjust_luck": True,
        },
    ],
)
def test_another_candidate_gets_the_very_result_of_playing_every_game(options):
    options = {**options, "games": 900}
    expected, everything = played("rock", **options)
    whole = stored()
    shutil.rmtree(".cache")
    played("random", **options)
    result, some = played("rock", **options)
    assert (result, stored()) == (expected, whole)
    assert everything == expected.games // 2 > 1.9 * some


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"rules": {"lives": 2}},
        {"field": ["honest", "rock"]},
        {"record": True},
        "weight",
        "old.py",
    ],
)
def test_a_change_in_anything_that_decides_the_games_has_them_played(change):
    played()
    if isinstance(change, str):
        Path(change).write_text(Path(change).read_text().replace("1", "1.0") + "\n")
    result, games = played(**({} if isinstance(change, str) else change))
    assert games == result.games // 2


@pytest.mark.parametrize(
    "draw", ["os.urandom(1)[0] / 256", f"(open('log', 'a').close() or {STEADY})"]
)
def test_a_baseline_that_does_not_repeat_itself_or_writes_files_is_always_played(draw):
    write_bot(Path("old.py"), BASELINE % draw)
    assert [played()[1] for _ in range(3)] == [ALL] * 3


@pytest.mark.parametrize("lookup", ["os.environ.get", "os.getenv"])
def test_a_baseline_is_played_again_when_a_variable_that_it_reads_changes(lookup, monkeypatch):
    write_bot(Path("old.py"), BASELINE % f"self.rng.random() * float({lookup}('WEIGHT', 1))")
    assert played()[1] == ALL
    monkeypatch.setenv("UNRELATED", "2")
    assert played()[1] < ALL
    monkeypatch.setenv("WEIGHT", "1.0")
    assert played()[1] == ALL


def test_a_program_is_never_kept():
    hello = (
        """read l; echo '{"protocol": 1, "decisions": ["bid"]}'; while read l; do echo {}; done"""
    )
    compare("random", "caller", field=[f"exec:{hello}"], games=4, jobs=1)
    assert not Path(".cache/commune/baselines").exists()


def test_the_least_recently_used_baseline_makes_room(monkeypatch):
    played(seed=1)
    (first,) = Path(".cache/commune/baselines").iterdir()
    monkeypatch.setattr(reuse, "MAX_BYTES", 100)
    played(seed=2)
    assert not first.exists()
    assert played(seed=2)[1] < ALL


@pytest.mark.skipif(sys.platform != "linux", reason="reads through Linux's C library")
def test_a_far_file_that_only_a_c_library_reads_counts_though_no_move_changes(monkeypatch):
    write_bot(Path("in/old.py"), IN_C + BASELINE % f"float(self.read('{Path.cwd()}/weight'))")
    monkeypatch.chdir("in")
    _, everything = played()
    assert played()[1] < everything
    Path("../weight").write_text("2")
    assert played()[1] == everything
