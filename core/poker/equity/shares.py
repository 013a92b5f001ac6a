"""Gives several hands or ranges their equities: over every deal, or over a sample if cheaper."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, perm, prod

from attrs import evolve, frozen

from commune.core.cards.card import Card
from commune.core.cards.ranking import card_set
from commune.core.cards.stream import Stream
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between
from commune.core.poker.equity.equity import MAX_TRIALS, NO_DEAL, Equity, Rollouts
from commune.core.poker.equity.ranges import each_card
from commune.core.poker.rules.shape import Layout, Shape, Wild

MAX_DEALS = 10**9
MAX_HOLE_DEALS = 10**7
GROUP_FROM = 100_000  # With this many centres to each deal of the holes, it pays to look for twins.
SUIT_ORDERS = 24
SUIT_BITS = (0, 16, 32, 48)  # Where each suit starts in a set of cards.

Holes = tuple[int, ...]  # A set of cards for each seat.
Weights = Sequence[tuple[int, float]]


@frozen(kw_only=True)
class Question:
    """The first hand and its opponents, in the terms of `estimate_equity`."""

    shape: Shape
    hole: Sequence[Card] | str  # Cards, or a range.
    centre: Sequence[Card]
    ranges: Sequence[float | str]  # One for each opponent.
    exposed: Sequence[Sequence[Card]] | None = None
    gone: Sequence[Card] = ()
    scored: int = 1  # How many hands, from the first, get an equity.

    @property
    def has_discards_to_make(self) -> bool:
        """Text, and cards of the final number, are what a seat has kept."""
        if not self.shape.discards:
            return False
        holes = zip(self.ranges, self.exposed or [()] * len(self.ranges), strict=False)
        held = [self.hole, *(part if isinstance(part, str) else cards for part, cards in holes)]
        kept = self.shape.after_discards.hole
        return any(not isinstance(hole, str) and len(hole) != kept for hole in held)


@frozen
class Shares:
    equities: list[Equity]
    deals: int
    exact: bool


def find_shares(question: Question, trials: int, stream: Stream, *, exact: bool = False) -> Shares:
    """Counts every deal if `exact`, or if there are no more of them than `trials`."""
    require_between("trials", trials, 1, MAX_TRIALS)
    if not question.has_discards_to_make:
        question = evolve(question, shape=question.shape.after_discards)
    rollouts = Rollouts(question.shape, len(question.ranges), question.scored)
    hole = None if isinstance(question.hole, str) else question.hole
    rollouts.set_cards(hole, question.centre, question.exposed, question.gone, stream)
    if isinstance(question.hole, str):
        rollouts.set_range(0, question.hole)
    rollouts.set_ranges(question.ranges)
    has_fraction = any(not isinstance(part, str) and part < 1 for part in question.ranges)
    if exact and has_fraction:
        raise InputError("a fraction of all holes is found by sampling, so it cannot be exact.")
    if exact and question.shape.discards:
        raise InputError(
            "a discard is chosen by sampling, so it cannot be exact. Give every hand as the "
            f"{question.shape.after_discards.hole} cards that it keeps, or leave out --exact."
        )
    if not has_fraction and not question.shape.discards:
        deals = EveryDeal(question, rollouts)
        exact = exact or deals.most <= min(trials, MAX_HOLE_DEALS)
    if exact:
        trials = deals.play()
    else:
        rollouts.play(trials)
    return Shares([rollouts.totals.equity(seat) for seat in range(question.scored)], trials, exact)


class EveryDeal:
    """Each way to deal the holes, and with it each way to finish the centre."""

    def __init__(self, question: Question, rollouts: Rollouts) -> None:
        shape, self._rollouts = question.shape, rollouts
        self._centre, self._hole_size = question.centre, shape.hole
        self._unseen, self._live = rollouts.unseen(), rollouts.unseen_live()
        self._seats = [rollouts.holding(seat) for seat in range(len(question.ranges) + 1)]
        to_come = shape.centre_size - len(question.centre)
        # In a row only the set of cards matters, but for one that names the wild rank.
        in_row = max(to_come - (shape.wild is Wild.LAST), 0)
        self._loose = in_row if shape.layout is Layout.ROW else 0
        left = self._unseen.bit_count() - sum(hidden for _, hidden, _ in self._seats)
        self._centres = comb(left, self._loose) * perm(left - self._loose, to_come - self._loose)
        self._hole_deals = prod(self._choices())
        self.most = self._hole_deals * self._centres  # Fewer, if two ranges share cards.

    def play(self) -> int:
        """Returns the number of deals."""
        is_grouped = self._centres >= GROUP_FROM
        self._check_size(self.most // SUIT_ORDERS if is_grouped else self.most)
        deals = self._grouped() if is_grouped else self._holes((), 0, 1.0)
        if isinstance(deals, list):
            self._check_size(len(deals) * self._centres)
        count = 0
        for holes, weight, twins in deals:
            self._rollouts.play_every_centre(holes, weight, self._loose)
            count += twins
        if not count:
            raise InputError(NO_DEAL)
        return count * self._centres

    def _check_size(self, deals: int) -> None:
        if deals > MAX_DEALS or self._hole_deals > MAX_HOLE_DEALS:
            raise InputError(
                f"there are about {self.most:.1e} deals, too many to count. The limit is "
                f"{MAX_DEALS:,}, from at most {MAX_HOLE_DEALS:,} ways to deal the holes. "
                "Give more of the board or narrower hands, or leave out --exact."
            )

    def _choices(self) -> Iterator[int]:
        live = self._live.bit_count()
        for shown, hidden, weights in self._seats:
            if weights is None:
                yield comb(live, hidden)
            else:
                blanks = hidden - (weights[0][0] & ~shown).bit_count()
                yield len(weights) * comb(self._unseen.bit_count() - hidden + blanks, blanks)
            live -= hidden

    def _holes(self, dealt: Holes, taken: int, weight: float) -> Iterator[tuple[Holes, float, int]]:
        """Each deal of the holes, its weight, and the one deal that it stands for."""
        if len(dealt) == len(self._seats):
            yield dealt, weight, 1
            return
        shown, hidden, weights = self._seats[len(dealt)]
        live = each_card(self._live & ~taken) if hidden and not weights else ()
        anything = ((shown | sum(cards), 1.0) for cards in combinations(live, hidden))
        for hole, part in self._filled(weights, taken) if weights else anything:
            if not hole & taken:
                yield from self._holes((*dealt, hole), taken | hole, weight * part)

    def _filled(self, weights: Weights, taken: int) -> Weights:
        """A range's holes, or each hole that has one of the known parts of a partly known one."""
        if not (blanks := self._hole_size - weights[0][0].bit_count()):
            return weights
        holes = (
            part | sum(cards)
            for part, _ in weights
            for cards in combinations(each_card(self._unseen & ~taken & ~part), blanks)
        )
        return list(dict.fromkeys(holes, 1.0).items())

    def _grouped(self) -> list[tuple[Holes, float, int]]:
        """Deals that differ only in the names of the suits are played once, at full weight."""
        fixed = [self._unseen, *(card_set([card]) for card in self._centre)]
        groups: dict[object, tuple[Holes, float, int]] = {}
        for holes, weight, _ in self._holes((), 0, 1.0):
            suits = [tuple(cards >> at & 0xFFFF for cards in (*holes, *fixed)) for at in SUIT_BITS]
            key = tuple(sorted(suits))
            first, total, twins = groups.get(key, (holes, 0.0, 0))
            groups[key] = first, total + weight, twins + 1
        return list(groups.values())
