"""The cards and moves of Kuhn poker, and what a strategy is shown."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Self

from attrs import frozen

from commune.core import Card, parse_cards
from commune.core.plugin import NOTEPAD

if TYPE_CHECKING:
    from commune_kuhn.variant import KuhnVariant

CARDS = JACK, QUEEN, KING = parse_cards("Js Qs Ks")


class Move(StrEnum):
    PASS = "pass"  # A check or, facing a bet, a fold.
    BET = "bet"  # A bet of one chip or, facing a bet, a call.


PASS, BET = Move.PASS, Move.BET


@frozen(kw_only=True)
class KuhnSummary:
    """A finished hand. `shown` and `net` go by seat, and nothing is shown after a fold."""

    history: tuple[Move, ...]
    shown: tuple[Card, ...]
    net: tuple[int, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "history": list(map(str, self.history)),
            "shown": list(map(str, self.shown)),
            "net": list(self.net),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            history=tuple(map(Move, data["history"])),
            shown=parse_cards(" ".join(data["shown"])),
            net=tuple(data["net"]),
        )

    def __str__(self) -> str:
        shows = [f"seat {seat} shows {card}" for seat, card in enumerate(self.shown)]
        return ", ".join([*shows, f"seat {self.net.index(max(self.net))} gains {max(self.net)}"])


@frozen(kw_only=True)
class KuhnView:
    """What one seat knows. `history` has this hand's moves, from the first player's."""

    rules: "KuhnVariant"
    earlier_hands: tuple[KuhnSummary, ...]
    seat: int
    card: Card
    history: tuple[Move, ...]

    @property
    def faces_bet(self) -> bool:
        return BET in self.history

    def note(self, /, **values: object) -> None:
        NOTEPAD.write(self, values)

    def to_json(self) -> dict[str, Any]:
        return {"seat": self.seat, "card": str(self.card), "history": list(map(str, self.history))}

    def __str__(self) -> str:
        return f"seat {self.seat} holds {self.card}; moves: {', '.join(self.history) or 'none'}"
