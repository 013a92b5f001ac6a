"""When the machine runs out of something, the job stops, and no strategy is blamed."""

import errno
import os
import sys
import tempfile
from pathlib import Path

import pytest

from commune.core import run
from commune.core.inputs.errors import JobError
from tests.cli.running import write_bot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /dev/full")
PLAY = "return view.min_bid or CHALLENGE"


def field(deed="pass"):
    return [str(write_bot(Path("bot.py"), f"def bid(self, view): {deed}; {PLAY}")), "caller"]


@pytest.mark.parametrize("generations", range(5))
def test_a_fork_that_fails_in_any_generation_stops_the_job(generations, monkeypatch):
    """Under a time bank they are a worker, a lane, a clean host, the bot's host and its seat."""
    fork, depth = os.fork, [0]

    def failing():
        if depth[0] == generations:
            raise OSError(errno.EAGAIN, os.strerror(errno.EAGAIN))
        child = fork()
        depth[0] += child == 0
        return child

    monkeypatch.setattr(os, "fork", failing)
    with pytest.raises(JobError, match="run out of processes"):
        run(strategies=field(), games=2, jobs=1, time_bank=600)


def test_a_program_that_cannot_be_forked_is_not_refused(monkeypatch):
    def failing(*_, **__):
        raise OSError(errno.ENOMEM, os.strerror(errno.ENOMEM))

    monkeypatch.setattr("subprocess.Popen.__init__", failing)
    with pytest.raises(JobError, match="run out of memory"):
        run(strategies=["exec:cat", "caller"], games=2, jobs=1)


def test_a_bot_that_cannot_write_is_blamed_only_if_we_can(monkeypatch):
    job = {"strategies": field("open('/dev/full', 'wb', 0).write(b'x')"), "games": 2, "jobs": 1}
    assert "No space left" in run(**job).faults[0].message
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Path("/dev/full").open("wb"))  # noqa: SIM115
    with pytest.raises(JobError, match="run out of disk space"):
        run(**job)
