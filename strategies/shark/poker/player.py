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
from commune.strategies.shark.poker.sides import Sides

TRIALS = 200
SIZES = (0.5, 1.1)  # Of the pot.
COMMITTED = 0.4  # A raise of more than this part of the stack might as well be all of it.
SHORT = 9  # With this many big blinds or fewer, the only raise is all-in.


class PokerShark(Strategy):
    """Reads ranges from the betting, learns each seat's habits, and prices every move.

    It needs no rule for bluffing: a weak hand bets whenever the folds are worth the price, and a
    seat that calls it down is soon expected to fold less.
    """

    # How much of the betting in the rounds to come is counted now, as implied odds.
    implied_odds: Annotated[float, Range(0, 1.5)] = 0.4
    # What a raise must gain over a call, per chip added and per round still to be played.
    raise_margin: Annotated[float, Range(-0.05, 0.2)] = 0.05
    # The part of a deep stack that it would pay to avoid tossing a coin for all of it.
    stack_care: Annotated[float, Range(0, 0.5)] = 0.18

    _planner: "Planner | None" = None
    _trials = TRIALS

    def bet(self, view: BetView) -> object:
        worth = self._bet_worths(view, SIZES)
        return max(worth, key=worth.__getitem__)

    def _bet_worths(self, view: BetView, sizes: tuple[float, ...]) -> dict[object, float]:
        planner = self._planner_for(view)
        _, rivals = planner.plan(view)
        prospects = Prospects(view, planner.reader, rivals, self.implied_odds, self.stack_care)
        worth: dict[object, float] = {CALL: prospects.of_calling(), FOLD: 0.0}
        margin = self.raise_margin * (view.rules.rounds - view.round)
        all_in = _all_in_total(view)
        for total in _raise_sizes(view, all_in, sizes):
            # A bigger pot is harder to play later, but only while there are chips behind.
            exposed = max(min(total - max(view.bets), all_in - total), 0)
            worth[raise_to(total)] = prospects.of_raising(total) - margin * exposed
        return worth

    def declare(self, view: DeclareView) -> object:
        side, _ = self._planner_for(view).plan(view)
        return side or view.stronger_side()

    def hand_ended(self, summary: Any) -> None:
        super().hand_ended(summary)
        if isinstance(summary, PokerSummary) and self._planner is not None:
            self._planner.learn(summary)

    def _planner_for(self, view: BetView | DeclareView) -> "Planner":
        if (
            self._planner is None or self._planner.game != view.rules.name
        ):  # As a mixed game moves on.
            self._planner = Planner(view.rules, view.seat, self._trials)
        return self._planner


class Planner:
    """Keeps what is known of the others, and the matchups, which are costly to work out."""

    def __init__(self, rules: Any, seat: int, trials: int) -> None:
        self._trials, self.game = trials, rules.name
        self.reader, self._sides = Reader(rules, seat), Sides()
        self._cards: object = None
        self._chances: dict[object, Any] = {}
        self._matchups: dict[object, dict[object, Matchup]] = {}

    def plan(self, view: BetView | DeclareView) -> tuple[object, list[Rival]]:
        """The declare that wins most against the ranges as they stand, and the rivals under it."""
        self.reader.follow(view, view.round)
        ranges = self.reader.ranges
        by_seat = {seat: self._against(view, seat) for seat in ranges}
        plans = [
            (side, [Rival(seat, ranges[seat], by_seat[seat][side]) for seat in ranges])
            for side in next(iter(by_seat.values()))
        ]
        if len(plans) == 1:
            return plans[0]
        settled = settled_by_round(view.rules)[view.round]
        return max(plans, key=lambda plan: share_against(plan[1], settled))

    def learn(self, summary: PokerSummary) -> None:
        if summary.rules.name != self.game:
            return
        self.reader.follow(summary)
        self._sides.learn(summary.declares)

    def _against(self, view: BetView | DeclareView, seat: int) -> dict[object, Matchup]:
        """Seats that show the same dead cards, which is usually none, share one sample."""
        cards = view.hand_number, view.board
        if cards != self._cards:
            self._cards, self._chances, self._matchups = cards, {}, {}
        key = seat, view.declares[seat]
        if key not in self._matchups:
            dead = view.dead_cards[seat]
            if dead not in self._chances:
                self._chances[dead] = view.chances(self._trials, opponents=[seat])
            self._matchups[key] = matchups(view, seat, self._chances[dead], self._sides)
        return self._matchups[key]


def _all_in_total(view: BetView) -> int:
    """The total for the round that leaves us, or every opponent, with no chips."""
    reach = [stack + bet for stack, bet in zip(view.stacks, view.bets, strict=True)]
    return min(reach[view.seat], max(reach[seat] for seat in view.opponents))


def _raise_sizes(view: BetView, all_in: int, sizes: tuple[float, ...]) -> list[int]:
    """The totals worth weighing: a small raise and a large one, or a push when short."""
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or most is None:
        return []
    totals = [round(max(view.bets) + size * (view.pot + view.to_call)) for size in sizes]
    if view.stakes.max_bet:
        totals[-1] = most
    elif all_in <= SHORT * view.stakes.big_blind:
        totals = [all_in]
    totals = [all_in if total > COMMITTED * all_in else total for total in totals]
    return sorted({max(min(total, most), least) for total in totals})
