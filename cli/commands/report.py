"""Show a stored run again."""

from pathlib import Path

import click
from attrs import evolve

from commune.cli import options
from commune.cli.output import Format, format_option
from commune.cli.reports.tournament import show_result
from commune.core.arena.results.summary import summarise
from commune.core.arena.storage.reader import open_run


@click.command()
@options.run_argument
@options.score_option
@options.anchor_option
@options.full_option
@format_option
def command(path: Path, score: str | None, anchor: str | None, full: bool, form: Format) -> None:
    """Show a run, by default the latest. It needs none of the strategies' code.

    \b
    Example:
      commune report --full
      commune report overnight.db --score win --format csv
    """
    with open_run(path) as run:
        run.plan = evolve(run.plan, score=score or run.plan.score, anchor=anchor or run.plan.anchor)
        show_result(summarise(run), path, form, full=full)
