"""What differs from one system to the next, as far as Linux can stand in for the others."""

import os
import signal
import subprocess
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

from commune.core import run
from commune.core.arena.faults import FaultKind
from commune.core.arena.options import Limits
from commune.core.arena.process.worker import PENDING, wait_for
from commune.core.arena.runner.scheduler import Scheduler
from commune.core.inputs.errors import InputError
from tests.cli.running import write_bot

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap and fork are Linux's")
BID = "def bid(self, view): return view.min_bid or CHALLENGE"


def test_a_bot_in_the_sandbox_reaches_its_own_server_as_localhost():
    talks = """
    def bid(self, view):
        import socket
        assert socket.gethostbyname(socket.gethostname()) == "127.0.0.1"
        with socket.create_server(("127.0.0.1", 0)) as server:
            socket.create_connection(("localhost", server.getsockname()[1])).close()
        return view.min_bid or CHALLENGE
    """
    field = [str(write_bot(Path("bot.py"), talks)), "caller"]
    assert run(strategies=field, games=2, jobs=1, sandbox=True).faults == ()


def test_a_sandbox_without_user_namespaces_gives_ubuntus_remedy(monkeypatch):
    Path("bwrap").write_text("#!/bin/sh\necho 'setting up uid map: Permission denied' >&2; exit 1")
    Path("bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=os.pathsep)
    with pytest.raises(InputError, match=r"uid map.*apparmor_restrict_unprivileged_userns=0"):
        run(strategies=["odds"], games=1, sandbox=True)


def test_on_macos_no_process_that_has_imported_a_bot_is_forked():
    write_bot(Path("bot.py"), f"os.register_at_fork(before=lambda: open('forked', 'w'))\n{BID}")
    Path("main.py").write_text(
        "import multiprocessing.reduction, numpy, subprocess, sys, sysconfig\n"
        "sysconfig.get_config_vars(); sys.platform = 'darwin'\n"
        "from commune.core import run\n"
        "if __name__ == '__main__':\n"
        "    assert not run(strategies=['bot.py'], games=1, jobs=1, time_bank=99).faults\n"
    )
    subprocess.run([sys.executable, "main.py"], check=True, timeout=120)
    assert not Path("forked").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork has its parent's frames")
def test_a_crash_in_our_own_code_shows_none_of_the_frames_that_started_the_worker():
    with closing(Scheduler(Limits(), 1, partial(int, signal.SIGSEGV))) as scheduler:
        worker = scheduler.workers[0]
        worker.send(signal.raise_signal)
        while (fault := worker.outcome(wait_for([worker]))) is PENDING:
            pass
    assert (fault.kind, fault.stack) == (FaultKind.CRASH, "")
