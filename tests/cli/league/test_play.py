import csv
import io
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from commune.core.arena.process.locks import locked
from commune.core.arena.runfile.reader import open_run
from tests.cli.league.leagues import add, new, play, rows, write_player
from tests.cli.running import commune, commune_json, launch

TWINS = ("-s", "a=odds", "-s", "b=odds", "-s", "honest", "--margin", 0)  # They never settle.
SHORT = ("--rule", "max_hands=8")


def started(*arguments, **options):
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return launch(*arguments, **pipes, **options)


def stored_games():
    with open_run(Path("l.db")) as run:
        return run.games


@pytest.mark.parametrize(
    "options", [(), ("-p", 3, "-v", "commune", "-v", "holdem", *SHORT, "--adjust-luck")]
)
def test_the_digest_depends_neither_on_workers_nor_on_pauses(options):
    new(*TWINS, *options)
    shutil.copy("l.db", "whole.db")
    play(102)
    parts, whole = play(198, jobs=2), play(300, path="whole.db")
    assert parts["games"] == whole["games"] == 300 * len(whole["variants"])
    assert (parts["digest"], parts["leaderboard"]) == (whole["digest"], whole["leaderboard"])


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_play_keeps_its_games_and_goes_on_as_if_unbroken(ending):
    write_player("slow.py", "time.sleep(0.0002) or 0")
    new(*TWINS, "-s", "slow.py")
    shutil.copy("l.db", "whole.db")
    with started("league", "play", "l.db", "-n", 10**9, "-j", 1, real=True) as process:
        while not (seen := stored_games()):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(ending)
        process.communicate()
    assert process.returncode == (130 if ending == signal.SIGINT else -ending)
    kept = stored_games()
    assert kept >= seen
    assert play(200)["digest"] == play(kept + 200, path="whole.db")["digest"]


def test_a_full_disk_loses_no_stored_game():
    new(*TWINS, "--record")
    play(100)
    shutil.copy("l.db", "whole.db")
    size = Path("l.db").stat().st_size + 30_000

    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    done = commune("league", "play", "l.db", "-n", 10**6, "-j", 1, status=5, preexec_fn=fill)
    assert "commune league play l.db" in done.stderr
    kept = stored_games()
    assert play(100)["digest"] == play(kept, path="whole.db")["digest"]


def test_uploads_wait_for_the_writer_and_for_each_other():
    new()
    with locked(Path("l.db.lock").resolve()):
        uploads = [started("league", "add", "l.db", name) for name in ("odds", "honest", "random")]
        for upload in uploads:
            assert any("Waiting for another process" in line for line in upload.stderr)
    for upload in uploads:
        upload.communicate()
        assert upload.returncode == 0
    assert set(rows(play(20))) == {("odds", 1), ("honest", 1), ("random", 1)}


def test_it_stops_once_settled_until_somebody_joins_and_never_repeats_a_deal():
    new("-s", "odds", "-s", "honest", "--anchor", "random")
    said = commune("league", "play", "l.db", "-n", 100_000, "-j", 1).stdout
    assert "The standings are settled." in said
    assert "The anchor, random, has not joined." in said
    games = stored_games()
    assert play(1000)["games"] == games < 5000
    add("random")
    result = play(100)
    assert (result["games"], result["settled"]) == (games + 100, False)
    assert rows(result)["random", 1]["games"] > 80
    assert rows(result)["random", 1]["elo"] == 1500
    blocks = [row["block"] for row in csv.DictReader(io.StringIO(commune("export", "l.db").stdout))]
    assert len(set(blocks)) == result["games"] / 2


def test_a_retired_strategy_plays_no_more_even_in_a_round_that_had_begun():
    new(*TWINS, "-v", "commune", "-v", "holdem", *SHORT)
    games = rows(play(6))["a", 1]["games"]
    commune("league", "retire", "l.db", "a")
    assert set(rows(play(60))) == {("b", 1), ("honest", 1)}
    row = rows(commune_json("report", "l.db", "--all-versions"))["a", 1]
    assert (row["status"], row["games"]) == ("retired", games)
    commune("replay", "l.db", 11)
    assert add("a=odds") == [("a", 1, "returned")]


def test_strikes_bench_a_version_and_not_the_next():
    write_player("bot.py", "os._exit(1)")
    new(*TWINS, "-s", "bot.py")
    benched = rows(play(100))["bot", 1]
    assert benched["status"] == "benched"
    assert rows(play(100))["bot", 1]["games"] == benched["games"]
    write_player("bot.py")
    add("bot.py")
    result = play(40)
    assert (rows(result)["bot", 2]["status"], result["faults"]) == ("played", [])


def test_games_from_before_luck_was_measured_count_as_played():
    new(*TWINS, "-v", "holdem", *SHORT)
    before = play(200)
    after = play(2, "--adjust-luck")
    for key, row in rows(after).items():
        assert row["luck"] == pytest.approx(0, abs=1e-4)
        assert row["games"] >= rows(before)[key]["games"]
    assert any(row["luck"] for row in play(400)["leaderboard"])


def test_mistakes_name_the_command_that_would_work():
    new("-s", "odds", "--seed", "random")
    commune("run", "-s", "odds", "-n", 1, "-j", 1, "--out", "run.db")
    for arguments, advice in {
        ("league", "play", "l.db"): "commune league add",
        ("league", "new", "l.db"): "--force",
        ("league", "retire", "l.db", "ods"): 'Did you mean "odds"',
        ("league", "add", "run.db", "odds"): "commune league new",
        ("resume", "l.db"): "commune league play",
    }.items():
        assert advice in commune(*arguments, status=2).stderr
    assert commune_json("report", "l.db")["seed"] == "random"
    commune("report", "l.db", "--html", "empty.html")
