"""A seat's discard in poker: which are legal, which is best, and how one is written."""

import re
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from commune.core.cards.card import Card, cards_text, parse_cards
from commune.core.cards.stream import Key
from commune.core.game.discards import Discard, discard
from commune.core.game.text.words import brief
from commune.core.inputs.errors import InputError
from commune.core.poker.equity.equity import estimate_equity
from commune.core.poker.rules.shape import Shape

TRIALS = 1000  # For each choice. All meet the same deals, so few are needed to compare them.
THROWING = r"discard(?:ing|s)?|throw(?: away)?|muck"

Cards = tuple[Card, ...]


def best_keep(
    shape: Shape,
    hole: Sequence[Card],
    centre: Sequence[Card],
    opponents: int,
    gone: Sequence[Card],
    key: Key,
) -> tuple[Cards, Cards]:
    """The cards with most equity that the seat can end with, if it chose now; and the others."""
    final = shape.after_discards

    def equity(choice: tuple[Cards, Cards]) -> float:
        kept, out = choice[0], (*choice[1], *gone)
        return estimate_equity(
            final, kept, centre, opponents, TRIALS, key.stream(0), None, out
        ).share

    choices = [
        (
            tuple(hole[place] for place in places),
            tuple(card for place, card in enumerate(hole) if place not in places),
        )
        for places in combinations(range(len(hole)), final.hole)
    ]
    return max(choices, key=equity) if choices[1:] else choices[0]


def legal_discards(hand: Sequence[Card], count: int) -> tuple[Discard, ...]:
    """In the order of the cards' codes, whatever the order in which they were dealt."""
    ordered = sorted(hand, key=lambda card: card.code)
    return tuple(dict.fromkeys(map(discard, combinations(ordered, count))))


def legal_text(hand: Sequence[Card], count: int) -> str:
    return f"discard {count} of {cards_text(hand)}"


def parse_discard(text: str, view: Any) -> Discard:
    cards = re.sub(rf"(?i)^\s*(?:{THROWING})\b:?|\b(?:the|my|and)\b", " ", text[:200])
    move = discard(parse_cards(cards.strip()))
    if move not in view.legal_moves:
        legal = legal_text(view.hand, view.to_discard)
        raise InputError(f"{brief(move)} is not legal here. You may {legal}.")
    return move
