# cython: binding=True
"""A playing card, and its text form."""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import IntEnum

import cython

from commune.core.cards.sealing import seal
from commune.core.inputs.errors import InputError

RANK_LETTERS = "23456789TJQKA"
SUIT_LETTERS = "cdhs"


class Suit(IntEnum):
    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    def __str__(self) -> str:
        return SUIT_LETTERS[self]


class Card:
    """One of the 54 cards. Each exists once, so cards compare by identity; they sort by rank.

    `rank` runs from 2 to 14 (the ace), and `code` is `4 * (rank - 2) + suit`.
    The jokers have codes 52 and 53, rank 0 and no suit.
    """

    def __init__(self, code: cython.int) -> None:
        if not 0 <= code < 54:
            raise InputError(f"a card's code is from 0 to 53, not {code}.")
        self.code: int = code
        self.is_joker: bool = code >= 52
        self.rank: int = 0 if self.is_joker else code // 4 + 2
        self.suit = None if self.is_joker else Suit(code % 4)

    def __repr__(self) -> str:
        return "Joker" if self.is_joker else f"{rank_letter(self.rank)}{self.suit!s}"

    def __lt__(self, other: Card) -> bool:
        return self.code < other.code

    def __hash__(self) -> int:
        return self.code  # Not the address, so that a set of cards has one order in every process.

    def __reduce__(self) -> tuple[object, ...]:
        return _card, (self.code,)


seal(Card, "rank", "suit", "is_joker")

DECK: tuple[Card, ...] = tuple([Card(code) for code in range(54)])
JOKERS = DECK[52:]

_SUIT_SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤", SUIT_LETTERS * 2, "\ufe0f\ufe0e")
_CARD = re.compile(r"joker|(10|[2-9tjqka])([cdhs])")


def _card(code: int) -> Card:
    return DECK[code]


def rank_letter(rank: int) -> str:
    return RANK_LETTERS[rank - 2]


def cards_text(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))


def plain_letters(text: str) -> str:
    """Text about cards in lower case, with a letter for each suit's symbol."""
    return text.lower().translate(_SUIT_SYMBOLS)


def parse_cards(text: str) -> tuple[Card, ...]:
    """Reads cards such as `As Td Joker`, `AsTd`, `10d` or `A♠`. No card may come twice."""
    letters = "".join(plain_letters(text).replace(",", "").split())
    cards: list[Card] = []
    jokers = list(JOKERS)
    while letters:
        match = _CARD.match(letters)
        if match is None:
            raise InputError(
                f'cannot read "{text[:80]}" as cards, from "{letters[:5]}". '
                "Write cards like As Td 2c Joker."
            )
        if match[0] != "joker":
            rank = RANK_LETTERS.index(match[1].replace("10", "t").upper())
            card = DECK[4 * rank + SUIT_LETTERS.index(match[2])]
        elif jokers:
            card = jokers.pop(0)
        else:
            raise InputError("a deck has at most two jokers.")
        if card in cards:
            raise InputError(f"the card {card} is given twice.")
        cards.append(card)
        letters = letters[match.end() :]
    return tuple(cards)
