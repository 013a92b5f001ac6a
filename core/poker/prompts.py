"""A poker decision in plain words, and the check of a move that is given in reply."""

from typing import Any

from commune.core.cards.card import cards_text
from commune.core.game.replies import ASK
from commune.core.inputs.errors import InputError
from commune.core.poker.moves import Raise


def decision_text(view: Any) -> str:
    rules, is_bet = view.rules, hasattr(view, "to_call")
    board = cards_text(rules.to_text_order(view.board)) or "none yet"
    lines = [
        f"You are seat {view.seat} of {view.seats} in {rules.title or rules.name}.",
        f"Your cards: {cards_text(view.hand)}. Shared cards: {board}. You have {view.best_hand}.",
        f"The stakes are {view.stakes}, and seat {view.button} has the button.",
        f"Chips behind, by seat: {', '.join(map(str, view.stacks))}. The pot is {view.pot}.",
        f"Still in the hand against you: seats {', '.join(map(str, view.opponents))}.",
    ]
    for number in range(view.round + 1):
        if actions := [str(action) for action in view.history if action.round == number]:
            lines.append(f"Betting round {number + 1}: {', '.join(actions)}.")
    for seat, (dead, declare) in enumerate(zip(view.dead_cards, view.declares, strict=True)):
        lines += [f"Seat {seat} has lost {cards_text(dead)}."] if dead else []
        lines += [f"Seat {seat} declared {declare}."] if declare else []
    size = " A raise names your total for this round." if is_bet and view.max_raise_to else ""
    lines.append(f"You may {'' if is_bet else 'declare '}{rules.legal_moves_text(view)}.{size}")
    example = "high" if not is_bet else "call" if view.to_call else "check"
    return "\n".join([*lines, ASK.format(example=example)])


def legal_move(view: Any, text: str) -> object:
    move = view.rules.parse_move(text, view)
    if isinstance(move, Raise) and not (view.min_raise_to or 1) <= move.total <= (
        view.max_raise_to or 0
    ):
        raise InputError(f'"{move}" is not legal. You may {view.rules.legal_moves_text(view)}.')
    return move
