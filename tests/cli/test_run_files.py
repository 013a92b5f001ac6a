import io
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from commune.cli.main import main
from commune.core import InputError
from commune.core.arena.results.summary import summarise
from commune.core.arena.runfile.reader import open_run
from tests.cli.running import COMMAND, commune, commune_json, shared_run, write_bot
from tests.libraries import pandas, pokerkit
from tests.samples import SAMPLES

BOT = """
def bid(self, view):
    import helper
    secret = "local variable"
    if view.hand_number == helper.BAD_HAND:
        raise ValueError("boom")
    return self.rng.choice(view.legal_moves)
"""
JOB = ["run", "-s", "bot.py", "-s", "honest", "-j", 1]


@pytest.fixture(autouse=True)
def bot(own_folder):
    Path("helper.py").write_text("BAD_HAND = None")
    write_bot(Path("bot.py"), BOT)


def test_a_run_is_kept_out_of_git_and_reported_without_its_bots():
    subprocess.run(["git", "init", "-q"], check=True)
    played = commune_json(*JOB, "-n", 20)
    Path("bot.py").unlink()
    assert commune_json("report") == played
    assert b".commune" not in subprocess.check_output(["git", "status", "--short"])


def test_nothing_is_kept_unasked_or_overwritten_unasked():
    commune(*JOB, "-n", 2, "--no-save")
    assert not Path(".commune").exists()
    assert "no run has been kept" in commune("report", status=2).stderr
    Path("mine.db").write_text("precious")
    assert "--force" in commune(*JOB, "--out", "mine.db", status=2).stderr
    assert Path("mine.db").read_text() == "precious"
    commune(*JOB, "-n", 2, "--out", "mine.db", "--force")
    assert commune_json("report")["games"] == 2


def test_keeping_a_run_asks_its_bot_for_no_more_moves():
    write_bot(Path("bot.py"), BOT.replace("secret =", 'open("log", "a").write(".");'))
    asked = []
    for options in (["--no-save"], []):
        commune(*JOB, "-n", 2, *options)
        asked.append(Path("log").read_text())
        Path("log").unlink()
    assert asked[0] == asked[1]


def test_an_unwritable_default_folder_only_warns():
    Path(".commune").write_text("in the way")
    assert "not kept" in commune(*JOB, "-n", 2).stderr


def test_extending_a_run_gives_the_longer_run():
    job = ["run", "-s", "bot.py", "-s", "random", "-s", "caller", "-v", "commune", "-v", "menteur"]
    longer = commune_json(*job, "-n", 50, "-j", 1)
    commune(*job, "-n", 7, "-j", 1)
    assert commune_json("resume", "-n", 50, "-j", 2)["digest"] == longer["digest"]
    assert "new total" in commune("resume", "-n", 10, status=2).stderr


def test_a_changed_neighbour_is_refused_by_name():
    commune(*JOB, "-n", 4)
    Path("bot.py").write_bytes(Path("bot.py").read_bytes().replace(b"\n", b"\r\n"))
    commune("resume", "-n", 6, "-j", 1)
    Path("helper.py").write_text("BAD_HAND = 1")
    assert "changed since the run began: bot" in commune("resume", "-n", 9, status=2).stderr
    assert "--record" in commune("replay", 5, status=2).stderr
    assert commune_json("report")["complete"]


def test_a_replay_is_the_same_played_again_or_recorded():
    commune(*JOB, "-n", 8, "--out", "plain.db")
    again = commune("replay", 7).stdout
    commune(*JOB, "-n", 8, "--record")
    Path("bot.py").unlink()
    assert commune("replay", 7).stdout == again
    assert "challenge" in again
    assert "??" not in again
    assert "games 1 to 8" in commune("replay", 9, status=2).stderr


def test_a_seats_replay_hides_what_it_could_not_see():
    commune("run", "-v", "menteur", "-s", "random", "-n", 1)
    lines = commune("replay", 1, "--seat", 0).stdout.splitlines()
    assert any("??" in line for line in lines)
    assert any(": swap" in line for line in lines)
    assert all("seat 0" in line for line in lines if ": discard" in line)


def test_a_faulted_game_replays_without_its_bot_and_debugs_with_it():
    Path("helper.py").write_text("BAD_HAND = 2")
    assert "commune replay" in commune(*JOB, "-n", 8).stdout
    assert "'local variable'" in commune("replay", 8, "--debug", input="p secret\nq\n").stdout
    session = commune("replay", 1, "--debug", 1, input="p view.seat, view.hand_number\nc\n")
    assert "(0, 0)" in session.stdout
    Path("bot.py").unlink()
    assert "(bot): ValueError: boom" in commune("replay", 8).stdout


def test_pandas_reads_both_exports_and_they_match_the_leaderboard():
    Path("c.toml").write_text('strategies = [{source = "random", label = "=1+1"}, "honest"]')
    result = commune_json("run", "c.toml", "-v", "commune", "-v", "menteur", "-n", 10)
    commune("export", "--out", "games.jsonl")
    lines = pandas.read_json("games.jsonl", lines=True)
    table = pandas.read_csv(io.StringIO(commune("export").stdout))
    assert set(table.strategy) == {"'=1+1", "honest"}
    assert lines.game.tolist() == table.game.tolist() == sorted([*range(1, 21)] * 2)
    places = lines.groupby("strategy").place.mean()
    assert places.to_dict() == {row["strategy"]: row["mean_place"] for row in result["leaderboard"]}
    assert lines[lines.seat == 0].decisions.sum() == result["decisions"]


