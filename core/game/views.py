"""The types of what a game shows: views and summaries for strategies, and scenes for people."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeVar

from attrs import frozen

from commune.core.cards.card import Card, parse_cards
from commune.core.inputs.errors import InputError

FACE_DOWN = "??"

Count = int  # For a compiled parameter, which would refuse NumPy's integers if annotated `int`.
Cards = str | Iterable[Card]  # As a user may give them.
Hands = Mapping[int, Cards]  # By seat.


def cards_of(given: Cards) -> tuple[Card, ...]:
    cards = parse_cards(given) if isinstance(given, str) else tuple(given)
    for card in cards:
        if not isinstance(card, Card):
            raise InputError(f'expected cards, such as "As Kd", not {card!r:.60}.')
    return cards


class View(Protocol):
    """What one seat knows at one decision. `str(view)` says it in a few lines."""

    @property
    def seat(self) -> int: ...

    def to_json(self) -> dict[str, Any]:
        """All of the view but the rules and earlier hands, which are sent once and not again."""


class Summary(Protocol):
    """How one hand ended, as far as it is public. `str(summary)` says it in a line or a few."""

    def to_json(self) -> dict[str, Any]: ...


S = TypeVar("S")


def for_seat(summary: S, seat: int | None, hand: tuple[object, ...]) -> S:
    """A copy of a frozen record without slots, with those fields set. `evolve` is far slower."""
    copy = object.__new__(type(summary))
    vars(copy).update(vars(summary), seat=seat, hand=hand)
    return copy


@frozen(kw_only=True)
class SeatScene:
    cards: tuple[str, ...]
    status: str  # Such as "2 lives", "stack 380, bet 20, button" or "out".


@frozen(kw_only=True)
class Scene:
    """The table at one moment, ready to draw. A card is its text, FACE_DOWN or empty."""

    seats: tuple[SeatScene, ...]
    centre: tuple[tuple[str, ...], ...] = ()  # Rows, laid out as on the table.
    row_names: tuple[str, ...] = ()  # Such as ("good", "evil").
    dead: frozenset[str] = frozenset()  # Cards that lie face up, and no longer count.
    status: str = ""  # Such as "pot 60, kings wild" or "last bid: pair 5 by seat 2".
