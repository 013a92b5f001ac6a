"""The arena's clock, made to run ten times as fast while it waits for a bot that has hung.

The bot runs HANGING first. No other wait is hurried, so a timeout can be long enough for a busy
machine and still cost little. It is for jobs of one worker, forked from the test's own process.
"""

import os
import shutil
import time
from types import SimpleNamespace

from commune.core.arena.faults import timeout_after
from commune.core.arena.process import peer, worker
from commune.core.arena.process.children import LONGEST_TICK

# A folder, since that counts as no file which the bot reads or writes.
HANGING = "os.makedirs(f\"{os.environ['HUNG']}/{os.getppid()}\", exist_ok=True)"


def hurry_hangs(monkeypatch, signs):
    def clock(is_hung):
        skipped = 0.0

        def monotonic():
            nonlocal skipped
            skipped += LONGEST_TICK * is_hung()
            return time.monotonic() + skipped

        return SimpleNamespace(monotonic=monotonic)

    def time_out(seconds):
        shutil.rmtree(signs, ignore_errors=True)
        return timeout_after(seconds)

    monkeypatch.setenv("HUNG", str(signs))
    # Each process above a worker watches the one below, and only the nearest is to step in.
    monkeypatch.setattr(worker, "time", clock(lambda: (signs / str(os.getpid())).exists()))
    monkeypatch.setattr(peer, "time", clock(signs.exists))
    for module in (worker, peer):
        monkeypatch.setattr(module, "timeout_after", time_out)
