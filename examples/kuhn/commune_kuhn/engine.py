"""The state machine of a game of Kuhn poker."""

from typing import TYPE_CHECKING

from commune.core.plugin import (
    FACE_DOWN,
    GAME_OVER,
    Deal,
    Engine,
    IllegalMove,
    Scene,
    SeatScene,
    Tally,
)
from commune_kuhn.views import BET, CARDS, PASS, KuhnSummary, KuhnView, Move

if TYPE_CHECKING:
    from commune_kuhn.variant import KuhnVariant

TABLE_COUNTERS = ("showdowns", "first_player_net")
SHOWDOWNS, FIRST_PLAYER_NET = range(len(TABLE_COUNTERS))
SEAT_COUNTERS = ("moves", "bets")
MOVES, BETS = range(len(SEAT_COUNTERS))

ANTE = 1
BY_CODE = {card.code: card for card in CARDS}
MOVE_CODES = {PASS: 0, BET: 1}  # They go into a run's digest, so they never change.


class KuhnEngine(Engine):
    def __init__(self, rules: "KuhnVariant", deal: Deal, tally: Tally) -> None:
        super().__init__(2)
        self._rules, self._deal, self._tally = rules, deal, tally
        self._summaries: tuple[KuhnSummary, ...] = ()
        self._chips = [0, 0]
        self._forfeited: int | None = None
        self._start_hand()

    def _start_hand(self) -> None:
        """Of the three cards, seat 0 gets the first in the shuffled deck and seat 1 the next."""
        self._deal.shuffle(self.hands, 52, 52)
        self._cards = [BY_CODE[code] for code in self._deal.cards[:52] if code in BY_CODE][:2]
        self._history: tuple[Move, ...] = ()
        self._paid = [ANTE, ANTE]
        self.actor = self._first = self.hands % 2

    def view(self) -> KuhnView:
        return KuhnView(
            rules=self._rules,
            earlier_hands=self._summaries,
            seat=self.actor,
            card=self._cards[self.actor],
            history=self._history,
        )

    def apply(self, move: object) -> int:
        if self.actor == GAME_OVER:
            raise IllegalMove("the game is over: no move is legal.")
        if not isinstance(move, Move):
            raise IllegalMove(f"a {type(move).__name__} is no move. Legal: PASS or BET.")
        seat, other = self.actor, 1 - self.actor
        self._tally.credit(seat, MOVES, 1)
        self._tally.credit(seat, BETS, move is BET)
        self._history += (move,)
        self._paid[seat] += move is BET
        if self._paid[seat] < self._paid[other]:
            self._end_hand(loser=seat, is_showdown=False)
        elif self._paid[seat] == self._paid[other] and len(self._history) > 1:
            self._end_hand(loser=self._cards.index(min(self._cards)), is_showdown=True)
        else:
            self.actor = other
        return MOVE_CODES[move]

    def _end_hand(self, *, loser: int, is_showdown: bool) -> None:
        net = tuple(self._paid[loser] * (-1 if seat == loser else 1) for seat in (0, 1))
        shown = tuple(self._cards) if is_showdown else ()
        self._summaries += (KuhnSummary(history=self._history, shown=shown, net=net),)
        self._chips = [chips + gain for chips, gain in zip(self._chips, net, strict=True)]
        self._tally.count(SHOWDOWNS, is_showdown)
        self._tally.count(FIRST_PLAYER_NET, net[self._first])
        self.hands += 1
        if self.hands == self._rules.hands or self._forfeited is not None:
            self.actor = GAME_OVER
        else:
            self._start_hand()

    def passive_move(self) -> Move:
        return PASS

    def forfeit(self, seat: int) -> None:
        if self.actor != GAME_OVER:
            self._forfeited = seat
            self._end_hand(loser=seat, is_showdown=False)

    def is_in(self, seat: int) -> bool:
        return seat != self._forfeited

    def summary(self, hand: int) -> KuhnSummary:
        return self._summaries[hand]

    def scene(self, seat: int | None = None) -> Scene:
        seats = [
            SeatScene(
                cards=(str(card) if seat in (None, holder) else FACE_DOWN,),
                status=f"net {self._chips[holder]:+}",
            )
            for holder, card in enumerate(self._cards)
        ]
        return Scene(seats=tuple(seats), status=f"pot {sum(self._paid)}")

    def place(self, seat: int) -> int:
        if self._forfeited is not None:
            return 2 if seat == self._forfeited else 1
        return 2 if self._chips[seat] < 0 else 1

    def chips(self, seat: int) -> int:
        return self._chips[seat]
