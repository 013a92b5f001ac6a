"""Foresees which side of a split pot each seat will declare."""

from collections.abc import Sequence

from commune.core import BOTH, HIGH, BetView, DeclareView

TRIALS = 80
SURE = 0.96  # No seat is taken to be more predictable than this.
PLAIN_AT_FIRST = 0.7


class Sides:
    """A plain seat goes where its cards look best, so the centre tells us much about it.

    A cunning one allows for the centre, and could go either way. Each declare that we see makes
    one of the two likelier.
    """

    def __init__(self) -> None:
        self._plain: dict[int, float] = {}
        self._leans: dict[int, float] = {}  # As last sampled in this hand.
        self._sampled_at: dict[int, int] = {}

    def goes_high(self, view: BetView | DeclareView, seat: int) -> float:
        turned = len(view.board)
        if self._sampled_at.get(seat) != turned and _is_telling(view):
            self._sampled_at[seat] = turned
            self._leans[seat] = min(max(view.leans_high(seat, TRIALS), 1 - SURE), SURE)
        return 0.5 + self._plain.get(seat, PLAIN_AT_FIRST) * (self._leans.get(seat, 0.5) - 0.5)

    def learn(self, declares: Sequence[object]) -> None:
        """Applies Bayes' rule to the declares of a finished hand."""
        for seat, lean in self._leans.items():
            if declares[seat] not in (None, BOTH):
                before = self._plain.get(seat, PLAIN_AT_FIRST)
                plain = before * (lean if declares[seat] is HIGH else 1 - lean)
                self._plain[seat] = min(max(plain / (plain + (1 - before) / 2), 1 - SURE), SURE)
        self._leans, self._sampled_at = {}, {}


def _is_telling(view: BetView | DeclareView) -> bool:
    """Whether enough is face up to be worth the sampling."""
    return len(view.board) == view.rules.centre_size or any(view.dead_cards)
