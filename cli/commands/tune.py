"""Search a strategy's parameters, and confirm the gain."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import click

from commune.cli import options
from commune.cli.output import Format, format_option, notice
from commune.cli.reports.verdicts.tuning import show_tuned
from commune.cli.session import progress_bar
from commune.cli.status import Status
from commune.core.arena.jobs.tune.search import (
    CONFIRMATION_LENGTH,
    DEFAULT_TRIALS,
    Tuned,
    Tuning,
    tuning_config,
)
from commune.core.arena.jobs.tune.study import OPENING
from commune.core.arena.planning.planner import DEFAULT_GAMES
from commune.core.arena.runfile import folder
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import begins_with, check_output, is_filled, replacing_at_last
from commune.core.inputs.paths import command_line


@click.command()
@options.strategy_argument()
@options.variants_option()
@options.strategies_option("An opponent. Repeatable. [default: STRATEGY, untuned]")
@click.option(
    *("--param", "parameters"),
    multiple=True,
    metavar="NAME[=LOW..HIGH]",
    help="Search only this parameter; * matches any text. Repeatable.",
)
@click.option(
    "--trials",
    type=int,
    default=DEFAULT_TRIALS,
    metavar="N",
    help=f"How many settings to try. [default: {DEFAULT_TRIALS}]",
)
@options.games_option(f"Games per variant in each trial. [default: {DEFAULT_GAMES}]")
@click.option(
    "--confirm-games",
    type=int,
    metavar="N",
    help=f"Games per variant to confirm the winner. [default: {CONFIRMATION_LENGTH} times -n]",
)
@options.players_option
@options.rule_option
@options.seed_option
@options.jobs_option
@options.cluster_option
@options.score_option
@options.limit_options
@options.isolate_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the study in this file, or go on with it. [default: one in .commune/]",
)
@click.option("--force", is_flag=True, help="Start the study again if it exists.")
@click.option("--no-save", is_flag=True, help="Keep no study.")
@format_option
def command(
    strategy: str,
    strategies: tuple[str, ...] | None,
    parameters: tuple[str, ...],
    trials: int,
    confirm_games: int | None,
    out: Path | None,
    force: bool,
    no_save: bool,
    form: Format,
    **given: Any,
) -> None:
    """Search the declared ranges of STRATEGY's parameters for the best values against a field.

    A value given with STRATEGY stays fixed. The winner then plays fresh seeds, and so do the
    starting values. To go on after an interruption, or with more --trials, repeat the command.

    \b
    Example:
      commune tune my_bot.py -s odds -s honest
      commune tune odds --param doubt=-0.5..0.5 -v liars-cards --trials 20
    """
    if out is not None and no_save:
        raise InputError("give --out or --no-save, not both.")
    config = tuning_config(strategy, strategies or (), given)
    tuning = Tuning(
        config,
        parameters=parameters,
        trials=trials,
        confirm_games=confirm_games,
        any_score_will_do=given["score"] is None,
    )
    path = None if no_save else out or _usual_path(tuning, force=force)
    try:
        with _place_for(path, force=force) as place:
            tuning.keep_in(place, afresh=force)
            for message in tuning.plan.notices:
                notice(message)
            if tuning.study.trials:
                notice(f"Going on from the {len(tuning.study.trials)} trials in {path}.")
            result = _play(tuning, trials)
    except KeyboardInterrupt:
        if path is None:
            raise
        again = f"--out {command_line(path)}{' and without --force' * force}"
        notice(f"Interrupted. To go on, repeat the command with {again}")
        sys.exit(Status.INTERRUPTED)
    show_tuned(result, form)
    sys.exit(Status.FAULT if result.verdict == "fault" else Status.DONE)


def _place_for(path: Path | None, *, force: bool) -> AbstractContextManager[Path | None]:
    if path is None or not (force and is_filled(path)) or begins_with(path, OPENING):
        return nullcontext(path)
    check_output(path, force=True)
    return replacing_at_last(path)


def _usual_path(tuning: Tuning, *, force: bool) -> Path | None:
    try:
        folder.make_folder()
    except OSError as error:
        notice(f"This study is not kept: cannot write to {folder.FOLDER}/ ({error.strerror}).")
        return None
    return tuning.usual_path(folder.FOLDER, afresh=force)


def _play(tuning: Tuning, trials: int) -> Tuned:
    layout = "{desc}: {n}/{total} trials, {elapsed}"
    with progress_bar(miniters=0, bar_format=layout) as (advance, bar):

        def show_progress(stage: str, done: int) -> None:
            bar.set_description_str(stage, refresh=False)
            advance(done, trials)

        return tuning.play(show_progress)
