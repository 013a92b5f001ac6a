"""Test whether a candidate is worse, or better, than a baseline."""

import sys
import time
from functools import partial
from pathlib import Path
from typing import Any

import click

from commune.cli import options
from commune.cli.junit import check_junit, junit_option, write_junit
from commune.cli.output import Format, format_option, notice
from commune.cli.reports.verdicts.comparison import comparison_cases, gauge, show_comparison
from commune.cli.reports.verdicts.verdicts import STATUSES
from commune.cli.session import kept_run, progress_bar
from commune.core.arena.jobs.compare import DEFAULT_CAP, play_comparison, prepare
from commune.core.arena.jobs.playing import Ending
from commune.core.inputs.errors import InputError
from commune.core.ratings.verdicts.bounds import read_bounds

BOUNDS = ("elo0", "elo1", "rate0", "rate1", "alpha", "beta")


@click.command()
@options.strategy_argument("candidate")
@options.strategy_argument("baseline")
@options.variants_option()
@options.strategies_option("An opponent for both, in place of each other. Repeatable.")
@options.sizes_option
@options.games_option(f"The most games per variant and size. [default: {DEFAULT_CAP}]")
@click.option("--better", is_flag=True, help="Ask for a gain: bounds of [0, 10], not [-10, 0].")
@click.option("--elo0", type=float, help="At this Elo or below, the test should fail.")
@click.option("--elo1", type=float, help="At this Elo or above, the test should pass.")
@click.option("--rate0", type=float, help="In cash games, --elo0 in big blinds per 100 hands.")
@click.option("--rate1", type=float, help="In cash games, --elo1 in big blinds per 100 hands.")
@click.option("--alpha", type=float, help="The chance of a wrong pass. [default: 0.05]")
@click.option("--beta", type=float, help="The chance of a wrong fail. [default: 0.05]")
@click.option(
    "--undecided",
    type=click.Choice(["pass", "fail"], case_sensitive=False),
    help="The status to leave with if the cap is reached, in place of 4.",
)
@options.rule_option
@options.seed_option
@options.jobs_option
@options.cluster_option
@options.score_option
@click.option(
    "--adjust-luck/--no-adjust-luck",
    default=None,
    help="Take the luck of the cards out of the scores. [default: wherever the variant can]",
)
@options.limit_options
@options.isolate_option
@options.saving_options
@junit_option
@format_option
def command(
    candidate: str,
    baseline: str,
    strategies: tuple[str, ...] | None,
    better: bool,
    undecided: str | None,
    no_save: bool,
    junit: Path | None,
    form: Format,
    **given: Any,
) -> None:
    """Play until it is clear whether CANDIDATE has regressed from BASELINE.

    The status is 0 for a pass, 1 for a fail, 3 for anybody's fault, and 4 if undecided.

    \b
    Example:
      commune compare my_bot.py my_bot.py@main -v bluff
      commune compare my_bot.py odds --better -s honest -s caller
      commune compare new.py old.py -v holdem --rule mode=cash -p 2,6 --rate0 -5
    """
    bounds = read_bounds(better, **{name: given.pop(name) for name in BOUNDS})
    plan, execution = prepare(candidate, baseline, strategies or (), bounds, given)
    out, force = execution.out, execution.force
    check_junit(junit, force=force)
    if junit and out and junit.resolve() == Path(out).resolve():
        raise InputError(f"--out and --junit are both {junit}. Give each a file of its own.")
    started = time.monotonic()
    with progress_bar(miniters=0, bar_format="{desc}  {n_fmt} games, {elapsed}") as (advance, bar):

        def show_progress(position: float, played: int, planned: int) -> None:
            bar.set_description_str(gauge(position), refresh=False)
            advance(played, planned)

        result, path, ending = play_comparison(
            plan,
            execution,
            bounds,
            better=better,
            open_run=partial(kept_run, no_save=no_save),
            progress=show_progress,
            notify=notice,
        )
    show_comparison(result, path, form)
    if ending is Ending.INTERRUPTED:
        raise KeyboardInterrupt
    verdict = undecided if undecided and result.verdict == "undecided" else result.verdict
    cases = list(comparison_cases(result, verdict, path, time.monotonic() - started))
    write_junit(junit, "commune compare", cases, force=force)
    sys.exit(STATUSES[verdict])
