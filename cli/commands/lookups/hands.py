"""Show what is held and what wins in a poker variant."""

from collections.abc import Sequence

import click

from commune.cli import options, poker_cards
from commune.cli.output import Format, Table, format_option, show
from commune.cli.reports.starting_hands import show_starting_hands
from commune.cli.reports.verdicts.verdicts import counted
from commune.core.cards.deal import Deal
from commune.core.cards.naming import high_name
from commune.core.inputs.errors import located, loosely
from commune.core.inputs.spans import read_counts
from commune.core.poker.equity.census import Census, Counts, take_census
from commune.core.poker.rules.best_hand import name_low
from commune.core.poker.rules.shape import Shape
from commune.core.variants import built_in_variants

LARGEST_DEFAULT_TABLE = 9


@click.command()
@poker_cards.variant_option
@options.rule_option
@click.option(
    "-p",
    "--players",
    multiple=True,
    metavar="SIZES",
    help="Table sizes, such as 6, 2..9 or 2,4,6.  "
    "[default: 2..9, as far as the deck allows; 2 with --holes]",
)
@click.option(
    "-n", "--games", "deals", default=50_000, show_default=True, help="How many hands to deal."
)
@click.option("--holes", is_flag=True, help="Rank the starting hands, each dealt up to -n times.")
@options.seed_option
@format_option
def command(
    variants: tuple[str, ...] | None,
    rules: dict[str, str] | None,
    players: tuple[str, ...],
    deals: int,
    holes: bool,
    seed: str | None,
    form: Format,
) -> None:
    """Deal to the showdown with no bots and no folding: what is held, and what wins.

    --variant is repeatable, and `poker` stands for every poker variant. A mixed game is shown
    one game at a time.

    \b
    Example:
      commune hands -v utah -p 2..9
      commune hands -v iron-cross --holes -p 6
    """
    names = _expand(variants or ("holdem",))
    games = [game for name in names for game in poker_cards.read_games((name,), rules)]
    shapes = list({game.name: game for game in games}.values())
    sizes, deal = _read_sizes(players), Deal(poker_cards.read_key(seed), ())
    if holes:
        show_starting_hands(shapes, sizes or [2], deals, poker_cards.read_key(seed), form)
        return
    data, rows = {}, []
    parts: list[Table | str] = []
    for shape in shapes:
        usual = range(shape.fewest_players, shape.table_for(LARGEST_DEFAULT_TABLE) + 1)
        census = take_census(shape, sizes or usual, deals, deal)
        held = _figures(shape, census.held)
        winning = {size: _figures(shape, counts) for size, counts in census.winning.items()}
        data[shape.name] = {"held": held, "winning": winning}
        for size, figures in {1: held, **winning}.items():
            rows.append({"variant": shape.name, "players": size, **figures})
        parts += [_rates_table(shape, census, deals), _medians_table(shape, census)]
    show(form, {"deals": deals, "variants": data}, rows, parts)


def _expand(names: Sequence[str]) -> list[str]:
    expanded = []
    for name in names:
        if loosely(name) in ("poker", "all"):
            expanded += [shape.name for shape in built_in_variants() if isinstance(shape, Shape)]
        else:
            expanded.append(name)
    return list(dict.fromkeys(expanded))


def _read_sizes(texts: Sequence[str]) -> list[int]:
    with located("--players"):
        return sorted({size for text in texts for size in read_counts(text)})


def _rates(shape: Shape, counts: Counts) -> dict[str, float]:
    rates = {"gaguine": counts.gaguine_rate} if shape.gaguine else {}
    rates |= {category.name.lower(): rate for category, rate in counts.categories.items()}
    return rates | {"with_low": counts.low_rate} if shape.has_low else rates


def _medians(shape: Shape, counts: Counts) -> dict[str, str | None]:
    high, low = counts.median_high, counts.median_low
    medians = {"median_high": None if high is None else high_name(high)}
    if shape.has_low:
        medians["median_low"] = None if low is None else name_low(shape, low)
    return medians


def _figures(shape: Shape, counts: Counts) -> dict[str, object]:
    return {**_rates(shape, counts), **_medians(shape, counts)}


def _columns(census: Census) -> dict[str, Counts]:
    return {"held": census.held} | {f"best of {size}": at for size, at in census.winning.items()}


def _rates_table(shape: Shape, census: Census, deals: int) -> Table:
    columns = {heading: _rates(shape, counts) for heading, counts in _columns(census).items()}
    rows = [
        {"hand": name.replace("_", " ")}
        | {heading: f"{rates[name]:.2%}" for heading, rates in columns.items()}
        for name, rate in columns["held"].items()
        if rate or name == "with_low"
    ]
    return Table(rows=rows, title=f"{shape.title or shape.name}: {counted(deals, 'deal')}")


def _medians_table(shape: Shape, census: Census) -> Table:
    rows = [
        poker_cards.headed({"hand": heading, **_medians(shape, counts)})
        for heading, counts in _columns(census).items()
    ]
    return Table(rows=rows)
