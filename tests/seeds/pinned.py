"""Where the bundled strategies' snapshots are. Run as a module, this records them all again."""

from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.sources.names import bundled
from commune.core.arena.jobs.snapshot.file import numbered, snapshot_text
from commune.core.arena.jobs.snapshot.recording import record
from commune.core.arena.planning.config import read_config

FOLDER = Path(__file__).parents[2] / "seeds" / "snapshots"
HANDS = {"bluff": 50, "poker": 3, "house": 2}  # Far fewer than a user's, to keep the tests quick.


def snapshot_of(name):
    return FOLDER / f"{name}.snap"


def recorded(name, group):
    options = {"strategies": [name, "bluffer", "rock"], "variants": [group], "seed": "smoke"}
    return record(read_config(None, options), HANDS[group], [3], print)


if __name__ == "__main__":
    for name in bundled():
        parts = [recorded(name, group) for group in HANDS]
        sections = numbered([section for part in parts for section in part.sections])
        text = snapshot_text(evolve(parts[0], sections=sections), snapshot_of(name))
        snapshot_of(name).write_text(text, encoding="utf-8", newline="\n")
