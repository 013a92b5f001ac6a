"""Estimate a poker hand's share of the pot."""

from typing import Any

import click

from commune.cli import options, poker_cards
from commune.cli.output import Format, Table, format_option, percent, show
from commune.core.poker.best_hand import best_hand
from commune.core.poker.equity import estimate_equity
from commune.core.poker.shape import Split


@click.command()
@poker_cards.variant_option
@options.rule_option
@click.option("--hand", required=True, metavar="CARDS", help="Your hole cards.")
@poker_cards.board_option
@click.option("--opponents", default=1, show_default=True, help="How many stay to the showdown.")
@click.option("--trials", default=200_000, show_default=True, help="How many deals to sample.")
@click.option(
    "--range",
    "fraction",
    default=1.0,
    metavar="FRACTION",
    help="Deal opponents only this top part of all hands, by strength so far.",
)
@click.option(
    "--exposed",
    multiple=True,
    metavar="CARDS",
    help='An opponent\'s face-up hole cards, or "" for none. Give it once for each.',
)
@click.option("--gone", default="", metavar="CARDS", help="Other cards known to be out of play.")
@options.seed_option
@format_option
def command(
    variants: tuple[str, ...] | None,
    rules: dict[str, str] | None,
    hand: str,
    board: str,
    opponents: int,
    trials: int,
    fraction: float,
    exposed: tuple[str, ...],
    gone: str,
    seed: str | None,
    form: Format,
) -> None:
    """Estimate a poker hand's share of the pot, if all stay in and cards speak.

    \b
    Example:
      commune equity -v omaha --hand "As Ks Qd Jd" --board "Ts 9s 2c" --opponents 2
    """
    shape = poker_cards.read_shape(variants, rules)
    hole = poker_cards.read_cards("--hand", hand)
    centre = shape.from_text_order(poker_cards.read_cards("--board", board))
    shape.check_cards([hole], centre)
    equity = estimate_equity(
        shape,
        hole,
        centre,
        opponents,
        trials,
        poker_cards.read_key(seed).stream(0),
        exposed=[poker_cards.read_cards("--exposed", cards) for cards in exposed] or None,
        gone=poker_cards.read_cards("--gone", gone),
        ranges=[fraction] * min(opponents, shape.most_players),
    )
    held = poker_cards.hand_row(shape, hole, best_hand(shape, hole, centre))
    chances = {"equity": equity.share}
    if shape.split is not Split.NONE:
        chances |= {"wins_high": equity.high, "wins_low": equity.low, "scoops": equity.scoop}
    data: dict[str, Any] = {"variant": shape.name, "opponents": opponents, "trials": trials}
    data |= chances | held
    row = held | {name: percent(chance) for name, chance in chances.items()}
    table = Table(rows=[poker_cards.headed(row)])
    note = f"From {trials:,} deals to {opponents + 1} players."
    show(form, data, [data], [poker_cards.board_text(shape, centre), table, note])
