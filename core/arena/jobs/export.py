"""What `export` writes of each hand or decision of a stored run."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from commune.core.arena.jobs.playing import Progress
from commune.core.arena.jobs.recall import Reader, recall
from commune.core.arena.planning.plan import Setting
from commune.core.arena.results.export import column_names, seat_rows
from commune.core.arena.results.hands import (
    Row,
    decision_columns,
    decision_rows,
    hand_columns,
    hand_rows,
    require_hands,
)
from commune.core.arena.results.selection import blocks_of, games_in, settings_of, supported
from commune.core.arena.runfile.reader import StoredRun
from commune.core.inputs.errors import InputError

__all__ = [
    "Row",
    "column_names",
    "decision_columns",
    "decision_rows",
    "hand_columns",
    "hand_rows",
    "read_games",
    "require_hands",
    "seat_rows",
]
T = TypeVar("T")


def read_games(
    run: StoredRun,
    reader: Reader[T],
    check: Callable[[Setting], object],
    jobs: int | None,
    progress: Progress,
    notice: Callable[[str], None],
) -> Iterator[T]:
    """Every game of the settings for which `check` raises no InputError, a stretch at a time."""
    settings, notices = supported(run.plan, settings_of(run.plan, None), check)
    if not settings:
        raise InputError(" ".join(["this run has no hands that can be written so.", *notices]))
    for message in notices:
        notice(message)
    wanted = games_in(run, settings)
    with recall(run, jobs) as games:
        yield from games.read(blocks_of(run, wanted, None), reader, progress, sum(wanted.values()))
        for message in games.notices():
            notice(message)
