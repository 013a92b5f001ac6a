"""Check a strategy for faults, slowness and hidden state."""

import sys
from pathlib import Path
from typing import Any

import click

from commune.cli import options
from commune.cli.junit import check_junit, force_option, junit_option, write_junit
from commune.cli.output import Format, format_option, show
from commune.cli.reports.roll import roll_cases, roll_parts
from commune.cli.reports.verdicts.check import check_cases, show_check
from commune.cli.reports.verdicts.verdicts import STATUSES
from commune.core.arena.jobs.admission import call_roll
from commune.core.arena.jobs.check.checking import DEFAULT_SLOW, check
from commune.core.arena.jobs.check.findings import FORMAT
from commune.core.inputs.records import plain


@click.command()
@options.strategies_argument(required=False)
@options.entrants_option
@options.variants_option("A variant, a file or a group. Repeatable. [default: all that it plays]")
@click.option(
    "-p", "--players", type=int, metavar="N", help="Seats. [default: the fewest and the most]"
)
@click.option(
    "--slow",
    type=float,
    metavar="SECONDS",
    help=f"Report a decision that takes longer. [default: {DEFAULT_SLOW:g}]",
)
@options.rule_option
@options.seed_option
@options.jobs_option
@options.clock_options
@options.limit_options
@options.isolate_option
@junit_option
@force_option
@format_option
def command(
    strategies: tuple[str, ...],
    entrants: str | None,
    junit: Path | None,
    force: bool,
    form: Format,
    **given: Any,
) -> None:
    """Try a strategy, or each one in a folder, in every variant that it plays.

    It plays at the smallest and largest tables and in the awkward spots. The status is 3 for
    an illegal move, an exception, a hang, a crash, a slow decision, unseeded randomness, or
    state carried from one game to the next. With --entrants it only says which submissions are
    ready to play, and the status is 3 if any is refused.

    \b
    Example:
      commune check my_bot.py
      commune check entries/ -v bluff --junit check.xml
      commune check --entrants submissions/
    """
    if bool(strategies) == bool(entrants):
        raise click.UsageError("Name either strategies or --entrants.")
    check_junit(junit, force=force)
    if entrants:
        roll = call_roll(entrants, **given)
        verdict, rows = "fault" if any(one.reason for one in roll) else "pass", list(plain(roll))
        data = {"format": FORMAT, "verdict": verdict, "entrants": rows}
        show(form, data, rows, roll_parts(roll, full=True))
        write_junit(junit, "commune check", list(roll_cases(roll)), force=force)
        sys.exit(STATUSES[verdict])
    result = check(strategies, **{key: one for key, one in given.items() if one is not None})
    show_check(result, form)
    write_junit(junit, "commune check", list(check_cases(result)), force=force)
    sys.exit(STATUSES[result.verdict])
