# cython: boundscheck=False, wraparound=False, cdivision=True
"""Whether a bid is true, and the exact chance that it is, by counting.

Cards are bit masks. `cards` are known to count, `unseen` more are dealt at random from the rest
of the deck, and `dead` ones cannot be among them. Every count is under 2**53, so odds that are
equal as fractions are equal as floats. Callers check that the deck has enough cards.
"""

from __future__ import annotations

from typing import Any

import cython

from commune.core.bluff.moves import Bid, moves_between
from commune.core.bluff.needs import Need, common_suits, count_cards
from commune.core.bluff.terms import CHALLENGE
from commune.core.inputs.errors import InputError

Needs = tuple[Need, ...]

CACHE_SIZE = cython.declare(cython.int, 65536)
SHORTLIST = cython.declare(cython.int, 16)
NEARLY_TIED = cython.declare(cython.double, 1e-15)  # Enough to put a bar just under any odds.

if not cython.compiled:
    CHOOSE = [[0] * 55 for _ in range(55)]
    _cached_cases, _cached_odds, _cache_load = [0] * CACHE_SIZE, [0.0] * CACHE_SIZE, [0]


def _fill_choose() -> None:
    among: cython.int
    taken: cython.int
    for among in range(55):
        CHOOSE[among][0] = 1
        for taken in range(1, among + 1):
            CHOOSE[among][taken] = CHOOSE[among - 1][taken - 1] + CHOOSE[among - 1][taken]


_fill_choose()


class Judge:
    """The bids of one rule set, and its test of truth. It keeps nothing about any hand."""

    def __init__(self, rungs: Any, deck: cython.ulonglong, wilds: cython.ulonglong) -> None:
        self.bids: tuple[Bid, ...] = rungs.bids
        self.moves = (*rungs.bids, CHALLENGE)
        # The legal moves, by the index of the lowest legal bid. Only an opener's is 0.
        self.moves_from: tuple[Any, ...] = tuple(
            [
                moves_between(self.moves, lowest, len(self.moves) - (lowest == 0))
                for lowest in range(len(self.moves))
            ]
        )
        self.deck, self.wilds = deck, wilds
        self._categories: Needs = rungs.categories

    def knows(self, move: object) -> cython.bint:
        if not isinstance(move, Bid):
            return False
        bid: Bid = move
        return 0 <= bid._index < len(self.bids) and self.bids[bid._index] is bid

    def checked(self, bid: Any) -> Bid:
        if not self.knows(bid):
            raise InputError(f"expected a bid of this variant, not {bid!r:.80}.")
        known: Bid = bid
        return known

    def is_true(self, bid: Bid, cards: cython.ulonglong) -> cython.bint:
        raise NotImplementedError

    def odds(
        self, bid: Bid, cards: cython.ulonglong, unseen: cython.int, dead: cython.ulonglong
    ) -> cython.double:
        raise NotImplementedError

    def odds_from(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int
    ) -> list[float]:
        """The odds of every bid from that index on."""
        return [self.odds(bid, cards, unseen, 0) for bid in self.bids[start:]]

    def likeliest(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int, count: cython.int
    ) -> list[Bid]:
        """The likeliest bids from that index on. Among equals the lower bid comes first."""
        odds = self.odds_from(start, cards, unseen)
        order = sorted(range(len(odds)), key=odds.__getitem__, reverse=True)
        return [self.bids[start + place] for place in order[:count]]

    def tied(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int, count: cython.int
    ) -> list[Bid]:
        """Those of the likeliest bids that are as likely as the first."""
        bids = self.likeliest(start, cards, unseen, count)
        odds = [self.odds(bid, cards, unseen, 0) for bid in bids]
        return bids[: odds.count(odds[0])] if bids else bids

    def best_held(self, cards: cython.ulonglong) -> Bid | None:
        """The highest bid that the cards make true."""
        raise NotImplementedError


def _ways(
    lacks: cython.ulonglong, wilds: cython.int, cards: cython.int, unseen: cython.int
) -> cython.longlong:
    """The ways to pick `unseen` of the natural cards and be at most `wilds` short."""
    if lacks == 0:
        return CHOOSE[cards][unseen]
    left: cython.int = (lacks >> 4) & 15
    short: cython.int = lacks & 15
    total: cython.longlong = 0
    found: cython.int
    for found in range(max(0, short - wilds), min(left, unseen) + 1):
        spare: cython.int = wilds - max(0, short - found)
        total += CHOOSE[left][found] * _ways(lacks >> 8, spare, cards - left, unseen - found)
    return total


