"""The options that several commands share."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from commune.core.arena.bots.sources.names import known_names
from commune.core.arena.options import Limits
from commune.core.arena.planning.variants import GROUPS
from commune.core.arena.runfile import folder
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.variants import (
    built_in_variants,
    house_variants,
    installed_variants,
    load_variant,
)

F = TypeVar("F", bound=Callable[..., Any])


def _completions(names: Iterable[str], incomplete: str) -> list[CompletionItem]:
    matches = [CompletionItem(name) for name in names if name.startswith(incomplete)]
    return matches or [CompletionItem(incomplete, type="file")]


def complete_variant(_: object, __: object, incomplete: str) -> list[CompletionItem]:
    variants = [*built_in_variants(), *house_variants(), *installed_variants()]
    return _completions([*GROUPS, *(one.name for one in variants)], incomplete)


def complete_strategy(_: object, __: object, incomplete: str) -> list[CompletionItem]:
    return _completions(known_names(), incomplete)


def pairs(_: object, option: click.Parameter, texts: tuple[str, ...]) -> dict[str, str] | None:
    """Reads a repeated KEY=VALUE option."""
    found: dict[str, str] = {}
    for key, equals, value in (text.partition("=") for text in texts):
        if not equals:
            raise InputError(f'{option.opts[0]}: expected KEY=VALUE, not "{key[:80]}".')
        if found.setdefault(key.strip(), value.strip()) != value.strip():
            raise InputError(f'{option.opts[0]}: "{key}" is given twice.')
    return found or None


def _unless_empty(_: object, __: object, given: Any) -> Any:
    """An option that was not given must be None, so that it leaves a config's value alone."""
    return given or None


def flag(name: str, help: str) -> Callable[[F], F]:
    return click.option(name, is_flag=True, callback=_unless_empty, help=help)


measure_option = click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="FILE",
    type=click.Path(),
    callback=_unless_empty,
    help="A Python file of your own statistics, each marked @measure. Repeatable.",
)


def together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def add_all(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


def variants_option(
    help: str = "A variant, a variant file, or a group: all, bluff, poker or house. Repeatable. "
    "[default: commune, or one that the strategies play]",
) -> Callable[[F], F]:
    return click.option(
        *("-v", "--variant", "variants"),
        multiple=True,
        metavar="VARIANT",
        callback=_unless_empty,
        shell_complete=complete_variant,
        help=help,
    )


def strategies_option(help: str) -> Callable[[F], F]:
    return click.option(
        *("-s", "--strategy", "strategies"),
        multiple=True,
        metavar="STRATEGY",
        callback=_unless_empty,
        shell_complete=complete_strategy,
        help=help,
    )


def games_option(help: str) -> Callable[[F], F]:
    return click.option("-n", "--games", type=int, metavar="N", help=help)


def strategy_argument(name: str = "strategy") -> Callable[[F], F]:
    return click.argument(name, shell_complete=complete_strategy)


def strategies_argument(*, required: bool = True) -> Callable[[F], F]:
    return click.argument(
        "strategies",
        metavar="STRATEGY..." if required else "[STRATEGY]...",
        nargs=-1,
        required=required,
        shell_complete=complete_strategy,
    )


def one_variant(names: tuple[str, ...] | None, rules: dict[str, str] | None, usual: str) -> Variant:
    if names is not None and len(names) > 1:
        raise InputError(f"this command takes one --variant, not {len(names)}.")
    variant: Variant = load_variant(names[0] if names else usual, **(rules or {}))
    return variant


players_option = click.option(
    "-p", "--players", type=int, metavar="N", help="Seats. [default: one per strategy, up to 6]"
)
sizes_option = click.option(
    "-p", "--players", metavar="N[,N]", help="Table sizes. [default: heads-up and a larger table]"
)
rule_option = click.option(
    *("--rule", "rules"),
    multiple=True,
    metavar="KEY=VALUE",
    callback=pairs,
    help="Change a rule option. Repeatable.",
)
seed_option = click.option(
    "--seed",
    metavar="SEED",
    help="A number, a named set (smoke, ci, holdout), or random. [default: 0]",
)
jobs_option = click.option(
    "-j", "--jobs", type=int, metavar="N", help="Worker processes. [default: every core]"
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Play on the Dask scheduler at this address."
)
score_option = click.option(
    "--score",
    type=click.Choice(["win", "place"], case_sensitive=False),
    help="win rates what is played for: the win, prizes or chips. place rates every finishing "
    "place. [default: win]",
)
adjust_luck_option: Callable[[Any], Any] = flag(
    "--adjust-luck", "Take the luck of the cards out of the scores, so that fewer games will do."
)
anchor_option = click.option(
    "--anchor",
    metavar="LABEL[=ELO]",
    help="Fix this strategy's rating at ELO, or 1500. Otherwise the mean is 1500.",
)
full_option = click.option("--full", is_flag=True, help="Show every table of every variant.")
all_versions_option = click.option(
    "--all-versions", is_flag=True, help="Show a league's old versions and retired strategies too."
)
share_option = click.option(
    "--share",
    multiple=True,
    metavar="PATH",
    type=click.Path(),
    callback=_unless_empty,
    help="Lend a revision this file or folder, which git does not hold. Repeatable.",
)
limit_options: Callable[[Any], Any] = together(
    share_option,
    click.option(
        "--move-timeout",
        type=float,
        metavar="SECONDS",
        help=f"The time for a move; 0 for no limit. [default: {Limits().move_timeout:g}]",
    ),
    click.option(
        "--load-timeout",
        type=float,
        metavar="SECONDS",
        help="The time to load a strategy; 0 for no limit. [default: three moves' time]",
    ),
    click.option(
        "--memory-limit",
        type=int,
        metavar="MB",
        help=f"For each process; 0 for no limit. [default: {Limits().memory_limit}]",
    ),
)
saving_options: Callable[[Any], Any] = together(
    click.option(
        "--out",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Keep the run in this file. [default: a new one in .commune/]",
    ),
    click.option("--force", is_flag=True, help="Replace the --out file if it exists."),
    click.option("--no-save", is_flag=True, help="Keep no run file."),
    flag("--record", "Keep every move, so that replay needs no strategies."),
)
isolate_option: Callable[[Any], Any] = together(
    flag("--isolate", "Run each strategy in a process of its own."),
    flag("--sandbox", "Isolate, and shut each strategy off from files and the network."),
)
clock_options: Callable[[Any], Any] = together(
    click.option(
        "--time-bank",
        metavar="SECONDS[+INCREMENT]",
        help="Give each seat a clock for each game, such as 10+0.1.",
    ),
    click.option(
        "--strikes",
        type=int,
        metavar="N",
        help="After this many hangs or crashes a strategy forfeits its other games; 0 for never. "
        f"[default: {Limits().strikes}]",
    ),
)
entrants_option = click.option(
    "--entrants",
    metavar="PATH",
    help="A folder or archive of submissions: each file or folder in it is one entrant.",
)
run_argument = click.argument(
    "path",
    metavar="[RUN]",
    required=False,
    type=click.Path(path_type=Path),
    callback=lambda ctx, _, path: path or (None if ctx.resilient_parsing else folder.latest_run()),
)
