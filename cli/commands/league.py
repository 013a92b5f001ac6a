"""Keep standings while strategies come, go and change."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from commune.cli import options
from commune.cli.output import Format, format_option, notice, show
from commune.cli.reports.roll import roll_parts
from commune.cli.reports.tournament import show_result
from commune.cli.session import progress_bar
from commune.cli.status import Status
from commune.core.arena.jobs.league import members
from commune.core.arena.jobs.league.members import Change, Joined
from commune.core.arena.jobs.playing import Ending
from commune.core.arena.jobs.run import result_of
from commune.core.arena.options import Execution, OnFault, Scoring
from commune.core.arena.planning.config import read_config
from commune.core.arena.runfile import folder
from commune.core.inputs.errors import JobError
from commune.core.inputs.paths import command_line
from commune.core.inputs.records import plain

FORMAT = 1
DEFAULT_GAMES = 10_000
SENTENCES = {
    Change.ADDED: "{strategy}: version {version} is added, from {source}.",
    Change.UNCHANGED: "{strategy} is unchanged, so it stays at version {version}.",
    Change.RETURNED: "{strategy} is unchanged, and version {version} comes out of retirement.",
    Change.RETIRED: "{strategy} is retired at version {version}. Its games are kept.",
}

file_argument = click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
margin_option = click.option(
    "--margin",
    type=float,
    metavar="ELO",
    help=f"Closer strategies count as tied. [default: {Scoring().margin:g}]",
)


@click.group()
def command() -> None:
    """A league is one file that keeps every version of its strategies, and all their games.

    `report`, `replay`, `export` and `leaks` take it as they take a run.

    \b
    Example:
      commune league new ladder.db -v holdem --anchor odds
      commune league add ladder.db odds my_bot.py
      commune league play ladder.db
    """


@command.command()
@file_argument
@click.argument("config", required=False, type=click.Path())
@options.variants_option("A variant, a file or a group. Repeatable. [default: commune]")
@options.strategies_option("A first entrant, as `league add` takes it. Repeatable.")
@click.option("-p", "--players", type=int, metavar="N", help="Seats. [default: 2]")
@options.rule_option
@options.seed_option
@options.score_option
@options.adjust_luck_option
@options.anchor_option
@margin_option
@click.option(
    "--on-fault",
    type=click.Choice([OnFault.FORFEIT.value, OnFault.FALLBACK.value], case_sensitive=False),
    help="What a strategy's fault leads to. [default: forfeit]",
)
@options.clock_options
@options.limit_options
@options.isolate_option
@options.flag("--record", "Keep every move.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@format_option
def new(path: Path, config: str | None, form: Format, **given: object) -> None:
    """Make a league. Its variants, rules, seats, seed and limits are then fixed.

    CONFIG is a file such as `run` takes. Options override it.

    \b
    Example:
      commune league new course.db -v commune -p 4 --isolate --seed random
    """
    joined = members.new_league(path, read_config(config, given), notice)
    _show(path, joined, form, f"Made the league {path}.")


@command.command(short_help="Enter strategies, or new versions of them.")
@file_argument
@options.strategies_argument(required=False)
@options.entrants_option
@options.share_option
@options.flag("--strict", "Add nobody if a submission is refused.")
@format_option
def add(path: Path, form: Format, **given: object) -> None:
    """Enter strategies, each as [LABEL=]SOURCE[,param=value...], with a copy of their files.

    A known label with changed files is its next version, which starts with no games. To replace
    an entry that came from elsewhere, give its LABEL.

    \b
    Example:
      commune league add course.db alice=uploads/alice/bot.py
      commune league add course.db --entrants uploads/
    """
    if not (given["strategies"] or given["entrants"]):
        raise click.UsageError("Name strategies or --entrants.")
    _show(path, members.add_to_league(path, read_config(None, given).selection, notice), form)


@command.command()
@file_argument
@click.argument("label")
@format_option
def retire(path: Path, label: str, form: Format) -> None:
    """Take a strategy out of play and of the standings. Its games are kept.

    \b
    Example:
      commune league retire course.db alice
    """
    _show(path, Joined(members.retire(path, label, notice), ()), form)


@command.command(short_help="Play more games, and show the standings.")
@file_argument
@options.games_option(f"The most games to add to each variant. [default: {DEFAULT_GAMES}]")
@options.jobs_option
@options.cluster_option
@options.adjust_luck_option
@margin_option
@options.all_versions_option
@options.full_option
@format_option
def play(
    path: Path,
    games: int | None,
    jobs: int | None,
    cluster: str | None,
    adjust_luck: bool | None,
    margin: float | None,
    all_versions: bool,
    full: bool,
    form: Format,
) -> None:
    """Play the games that tell most, until the standings are settled, and show them.

    --adjust-luck and --margin hold for the league from then on. This runs the strategies in the
    file, so play only leagues that you trust.

    \b
    Example:
      commune league play course.db -n 50000
    """
    from commune.core.arena.jobs.league.rounds import play_league, set_scoring  # It needs NumPy.

    execution, again = Execution(jobs=jobs, cluster=cluster), command_line(path)
    with members.open_league(path, notice) as writer:
        with suppress(OSError):
            folder.remember(path)
        set_scoring(writer, adjust_luck=bool(adjust_luck), margin=margin)
        try:
            with progress_bar(miniters=0) as (advance, _):
                most = DEFAULT_GAMES if games is None else games
                ending = play_league(writer, execution, most, advance)
        except JobError as error:
            advice = f"The finished games are kept. To go on: commune league play {again}"
            raise JobError(f"{error}\n{advice}") from None
        if ending is Ending.INTERRUPTED:
            notice(f"Interrupted. To go on: commune league play {again}")
        result = result_of(writer, all_versions=all_versions)
    show_result(result, path, form, full=full)
    if ending is Ending.INTERRUPTED:
        sys.exit(Status.INTERRUPTED)


def _show(path: Path, joined: Joined, form: Format, *first: str) -> None:
    outcomes, roll = joined
    rows = plain(outcomes)
    lines = [SENTENCES[one.change].format(**row) for one, row in zip(outcomes, rows, strict=True)]
    data = {"format": FORMAT, "league": str(path), "changes": rows, "entrants": plain(roll)}
    show(form, data, rows, [*first, *lines, *roll_parts(roll, full=False)])
