"""Draws each poker move from the chances that a network gives it."""

from functools import cache
from importlib import resources

import numpy as np

from commune.core import CALL, FOLD, BetView, DeclareView, Strategy, raise_to
from commune.strategies.champion.betting import (
    CALLING,
    DECLARES,
    DECLARING,
    RAISING,
    size_up,
    spot_of,
)
from commune.strategies.champion.cards import describe_cards
from commune.strategies.expert.network import BITS, Array, odds_of

# Training keeps poor moves alive so as to learn about them. Play drops any whose chance is under
# this part of the likeliest's.
RARE = 1 / 16


@cache
def layers() -> list[Array]:
    file = resources.files("commune.strategies.champion") / "poker.npz"
    with file.open("rb") as stream, np.load(stream) as stored:
        return [matrix.astype(np.float64) for matrix in stored.values()]


def score_moves(inputs: Array) -> Array:
    """In whole numbers, which floats of this width add up exactly, in any order."""
    values = np.floor(inputs.astype(np.float64) * (1 << BITS))
    for matrix in layers()[:-1]:
        values = np.floor(np.maximum(values @ matrix, 0) / (1 << BITS))
    scores: Array = (values @ layers()[-1]).astype(np.int64) >> BITS
    return scores


class PokerChampion(Strategy):
    """It plays each hand by that hand alone, and alike against every opponent."""

    _seen: object = None
    _cards = np.zeros(0)

    def bet(self, view: BetView) -> object:
        move, total = self._choose(view)
        return raise_to(total) if move == RAISING else CALL if move == CALLING else FOLD

    def declare(self, view: DeclareView) -> object:
        return DECLARES[self._choose(view)[0] - DECLARING]

    def _choose(self, view: BetView | DeclareView) -> tuple[int, int]:
        """The move, with all raises as one, and the total of a raise."""
        seen = view.hand_number, view.round, view.hand, view.board, view.dead_cards
        if seen != self._seen:
            self._seen, self._cards = seen, np.array([describe_cards(view)], np.float32)
        now = size_up(spot_of(view), self._cards)
        scores = score_moves(now.inputs[0])
        odds = (odds_of(np.where(now.legal[0], scores, scores.min())) * now.legal[0]).tolist()
        sizes = odds[RAISING:DECLARING]
        odds[RAISING:DECLARING] = [sum(sizes)] + [0] * (len(sizes) - 1)
        move = self._draw(odds)
        return move, int(now.totals[0, self._draw(sizes)]) if move == RAISING else 0

    def _draw(self, odds: list[int]) -> int:
        least = RARE * max(odds)
        return self.rng.choices(range(len(odds)), [one * (one >= least) for one in odds])[0]