def _count(case: cython.ulonglong) -> cython.double:
    """The odds of a case: a need's `lacks`, shifted above the 18 bits of a `_setting`."""
    wilds_held: cython.int = (case >> 15) & 7
    wilds_left: cython.int = (case >> 12) & 7
    cards: cython.int = (case >> 6) & 63
    unseen: cython.int = case & 63
    total: cython.double = 0
    wilds: cython.int
    for wilds in range(min(wilds_left, unseen) + 1):
        total += CHOOSE[wilds_left][wilds] * _ways(
            case >> 18, wilds_held + wilds, cards - wilds_left, unseen - wilds
        )
    return total / CHOOSE[cards][unseen]


def _chance(case: cython.ulonglong) -> cython.double:
    """The same, remembered. A case names no rank or suit, so many bids and hands share each."""
    if case >> 18 == 0:
        return 1.0
    scatter: cython.ulonglong = 0x9E3779B97F4A7C15
    slot: cython.int = ((case * scatter) >> 48) & (CACHE_SIZE - 1)
    while _cached_cases[slot] != case:
        if _cached_cases[slot] != 0:
            slot = (slot + 1) & (CACHE_SIZE - 1)
        elif 2 * _cache_load[0] < CACHE_SIZE:
            _cached_odds[slot] = _count(case)
            _cached_cases[slot] = case
            _cache_load[0] += 1
        else:
            for slot in range(CACHE_SIZE):
                _cached_cases[slot] = 0
            _cache_load[0] = 0
            return _count(case)
    return _cached_odds[slot]


class PoolJudge(Judge):
    """Commune and Liars Cards: a bid is true if wilds make up for the cards that it misses."""

    def is_true(self, bid: Bid, cards: cython.ulonglong) -> cython.bint:
        return bid._need.missing(cards) <= count_cards(cards & self.wilds)

    def _setting(
        self, cards: cython.ulonglong, unseen: cython.int, dead: cython.ulonglong
    ) -> cython.ulonglong:
        """All that the odds depend on besides what the bid lacks, as `_count` reads it."""
        live: cython.ulonglong = self.deck & ~(cards | dead)
        wilds: cython.int = count_cards(cards & self.wilds) << 3 | count_cards(live & self.wilds)
        return wilds << 12 | count_cards(live) << 6 | unseen

    def odds(
        self, bid: Bid, cards: cython.ulonglong, unseen: cython.int, dead: cython.ulonglong
    ) -> cython.double:
        return _chance(bid._need.lacks(cards, dead) << 18 | self._setting(cards, unseen, dead))

    def likeliest(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int, count: cython.int
    ) -> list[Bid]:
        if not 0 < count <= SHORTLIST:
            return Judge.likeliest(self, start, cards, unseen, count)
        return self._shortlist(start, cards, unseen, count, False)

    def tied(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int, count: cython.int
    ) -> list[Bid]:
        if not 0 < count <= SHORTLIST:
            return Judge.tied(self, start, cards, unseen, count)
        return self._shortlist(start, cards, unseen, count, True)

    def _shortlist(
        self,
        start: cython.int,
        cards: cython.ulonglong,
        unseen: cython.int,
        count: cython.int,
        only_ties: cython.bint,
    ) -> list[Bid]:
        best: _Shortlist = _Shortlist.__new__(_Shortlist)
        best.only_ties = only_ties
        if not cython.compiled:
            best.indexes, best.chances = [0] * SHORTLIST, [0.0] * SHORTLIST
        best.cards, best.setting = cards, self._setting(cards, unseen, 0)
        best.start, best.room, best.length, best.bar = start, count, 0, -1.0
        best.search(self._categories, 1.0)
        return [self.bids[best.indexes[place]] for place in range(best.length)]

    def best_held(self, cards: cython.ulonglong) -> Bid | None:
        wilds: cython.int = count_cards(cards & self.wilds)
        index: cython.int = self._highest_met(self._categories, cards, wilds)
        return self.bids[index] if index >= 0 else None

    def _highest_met(self, needs: Needs, cards: cython.ulonglong, wilds: cython.int) -> cython.int:
        need: Need
        for need in reversed(needs):
            if need.missing(cards) <= wilds:
                if not need.parts:
                    return need.start
                index: cython.int = self._highest_met(need.parts, cards, wilds)
                if index >= 0:
                    return index
        return -1


