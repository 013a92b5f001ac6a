# cython: boundscheck=False, wraparound=False, cdivision=True, infer_types=True
# cc: -O3
"""Makes the discards of the seats in a sampled deal, quickly and without hindsight.

A seat keeps the cards that beat most random holes over some other ways to finish the centre.
It sees only the centre cards that were up when the discard was due.
"""

from collections.abc import MutableSequence, Sequence
from functools import lru_cache
from itertools import accumulate

import cython

from commune.core.cards.stream import Key, Stream
from commune.core.poker.equity.stock import Stock
from commune.core.poker.rules.judge import Judge
from commune.core.poker.rules.shape import Shape

if not cython.compiled:  # Compiled, these come from keeping.pxd.
    from commune.core.cards.ranking import card_bit, card_count

    RIVALS = 16  # The most random holes on each runout.
    SLOTS = 4099  # A prime, well above the 1,431 holes of two cards.
    NO_LOW = 0x50000000  # Above every high.

# The runouts that a choice is judged on.
FOR_ONE_DEAL = 6  # On a centre that is itself sampled. All seats then err alike.
FEWEST, MOST = 24, 64  # On a known centre. The fewest go once through the deck after a flop.
MOST_REMEMBERED = 1024
TRIALS_A_RUNOUT = 20


def kept_at_showdown(
    shape: Shape, centre: Sequence[int], holes: Sequence[int], stream: Stream
) -> list[int]:
    """Of whole holes, given the code of each card of the whole centre."""
    discarding: Discarding = Discarding()
    for place in range(min(len(centre), 12)):
        discarding.centre[place] = card_bit(centre[place])
    discarding.prepare(shape, discarding.centre, shape.centre_size, 0, stream)
    return [discarding.so_far(hole) for hole in holes]


