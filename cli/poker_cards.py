"""What the poker calculators share: their options, and how they show a board and a hand."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from commune.cli import options
from commune.core.arena.planning.keys import read_seed
from commune.core.cards.card import Card, cards_text, parse_cards, rank_letter
from commune.core.cards.stream import Key
from commune.core.inputs.errors import InputError, located
from commune.core.poker.rules.best_hand import BestHand, judge_of
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.shape import Shape

variant_option: Callable[[Any], Any] = options.variants_option(
    "A poker variant, by name or file. [default: holdem]"
)
board_option = click.option(
    "--board",
    default="",
    metavar="CARDS",
    help="The face-up centre cards in the order they turned up; a grid's row by row.",
)


def hands_option(help: str) -> Callable[[Any], Any]:
    return click.option("--hand", "hands", multiple=True, required=True, metavar="CARDS", help=help)


def read_games(names: tuple[str, ...] | None, rules: dict[str, str] | None) -> Sequence[Shape]:
    """The variant, or each game of a mixed one."""
    variant = options.one_variant(names, rules, "holdem")
    if not isinstance(variant, PokerRules):
        raise InputError(f"{variant.name} is not a poker variant. For a bid, use `commune odds`.")
    return variant.games


def read_shape(names: tuple[str, ...] | None, rules: dict[str, str] | None) -> Shape:
    games = {game.name: game for game in read_games(names, rules)}
    if len(games) > 1:
        raise InputError(
            "that is a mixed game, and the cards of one hand belong to one of its games. "
            f"Give that one to --variant, by name or file: {', '.join(games)}."
        )
    return games.popitem()[1]


def read_key(seed: str | None) -> Key:
    with located("--seed"):
        high, low = divmod(read_seed(seed or 0), 2**64)
    return Key(low, high)


def read_cards(option: str, text: str) -> tuple[Card, ...]:
    with located(option):
        return parse_cards(text)


def board_text(shape: Shape, centre: Sequence[Card]) -> str:
    """The centre as it lies on the table, in a block that Markdown also keeps as it is."""
    rows = [" ".join(face or "  " for face in row).rstrip() for row in shape.table_rows(centre)]
    judge = judge_of(shape, centre)
    for word, cards in (("wild", judge.wild), ("dead", judge.dead)):
        if ranks := [rank_letter(rank) for rank in range(2, 15) if cards >> (rank - 2) & 1]:
            rows.append(f"{word}: {' '.join(ranks)}")
    return "\n".join(f"    {row}" for row in rows)


def hand_row(shape: Shape, hole: Sequence[Card], best: BestHand) -> dict[str, object]:
    row: dict[str, object] = {
        "hand": cards_text(hole),
        "high": best.name,
        "high_cards": cards_text(best.cards),
    }
    for number, hand in enumerate(best.by_line, start=1):
        row[f"line_{number}"] = hand.name
    if shape.has_low:
        row |= {"low": best.low_name, "low_cards": cards_text(best.low_cards)}
    return row


def headed(row: dict[str, object]) -> dict[str, object]:
    """The same row under headings for people."""
    return {key.replace("_", " "): value or None for key, value in row.items()}
