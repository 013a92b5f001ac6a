"""What the poker calculators share: their options, and how they show a board and a hand."""

from collections.abc import Sequence
from typing import Any

import click

from commune.core.arena.planning.keys import read_seed
from commune.core.cards.card import Card, cards_text, parse_cards, rank_letter
from commune.core.cards.stream import Key
from commune.core.inputs.errors import InputError, located
from commune.core.poker.best_hand import BestHand, judge_of
from commune.core.poker.shape import Shape, Split
from commune.core.variants import load_variant, with_rules

variant_option = click.option(
    "-v",
    "--variant",
    "variants",
    multiple=True,
    default=["holdem"],
    metavar="VARIANT",
    help="A poker variant, by name or file.  [default: holdem]",
)
rule_option = click.option(
    "--rule", "rules", multiple=True, metavar="KEY=VALUE", help="Change a rule. Repeatable."
)
seed_option = click.option(
    "--seed", default="0", show_default=True, metavar="SEED", help="A number or a named set."
)
board_option = click.option(
    "--board",
    default="",
    metavar="CARDS",
    help="The face-up centre cards in the order they turned up; a grid's row by row.",
)


def read_shape(names: Sequence[str], rules: Sequence[str]) -> Shape:
    if len(names) != 1:
        raise InputError(f"this command takes one --variant, not {len(names)}.")
    changes = {}
    for rule in rules:
        key, equals, value = rule.partition("=")
        if not equals:
            raise InputError(f'write a rule as KEY=VALUE, not "{rule}".')
        changes[key.strip()] = value.strip()
    variant = with_rules(load_variant(names[0]), changes)
    if not isinstance(variant, Shape):
        raise InputError(f"{variant.name} is not a poker variant. For a bid, use `commune odds`.")
    return variant


def read_key(seed: str) -> Key:
    with located("--seed"):
        high, low = divmod(read_seed(seed), 2**64)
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


def hand_row(shape: Shape, hole: Sequence[Card], best: BestHand) -> dict[str, Any]:
    row = {"hand": cards_text(hole), "high": best.name, "high_cards": cards_text(best.cards)}
    if shape.split is not Split.NONE:
        row |= {"low": best.low_name, "low_cards": cards_text(best.low_cards)}
    return row


def headed(row: dict[str, Any]) -> dict[str, Any]:
    """The same row under headings for people."""
    return {key.replace("_", " "): value or None for key, value in row.items()}
