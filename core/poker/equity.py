# cython: boundscheck=False, wraparound=False, cdivision=True
# cc: -O3
"""Estimates a hand's share of the pot by dealing out the unseen cards many times."""

from collections.abc import MutableSequence, Sequence

import cython
from attrs import frozen

from commune.core.cards.card import Card
from commune.core.cards.stream import Stream
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between
from commune.core.poker.judge import Judge
from commune.core.poker.percentiles import Percentiles
from commune.core.poker.shape import Shape, check_one_deck
from commune.core.poker.stock import Sevens, Stock

if not cython.compiled:  # Compiled, these come from equity.pxd.
    from commune.core.cards.ranking import card_count, card_set, single

    SAMPLE = 128  # Holes dealt to find where a range ends.
    BATCH = 1024  # Trials between such samples.
    MAX_REDEALS = 400  # Cards already dealt can leave a range empty.
    GAGUINE = 0x50000000  # Above every high and every low.

MAX_TRIALS = 10**9


@frozen
class Equity:
    """What a hand can expect if all stay to the showdown and cards speak. Ties count in part."""

    share: float  # Of the whole pot.
    high: float  # The chance of the best high hand.
    low: float  # The chance of the best valid low.
    scoop: float  # The chance of being alone best on every side that pays.


def estimate_equity(
    shape: Shape,
    hole: Sequence[Card],
    centre: Sequence[Card],
    opponents: int,
    trials: int,
    stream: Stream,
    exposed: Sequence[Sequence[Card]] | None = None,
    gone: Sequence[Card] = (),
    ranges: Sequence[float] | None = None,
) -> Equity:
    """The equity of a hole, given the centre so far, in turn-up order.

    `exposed` gives each opponent's face-up hole cards; their others are then known to be live.
    `gone` is any other cards known to be out of play. `ranges` gives each opponent a fraction:
    0.2 deals them only the best fifth of holes, by the hand made with the centre so far. In a
    split game a hole is as good as its better side.
    """
    if stream is None:
        raise TypeError("equity needs a stream to sample from.")
    require_between("trials", trials, 1, MAX_TRIALS)
    rollouts: Rollouts = Rollouts(shape, opponents)
    rollouts.set_cards(hole, centre, exposed, gone, stream)
    if ranges is not None:
        rollouts.set_ranges(ranges)
    return rollouts.play(trials)


def estimate_lean(
    shape: Shape,
    hole: Sequence[Card],
    centre: Sequence[Card],
    trials: int,
    stream: Stream,
    exposed: Sequence[Card],
    gone: Sequence[Card],
) -> float:
    """The chance that an opponent who shows those cards ends up stronger for high than for low."""
    require_between("trials", trials, 1, MAX_TRIALS)
    rollouts: Rollouts = Rollouts(shape, 1)
    rollouts.set_cards(hole, centre, [exposed], gone, stream)
    usual, lows = Percentiles(shape), 0
    for _ in range(trials):
        rollouts._deal()
        theirs: cython.ulonglong = rollouts._holes[0]
        lows += usual.prefers_low(rollouts._final.high(theirs), rollouts._final.low(theirs))
    return 1 - lows / trials


class Sample:
    """The values of some random holes, to find the least high and low of a range."""

    def __init__(self) -> None:
        self.size = self.least_high = self.least_low = 0
        if not cython.compiled:
            self._highs, self._lows = [0] * SAMPLE, [0] * SAMPLE
            self._best_highs, self._best_lows = [0] * SAMPLE, [0] * SAMPLE

    def add(self, high: cython.int, low: cython.int) -> None:
        self._highs[self.size], self._lows[self.size] = high, low
        _insert(self._best_highs, self.size, high)
        _insert(self._best_lows, self.size, low)
        self.size += 1

    def cut(self, fraction: cython.double) -> None:
        """Goes down the highs and the lows in step, until that part of the holes is inside."""
        shallow: cython.int = 0
        deep: cython.int = self.size - 1
        while shallow < deep:
            middle: cython.int = (shallow + deep) // 2
            if self._cut_at(middle) >= fraction * self.size:
                deep = middle
            else:
                shallow = middle + 1
        self._cut_at(deep)

    def _cut_at(self, depth: cython.int) -> cython.int:
        place: cython.int
        inside: cython.int = 0
        self.least_high = self._best_highs[depth]
        self.least_low = max(self._best_lows[depth], 1)
        for place in range(self.size):
            inside += self._highs[place] >= self.least_high or self._lows[place] >= self.least_low
        return inside


