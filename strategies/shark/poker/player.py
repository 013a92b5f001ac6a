"""Chooses each poker move: the one worth most against the ranges that the betting has left."""

from typing import Annotated, Any

from commune.core import (
    CALL,
    FOLD,
    BetView,
    DeclareView,
    PokerSummary,
    Range,
    Strategy,
    raise_to,
)
from commune.strategies.shark.poker.bands import settled_by_round
from commune.strategies.shark.poker.matchups import Matchup, matchups
from commune.strategies.shark.poker.prospects import Prospects, Rival, share_against
from commune.strategies.shark.poker.reading import Reader

TRIALS = 200
SIZES = (0.5, 1.0)  # Of the pot.
COMMITTED = 0.4  # A raise of more than this part of the stack might as well be all of it.
SHORT = 9  # With this many big blinds or fewer, the only raise is all-in.


class PokerShark(Strategy):
    """Reads ranges from the betting, learns each seat's habits, and prices every move."""

    # How much of the betting in the rounds to come is counted now, as implied odds.
    implied_odds: Annotated[float, Range(0, 1.5)] = 0.5
    # What a raise must gain over a call, as a part of the chips that it adds.
    raise_margin: Annotated[float, Range(-0.2, 0.5)] = 0.05
    # The edge needed to stake every chip. The better player can wait for a better spot.
    stack_care: Annotated[float, Range(0, 0.5)] = 0.05

    _reader: Reader | None = None
    _moment: tuple[Any, ...] = ()

    def bet(self, view: BetView) -> object:
        _, rivals = self._best_plan(view)
        assert self._reader is not None
        prospects = Prospects(view, self._reader, rivals, self.implied_odds)
        stack, mine = view.stack, view.bets[view.seat]
        best: object = CALL
        most = prospects.of_calling() - self.stack_care * view.to_call**2 / stack
        if most < 0 and view.to_call:
            best, most = FOLD, 0.0
        for total in _raise_sizes(view):
            cost = total - mine
            margin = self.raise_margin * (cost - view.to_call) + self.stack_care * cost**2 / stack
            worth = prospects.of_raising(total) - margin
            if worth > most:
                best, most = raise_to(total), worth
        return best

    def declare(self, view: DeclareView) -> object:
        return self._best_plan(view)[0] or view.stronger_side()

    def hand_ended(self, summary: Any) -> None:
        super().hand_ended(summary)
        if isinstance(summary, PokerSummary) and self._reader is not None:
            self._reader.follow(summary)

    def _best_plan(self, view: BetView | DeclareView) -> tuple[object, list[Rival]]:
        """The declare that wins most against the ranges as they stand, and the rivals under it."""
        if self._reader is None:
            self._reader = Reader(view.rules, view.seat)
        self._reader.follow(view, view.round)
        ranges = self._reader.ranges
        by_seat = {seat: self._matchups(view, seat) for seat in ranges}
        plans = [
            (side, [Rival(seat, ranges[seat], by_seat[seat][side]) for seat in ranges])
            for side in next(iter(by_seat.values()))
        ]
        if len(plans) == 1:
            return plans[0]
        settled = settled_by_round(view.rules)[view.round]
        return max(plans, key=lambda plan: share_against(plan[1], settled))

    def _matchups(self, view: BetView | DeclareView, seat: int) -> dict[Any, Matchup]:
        """Sampling is the costly part, so it is done once for each state of the cards."""
        moment = view.hand, view.board
        if moment != self._moment:
            self._moment = moment
            self._sampled: dict[Any, Any] = {}
            self._known: dict[Any, dict[Any, Matchup]] = {}
        dead = view.dead_cards[seat]
        key = dead, view.declares[seat]
        if key not in self._known:
            if dead not in self._sampled:
                self._sampled[dead] = self._sample(view, seat)
            self._known[key] = matchups(view, seat, self._sampled[dead])
        return self._known[key]

    def _sample(self, view: BetView | DeclareView, seat: int) -> Any:
        return view.chances(TRIALS, opponents=[seat])


def _raise_sizes(view: BetView) -> list[int]:
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or most is None:
        return []
    stacks, bets = view.stacks, view.bets
    covered = max(stacks[seat] + bets[seat] for seat in view.opponents)
    most = max(least, min(most, covered))
    if most <= SHORT * view.stakes.big_blind and not view.round and not view.stakes.max_bet:
        return [most]
    totals = {round(max(bets) + size * (view.pot + view.to_call)) for size in SIZES}
    return sorted({most if total > COMMITTED * most else max(total, least) for total in totals})