class _Shortlist:
    """The likeliest bids so far. A need's odds bound those of its parts, so most are skipped."""

    cards: cython.ulonglong
    setting: cython.ulonglong
    start: cython.int
    room: cython.int
    length: cython.int
    bar: cython.double  # The odds to beat.
    only_ties: cython.bint
    indexes: list[int]
    chances: list[float]

    def search(self, needs: Needs, ceiling: cython.double) -> None:
        need: Need
        for need in needs:
            if self.bar >= ceiling:
                return
            if need.stop > self.start:
                chance: cython.double = _chance(need.lacks(self.cards, 0) << 18 | self.setting)
                if chance > self.bar and need.parts:
                    self.search(need.parts, chance)
                elif chance > self.bar:
                    self._admit(need.start, chance)

    def _admit(self, index: cython.int, chance: cython.double) -> None:
        if self.only_ties and chance < self.chances[0]:
            return
        if self.only_ties and chance > self.chances[0]:
            self.length, self.bar = 0, chance - NEARLY_TIED
        self.length = min(self.length + 1, self.room)
        place: cython.int = self.length - 1
        while place > 0 and self.chances[place - 1] < chance:
            self.indexes[place] = self.indexes[place - 1]
            self.chances[place] = self.chances[place - 1]
            place -= 1
        self.indexes[place], self.chances[place] = index, chance
        if self.length == self.room:
            self.bar = self.chances[self.length - 1]


def _reaches(
    needs: Needs,
    floor: cython.int,
    cards: cython.ulonglong,
    jokers: cython.int,
    suited: cython.bint,
) -> cython.bint:
    """Whether a Menteur hand contains any of those bids at index `floor` or above."""
    need: Need
    for need in needs:
        met: cython.bint = need.stop > floor and need.met_by_five(cards, jokers, suited)
        if met and (need.start >= floor or _reaches(need.parts, floor, cards, jokers, suited)):
            return True
    return False


class MenteurJudge(Judge):
    """Menteur: the known cards and the unseen ones are five together."""

    def __init__(self, rungs: Any, at_least: cython.bint) -> None:
        Judge.__init__(self, rungs, (1 << 54) - 1, 3 << 52)
        self._at_least = at_least
        self._fresh_odds: list[Any] = [None] * len(self.bids)  # For five unseen cards.
        self._fresh_order: list[Bid] = []

    def is_true(self, bid: Bid, cards: cython.ulonglong) -> cython.bint:
        jokers: cython.int = count_cards(cards & self.wilds)
        suited: cython.bint = common_suits(cards) != 0
        if self._at_least:
            return _reaches(self._categories, bid._index, cards, jokers, suited)
        return bid._need.met_by_five(cards, jokers, suited)

    def best_held(self, cards: cython.ulonglong) -> Bid | None:
        if cards == 0:
            return None
        jokers: cython.int = count_cards(cards & self.wilds)
        return self.bids[self._best(cards, jokers, common_suits(cards) != 0)]

    def _best(self, cards: cython.ulonglong, jokers: cython.int, suited: cython.bint) -> cython.int:
        """The index of a hand's best reading."""
        best: cython.int = -1
        needs: tuple[Any, ...] = self._categories
        place: cython.int = len(needs)
        while place > 0:
            place -= 1
            need: Need = needs[place]
            if need.met_by_five(cards, jokers, suited):
                best, needs, place = need.start, need.parts, len(need.parts)
        return best

    def odds(
        self, bid: Bid, cards: cython.ulonglong, unseen: cython.int, dead: cython.ulonglong
    ) -> cython.double:
        if unseen == 0:
            return 1.0 if self.is_true(bid, cards) else 0.0
        fresh: cython.bint = cards | dead == 0
        if fresh and self._fresh_odds[bid._index] is not None:
            return self._fresh_odds[bid._index]  # type: ignore[no-any-return]
        census: _Census = _Census(self, cards, dead)
        census.floor, census.need = bid._index, None if self._at_least else bid._need
        hands: cython.double = census.take(unseen)
        if fresh:
            self._fresh_odds[bid._index] = census.hits / hands
        return census.hits / hands

    def reach_odds(
        self, index: cython.int, cards: cython.ulonglong, dead: cython.ulonglong
    ) -> cython.double:
        """The chance that, filled up to five, the cards make some bid from that index on true."""
        census: _Census = _Census(self, cards, dead)
        census.floor = index
        hands: cython.double = census.take(5 - count_cards(cards))
        return census.hits / hands

    def odds_from(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int
    ) -> list[float]:
        if cards:
            return Judge.odds_from(self, start, cards, unseen)
        if None in self._fresh_odds:
            census: _Census = _Census(self, 0, 0)
            census.counts = counts = [0] * len(self.bids)
            hands: cython.double = census.take(5)
            if self._at_least:
                for index in range(len(counts) - 1, 0, -1):
                    counts[index - 1] += counts[index]
            self._fresh_odds = [count / hands for count in counts]
        return self._fresh_odds[start:]

    def likeliest(
        self, start: cython.int, cards: cython.ulonglong, unseen: cython.int, count: cython.int
    ) -> list[Bid]:
        bid: Bid
        found: list[Bid] = []
        if self._at_least:  # A higher bid is never likelier.
            return list(self.bids[start : start + count])
        if cards:
            self._list_true(self._categories, _Census(self, cards, 0), start, count, found)
        elif not self._fresh_order:
            self._fresh_order = Judge.likeliest(self, 0, 0, 5, len(self.bids))
        index: cython.int
        for index in range(start if cards else 0, len(self.bids)):
            if len(found) >= count:
                break
            bid = self.bids[index] if cards else self._fresh_order[index]
            if bid._index >= start and not (cards and self.is_true(bid, cards)):
                found.append(bid)
        return found

    def _list_true(
        self,
        needs: Needs,
        hand: _Census,
        start: cython.int,
        count: cython.int,
        found: list[Any],
    ) -> None:
        need: Need
        suited: cython.bint = common_suits(hand.known) != 0
        for need in needs:
            if len(found) >= count:
                return
            if need.stop > start and need.met_by_five(hand.known, hand.jokers, suited):
                if need.start >= start:
                    found.append(self.bids[need.start])
                self._list_true(need.parts, hand, start, count, found)


