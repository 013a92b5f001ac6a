"""Files that earlier releases wrote, with the results that they gave for them."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from commune import strategies
from commune.cli.main import main
from commune.core import run
from commune.core.arena.runfile.versions import FORMAT
from tests.cli import warm
from tests.cli.running import COMMAND, commune, commune_json
from tests.samples import SAMPLES

FINISHED = ["plain", "faults", "sweep", "settled", "comparison"]
STUDY_NAME = "study-424d7aa8539f.json"


@pytest.fixture(autouse=True)
def samples(own_folder):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)


def output(*arguments):
    done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def assert_holds(new, old):
    """Later releases may add keys."""
    if isinstance(old, dict):
        for key in old.keys() - {"seconds_per_decision"}:
            if "variant" in old and key.endswith(("_low", "_high")) and old[key] is not None:
                outwards = 1 if key.endswith("_high") else -1  # A sweep's few events now widen it.
                assert new[key] is None or outwards * (new[key] - old[key]) > -1e-4
            else:
                assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == (pytest.approx(old, abs=1e-4) if isinstance(old, float) else old)


def released(name):
    return json.loads(Path(f"{name}-1.json").read_text())


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def everything():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize("name", FINISHED)
def test_an_old_run_gives_its_old_result(name):
    assert_holds(json.loads(output("report", f"{name}-1.db", "--format", "json")), released(name))


@pytest.mark.parametrize("name", ["recorded-2", "contest-3"])
def test_a_file_of_a_later_format_gives_its_old_result(name):
    old = json.loads(Path(f"{name}.json").read_text())
    assert_holds(json.loads(output("report", f"{name}.db", "--format", "json")), old)
    assert "Places" in output("replay", f"{name}.db", old["games"])


def test_an_old_league_keeps_its_games_and_is_rated_as_an_even_tournament():
    old = json.loads(Path("league-2.json").read_text())
    new = json.loads(output("report", "league-2.db", "--format", "json"))
    rows = {row["strategy"]: row for row in new["leaderboard"]}
    for row in old["leaderboard"]:
        kept = {key: row[key] for key in row if not key.startswith("elo") and "rank" not in key}
        assert_holds(rows[row["strategy"]], kept)
        assert rows[row["strategy"]]["elo"] == pytest.approx(row["elo"], abs=15)
    assert_holds(new, {key: old[key] for key in ("digest", "games", "head_to_head", "faults")})
    assert "Places" in output("replay", "league-2.db", old["games"])


def test_a_bundled_strategy_in_an_old_league_is_still_the_same_version():
    changes = commune_json("league", "add", "league-2.db", "honest")["changes"]
    assert [(one["change"], one["version"]) for one in changes] == [("unchanged", 1)]


def test_an_old_league_plays_on_from_its_own_copies():
    Path("clumsy.py").unlink()
    result = commune_json("league", "play", "league-2.db", "-n", 200, "-j", 1)
    assert result["games"] > json.loads(Path("league-2.json").read_text())["games"]


@pytest.mark.parametrize("name", [*FINISHED, "killed"])
def test_reading_an_old_run_changes_nothing(name):
    before = everything()
    games = json.loads(output("report", f"{name}-1.db", "--format", "json"))["games"]
    assert "Places" in output("replay", f"{name}-1.db", games)
    assert output("export", f"{name}-1.db").splitlines()[-1].startswith(f"{games},")
    assert everything() == before


@pytest.mark.parametrize("name", ["plain-1.db", "killed-1.db", "new.db"])
def test_a_run_is_read_in_a_read_only_folder(name):
    run(strategies=["random"], games=2, jobs=1, out="new.db")
    expected = output("export", name)
    command = [*COMMAND, "export", name]
    if os.geteuid() == 0:  # Root may write anywhere, unless it gives up the right to.
        if not shutil.which("setpriv"):
            pytest.skip("root needs setpriv to be kept out of a folder")
        command = ["setpriv", "--bounding-set", "-dac_override", *command]
    for path in [*everything(), Path()]:
        path.chmod(0o555)
    try:
        assert subprocess.run([*command[:-5], "touch", "x"], capture_output=True).returncode
        assert subprocess.run(command, capture_output=True, text=True).stdout == expected
    finally:
        Path().chmod(0o755)


def test_a_killed_old_run_resumes_to_the_result_of_an_unbroken_one():
    assert_holds(commune_json("resume", "killed-1.db", "-j", 1), released("killed"))
    assert format_of("killed-1.db") == FORMAT
    assert [path.name for path in Path().glob("killed-1.db*")] == ["killed-1.db"]


def test_an_old_run_with_faults_is_extended_as_if_played_today():
    field = {"strategies": ["clumsy.py", "honest", "random"], "on_fault": "fallback", "jobs": 1}
    assert run(**field, games=90).digest == released("faults")["digest"]
    longer = commune_json("resume", "faults-1.db", "-n", 120, "-j", 1)
    assert longer["digest"] == run(**field, games=120).digest


KILLED_AT = """
import os, sqlite3, sys
from commune.core.arena.runfile.versions import migrate
database, left = sqlite3.connect("plain-1.db"), iter(range(int(sys.argv[1])))
database.execute("PRAGMA cache_size = 1")  # So that half a change reaches the file.
database.set_trace_callback(lambda _: next(left, None) is None and os._exit(9))
migrate(database)
"""


@pytest.mark.parametrize("statements", [2, 6, 11, 13, 999])
def test_a_kill_during_the_migration_loses_nothing(statements):
    status = warm.run([sys.executable, "-c", KILLED_AT, str(statements)]).returncode
    assert_holds(json.loads(output("report", "plain-1.db", "--format", "json")), released("plain"))
    assert (status, format_of("plain-1.db")) == ((0, FORMAT) if statements == 999 else (9, 1))


def test_a_bundled_strategy_is_known_by_its_play_and_not_by_its_source():
    tidied = Path("site/commune/strategies")
    shutil.copytree(Path(strategies.__file__).parent, tidied)
    for path in tidied.rglob("*.py"):
        path.write_text(f"{path.read_text()}\n# Tidied.\n")
    script = (
        "import sys, commune.strategies as ours, commune.cli.main as cli;"
        f"ours.__path__[:] = [{str(tidied.resolve())!r}];"
        "import commune.strategies.odds as odds; assert 'site' in odds.__file__;"
        "cli.main(sys.argv[1:])"
    )
    for words in (["replay", "plain-1.db", "36"], ["resume", "plain-1.db", "-n", "15", "-j", "1"]):
        subprocess.run([sys.executable, "-c", script, *words], check=True, capture_output=True)


def test_an_old_snapshot_passes():
    assert "PASS" in output("snapshot", "check", "shark-1.snap", "-j", 1)


@pytest.mark.parametrize("name", [STUDY_NAME, "study-2.json"])
def test_an_old_study_goes_on(name):
    old = json.loads(Path(name).read_text())["trials"]
    Path(".commune").mkdir()
    Path(name).rename(Path(".commune", STUDY_NAME))
    job = ["tune", "odds", "--param", "doubt", "-s", "honest", "--trials", 6, "-n", 20, "-j", 1]
    done = commune(*job, "--format", "json")
    assert "Going on from the 4 trials" in done.stderr
    scores = [trial["score"] for trial in json.loads(done.stdout)["trials"]]
    assert scores[:4] == [trial["score"] for trial in old]
