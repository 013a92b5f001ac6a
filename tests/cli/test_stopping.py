import json
import os
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil
import pytest

from tests.cli.running import commune, commune_json, launch, write_bot

# It dawdles in each game that finds the file `slow`, and then sticks in C once `stuck` exists.
DAWDLER = """
def __init__(self):
    self.is_slow = os.path.exists("slow")

def bid(self, view):
    if self.is_slow:
        if os.path.exists("stuck"):
            open("sticking", "w").close()
            sum(range(10**15))
        time.sleep(0.002)
    return self.rng.choice(view.legal_moves)
"""
JOB = ["run", "-s", "bot.py", "-s", "honest", "-n", "6000", "-j", "2", "--move-timeout", "0"]


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("waited in vain")


def has_games():
    with suppress(sqlite3.Error), closing(sqlite3.connect("file:run.db?mode=ro", uri=True)) as run:
        return run.execute("SELECT count(*) FROM chunks").fetchone()[0] > 1
    return False


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def run_under_way(*arguments, **options):
    write_bot(Path("bot.py"), DAWDLER)
    Path("slow").touch()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with launch(*JOB, "--out", "run.db", *arguments, **pipes, **options) as process:
        try:
            until(has_games)
            yield process
        finally:
            process.kill()
    Path("slow").unlink()
    Path("stuck").unlink(missing_ok=True)


@cache
def unbroken():
    """Every test's bot is the same."""
    return commune_json(*JOB, "--no-save")


def assert_resumes_to_the_unbroken_result():
    resumed = commune_json("resume", "-j", 1)
    assert resumed["complete"]
    for key in ("digest", "leaderboard", "variants"):
        assert resumed[key] == unbroken()[key]


@pytest.mark.parametrize(
    ("stop", "method"),
    [
        (signal.SIGINT, "fork"),
        (signal.SIGTERM, "fork"),
        (signal.SIGKILL, "fork"),
        (signal.SIGKILL, "forkserver"),
    ],
)
def test_a_stopped_run_leaves_no_process_and_resumes(stop, method):
    with run_under_way(env=os.environ | {"COMMUNE_START_METHOD": method}, real=True) as process:
        Path("stuck").touch()
        until(Path("sticking").exists)
        workers = psutil.Process(process.pid).children(recursive=True)
        assert len(workers) >= 2
        process.send_signal(stop)
        output, errors = process.communicate()
        until(lambda: all(map(is_gone, workers)))
    if stop != signal.SIGKILL:
        assert process.returncode == 130
        assert "PARTIAL" in output
        assert "honest" in output
        assert "commune resume run.db" in errors
    assert 0 < commune_json("report")["games"] < 6000
    assert_resumes_to_the_unbroken_result()


def test_a_worker_killed_from_outside_costs_nothing():
    with run_under_way("--format", "json") as process:
        psutil.Process(process.pid).children()[0].kill()
        Path("slow").rename("was slow")
        result = json.loads(process.communicate()[0])
        Path("slow").touch()
    assert result["faults"] == []
    assert result["digest"] == unbroken()["digest"]


def test_one_process_writes_to_a_run_while_others_may_read():
    with run_under_way():
        assert "another process" in commune("resume", "run.db", status=2).stderr
        assert "another process" in commune(*JOB, "--out", "run.db", "--force", status=2).stderr
        assert commune_json("report", "run.db")["complete"] is False


def test_a_full_disk_is_status_5_and_the_run_resumes():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000))

    write_bot(Path("bot.py"), DAWDLER)
    errors = commune(*JOB, "--out", "run.db", status=5, preexec_fn=small_disk).stderr
    assert "disk full" in errors
    assert "commune resume run.db" in errors
    assert_resumes_to_the_unbroken_result()