class Discarding:
    """Every discard of a hand: those due on the `turned` centre cards, and those due later."""

    def __init__(self) -> None:
        if not cython.compiled:
            self.centre = [0] * 12  # Room for a caller that has no array of its own.

    def prepare(
        self,
        shape: Shape,
        centre: Sequence[int],
        turned: cython.int,
        trials: cython.int,
        stream: Stream,
    ) -> None:
        final, leaves = shape.after_discards, shape.hole
        most = MOST_REMEMBERED if final.hole <= 2 else MOST
        runouts = min(max(trials // TRIALS_A_RUNOUT, FEWEST), most)
        self._due: list[Keeper] = []
        self._later: list[Keeper] = []
        keeper: Keeper
        for shown, count in zip(accumulate(shape.reveal), shape.discards, strict=True):
            leaves -= count
            if count and shown > turned:
                self._later.append(Keeper(final, shown, leaves, FOR_ONE_DEAL, stream))
            elif count and shown:
                keeper = Keeper(final, shown, leaves, runouts, stream)
                keeper.look_at(centre)
                self._due.append(keeper)
            elif count:
                self._due.append(_before_any_card(final, leaves, most))

    def so_far(self, hole: cython.ulonglong) -> cython.ulonglong:
        keeper: Keeper
        for keeper in self._due:
            hole = keeper.keep(hole)
        return hole

    def finish(self, holes: MutableSequence[int], seats: cython.int, centre: Sequence[int]) -> None:
        keeper: Keeper
        for keeper in self._later:
            keeper.look_at(centre)
            for seat in range(seats):
                holes[seat] = keeper.keep(holes[seat])


class Keeper:
    """One discard, which comes when `shown` centre cards are up and `leaves` that many cards."""

    def __init__(self, final: Shape, shown: int, leaves: int, runouts: int, stream: Stream) -> None:
        if not cython.compiled:
            self._centre, self._known, self._scores = [0] * 12, [0] * SLOTS, [0.0] * SLOTS
        self._shown, self._leaves, self._size = shown, leaves, final.hole
        self._remembers = final.hole <= 2 and runouts > FOR_ONE_DEAL
        self._rivals = min(runouts, RIVALS)
        self._runouts = [Runout(final) for _ in range(runouts)]
        self._deck: Stock = Stock(~final.card_sets[0] & 2**64 - 1, stream)
        self._holes: Stock = Stock(self._deck.seen, stream)
        self._top = 0

    def look_at(self, centre: Sequence[int]) -> None:
        face_up: cython.ulonglong = 0
        for place in range(self._shown):
            self._centre[place] = centre[place]
            face_up |= centre[place]
        self.deal_runouts(face_up)

    def deal_runouts(self, face_up: cython.ulonglong) -> None:
        runout: Runout
        for runout in self._runouts:
            judge: Judge = runout.judge
            judge.clear()
            for place in range(self._shown):
                judge.lay(self._centre[place])
            runout.cards = face_up
            while judge.turned < judge.centre_size:
                card: cython.ulonglong = self._next_card()
                if not card & runout.cards:
                    runout.cards |= card
                    judge.lay(card)
            rival: cython.int = 0
            while rival < self._rivals:
                self._holes.shuffle(0, self._size)
                hole: cython.ulonglong = self._holes.take(0, self._size)
                if not hole & runout.cards:
                    runout.seat(rival, hole)
                    rival += 1

    def _next_card(self) -> cython.ulonglong:
        """None comes twice until all have come, so that a few runouts count a draw's outs well."""
        self._top = (self._top + 1) % self._deck.size
        self._deck.shuffle(self._top, self._top + 1)
        return self._deck.cards[self._top]

    def keep(self, hole: cython.ulonglong) -> cython.ulonglong:
        """With another discard to come, the lowest of the spare cards go, as by default."""
        if card_count(hole) <= self._leaves:
            return hole
        self._best_score = -1.0
        self._search(0, hole, self._size)
        code: cython.int = 53
        while card_count(self._best) < self._leaves:
            self._best |= hole & card_bit(code)
            code -= 1
        return self._best

    def _search(self, kept: cython.ulonglong, rest: cython.ulonglong, more: cython.int) -> None:
        if not more:
            score: cython.double = self._recall(kept) if self._remembers else self._score(kept)
            if score > self._best_score:
                self._best, self._best_score = kept, score
        while more and rest:
            card: cython.ulonglong = rest & ~(rest - 1)
            rest ^= card
            self._search(kept | card, rest, more - 1)

    def _recall(self, kept: cython.ulonglong) -> cython.double:
        slot: cython.int = kept % SLOTS
        while self._known[slot] and self._known[slot] != kept:
            slot = (slot + 1) % SLOTS
        if not self._known[slot]:
            self._known[slot] = kept
            twin: cython.ulonglong = kept if self._shown else _with_suits_sorted(kept)
            self._scores[slot] = self._score(kept) if twin == kept else self._recall(twin)
        return self._scores[slot]

    def _score(self, kept: cython.ulonglong) -> cython.double:
        runout: Runout
        points: cython.int = 0
        count: cython.int = 0
        for runout in self._runouts:
            if not kept & runout.cards:
                points += runout.points(kept, self._rivals)
                count += 1
        return 1.0 * points / max(count, 1)


class Runout:
    """A whole centre, and what some random holes make on each side of the pot."""

    def __init__(self, final: Shape) -> None:
        if not cython.compiled:
            self._values = [0] * (16 * RIVALS)
        self.judge: Judge = Judge(final)
        self._sides = self.judge.boards or 1 + self.judge.is_split
        self.cards = 0

    def seat(self, rival: cython.int, hole: cython.ulonglong) -> None:
        for side in range(self._sides):
            self._values[side * RIVALS + rival] = self._value(hole, side)

    def points(self, hole: cython.ulonglong, rivals: cython.int) -> cython.int:
        """Two for each side won from each rival, and one for a tie."""
        points: cython.int = 0
        at: cython.int
        for side in range(self._sides):
            value: cython.int = self._value(hole, side)
            for at in range(side * RIVALS, side * RIVALS + rivals):
                points += (value > self._values[at]) + (value >= self._values[at])
        return points

    def _value(self, hole: cython.ulonglong, side: cython.int) -> cython.int:
        if self.judge.boards:
            return self.judge.high_on(hole, side)
        if side:  # Between two hands with no low, that half goes to the better high.
            return self.judge.low(hole) or self.judge.high(hole) - NO_LOW
        return self.judge.high(hole)


@lru_cache(maxsize=16)
def _before_any_card(final: Shape, leaves: int, runouts: int) -> Keeper:
    """Its runouts are fixed, so what it remembers from other games changes no answer."""
    keeper: Keeper = Keeper(final, 0, leaves, runouts, Key().stream(0))
    keeper.deal_runouts(0)
    return keeper


def _with_suits_sorted(cards: cython.ulonglong) -> cython.ulonglong:
    suits = sorted([cards >> 16 * suit & 0xFFFF for suit in range(4)], reverse=True)
    return suits[0] | suits[1] << 16
