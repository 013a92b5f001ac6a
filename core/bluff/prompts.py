"""A bluffing decision in plain words, and the check of a move that is given in reply."""

from typing import Any

from commune.core.game.replies import ASK
from commune.core.inputs.errors import InputError


def decision_text(view: Any) -> str:
    rules = view.rules
    lines = [f"You are seat {view.seat} in {rules.title or rules.name}.", str(view)]
    if view.last_bid is not None:
        lines.append(f'The bid to beat is "{view.last_bid}", by seat {view.last_bidder}.')
    return "\n".join(
        [*lines, rules.legal_moves_text(view), ASK.format(example=view.legal_moves[0])]
    )


def legal_move(view: Any, text: str) -> object:
    move = view.rules.parse_move(text, view)
    if move not in view.legal_moves:
        raise InputError(f'"{move}" is not legal. {view.rules.legal_moves_text(view)}')
    return move
