"""Prices moves as `shark` does, but is harder to push around."""

from typing import Annotated, Any

from commune.core import CALL, FOLD, BetView, PokerSummary, Range
from commune.strategies.expert.poker.bullies import Bullies, stand_up
from commune.strategies.shark.poker.player import PokerShark

TRIALS = 1000
SIZES = (0.75, 2.0)  # Of the pot.


class PokerExpert(PokerShark):
    """Its own sizes and leanings are for no-limit games of two-card holes, played heads-up."""

    # What it adds to the worth of a call, for each chip that the call costs.
    stubbornness: Annotated[float, Range(0, 0.5)] = 0.15
    # What a raise must gain over a call, as a part of the pot.
    patience: Annotated[float, Range(0, 0.3)] = 0.1

    _trials = TRIALS
    _bullies: Bullies | None = None

    def bet(self, view: BetView) -> object:
        self._bullies = self._bullies or Bullies()
        if self._bullies.are_all_of(view) and (move := stand_up(view)) is not None:
            return move
        rules = view.rules
        is_duel = sum(map(bool, view.starting_stacks)) == 2 and not rules.is_cash
        if not (is_duel and rules.limit.value == "none" and rules.hole == 2):
            return super().bet(view)
        worth = self._bet_worths(view, SIZES)
        for move in worth.keys() - {CALL, FOLD}:
            worth[move] -= self.patience * view.pot
        worth[CALL] += self.stubbornness * view.to_call
        return max(worth, key=worth.__getitem__)

    def hand_ended(self, summary: Any) -> None:
        super().hand_ended(summary)
        if isinstance(summary, PokerSummary) and self._bullies is not None:
            self._bullies.watch(summary.history)
