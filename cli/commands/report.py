"""Show a stored run again, or write it as a web page."""

from pathlib import Path
from typing import Literal

import click
from attrs import evolve

from commune.cli import options
from commune.cli.html.page import html_page
from commune.cli.output import Format, format_option, notice
from commune.cli.reports.tournament import show_result
from commune.core.arena.jobs.report import read_anchor, summarise
from commune.core.arena.jobs.terms import open_run
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import check_output, new_file

PAGE_OPENING = b'<!doctype html>\n<html lang="en" data-generator="commune">'


@click.command()
@options.run_argument
@click.option(
    "--html",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the run as one web page that works offline.",
)
@click.option("--force", is_flag=True, help="Replace the --html file even if it is no report.")
@click.option(
    "--leaks",
    is_flag=True,
    help="With --html, find leaks even if that means having the strategies play again.",
)
@options.score_option
@options.anchor_option
@options.all_versions_option
@options.full_option
@format_option
def command(
    path: Path,
    page: Path | None,
    force: bool,
    leaks: bool,
    score: Literal["place", "win"] | None,
    anchor: str | None,
    all_versions: bool,
    full: bool,
    form: Format,
) -> None:
    """Show a run, by default the latest. Only --leaks runs any of the strategies' code.

    \b
    Example:
      commune report --html report.html
      commune report overnight.db --score win --format csv
    """
    if leaks and page is None:
        raise InputError("--leaks goes with --html. For the terminal: commune leaks RUN LABEL")
    with open_run(path) as run:
        if anchor is not None:
            read_anchor(anchor, run.plan.labels)
        kept = run.plan.scoring
        scoring = evolve(kept, score=score or kept.score, anchor=anchor or kept.anchor)
        run.plan = evolve(run.plan, scoring=scoring)
        if page is not None:
            check_output(page, force=force, opening=PAGE_OPENING)
        result = summarise(run, all_versions=all_versions)
        if page is not None:
            with new_file(page, force=force, opening=PAGE_OPENING) as file:
                file.write(html_page(run, result, plays_again=leaks))
        show_result(result, path, form, full=full)
    if page is not None:
        notice(f"Wrote {page}.")
