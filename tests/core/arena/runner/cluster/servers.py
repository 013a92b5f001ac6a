"""A real Dask scheduler and workers on 127.0.0.1, each in an empty folder of its own."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import psutil

from tests.cli import warm
from tests.core.arena.bots.processes import wait_until

LOOPBACK_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
IMPORTS = (
    *("dask.cli", "distributed.cli.dask_scheduler", "distributed.cli.dask_worker"),
    "commune.core.arena.runner.cluster.task",
)
# Dask's watch over itself would take half of these tests' time.
UNWATCHED = {
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
    "DASK_DISTRIBUTED__ADMIN__SYSTEM_MONITOR__INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__MEMORY__MONITOR_INTERVAL": "10s",
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
}


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.started = []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def _start(self, *arguments, env=None):
        home = self.folder / str(len(self.started))
        home.mkdir()
        with (home / "log").open("w") as log:
            process = warm.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK_ONLY],
                imports=IMPORTS,
                cwd=home,
                stdout=log,
                stderr=subprocess.STDOUT,
                env=os.environ | UNWATCHED | {"DASK_TEMPORARY_DIRECTORY": str(home)} | (env or {}),
            )
        self.started.append(process)
        process.log, process.seen = home / "log", psutil.Process(process.pid)
        return process

    def add_worker(self, *options, env=None):
        worker = self._start("worker", self.address, "--nthreads", "1", *options, env=env)
        wait_until(lambda: "Registered to" in worker.log.read_text())
        return worker

    def processes(self):
        found = []
        for process in self.started:
            with suppress(psutil.NoSuchProcess):
                found += [process.seen, *process.seen.children(recursive=True)]
        return found

    def close(self):
        for process in self.processes():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        for process in self.started:
            process.wait()


def game_processes(worker):
    """Its agents, and their forks."""
    found = []
    for child in worker.seen.children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if "start_afresh" in " ".join(child.cmdline()) else []
    return found
