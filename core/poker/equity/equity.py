# cython: boundscheck=False, wraparound=False, cdivision=True
# cc: -O3
"""Estimates a hand's share of the pot by dealing out the unseen cards many times."""

from collections.abc import Sequence

import cython

from commune.core.cards.card import Card
from commune.core.cards.stream import Stream
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between
from commune.core.poker.equity.holes import SAMPLE_SIZE, Listed, Sample
from commune.core.poker.equity.keeping import Discarding
from commune.core.poker.equity.partial_holes import read_partial
from commune.core.poker.equity.percentiles import Percentiles
from commune.core.poker.equity.ranges import parse_range
from commune.core.poker.equity.stock import Sevens, Stock
from commune.core.poker.equity.totals import Equity as Equity
from commune.core.poker.equity.totals import Totals
from commune.core.poker.rules.judge import Judge
from commune.core.poker.rules.shape import Shape, with_distinct_jokers

if not cython.compiled:  # Compiled, these come from equity.pxd.
    from commune.core.cards.ranking import card_count, card_set, single

    BATCH = 1024  # Trials between two looks at where a fraction of the holes ends.
    MAX_DEAD_ENDS = 10_000  # In a row, before ranges are taken to have no deal in common.
    MAX_REDEALS = 400  # Cards already dealt can leave a range empty.

MAX_TRIALS = 10**9
NO_DEAL = "no deal was found that fits all the ranges: they need the same cards."


def estimate_equity(
    shape: Shape,
    hole: Sequence[Card],
    centre: Sequence[Card],
    opponents: int,
    trials: int,
    stream: Stream,
    exposed: Sequence[Sequence[Card]] | None = None,
    gone: Sequence[Card] = (),
    ranges: Sequence[float | str] | None = None,
) -> Equity:
    """The equity of a hole, given the centre so far, in turn-up order.

    `exposed` gives each opponent's face-up hole cards; their others are then known to be live.
    `gone` is any other cards known to be out of play. `ranges` gives each opponent a fraction:
    0.2 deals them only the best fifth of holes, by the hand made with the centre so far. In a
    split game a hole is as good as its better side. Text in place of a fraction lists the
    holes, as `ranges.py` or `partial_holes.py` reads it.

    With discards, every seat makes those that it has left as `keeping.py` says, and an opponent
    starts from a whole hole. Text lists the cards that are kept in the end.
    """
    if stream is None:
        raise TypeError("equity needs a stream to sample from.")
    require_between("trials", trials, 1, MAX_TRIALS)
    rollouts: Rollouts = Rollouts(shape, opponents)
    rollouts.set_cards(hole, centre, exposed, gone, stream)
    if ranges is not None:
        rollouts.set_ranges(ranges)
    rollouts.play(trials)
    return rollouts.totals.equity(0)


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
    rollouts._prepare_discards(trials)
    usual, lows = Percentiles(shape.after_discards), 0
    for _ in range(trials):
        rollouts._deal()
        theirs: cython.ulonglong = rollouts._holes[1]
        lows += usual.prefers_low(rollouts._final.high(theirs), rollouts._final.low(theirs))
    return 1 - lows / trials


