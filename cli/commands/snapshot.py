"""Pin a strategy's decisions, and see which have changed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from commune.cli import options
from commune.cli.junit import check_junit, force_option, junit_option, write_junit
from commune.cli.output import Format, format_option, notice
from commune.cli.reports.verdicts.snapshot import SnapshotReport, change_text, repeated_options
from commune.cli.reports.verdicts.verdicts import STATUSES, counted
from commune.cli.status import Status
from commune.core.arena.jobs.snapshot import recording
from commune.core.arena.jobs.snapshot.file import HEADING, Snapshot, snapshot_text
from commune.core.arena.jobs.snapshot.recording import DEFAULT_OPPONENTS, NotRecorded
from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.table_sizes import read_sizes
from commune.core.families import BUILT_IN
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import begins_with, new_file, rewriting

DEFAULT_HANDS = ", ".join(f"{family.snapshot_hands} in {family.name}" for family in BUILT_IN)
FILE = click.Path(dir_okay=False, path_type=Path)


@click.group()
def command() -> None:
    """Pin a strategy's decisions in a text file, and see which of them have changed.

    \b
    Example:
      commune snapshot record my_bot.py --out my_bot.snap
      commune snapshot check my_bot.snap
    """


@command.command(short_help="Write down what a strategy decides in seeded games.")
@click.argument("strategy", required=False, shell_complete=options.complete_strategy)
@click.option("--out", type=FILE, required=True, help="The snapshot file to write.")
@click.option("--force", is_flag=True, help="Replace the --out file if it exists.")
@options.variants_option("A variant, a file or a group. Repeatable. [default: all that it plays]")
@options.strategies_option(
    "An opponent. Repeatable. Without STRATEGY, the first is the one to pin. "
    f"[default: {', '.join(DEFAULT_OPPONENTS)}]"
)
@options.sizes_option
@options.games_option("Games per variant and table size. [default: the seed set's]")
@click.option(
    "--hands",
    type=int,
    metavar="N",
    help=f"The most hands of a game. [default: {DEFAULT_HANDS}]",
)
@options.rule_option
@click.option("--seed", metavar="SEED", help="A named set, a number, or random. [default: ci]")
@options.jobs_option
@options.limit_options
@options.isolate_option
def record(
    strategy: str | None,
    strategies: tuple[str, ...] | None,
    out: Path,
    force: bool,
    hands: int | None,
    players: str | None,
    **given: object,
) -> None:
    """Write what STRATEGY decides in a set of seeded games, with its opponents' moves.

    \b
    Example:
      commune snapshot record my_bot.py --out my_bot.snap
      commune snapshot record my_bot.py -v holdem --seed smoke --out holdem.snap
    """
    named = [*filter(None, [strategy]), *(strategies or ())]
    if not named:
        raise InputError(f"name the strategy, as in: commune snapshot record my_bot.py --out {out}")
    config = read_config(None, {**given, "strategies": named})
    is_ours = begins_with(out, HEADING.encode())
    with _stopping_at_faults(), new_file(out, force=force, is_ours=is_ours) as file:
        snapshot = recording.record(config, hands, read_sizes(players), notice)
        file.write(snapshot_text(snapshot, out))
    click.echo(f"Recorded {_contents(snapshot)} to {out}.")


@command.command()
@click.argument("path", metavar="FILE", type=FILE)
@click.option(
    *("-s", "--strategy"),
    shell_complete=options.complete_strategy,
    help="Check this strategy in place of the recorded one.",
)
@click.option("--update", is_flag=True, help="Accept the changes, and write them to FILE.")
@click.option("--game", type=int, metavar="N", help="Check only this game.")
@click.option("--debug", is_flag=True, help="Open pdb at the first changed decision.")
@options.jobs_option
@options.limit_options
@options.isolate_option
@junit_option
@force_option
@format_option
def check(
    path: Path,
    strategy: str | None,
    update: bool,
    game: int | None,
    debug: bool,
    junit: Path | None,
    force: bool,
    form: Format,
    **given: object,
) -> None:
    """Check that the strategy in FILE still decides as it did. This runs the strategy's code.

    The status is 0 if it does, 1 if a decision has changed, and 3 for a fault.

    \b
    Example:
      commune snapshot check my_bot.snap
      commune snapshot check my_bot.snap --update
    """
    if update and (game is not None or debug):
        raise InputError("--update accepts the whole file, so leave out --game and --debug.")
    config, snapshot = recording.snapshot_config(given), recording.load_snapshot(path, strategy)
    check_junit(junit, force=force)
    result = recording.check(config, snapshot, game)
    updated = update and result.verdict != "fault" and (bool(result.changes) or bool(strategy))
    if updated:
        with _stopping_at_faults(), rewriting(path) as file:
            file.write(snapshot_text(recording.update(config, snapshot, result), path))
    repeated = repeated_options(snapshot.strategy if strategy else None, given)
    report = SnapshotReport(result=result, path=path, options=repeated, updated=updated)
    report.show(form)
    write_junit(junit, "commune snapshot", list(report.cases()), force=force)
    if debug and result.changes:
        recording.debug(config, snapshot, result.changes[0])
    sys.exit(Status.DONE if updated else STATUSES[result.verdict])


def _contents(snapshot: Snapshot) -> str:
    scripts = [script for section in snapshot.sections for script in section.games]
    decisions = counted(sum(move.own for script in scripts for move in script), "decision")
    variants = counted(len({one.variant.name for one in snapshot.sections}), "variant")
    sizes = " and ".join(map(str, sorted({one.players for one in snapshot.sections})))
    return f"{decisions} in {counted(len(scripts), 'game')} of {variants}, at {sizes} seats,"


@contextmanager
def _stopping_at_faults() -> Iterator[None]:
    try:
        yield
    except NotRecorded as error:
        notice(f"Nothing was written: {error}\n\n{change_text(error.change)}")
        sys.exit(Status.FAULT)
