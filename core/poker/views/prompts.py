"""A poker decision in plain words, and the move that is given in reply."""

import re
from functools import partial
from typing import Any

from commune.core.cards.card import cards_text
from commune.core.game.text.markup import plain_lines
from commune.core.game.text.replies import ASK, Language, move_in
from commune.core.inputs.errors import InputError
from commune.core.poker.equity.discarding import THROWING, parse_discard
from commune.core.poker.rules.centres import Layout
from commune.core.poker.rules.moves import Raise
from commune.core.poker.views.speech import ADDED, TOTAL, UNITS, VERBS, bet_text

BETTING = Language("|".join(VERBS.values()), f"{TOTAL.removeprefix('to|')}|{ADDED}|{UNITS}")
DECLARING = Language(r"declar(?:e|ing)|high|low|both|swing", "hi|lo")
DISCARDING = Language(THROWING, "[2-9tjqka][cdhs]|joker")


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
    if rules.layout is Layout.LINES:
        rows = rules.table_rows(view.board)[: len(rules.lines)]
        shown = "; ".join(" ".join(row).strip() for row in rows)
        lines.append(f"A hand uses the shared cards of just one of these lines: {shown}.")
        if rules.split.value == "lines":
            lines.append("The best hand on each line takes an equal share of the pot.")
    for number in range(view.round + 1):
        if actions := [str(action) for action in view.history if action.round == number]:
            lines.append(f"Betting round {number + 1}: {', '.join(actions)}.")
    for seat, (dead, declare) in enumerate(zip(view.dead_cards, view.declares, strict=True)):
        lines += [f"Seat {seat} has lost {cards_text(dead)}."] if dead else []
        lines += [f"Seat {seat} declared {declare}."] if declare else []
    lines += [f"You have discarded {cards_text(view.discarded)}."] if view.discarded else []
    if hasattr(view, "to_discard"):
        lines.append(f"You must {rules.legal_moves_text(view)}.")
        return "\n".join([*lines, ASK.format(example=view.legal_moves[0])])
    size = " A raise names your total for this round." if is_bet and view.max_raise_to else ""
    lines.append(f"You may {'' if is_bet else 'declare '}{rules.legal_moves_text(view)}.{size}")
    example = "high" if not is_bet else "call" if view.to_call else "check"
    return "\n".join([*lines, ASK.format(example=example)])


def move_in_reply(view: Any, reply: str) -> object:
    if hasattr(view, "to_discard"):
        return move_in(reply, partial(parse_discard, view=view), DISCARDING)
    if not hasattr(view, "to_call"):
        return move_in(reply, partial(_legal_declare, view), DECLARING)
    move = move_in(reply, partial(_legal_bet, view), BETTING)
    if isinstance(move, Raise) and any(view.bets):
        added = rf"(?i)(?<![\d,])(?:{move.total}|{move.total:,}) (?:chips )?(?:more|on top)\b"
        if re.search(added, " ".join(plain_lines(reply))):
            raise InputError(
                f'is {move.total} your total, or what you add? Say "raise to" a total.'
            )
    return move


def _legal_declare(view: Any, text: str) -> object:
    side = re.sub(
        r"(?i)^declar(?:e|ing)(?: for)?|\b(?:the|hand|side|and)\b|^both(?=.*low)", "", text
    )
    return view.rules.parse_move(side, view)


def _legal_bet(view: Any, text: str) -> object:
    move = view.rules.parse_move(bet_text(text, view), view)
    if isinstance(move, Raise) and not (view.min_raise_to or 1) <= move.total <= (
        view.max_raise_to or 0
    ):
        raise InputError(f'"{move}" is not legal. You may {view.rules.legal_moves_text(view)}.')
    return move