def test_pokerkit_and_audit_replay_the_exported_hands():
    games = ["-v", "holdem", "-v", "omaha", "-v", "utah", "--rule", "max_hands=4"]
    commune("run", *games, "-s", "random", "-s", "caller", "-n", 4)
    assert "utah is left out" in commune("export", "--out", "hands.phhs").stderr
    with Path("hands.phhs").open("rb") as file:
        hands = list(pokerkit.HandHistory.load_all(file))
    assert {hand.variant for hand in hands} == {"NT", "PO"}
    for hand in hands:
        assert list(hand)[-1].stacks == pytest.approx(hand.finishing_stacks, abs=1)
    assert commune_json("audit", "hands.phhs")["matched"] == len(hands)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA application_id = 1", "not a commune run file"),
        ("PRAGMA user_version = 99", "Upgrade"),
        ("CREATE TRIGGER t AFTER INSERT ON run BEGIN SELECT 1; END", "damaged"),
        ("DELETE FROM pieces WHERE start = 0", "damaged"),
        ("DELETE FROM chunks WHERE start = 0", "damaged"),
        ("UPDATE pieces SET places = hands", "damaged"),
        ("UPDATE pieces SET places = 'text'", "damaged"),
        ("UPDATE run SET plan = replace(plan, 'forfeit', 'abort')", "damaged"),
        ("UPDATE entrants SET entrant = replace(entrant, 'honest', 'hornet')", "damaged"),
        ("DELETE FROM entrants WHERE number = 1", "damaged"),
        ("DELETE FROM batches", "damaged"),
    ],
)
def test_a_foreign_or_altered_file_is_refused(change, message):
    shared_run(*JOB, "-n", 20)
    with closing(sqlite3.connect("run.db")) as database:
        database.executescript(change)
    assert message in commune("report", "run.db", status=2).stderr


def test_random_damage_is_refused_or_harmless():
    commune(*JOB, "-n", 3000, "--out", "run.db")
    whole, rng, refused = Path("run.db").read_bytes(), random.Random(0), 0
    with open_run(Path("run.db")) as run:
        expected = summarise(run)
    for attempt in range(60):
        at = rng.randrange(len(whole))
        rest = b"" if attempt % 10 == 0 else bytes([whole[at] ^ 0x55]) + whole[at + 1 :]
        Path("hurt.db").write_bytes(whole[:at] + rest)
        try:
            with open_run(Path("hurt.db")) as run:
                assert summarise(run) == expected
        except InputError:
            refused += 1
    assert refused > 10


def test_a_run_file_of_format_1_opens_whole():
    shutil.copy(SAMPLES / "run-1.db", "old.db")
    runner = CliRunner()
    for name, arguments in {
        "run-1.csv": ["export", "old.db"],
        "run-1.leaderboard.csv": ["report", "old.db", "--format", "csv"],
    }.items():
        ours = pandas.read_csv(io.StringIO(runner.invoke(main, arguments).stdout))
        stored = pandas.read_csv(SAMPLES / name)
        pandas.testing.assert_frame_equal(ours[stored.columns], stored)
    for game in range(1, 19):
        assert "Places" in runner.invoke(main, ["replay", "old.db", str(game)]).stdout


def test_a_config_and_a_variant_file_of_format_1_play_the_games_of_then():
    shutil.copy(SAMPLES / "run-1.db", "old.db")
    assert (
        commune_json("run", SAMPLES / "config-1.toml")["digest"]
        == commune_json("report", "old.db")["digest"]
    )


def test_a_moved_project_resumes():
    longer = commune_json(*JOB, "-n", 12)["digest"]
    Path("old").mkdir()
    for name in ("bot.py", "helper.py"):
        Path(name).rename(f"old/{name}")
    commune(*JOB, "-n", 4, cwd="old")
    Path("old").rename("new")
    assert commune_json("resume", "-n", 12, "-j", 1, cwd="new")["digest"] == longer


def test_an_edit_during_a_run_never_mixes_two_versions():
    edits = "open('helper.py', 'w').write('BAD_HAND = 0'); os._exit(1)"
    write_bot(Path("vandal.py"), f"def bid(self, view): {edits}")
    errors = commune(*JOB, "-s", "vandal.py", status=5).stderr
    assert "source of bot has changed" in errors
    assert "commune resume" in errors


def test_a_run_never_replaces_its_own_strategy():
    assert "is a strategy" in commune(*JOB, "--out", "bot.py", "--force", status=2).stderr


def test_a_closed_pipe_is_not_mistaken_for_a_mismatch():
    commune(*JOB, "-n", 5000)
    with subprocess.Popen([*COMMAND, "export"], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 141


def test_a_comparisons_record_is_not_called_partial():
    commune("compare", "honest", "random", "-j", 1)
    assert commune_json("report")["complete"]
