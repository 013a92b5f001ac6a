"""A move in the words that would be said at the table."""

from commune.core.poker.moves import CALL, FOLD
from commune.core.poker.views import BetView


def spoken(move: str, view: object) -> str:
    """In poker a move's text leaves out whether it checks, what it calls and whether it opens."""
    if not isinstance(view, BetView):
        return move
    if move not in (str(CALL), str(FOLD)):
        return move.replace("raise", "raise to" if any(view.bets) else "bet")
    if not view.to_call:
        return "check"
    return f"call {view.to_call}" if move == str(CALL) else move