class _Census:
    """Goes through the ways to fill a Menteur hand, taking together those of the same ranks.

    It adds to `counts` for every bid if there are any. Otherwise its `hits` are the hands that
    meet `need` or, without one, whose best reading is at `floor` or above.
    """

    def __init__(
        self, judge: MenteurJudge, known: cython.ulonglong, dead: cython.ulonglong
    ) -> None:
        self.judge, self.known, self.live = judge, known, judge.deck & ~(known | dead)
        self.jokers = count_cards(known & judge.wilds)
        self.floor = self.hits = self.joker_ways = 0
        self.need: Need | None = None
        self.counts: list[int] = []

    def take(self, unseen: cython.int) -> cython.double:
        """Visits every hand, and returns how many there are."""
        left: cython.int = count_cards(self.live & self.judge.wilds)
        jokers: cython.int
        for jokers in range(min(left, unseen) + 1):
            self.joker_ways = CHOOSE[left][jokers]
            self._draw(0, unseen - jokers, self.known, common_suits(self.known), 1)
            self.jokers += 1
        return CHOOSE[count_cards(self.live)][unseen]

    def _draw(
        self,
        rank: cython.int,
        unseen: cython.int,
        cards: cython.ulonglong,
        suits: cython.int,
        ways: cython.longlong,
    ) -> None:
        """Draws from that rank upwards. `suits` are those in which the hand may be a flush."""
        if unseen == 0:
            flushes: cython.int = count_cards(suits)
            self._visit(cards, True, flushes * self.joker_ways)
            self._visit(cards, False, (ways - flushes) * self.joker_ways)
            return
        shift: cython.int
        taken: cython.int
        for shift in range(4 * rank, 52, 4):
            live: cython.int = (self.live >> shift) & 15
            grown: cython.ulonglong = cards
            for taken in range(1, min(count_cards(live), unseen) + 1):
                free: cython.ulonglong = ((self.live & ~grown) >> shift) & 15
                grown |= (free & ~(free - 1)) << shift
                self._draw(
                    shift // 4 + 1,
                    unseen - taken,
                    grown,
                    suits & live if taken == 1 else 0,
                    ways * CHOOSE[count_cards(live)][taken],
                )

    def _visit(self, cards: cython.ulonglong, suited: cython.bint, ways: cython.longlong) -> None:
        if ways == 0:
            return
        if self.counts and self.judge._at_least:
            self.counts[self.judge._best(cards, self.jokers, suited)] += ways
        elif self.counts:
            self._credit(self.judge._categories, cards, suited, ways)
        elif self.need is not None:
            self.hits += ways * self.need.met_by_five(cards, self.jokers, suited)
        elif _reaches(self.judge._categories, self.floor, cards, self.jokers, suited):
            self.hits += ways

    def _credit(
        self,
        needs: Needs,
        cards: cython.ulonglong,
        suited: cython.bint,
        ways: cython.longlong,
    ) -> None:
        need: Need
        for need in needs:
            if need.met_by_five(cards, self.jokers, suited):
                self.counts[need.start] += ways
                self._credit(need.parts, cards, suited, ways)
