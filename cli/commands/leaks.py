"""Find where a bot loses, and what would do better."""

from pathlib import Path

import click

from commune.cli import options
from commune.cli.output import Format, format_option
from commune.cli.reports.leaks import show_leaks
from commune.cli.session import progress_bar
from commune.core.arena.jobs.analysis.leaks import DEFAULT_LEAK_GAMES, find_leaks
from commune.core.arena.options import Execution, Selection
from commune.core.arena.runfile import folder
from commune.core.arena.runfile.reader import open_run
from commune.core.inputs.errors import InputError


@click.command()
@click.argument("where", metavar="[RUN] LABEL", nargs=-1, required=True, type=click.Path())
@options.variants_option("Only this variant of the run, or bluff or poker. Repeatable.")
@options.games_option(f"The most games to read in each variant. [default: {DEFAULT_LEAK_GAMES}]")
@click.option(
    "--budget",
    type=int,
    metavar="N",
    help="Fresh games per variant in which to try the advice. With 0, only exact lines are given. "
    "[default: 40 times the games read, or fewer for slow bots]",
)
@click.option("--full", is_flag=True, help="Show every leak, and not just the costliest.")
@options.jobs_option
@format_option
def command(
    where: tuple[str, ...],
    variants: tuple[str, ...] | None,
    games: int | None,
    budget: int | None,
    full: bool,
    jobs: int | None,
    form: Format,
) -> None:
    """Rank the situations in which another move gains most for the strategy LABEL.

    RUN is by default the latest run. Its hands propose advice, and each line is then tried on fresh
    deals against the same rivals. That runs the strategies' code.

    \b
    Example:
      commune leaks my_bot
      commune leaks overnight.db odds -v holdem --format json
    """
    if len(where) > 2 or (len(where) == 1 and where[0].endswith(".db")):
        raise InputError("leaks takes a run file and one strategy's label: commune leaks RUN LABEL")
    games, jobs = Selection(games=games).games or DEFAULT_LEAK_GAMES, Execution(jobs=jobs).jobs
    path = Path(where[0]) if len(where) == 2 else folder.latest_run()
    with open_run(path) as run, progress_bar(miniters=0) as (advance, _):
        found = find_leaks(run, where[-1], variants or (), games, jobs, advance, budget)
    show_leaks(found, path, form, full=full)
