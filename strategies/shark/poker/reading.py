"""Follows the betting of a hand, and keeps a range for every opponent."""

from collections.abc import Sequence
from typing import Any

from commune.strategies.shark.poker.bands import ANY_HAND, ByBand, after_new_cards, settled_by_round
from commune.strategies.shark.poker.habits import Choice, Habit, Setting

RERAISE = 0.03  # The further equity that each raise of a round is taken to need.
SMALL_PRICE = 0.22  # Seats often treat a bet of under 40% of the pot differently.
_OPTIONAL = frozenset({"fold", "check", "call", "bet", "raise"})


class Reader:
    """One seat's picture of the others. Their habits last the game, and their ranges a hand."""

    def __init__(self, rules: Any, seat: int) -> None:
        self._seat = seat
        self._settled = settled_by_round(rules)
        self._is_split = rules.split.value != "none"
        self._last_card = len(rules.reveal) - 1
        self._habits: dict[tuple[int, str, int], Habit] = {}
        self._hand = -1

    def follow(self, hand: Any, betting_round: int = 0) -> None:
        """Catches up with a view or a summary, and then with the cards of that round."""
        if hand.hand_number != self._hand:
            self._start(hand.hand_number, hand.starting_stacks)
        history = hand.history
        for action in history[self._actions_read :]:
            self._read(*action)
        self._actions_read = len(history)
        self._turn_cards(betting_round)

    def _start(self, hand_number: int, stacks: Sequence[int]) -> None:
        self._hand, self._stacks = hand_number, list(stacks)
        self._actions_read = self._round = self._pot = self._raises = 0
        self._bets = [0] * len(stacks)
        self.ranges: dict[int, ByBand] = {
            seat: ANY_HAND for seat, chips in enumerate(stacks) if chips and seat != self._seat
        }
        self._players = len(self.ranges) + 1
        self.acted: set[int] = set()

    def _turn_cards(self, betting_round: int) -> None:
        if betting_round <= self._round:
            return
        before, now = self._settled[self._round], self._settled[betting_round]
        for seat, weights in self.ranges.items():
            self.ranges[seat] = after_new_cards(weights, before, now)
        self._round, self._raises, self._bets = betting_round, 0, [0] * len(self._bets)
        self.acted = set()

    def _read(self, betting_round: int, seat: int, kind: str, chips: int, total: int) -> None:
        self._turn_cards(betting_round)
        if kind in _OPTIONAL and seat in self.ranges:
            self._narrow(seat, kind)
            self.acted.add(seat)
        if kind in ("fold", "forfeit"):
            self.ranges.pop(seat, None)
            self._players -= 1
        self._raises += kind in ("bet", "raise")
        self._pot += chips
        self._stacks[seat] -= chips
        self._bets[seat] = total

    def _narrow(self, seat: int, kind: str) -> None:
        """A move answers up to two questions: whether to stay in, and then whether to raise."""
        weights, setting = self.ranges[seat], self._setting()
        owed = min(max(self._bets) - self._bets[seat], self._stacks[seat])
        if owed:
            price = owed / (self._pot + owed)
            staying = self._staying(seat, price)
            weights = staying.observe(weights, setting, price, kind != "fold")
        if kind != "fold" and self._could_raise(seat, owed):
            habit = self._habit(seat, "RAISE" if self._raises else "BET", self._stage())
            weights = habit.observe(weights, setting, self._par(), kind in ("bet", "raise"))
        self.ranges[seat] = weights

    def _could_raise(self, seat: int, owed: int) -> bool:
        mine = self._stacks[seat]
        return mine > owed and sum(self._stacks) > mine and self._raises < 4

    def would_stay(self, seat: int, price: float) -> ByBand:
        """For each band, the chance that the seat calls or raises a bet at those pot odds."""
        return self._staying(seat, price).chances(self._setting(), price)

    def would_bet(self, seat: int) -> ByBand:
        habit = self._habit(seat, "BET", self._stage())
        return habit.chances(self._setting(), 1 / self._players)

    def would_raise(self, seat: int) -> ByBand:
        habit = self._habit(seat, "RAISE", self._stage())
        return habit.chances(self._setting(), self._par() + RERAISE)

    def _setting(self) -> Setting:
        return self._settled[self._round], self._is_split, max(self._players - 1, 1)

    def _par(self) -> float:
        return 1 / self._players + RERAISE * self._raises

    def _stage(self) -> int:
        """Habits are kept apart for the first round, the later ones, and the one after a declare."""
        return (self._round > 0) + (self._round > self._last_card)

    def _staying(self, seat: int, price: float) -> Habit:
        return self._habit(seat, "STAY", 2 * self._stage() + (price < SMALL_PRICE))

    def _habit(self, seat: int, choice: str, spot: int) -> Habit:
        key = seat, choice, spot
        if key not in self._habits:
            self._habits[key] = Habit(Choice[choice])
        return self._habits[key]
