"""Spots seats that raise whatever they hold, and plays them by the bare odds."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from commune.core import CALL, FOLD, BetView, raise_to
from commune.strategies.odds import Odds

TRIALS = 1500
PROOF = 3  # Raises, from a seat that has never checked or folded.
CARE = 0.16  # The equity to spare that it wants, to stake a deep stack against such a seat.
DEEP = 40  # Big blinds or antes.


class Bullies:
    def __init__(self) -> None:
        self._raises: Counter[int] = Counter()
        self._cleared: set[int] = set()

    def watch(self, history: Sequence[Any]) -> None:
        self._raises += _raises_in(history)
        self._cleared |= _yielders_in(history)

    def are_all_of(self, view: BetView) -> bool:
        """Whether every opponent in the hand is one."""
        if self._cleared.intersection(view.opponents):
            return False
        history = view.history
        raises, cleared = self._raises + _raises_in(history), _yielders_in(history)
        return all(raises[seat] >= PROOF and seat not in cleared for seat in view.opponents)


def _raises_in(history: Sequence[Any]) -> Counter[int]:
    return Counter(action.seat for action in history if action.kind in ("bet", "raise"))


def _yielders_in(history: Sequence[Any]) -> set[int]:
    return {action.seat for action in history if action.kind in ("check", "fold")}


def stand_up(view: BetView) -> object | None:
    """None in a declare game, where bare equity misleads and `shark`'s reading does better."""
    rules = view.rules
    if rules.combine.value == "two-and-three" and rules.limit.value != "fixed":
        return Odds().bet(view)  # Hands run too close to wait for a better one.
    return None if rules.has_declare else _wait_for_a_hand(view)


def _wait_for_a_hand(view: BetView) -> object:
    """To stay in is to pay for every bet to come, and there will be other hands to choose from."""
    rivals, stakes = len(view.opponents), view.stakes
    equity, rounds = view.equity(TRIALS), view.rules.rounds - view.round - 1
    most = min(view.stack, view.to_call + max(view.stacks[seat] for seat in view.opponents))
    if stakes.max_bet:
        most = min(most, view.to_call + rounds * (stakes.late_max_bet or 0))
    elif not rounds:
        most = view.to_call
    depth = min(1, view.starting_stacks[view.seat] / stakes.unit / DEEP)
    care = 0 if view.rules.is_cash else CARE * depth * most / max(view.stack, 1)
    if view.max_raise_to and equity > 1 / (rivals + 1) + CARE / 2 + care:
        return raise_to(view.max_raise_to)
    pot = view.pot + view.to_call + (rivals + 1) * (most - view.to_call)
    return CALL if equity >= most / pot + care else FOLD
