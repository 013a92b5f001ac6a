"""Where the bundled strategies' snapshots are. Run as a module, this records them all again."""

import subprocess
from pathlib import Path

from commune.core.arena.bots.names import bundled
from tests.cli.running import COMMAND

FOLDER = Path(__file__).parents[2] / "seeds" / "snapshots"
OPTIONS = ["--seed", "smoke", "-s", "bluffer", "-s", "rock", "--force"]


def snapshot_of(name):
    return FOLDER / f"{name}.snap"


if __name__ == "__main__":
    for name in bundled():
        record = ["snapshot", "record", name, "--out", snapshot_of(name), *OPTIONS]
        subprocess.run([*COMMAND, *record], check=True)
