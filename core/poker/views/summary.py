"""How a poker hand went, as far as it is public."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import asdict, field, frozen

from commune.core.cards.card import Card, cards_text, parse_cards
from commune.core.poker.rules.best_hand import BestHand, best_hand
from commune.core.poker.rules.moves import Act, Action
from commune.core.poker.rules.shape import Shape
from commune.core.poker.rules.showdown import BOTH, HIGH, LOW, Declare
from commune.core.poker.rules.stakes import Stakes

DECLARES = (None, HIGH, LOW, BOTH)  # By the number that stands for each in the log.

Cards = tuple[Card, ...]


@frozen(kw_only=True, slots=False)
class PokerSummary:
    """A finished hand. A tuple has one item per seat, unless it lists cards, actions or seats."""

    rules: Shape = field(eq=False, repr=False)
    hand_number: int
    button: int
    stakes: Stakes
    starting_stacks: tuple[int, ...]  # 0 for a seat that was not dealt in.
    history: tuple[Action, ...]
    board: Cards
    dead_cards: tuple[Cards, ...]
    declares: tuple[Declare | None, ...]
    shown: tuple[Cards, ...]  # Empty for a seat that did not reach the showdown.
    gaguine: tuple[int, ...]  # The seats that won by losing every hole card.
    winnings: tuple[int, ...]  # Taken from the pots, the seat's own chips included.
    # The seat that is told of it, and that seat's hole cards. None for the table as a whole.
    seat: int | None = field(default=None, eq=False)
    hand: Cards = field(default=(), eq=False)

    @property
    def pot(self) -> int:
        return sum(self.winnings)

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(seat for seat, chips in enumerate(self.winnings) if chips)

    @property
    def showdown(self) -> bool:
        return any(self.shown)

    @property
    def net(self) -> tuple[int, ...]:
        """Each seat's winnings less what it put in."""
        net = list(self.winnings)
        for action in self.history:
            net[action.seat] -= action.chips
        return tuple(net)

    def best_hand(self, seat: int) -> BestHand | None:
        """What the seat showed down, if it did."""
        return best_hand(self.rules, self.shown[seat], self.board) if self.shown[seat] else None

    def to_json(self) -> dict[str, Any]:
        own = {} if self.seat is None else {"seat": self.seat, "hand": cards_to_json(self.hand)}
        return {
            "variant": self.rules.name,
            "hand_number": self.hand_number,
            "button": self.button,
            "stakes": asdict(self.stakes),
            "starting_stacks": list(self.starting_stacks),
            "history": history_to_json(self.history),
            "board": cards_to_json(self.board),
            "dead_cards": [cards_to_json(cards) for cards in self.dead_cards],
            "declares": declares_to_json(self.declares),
            "shown": [cards_to_json(cards) for cards in self.shown],
            "gaguine": list(self.gaguine),
            "winnings": list(self.winnings),
            **own,
        }

    def __str__(self) -> str:
        lines = [f"board {self.rules.board_text(self.board)}"] if self.board else []
        lines += [self._outcome(seat) for seat in range(len(self.shown))]
        return "\n".join(filter(None, lines))

    def _outcome(self, seat: int) -> str:
        parts = []
        if self.declares[seat]:
            parts.append(f"declares {self.declares[seat]}")
        if self.shown[seat]:
            parts.append(f"shows {cards_text(self.shown[seat])} ({self.best_hand(seat)})")
        if seat in self.gaguine:
            parts.append("loses every hole card")
        if self.winnings[seat]:
            parts.append(f"wins {self.winnings[seat]}")
        return f"seat {seat} {', '.join(parts)}" if parts else ""


def summary_from_json(rules: Shape, data: Mapping[str, Any]) -> PokerSummary:
    return PokerSummary(
        rules=rules,
        hand_number=data["hand_number"],
        button=data["button"],
        stakes=Stakes(**data["stakes"]),
        starting_stacks=tuple(data["starting_stacks"]),
        history=history_from_json(data["history"]),
        board=cards_from_json(data["board"]),
        dead_cards=tuple(map(cards_from_json, data["dead_cards"])),
        declares=declares_from_json(data["declares"]),
        shown=tuple(map(cards_from_json, data["shown"])),
        gaguine=tuple(data["gaguine"]),
        winnings=tuple(data["winnings"]),
        seat=data.get("seat"),
        hand=cards_from_json(data.get("hand", ())),
    )


def cards_to_json(cards: Iterable[Card]) -> list[str]:
    return [str(card) for card in cards]


def cards_from_json(cards: Sequence[str]) -> Cards:
    return parse_cards(" ".join(cards))


def declares_to_json(declares: Iterable[Declare | None]) -> list[str | None]:
    return [None if declare is None else declare.value for declare in declares]


def declares_from_json(declares: Iterable[str | None]) -> tuple[Declare | None, ...]:
    return tuple(None if declare is None else Declare(declare) for declare in declares)


def history_to_json(history: Iterable[Action]) -> list[dict[str, object]]:
    return [
        {"round": round_, "seat": seat, "kind": kind.value, "chips": chips, "total": total}
        for round_, seat, kind, chips, total in history
    ]


def history_from_json(history: Iterable[dict[str, Any]]) -> tuple[Action, ...]:
    return tuple(Action(**action)._replace(kind=Act(action["kind"])) for action in history)
