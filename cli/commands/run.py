"""Play a tournament or a simulation."""

import click

from commune.cli import options
from commune.cli.output import Format, format_option
from commune.cli.session import finish_tournament, kept_run
from commune.core.arena.jobs.next_stage import plan_tournament
from commune.core.arena.options import OnFault, Scoring
from commune.core.arena.planning.planner import DEFAULT_GAMES


@click.command()
@click.argument("config", required=False, type=click.Path())
@options.variants_option()
@options.strategies_option(
    "A bundled name, a Python file, a folder or exec:COMMAND, as [LABEL=]SOURCE[,param=value...]. "
    "Repeatable."
)
@options.entrants_option
@options.players_option
@options.games_option(
    f"Games per variant, rounded up so that everyone plays every seat. [default: {DEFAULT_GAMES}]"
)
@click.option(
    "--games-per-strategy",
    type=int,
    metavar="N",
    help="In place of -n, the games that each strategy plays.",
)
@options.rule_option
@options.seed_option
@options.jobs_option
@options.cluster_option
@options.score_option
@options.adjust_luck_option
@options.anchor_option
@click.option("--gauntlet", metavar="LABEL", help="Play only tables that seat this strategy.")
@click.option("--from", "from_run", metavar="RUN", help="Play the next stage of a run or league.")
@click.option("--top", type=int, metavar="K", help="With --from, how many of its best go through.")
@options.flag("--until-settled", "Stop once the ranking is decided; -n is the cap.")
@click.option(
    "--margin",
    type=float,
    metavar="ELO",
    help=f"With --until-settled, closer strategies count as tied. [default: {Scoring().margin:g}]",
)
@click.option(
    "--sweep",
    multiple=True,
    metavar="KEY=VALUES",
    callback=options.pairs,
    help="Play once for each value, such as 2..9 or 0,2, of players, a rule option or "
    "LABEL.param. Repeatable.",
)
@options.measure_option
@click.option(
    "--on-fault",
    type=click.Choice(OnFault, case_sensitive=False),
    help="What a strategy's fault leads to. [default: forfeit]",
)
@options.clock_options
@options.limit_options
@options.flag("--strict", "Stop if an entrant, or a file in a folder, fails to load.")
@options.isolate_option
@options.saving_options
@options.full_option
@format_option
def command(config: str | None, no_save: bool, full: bool, form: Format, **given: object) -> None:
    """Play a tournament, or with one strategy a simulation.

    CONFIG is a TOML file or the name of a bundled one, such as demo. Options override it.

    \b
    Example:
      commune run -v bluff -s odds -s honest -s my_bot.py -n 5000
      commune run -v commune -s odds --sweep players=2..9 --sweep jokers=0,2
    """
    asked, plan = plan_tournament(config, given)
    with kept_run(plan, asked.execution, no_save=no_save) as writer:
        finish_tournament(writer, asked.execution, form, full=full)