class Rollouts:
    """One estimate: what is known of the deal, and the totals of the trials so far."""

    def __init__(self, shape: Shape, opponents: int) -> None:
        if not cython.compiled:
            self._centre = [0] * 12
            self._exposed, self._holes, self._hidden = [0] * 22, [0] * 22, [0] * 22
            self._least_high, self._least_low, self._ranges = [0] * 22, [0] * 22, [0.0] * 22
        self._now, self._final = Judge(shape), Judge(shape)
        most: cython.int = min(22, (52 - self._now.centre_size) // self._now.hole_size - 1)
        require_between("opponents", opponents, 1, most)
        self._opponents = opponents
        sevens: cython.bint = self._now.hole_size == 2 and self._now.centre_size == 5
        self._is_sevens = sevens and self._now.is_plain and not self._now.is_split
        self._has_ranges = False
        self._share = self._high = self._low = self._scoop = 0.0

    def set_cards(
        self,
        hole: Sequence[Card],
        centre: Sequence[Card],
        exposed: Sequence[Sequence[Card]] | None,
        gone: Sequence[Card],
        stream: Stream,
    ) -> None:
        opponent: cython.int
        if len(hole) != self._now.hole_size or len(centre) > self._now.centre_size:
            raise InputError(
                f"equity needs {self._now.hole_size} hole cards and at most "
                f"{self._now.centre_size} centre cards, not {len(hole)} and {len(centre)}."
            )
        for card in centre:
            if self._now.turned < self._now.centre_size:
                self._centre[self._now.turned] = single(card)
                self._now.lay(self._centre[self._now.turned])
        self._hole, self._face_up, self._barred = card_set(hole), card_set(centre), 0
        for opponent in range(self._opponents):
            self._hidden[opponent] = self._now.hole_size
        seen = [*hole, *centre, *gone]
        if exposed is not None:
            self._expose(exposed)
            seen += [card for cards in exposed for card in cards]
        known: cython.ulonglong = card_set(seen)
        self._stock = Stock(known, stream)
        if self._stock.size + len(seen) != 52:
            check_one_deck(seen)
        self._check_stock(known)

    def _expose(self, exposed: Sequence[Sequence[Card]]) -> None:
        opponent: cython.int
        if len(exposed) != self._opponents:
            raise InputError(f"give the exposed cards of each of {self._opponents} opponents.")
        self._barred = self._now.dead
        for opponent in range(self._opponents):
            self._exposed[opponent] = card_set(exposed[opponent])
            self._hidden[opponent] -= card_count(self._exposed[opponent])
            if self._hidden[opponent] < 0:
                raise InputError(f"an opponent has only {self._now.hole_size} cards to expose.")
            self._is_sevens = self._is_sevens and not self._exposed[opponent]

    def _check_stock(self, seen: cython.ulonglong) -> None:
        opponent: cython.int
        hidden: cython.int = 0
        for opponent in range(self._opponents):
            hidden += self._hidden[opponent]
        live: cython.int = 52 - card_count(seen | self._barred)
        if hidden > live or hidden + self._now.centre_size - self._now.turned > self._stock.size:
            raise InputError(f"too few cards are left to deal {self._opponents} opponents in.")

    def set_ranges(self, ranges: Sequence[float]) -> None:
        opponent: cython.int
        if len(ranges) != self._opponents:
            raise InputError(f"give a range for each of {self._opponents} opponents.")
        for opponent in range(self._opponents):
            fraction = ranges[opponent]
            if not 0 < fraction <= 1:
                raise InputError(f"a range is a fraction above 0 and up to 1, not {fraction}.")
            self._ranges[opponent] = fraction
            self._has_ranges = self._has_ranges or fraction < 1
        self._sample = Sample()

    def play(self, trials: cython.int) -> Equity:
        sevens: Sevens | None = None
        if self._is_sevens and not self._has_ranges:
            sevens = Sevens(self._stock, self._hole, self._face_up, self._opponents)
        left: cython.int = trials
        while left > 0:
            batch: cython.int = min(left, BATCH)
            left -= batch
            if sevens is None:
                self._play_judged(batch)
            else:
                sevens.play(batch)
                self._share = self._high = sevens.pots_won()
                self._scoop = sevens.wins[1]
            if cython.compiled:
                PyErr_CheckSignals()  # type: ignore[name-defined]  # noqa: F821
        return Equity(
            self._share / trials, self._high / trials, self._low / trials, self._scoop / trials
        )

    def _play_judged(self, trials: cython.int) -> None:
        if self._has_ranges:
            self._measure_ranges()
        for _ in range(trials):
            self._deal()
            self._settle()

    def _deal(self) -> None:
        """Holes come first: dead cards are barred from them, but not from the centre."""
        opponent: cython.int
        place: cython.int
        top: cython.int = 0
        for opponent in range(self._opponents):
            for _ in range(MAX_REDEALS):
                hole: cython.ulonglong = self._deal_hole(opponent, top)
                if (
                    not self._least_high[opponent]
                    or self._now.high(hole) >= self._least_high[opponent]
                    or self._now.low(hole) >= self._least_low[opponent]
                ):
                    break
            self._holes[opponent] = hole
            top += self._hidden[opponent]
        stop: cython.int = top + self._now.centre_size - self._now.turned
        self._stock.shuffle(top, stop)
        self._final.clear()
        for place in range(self._now.turned):
            self._final.lay(self._centre[place])
        for place in range(top, stop):
            self._final.lay(self._stock.cards[place])

    def _deal_hole(self, opponent: cython.int, top: cython.int) -> cython.ulonglong:
        place: cython.int
        stop: cython.int = top + self._hidden[opponent]
        self._stock.shuffle(top, stop)
        for place in range(top, stop if self._barred else top):
            while self._stock.cards[place] & self._barred:
                self._stock.shuffle(place, stop)
        return self._exposed[opponent] | self._stock.take(top, stop)

    def _settle(self) -> None:
        opponent: cython.int
        my_high: cython.int = self._value(self._hole, False)
        my_low: cython.int = self._value(self._hole, True)
        best_high: cython.int = my_high
        best_low: cython.int = my_low
        high_ways: cython.int = 1
        low_ways: cython.int = 1
        for opponent in range(self._opponents):
            high: cython.int = self._value(self._holes[opponent], False)
            low: cython.int = self._value(self._holes[opponent], True)
            best_high, best_low = max(best_high, high), max(best_low, low)
            high_ways += high == my_high
            low_ways += low == my_low
        high_part: cython.double = 1.0 * (my_high == best_high) / high_ways
        low_part: cython.double = 1.0 * (my_low == best_low and my_low > 0) / low_ways
        share: cython.double = (high_part + low_part) / 2 if best_low else high_part
        self._high += high_part
        self._low += low_part
        self._share += share
        self._scoop += share == 1

    def _value(self, hole: cython.ulonglong, low: cython.bint) -> cython.int:
        if low and not self._final.is_split:
            return 0
        if self._final.gaguine and not self._final.live(hole):
            return GAGUINE + self._final.gaguine_lead(hole)
        return self._final.low(hole) if low else self._final.high(hole)

    def _measure_ranges(self) -> None:
        opponent: cython.int
        for opponent in range(self._opponents):
            if self._ranges[opponent] < 1:
                self._sample.size = 0
                for _ in range(SAMPLE):
                    hole: cython.ulonglong = self._deal_hole(opponent, 0)
                    self._sample.add(self._now.high(hole), self._now.low(hole))
                self._sample.cut(self._ranges[opponent])
                self._least_high[opponent] = self._sample.least_high
                self._least_low[opponent] = self._sample.least_low


def _insert(ordered: MutableSequence[int], count: cython.int, value: cython.int) -> None:
    """Adds a value to the first `count` of an array, which are in falling order."""
    while count and ordered[count - 1] < value:
        ordered[count] = ordered[count - 1]
        count -= 1
    ordered[count] = value