class Rollouts:
    """One estimate: what is known of the deal, and the totals of the deals so far.

    Seat 0 is the hand that asks, and the first `scored` seats have totals.
    """

    def __init__(self, shape: Shape, opponents: int, scored: cython.int = 1) -> None:
        if not cython.compiled:
            self._centre = [0] * 12
            self._exposed, self._holes, self._hidden = [0] * 23, [0] * 23, [0] * 23
            self._least_high, self._least_low, self._fractions = [0] * 23, [0] * 23, [0.0] * 23
        self._now, self._final, self._deck = Judge(shape), Judge(shape), shape.card_sets[0]
        self._shape, self._kept = shape, self._now.hole_size - sum(shape.discards)
        self._discarding: Discarding = None  # type: ignore[assignment]
        spare: cython.int = card_count(self._deck) - self._now.centre_size
        require_between("opponents", opponents, 1, min(22, spare // self._now.hole_size - 1))
        self._seats = opponents + 1
        self.totals = Totals(self._final, self._seats, scored)
        sevens: cython.bint = self._now.hole_size == self._kept == 2 and self._now.centre_size == 5
        self._is_sevens = sevens and self._now.is_plain and not self._now.is_split and scored == 1
        self._has_fractions, self._listed = False, 0  # A bit for each seat in `_lists`.
        self._lists: list[Listed] = []
        self._drawn, self._weight, self._has_blanks = 0, 1.0, False

    def set_cards(
        self,
        hole: Sequence[Card] | None,
        centre: Sequence[Card],
        exposed: Sequence[Sequence[Card]] | None,
        gone: Sequence[Card],
        stream: Stream,
    ) -> None:
        """With no hole, seat 0 is dealt one as the others are."""
        seat: cython.int
        size = self._now.hole_size if hole is None else len(hole)
        if not self._kept <= size <= self._now.hole_size or len(centre) > self._now.centre_size:
            raise InputError(
                f"equity needs {self._now.hole_size} hole cards and at most "
                f"{self._now.centre_size} centre cards, not {size} and {len(centre)}."
            )
        if self._deck >> 13 & 1:
            given = hole or (), centre, gone, *(exposed or ())
            self._shape.check_one_deck([card for cards in given for card in cards])
            own, centre, gone, *shown = with_distinct_jokers(*given)
            hole, exposed = hole and own, exposed and shown
        for card in centre:
            if self._now.turned < self._now.centre_size:
                self._centre[self._now.turned] = single(card)
                self._now.lay(self._centre[self._now.turned])
        self._face_up, self._barred, self._stream = card_set(centre), 0, stream
        for seat in range(self._seats):
            self._hidden[seat] = self._now.hole_size
        seen = [*centre, *gone]
        if hole is not None:
            self._exposed[0], self._hidden[0] = card_set(hole), 0
            seen += hole
        if exposed is not None:
            self._expose(exposed)
            seen += [card for cards in exposed for card in cards]
        known: cython.ulonglong = card_set(seen)
        self._stock = Stock(known | ~self._deck, stream)
        if self._stock.size + len(seen) != card_count(self._deck):
            self._shape.check_one_deck(seen)
        self._check_stock(known)

    def _expose(self, exposed: Sequence[Sequence[Card]]) -> None:
        seat: cython.int
        if len(exposed) != self._seats - 1:
            raise InputError(f"give the exposed cards of each of {self._seats - 1} opponents.")
        self._barred = self._now.dead
        for seat in range(1, self._seats):
            self._exposed[seat] = card_set(exposed[seat - 1])
            self._hidden[seat] -= card_count(self._exposed[seat])
            if self._hidden[seat] < 0:
                raise InputError(f"an opponent has only {self._now.hole_size} cards to expose.")
            if card_count(self._exposed[seat]) >= self._kept:  # Any others have been discarded.
                self._hidden[seat] = 0
            self._is_sevens = self._is_sevens and not self._exposed[seat]

    def _check_stock(self, seen: cython.ulonglong) -> None:
        seat: cython.int
        hidden: cython.int = 0
        for seat in range(self._seats):
            hidden += self._hidden[seat]
        live: cython.int = card_count(self._deck & ~(seen | self._barred))
        if hidden > live or hidden + self._now.centre_size - self._now.turned > self._stock.size:
            raise InputError(f"too few cards are left to deal {self._seats - 1} opponents in.")

    def set_ranges(self, ranges: Sequence[float | str]) -> None:
        seat: cython.int
        if len(ranges) != self._seats - 1:
            raise InputError(f"give a range for each of {self._seats - 1} opponents.")
        for seat in range(1, self._seats):
            given = ranges[seat - 1]
            if isinstance(given, str):
                self.set_range(seat, given)
            elif not 0 < given <= 1:
                raise InputError(f"a range is a fraction above 0 and up to 1, not {given}.")
            elif given < 1:
                self._fractions[seat], self._has_fractions = given, True
        self._sample = Sample()

    def set_range(self, seat: cython.int, text: str) -> None:
        """Keeps the holes that have the seat's exposed cards, and otherwise live, unseen ones."""
        shown, live = self._exposed[seat], self.unseen_live()
        if (partial := read_partial(text, self._kept)) is None:
            holes = parse_range(text, self._kept, self._deck)
            weights, blanks = [item for item in holes if item[0] & ~live == shown], 0
        elif shown:
            raise InputError(f'"{partial}" cannot be given for a seat with exposed cards.')
        else:
            weights = [(part, 1.0) for part in partial.known_parts(self.unseen())]
            blanks = partial.blanks
            self._has_blanks = self._has_blanks or blanks > 0
        if not weights:
            raise InputError(f'the cards that are known leave no hole in the range "{text[:80]}".')
        self._lists.append(Listed(seat, weights, blanks))
        self._lists.sort(key=_breadth)  # The narrow ones choose first, for fewer dead ends.
        self._listed |= 1 << seat
        self._is_sevens = False

    def unseen(self) -> int:
        return self._deck & ~self._stock.seen

    def unseen_live(self) -> int:
        """The cards that may be hidden in a hole."""
        return self._deck & ~(self._stock.seen | self._barred)

    def holding(self, seat: cython.int) -> tuple[int, int, Sequence[tuple[int, float]] | None]:
        """A seat's known cards, how many more it has, and the holes of its range if it has one."""
        lists = {listed.seat: listed.weights for listed in self._lists}
        return self._exposed[seat], self._hidden[seat], lists.get(seat)

    def _prepare_discards(self, trials: cython.int) -> None:
        seat: cython.int
        if self._kept < self._now.hole_size:
            self._discarding = Discarding()
            turned = self._now.turned
            self._discarding.prepare(self._shape, self._centre, turned, trials, self._stream)
            for seat in range(self._seats):
                self._exposed[seat] = self._discarding.so_far(self._exposed[seat])

    def play(self, trials: cython.int) -> None:
        self._prepare_discards(trials)
        sevens: Sevens | None = None
        if self._is_sevens and not self._has_fractions:
            sevens = Sevens(self._stock, self._exposed[0], self._face_up, self._seats - 1)
        left: cython.int = trials
        while left > 0:
            batch: cython.int = min(left, BATCH)
            left -= batch
            if sevens is None:
                self._play_judged(batch)
            else:
                sevens.play(batch)
                self.totals.set_first(sevens.pots_won(), sevens.wins[1], trials - left)
            if cython.compiled:
                PyErr_CheckSignals()  # type: ignore[name-defined]  # noqa: F821

    def play_every_centre(
        self, holes: Sequence[int], weight: cython.double, loose: cython.int
    ) -> None:
        """The order of the next `loose` centre cards makes no difference."""
        seat: cython.int
        taken: cython.ulonglong = 0
        for seat in range(self._seats):
            self._holes[seat] = holes[seat]
            taken |= self._holes[seat]
        self._weight = weight
        self._turn_each(self._now.turned, 0, loose, taken)

    def _turn_each(
        self, place: cython.int, first: cython.int, loose: cython.int, taken: cython.ulonglong
    ) -> cython.int:
        at: cython.int
        if place == self._now.centre_size:
            self._lay_centre()
            self.totals.add(self._holes, self._weight)
            return 0
        if cython.compiled and place + 3 == self._now.centre_size:
            PyErr_CheckSignals()  # type: ignore[name-defined]  # noqa: F821
        for at in range(first if loose > 0 else 0, self._stock.size):
            if not self._stock.cards[at] & taken:
                self._centre[place] = self._stock.cards[at]
                self._turn_each(place + 1, at + 1, loose - 1, taken | self._centre[place])
        return 0

    def _play_judged(self, trials: cython.int) -> cython.int:
        if self._has_fractions:
            self._measure_fractions()
        for _ in range(trials):
            if self._listed:
                self._draw_listed()
            self._deal()
            self.totals.add(self._holes, self._weight)
        return 0

    def _draw_listed(self) -> cython.int:
        """Each range draws from what the earlier ones left it.

        That alone would favour the holes that block the later ranges. Weighing the deal by how
        much each range had left makes it as likely as at a real table.
        """
        listed: Listed
        for _ in range(MAX_DEAD_ENDS):
            self._drawn, self._weight = 0, 1.0
            for listed in self._lists:
                self._weight *= listed.weight_without(self._drawn)
                if not self._weight:
                    break
                self._holes[listed.seat] = listed.draw(self._stream)
                self._drawn |= self._holes[listed.seat]
            else:
                return 0
        raise InputError(NO_DEAL)

    def _deal(self) -> None:
        """Holes come first: dead cards are barred from them, but not from the centre."""
        seat: cython.int
        place: cython.int
        top: cython.int = 0
        for seat in range(self._seats):
            if self._listed >> seat & 1:
                continue
            for _ in range(MAX_REDEALS):
                hole: cython.ulonglong = self._deal_hole(seat, top)
                if (
                    not self._least_high[seat]
                    or self._now.high(hole) >= self._least_high[seat]
                    or self._now.low(hole) >= self._least_low[seat]
                ):
                    break
            self._holes[seat] = hole
            top += self._hidden[seat]
        if self._has_blanks:
            top = self._fill_blanks(top)
        self._shuffle(top, top + self._now.centre_size - self._now.turned, self._drawn)
        for place in range(self._now.turned, self._now.centre_size):
            self._centre[place] = self._stock.cards[top + place - self._now.turned]
        self._lay_centre()
        if self._discarding is not None:
            self._discarding.finish(self._holes, self._seats, self._centre)

    def _fill_blanks(self, top: cython.int) -> cython.int:
        """`AA**` can reach a hole with three aces from three pairs, so that deal counts a third."""
        listed: Listed
        for listed in self._lists:
            if listed.blanks:
                self._shuffle(top, top + listed.blanks, self._drawn)
                self._holes[listed.seat] |= self._stock.take(top, top + listed.blanks)
                self._weight /= listed.count_within(self._holes[listed.seat])
                top += listed.blanks
        return top

    def _deal_hole(self, seat: cython.int, top: cython.int) -> cython.ulonglong:
        stop: cython.int = top + self._hidden[seat]
        if stop == top:
            return self._exposed[seat]
        self._shuffle(top, stop, self._barred | self._drawn)
        hole: cython.ulonglong = self._exposed[seat] | self._stock.take(top, stop)
        return hole if self._discarding is None else self._discarding.so_far(hole)

    def _shuffle(self, top: cython.int, stop: cython.int, barred: cython.ulonglong) -> None:
        place: cython.int
        self._stock.shuffle(top, stop)
        for place in range(top, stop if barred else top):
            while self._stock.cards[place] & barred:
                self._stock.shuffle(place, stop)

    def _lay_centre(self) -> None:
        place: cython.int
        self._final.clear()
        for place in range(self._now.centre_size):
            self._final.lay(self._centre[place])

    def _measure_fractions(self) -> None:
        seat: cython.int
        for seat in range(self._seats):
            if self._fractions[seat]:
                self._sample.size = self._drawn = 0
                for _ in range(SAMPLE_SIZE):
                    hole: cython.ulonglong = self._deal_hole(seat, 0)
                    self._sample.add(self._now.high(hole), self._now.low(hole))
                self._sample.cut(self._fractions[seat])
                self._least_high[seat] = self._sample.least_high
                self._least_low[seat] = self._sample.least_low


def _breadth(listed: Listed) -> int:
    return len(listed.weights)
