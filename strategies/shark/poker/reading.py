"""Follows the betting of a hand, and keeps a range for every opponent."""

from collections.abc import Sequence
from typing import Any

from commune.strategies.shark.poker.bands import (
    ANY_HAND,
    ByBand,
    after_new_cards,
    loading_of,
    narrowed,
    settled_by_round,
)
from commune.strategies.shark.poker.habits import Choice, Habit, Setting

RERAISE = 0.03  # The further equity that each raise of a round is taken to need.
DEAD_CARD = 0.1  # The equity that each dead card costs, heads-up.
SMALL_PRICE = 0.22  # Seats often treat a bet of under 40% of the pot differently.
SIZES = {"MEAN_IT": 0.3, "GO_BIG": 0.75}  # As parts of the pot, or of the limit if that is less.
NEVER = (0.0,) * len(ANY_HAND)
_OPTIONAL = frozenset({"fold", "check", "call", "bet", "raise"})


class Reader:
    """One seat's picture of the others. Their habits last the game, and their ranges a hand."""

    def __init__(self, rules: Any, seat: int) -> None:
        self._seat = seat
        self._settled = settled_by_round(rules)
        self._loading = loading_of(rules)
        self._rules = rules
        self._sizes_vary = rules.limit.value != "fixed"
        self._dead_cards_hurt = rules.layout.value == "good-evil" and rules.split.value != "points"
        self._last_card = len(rules.reveal) - 1
        self._habits: dict[tuple[int, str, int], Habit] = {}
        self._hand, self._actions_read = -1, 0

    def follow(self, hand: Any, betting_round: int = 0) -> None:
        """Catches up with a view or a summary, and then with the cards of that round."""
        if hand.hand_number != self._hand:
            self._start(hand.hand_number, hand.starting_stacks, hand.stakes)
        history, self._cards = hand.history, hand
        for action in history[self._actions_read :]:
            self._read(*action)
        self._actions_read = len(history)
        self._turn_cards(betting_round)

    def _start(self, hand_number: int, stacks: Sequence[int], stakes: Any) -> None:
        self._hand, self._stacks, self._stakes = hand_number, list(stacks), stakes
        self._actions_read = self._round = self._pot = self._raises = 0
        self._bets = [0] * len(stacks)
        self.ranges: dict[int, ByBand] = {
            seat: ANY_HAND for seat, chips in enumerate(stacks) if chips and seat != self._seat
        }
        self._in_hand = {*self.ranges, self._seat}
        self.acted: set[int] = set()
        self._handicaps = [0.0] * len(stacks)

    def _turn_cards(self, betting_round: int) -> None:
        if betting_round <= self._round:
            return
        before, now = self._settled[self._round], self._settled[betting_round]
        for seat, weights in self.ranges.items():
            self.ranges[seat] = after_new_cards(weights, before, now)
        self._round, self._raises, self._bets = betting_round, 0, [0] * len(self._bets)
        self.acted = set()
        if self._dead_cards_hurt:
            self._count_dead_cards()

    def _count_dead_cards(self) -> None:
        """With more dead cards than the others, a seat needs more from the cards that it hides."""
        evil = {card.rank for card in self._cards.board[1::2][: self._round]}
        counts = [sum(card.rank in evil for card in dead) for dead in self._cards.dead_cards]
        total = counts[self._seat] + sum(counts[seat] for seat in self.ranges)
        scale = DEAD_CARD / max(len(self.ranges), 1) * 2 / (len(self.ranges) + 1)
        self._handicaps = [scale * (count * (len(self.ranges) + 1) - total) for count in counts]

    def _read(self, betting_round: int, seat: int, kind: str, chips: int, total: int) -> None:
        self._turn_cards(betting_round)
        if kind in _OPTIONAL and seat in self.ranges:
            self._narrow(seat, kind)
            self.acted.add(seat)
            if kind in ("bet", "raise"):
                self._read_size(seat, total)
        if kind in ("fold", "forfeit"):
            self.ranges.pop(seat, None)
            self._in_hand.discard(seat)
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
            staying, par = self._staying(seat, price), price + self._handicaps[seat]
            weights = staying.observe(weights, setting, par, kind != "fold")
        if kind != "fold" and self._could_raise(seat, owed):
            habit = self._raising(seat) if self._raises else self._betting(seat)
            weights = habit.observe(weights, setting, self._par(seat), kind in ("bet", "raise"))
        self.ranges[seat] = weights

    def _read_size(self, seat: int, total: int) -> None:
        """Many seats bet more with more. With those that do not, the lines drift out of the way."""
        owed, added = max(self._bets) - self._bets[seat], total - max(self._bets)
        full = min(self._pot + owed, self.limit or self._pot + owed, self._stacks[seat] - owed)
        for choice, part in SIZES.items() if self._sizes_vary else ():
            habit, did = self._habit(seat, choice, 0), added >= part * full
            self.ranges[seat] = habit.observe(
                self.ranges[seat], self._setting(), self._par(seat), did
            )
            if not did:
                break

    def _could_raise(self, seat: int, owed: int) -> bool:
        mine = self._stacks[seat]
        return mine > owed and sum(self._stacks) > mine and not self._is_capped(self._raises)

    def _is_capped(self, raises: int) -> bool:
        return bool(self.limit) and raises > self._rules.max_raises

    @property
    def limit(self) -> int | None:
        """The most that a raise may add in this round, if the pot or the stack is not the limit."""
        is_late = self._round >= self._rules.first_late_round
        most: int | None = self._stakes.late_max_bet if is_late else self._stakes.max_bet
        return most

    def would_stay(self, seat: int, price: float) -> ByBand:
        """For each band, the chance that the seat calls or raises a bet at those pot odds."""
        return self._staying(seat, price).chances(self._setting(), price + self._handicaps[seat])

    def would_bet(self, seat: int) -> ByBand:
        """For each band, the chance of more than a token bet if the seat is checked to."""
        setting, par = self._setting(), 1 / len(self._in_hand) + self._handicaps[seat]
        chances = self._betting(seat).chances(setting, par)
        if not self._sizes_vary:
            return chances
        return narrowed(chances, self._habit(seat, "MEAN_IT", 0).chances(setting, par))

    def would_raise(self, seat: int) -> ByBand:
        """For each band, the chance that the seat comes back over a raise of ours."""
        if self._is_capped(self._raises + 1):
            return NEVER
        habit = self._raising(seat)
        return habit.chances(self._setting(), self._par(seat) + RERAISE)

    def _setting(self) -> Setting:
        return self._settled[self._round], self._loading, max(len(self._in_hand) - 1, 1)

    def _par(self, seat: int) -> float:
        return 1 / len(self._in_hand) + RERAISE * self._raises + self._handicaps[seat]

    def _stage(self) -> int:
        """Habits differ between the first round, the later ones, and that after a declare."""
        return (self._round > 0) + (self._round > self._last_card)

    def _betting(self, seat: int) -> Habit:
        return self._habit(seat, "BET", self._stage())

    def _raising(self, seat: int) -> Habit:
        return self._habit(seat, "RAISE", 0)  # Too rare to learn for each stage.

    def _staying(self, seat: int, price: float) -> Habit:
        return self._habit(seat, "STAY", 2 * self._stage() + (price < SMALL_PRICE))

    def _habit(self, seat: int, choice: str, spot: int) -> Habit:
        key = seat, choice, spot
        if key not in self._habits:
            self._habits[key] = Habit(Choice[choice])
        return self._habits[key]
