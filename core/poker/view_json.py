"""A view as JSON data, and the log that such data stands for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from attrs import asdict

from commune.core.cards.stream import Key
from commune.core.inputs.records import require_between
from commune.core.poker.entries import CENTRE, DEAD, DECLARED, STACK
from commune.core.poker.log import Log
from commune.core.poker.moves import Act
from commune.core.poker.shape import MAX_SEATS
from commune.core.poker.stakes import Stakes
from commune.core.poker.summary import (
    DECLARES,
    cards_from_json,
    cards_to_json,
    declares_from_json,
    declares_to_json,
    history_from_json,
    history_to_json,
)

if TYPE_CHECKING:
    from commune.core.poker.views import PokerView

KINDS = {act: kind for kind, act in enumerate(Act)}


def view_to_json(view: PokerView, key: Key) -> dict[str, Any]:
    return {
        "seat": view.seat,
        "key": str(key),
        "hand_number": view.hand_number,
        "round": view.round,
        "hand": cards_to_json(view.hand),
        "board": cards_to_json(view.board),
        "button": view.button,
        "position": view.position,
        "stakes": asdict(view.stakes),
        "pot": view.pot,
        "starting_stacks": list(view.starting_stacks),
        "stacks": list(view.stacks),
        "bets": list(view.bets),
        "in_hand": list(view.in_hand),
        "all_in": list(view.all_in),
        "dead_cards": [cards_to_json(cards) for cards in view.dead_cards],
        "declares": declares_to_json(view.declares),
        "history": history_to_json(view.history),
    }


def log_from_json(data: Mapping[str, Any]) -> Log:
    """A log of that one hand: the same entries as the engine's, though not in the same order."""
    seats = len(data["starting_stacks"])
    require_between("seats", seats, 2, MAX_SEATS)
    log = Log(seats)
    log.open_hand(data["button"], Stakes(**data["stakes"]))
    for card in cards_from_json(data["board"]):
        log.write(CENTRE, 0, card.code)
    for seat, declare in zip(range(seats), declares_from_json(data["declares"]), strict=True):
        if data["starting_stacks"][seat]:
            log.write(STACK, seat, data["starting_stacks"][seat])
        if declare is not None:
            log.write(DECLARED, seat, DECLARES.index(declare))
        for card in cards_from_json(data["dead_cards"][seat]):
            log.write(DEAD, seat, card.code)
    for action in history_from_json(data["history"]):
        require_between("seat", action.seat, 0, seats - 1)
        require_between("round", action.round, 0, data["round"])
        log.round = action.round
        log.write(KINDS[action.kind], action.seat, abs(action.chips))
    return log
