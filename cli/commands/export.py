"""Write a run's games as CSV, JSON Lines or PHH."""

import csv
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import click

from commune.cli import options
from commune.cli.output import csv_cell, notice
from commune.core.arena.jobs.replay import recall
from commune.core.arena.jobs.report import column_names, seat_rows
from commune.core.arena.jobs.terms import StoredRun, open_run
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import new_file
from commune.core.poker.engine import PokerEngine
from commune.core.poker.phh.codes import phh_code
from commune.core.poker.phh.export import export_hands, phh_text
from commune.core.poker.variant import PokerVariant

BY_SUFFIX = {".jsonl": "jsonl", ".json": "jsonl", ".phhs": "phh"}


@click.command()
@options.run_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["csv", "jsonl", "json", "phh"], case_sensitive=False),
    help="json also means JSON Lines. [default: by the name of --out, else csv]",
)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@click.option("--force", is_flag=True, help="Replace the --out file if it exists.")
def command(path: Path, form: str | None, out: Path | None, force: bool) -> None:
    """Write a row for each seat of each game, or the Hold'em and Omaha hands as PHH.

    PHH needs the moves. If they were not kept by --record, the strategies play them again.

    \b
    Example:
      commune export --out games.csv
      commune export overnight.db --out hands.phhs
    """
    form = form or BY_SUFFIX.get(out.suffix.lower() if out else "", "csv")
    if out is not None and out.suffix.lower() == ".phh":
        raise InputError(f"{out}: a .phh file holds one hand. For several, end the name in .phhs.")
    if out is not None and out.resolve() == path.resolve():
        raise InputError(f"{out} is the run itself. Choose another name.")
    with open_run(path) as run, _destination(out, force) as file:
        if form == "csv":
            table = csv.DictWriter(file, column_names(run), lineterminator="\n")
            table.writeheader()
            table.writerows({key: csv_cell(row[key]) for key in row} for row in seat_rows(run))
        elif form == "phh":
            _write_hands(run, file)
        else:
            file.writelines(f"{json.dumps(row)}\n" for row in seat_rows(run))


@contextmanager
def _destination(out: Path | None, force: bool) -> Iterator[TextIO]:
    if out is None:
        yield sys.stdout
    else:
        with new_file(out, force=force) as file:
            yield file


def _write_hands(run: StoredRun, file: TextIO) -> None:
    wanted = _settings_in_phh(run)
    written, left_out = 0, Counter[str]()
    with recall(run) as games:
        for block in run.schedule.blocks(0, run.stop):
            for offset in range(len(block.lineups) if block.setting in wanted else 0):
                playback = games.playback(block.first_game + offset)
                playback.finish()
                assert isinstance(playback.engine, PokerEngine)
                hands = export_hands(playback.engine, playback.labels)
                tables = [table | {"_game": playback.game} for table in hands.tables]
                file.write(phh_text(tables, written + 1))
                written += len(tables)
                left_out += hands.left_out
    for reason, count in left_out.items():
        notice(f"Left out {count:,} hands: {reason}")


def _settings_in_phh(run: StoredRun) -> set[int]:
    wanted = set()
    for index, setting in enumerate(run.plan.settings):
        try:
            if not isinstance(setting.variant, PokerVariant):
                raise InputError("PHH is for poker.")
            phh_code(setting.variant)
            wanted.add(index)
        except InputError as error:
            notice(f"{setting.name} is left out: {error}")
    if not wanted:
        raise InputError("this run has no Hold'em or Omaha hands that PHH can hold.")
    return wanted
