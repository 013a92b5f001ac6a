# cython: boundscheck=False, wraparound=False, cdivision=True
"""What the others probably hold in Commune and Liars Cards, given how they have bid.

Each seat's hands are sampled by a particle filter: after each of its bids they are redrawn in
proportion to how well they explain it, then varied a card at a time so that they stay diverse.
"""

from __future__ import annotations

from typing import Any

import cython

from commune.core.bluff.habits import Forecast, checked_habits
from commune.core.bluff.judge import PoolJudge
from commune.core.bluff.moves import Bid
from commune.core.bluff.needs import Need, count_cards
from commune.core.bluff.views import BidView
from commune.core.cards.stream import Stream
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between

if not cython.compiled:
    from commune.core.bluff.judge import _chance

MOST_SAMPLES = cython.declare(cython.int, 512)
MOST_RAISES = cython.declare(cython.int, 16)
ONE = cython.declare(cython.ulonglong, 1)
ANY_RAISE = cython.declare(cython.double, 0.06)  # The chance of one bid from a loose bidder.
SLIP = cython.declare(cython.double, 1e-6)  # No hand is ever ruled out.


class _Heard:
    """One raise. `usual_help` is the mean square of its odds over the bidder's possible hands."""

    bid: Bid
    over: Bid | None
    usual_help: cython.double


class _Bidder:
    """A seat's `Habits`, applied to whichever cards it is supposed to `hold`."""

    def __init__(self, judge: PoolJudge, habits: Any, unseen: cython.int) -> None:
        self.judge, self.unseen = judge, unseen
        self.lowest, self.highest, self.plausible, self.blind = habits[:4]
        self.wariness, self.doubt, self.spread = habits[4:]

    def hold(self, cards: cython.ulonglong) -> None:
        self.cards, self.setting = cards, self.judge._setting(cards, self.unseen, 0)

    def odds(self, need: Need) -> cython.double:
        return _chance(need.lacks(self.cards, 0) << 18 | self.setting)

    def challenge_chance(self, odds: cython.double, safety: cython.double) -> cython.double:
        urge: cython.double = self.wariness * (1 - odds) + self.doubt - safety
        return min(1.0, max(0.0, 0.5 + urge / self.spread))

    def likelihood(self, heard: _Heard) -> cython.double:
        """The chance that it would raise so, and not challenge or bid something else."""
        self.bar, self.choice = self.odds(heard.bid._need), heard.bid._index
        self.start, self.tie_below, self.tie_above = 0, False, False
        willing: cython.double = 1.0
        if heard.over is not None:
            self.start = heard.over._above
            willing -= 0.9 * self.challenge_chance(self.odds(heard.over._need), self.bar)
        chance: cython.double = self.plausible * ANY_RAISE * self.bar * self.bar / heard.usual_help
        if not self._outdone(self.judge._categories):
            chance += self.lowest * (not self.tie_below) + self.highest * (not self.tie_above)
        return willing * chance + self.blind * ANY_RAISE + SLIP

    def _outdone(self, needs: tuple[Any, ...]) -> cython.bint:
        """Whether some raise is likelier than `choice`. It notes ties on the way."""
        need: Need
        for need in needs:
            if need.stop <= self.start:
                continue
            chance: cython.double = self.odds(need)
            if chance < self.bar:
                continue
            if need.parts:
                if self._outdone(need.parts):
                    return True
            elif chance > self.bar:
                return True
            else:
                self.tie_below |= need.start < self.choice
                self.tie_above |= need.start > self.choice
                if self.tie_below and self.tie_above:  # Neither end of the tie, so no better.
                    return True
        return False

    def choose(self, start: cython.int) -> None:
        """Leaves its likeliest raise from that index on in `choice`, and the odds in `bar`."""
        self.start, self.choice, self.bar = start, start, 0.0
        self._seek(self.judge._categories, 1.0)

    def _seek(self, needs: tuple[Any, ...], ceiling: cython.double) -> None:
        need: Need
        takes_ties: cython.bint = self.highest > self.lowest
        for need in needs:
            if self.bar >= ceiling and not takes_ties:
                return
            if need.stop <= self.start:
                continue
            chance: cython.double = self.odds(need)
            if chance > self.bar or (takes_ties and chance == self.bar > 0):
                if need.parts:
                    self._seek(need.parts, chance)
                else:
                    self.choice, self.bar = need.start, chance


class _Range:
    """Equally likely hands for one seat. `fits` are the likelihoods of its bids so far."""

    def __init__(self, live: cython.ulonglong, count: cython.int, seed: cython.ulonglong) -> None:
        if not cython.compiled:
            self.hands, self.fits = [0] * MOST_SAMPLES, [0.0] * MOST_SAMPLES
        self.live, self.count = live, count
        self.stream = Stream.__new__(Stream)
        self.stream.restart(seed, 0, 0)

    def card_outside(self, taken: cython.ulonglong) -> cython.ulonglong:
        while True:
            card: cython.ulonglong = ONE << self.stream.below(54)
            if card & self.live & ~taken:
                return card

    def filled(self, hand: cython.ulonglong, taken: cython.ulonglong) -> cython.ulonglong:
        """The hand, with random cards for any that it lacks or that are `taken`."""
        hand &= ~taken
        for _ in range(self.size - count_cards(hand)):
            hand |= self.card_outside(hand | taken)
        return hand

    def deal(self, size: cython.int) -> None:
        self.size = size
        sample: cython.int
        for sample in range(self.count):
            self.hands[sample], self.fits[sample] = self.filled(0, 0), 1.0

    def hear(self, bidder: _Bidder, bids: list[Any]) -> None:
        """Takes in the last of those bids, having taken in the others."""
        heard: _Heard = bids[len(bids) - 1]
        total: cython.double = SLIP * SLIP
        sample: cython.int
        for sample in range(self.count):
            bidder.hold(self.hands[sample])
            odds: cython.double = bidder.odds(heard.bid._need)
            total += odds * odds
        heard.usual_help = total / self.count
        self._resample(bidder, heard)
        for sample in range(self.count):
            for _ in range(min(self.size - 1, 2)):
                self._vary(sample, bidder, bids)

    def _resample(self, bidder: _Bidder, heard: _Heard) -> None:
        """Systematic resampling: evenly spaced pointers into the running sum of the weights."""
        hands = cython.declare(cython.ulonglong[512])
        fits, sums = cython.declare(cython.double[512]), cython.declare(cython.double[512])
        total: cython.double = 0
        sample: cython.int
        for sample in range(self.count):
            bidder.hold(self.hands[sample])
            weight: cython.double = bidder.likelihood(heard)
            total += weight
            hands[sample], sums[sample] = self.hands[sample], total
            fits[sample] = self.fits[sample] * weight
        offset: cython.double = self.stream.fraction()
        source: cython.int = 0
        for sample in range(self.count):
            while sums[source] < (sample + offset) * total / self.count and source + 1 < self.count:
                source += 1
            self.hands[sample], self.fits[sample] = hands[source], fits[source]

    def _vary(self, sample: cython.int, bidder: _Bidder, bids: list[Any]) -> None:
        """A Metropolis step: swaps a random card, and keeps the swap as often as it deserves."""
        rest: cython.ulonglong = self.hands[sample]
        for _ in range(self.stream.below(self.size)):
            rest &= rest - 1
        kept: cython.ulonglong = self.hands[sample] ^ (rest & ~(rest - 1))
        bidder.hold(kept | self.card_outside(kept))
        fit: cython.double = 1.0
        heard: _Heard
        for heard in bids:
            fit *= bidder.likelihood(heard)
        if fit >= self.fits[sample] * self.stream.fraction():
            self.hands[sample], self.fits[sample] = bidder.cards, fit


class Belief:
    """Sampled deals of the hidden cards that fit this hand's bids, under each seat's `Habits`."""

    def __init__(self, view: Any, habits: Any, rng: Any, samples: Any = 128) -> None:
        if not isinstance(view, BidView):
            raise InputError(f"a Belief needs the view that bid() gets, not {type(view).__name__}.")
        require_between("samples", samples, 1, MOST_SAMPLES)
        seen: BidView = view
        sizes = view.card_counts
        habits = checked_habits(habits, len(sizes))
        self._begin(seen, samples)
        hands: _Range = _Range(self._judge.deck & ~seen._hand, samples, rng.getrandbits(64))
        raises = _raises_by_seat(view.history, len(sizes))
        next_seat, total = view.next_seat, sum(sizes)
        for back in range(1, len(sizes)):  # The last bidder first: it has first pick of the cards.
            seat = (seen.seat + len(sizes) - back) % len(sizes)
            bidder: _Bidder = _Bidder(self._judge, habits[seat], total - sizes[seat])
            hands.deal(sizes[seat])
            for told in range(len(raises[seat])):
                hands.hear(bidder, raises[seat][: told + 1])
            self._add(hands, seat == next_seat)
            if seat == next_seat:
                self._next = bidder

    def _begin(self, view: BidView, samples: cython.int) -> None:
        if not cython.compiled:
            self._pools, self._next_hands, self._tops = [0] * samples, [0] * samples, [0] * samples
            self._asked, self._replies = [0] * samples, [0] * samples
            self._safeties = [0.0] * samples
            self._best, self._best_hits = [0] * MOST_RAISES, [0] * MOST_RAISES
        self._judge: PoolJudge = view._log.judge  # type: ignore[assignment]
        self._count, self._start = samples, view._lowest()
        sample: cython.int
        for sample in range(samples):
            self._pools[sample] = view._hand
            self._tops[sample] = self._replies[sample] = -2

    def _add(self, hands: _Range, is_next: cython.bint) -> None:
        """Gives each deal one of the hands, in random order."""
        sample: cython.int
        for sample in range(self._count):
            pick: cython.int = sample + hands.stream.below(self._count - sample)
            hand: cython.ulonglong = hands.filled(hands.hands[pick], self._pools[sample])
            hands.hands[pick] = hands.hands[sample]
            self._pools[sample] |= hand
            if is_next:
                self._next_hands[sample] = hand

    def odds(self, bid: object) -> float:
        """The share of the deals in which the bid is true."""
        hits: cython.double = self._hits(self._judge.checked(bid)._need, -1)
        return hits / self._count

    def _hits(self, need: Need, bar: cython.int) -> cython.int:
        """The deals that meet the need. It stops counting once they cannot exceed `bar`."""
        hits: cython.int = self._count
        sample: cython.int
        for sample in range(self._count):
            pool: cython.ulonglong = self._pools[sample]
            hits -= need.missing(pool) > count_cards(pool & self._judge.wilds)
            if hits <= bar:
                break
        return hits

    def likeliest_raises(self, count: cython.int = 1) -> list[Bid]:
        """Up to that many raises that are true in the most deals, the higher first among equals."""
        require_between("count", count, 1, MOST_RAISES)
        self._room = count
        place: cython.int
        for place in range(count):
            self._best_hits[place] = 0
        self._shortlist(self._judge._categories, self._count)
        bids = self._judge.bids
        return [bids[self._best[place]] for place in range(count) if self._best_hits[place]]

    def _shortlist(self, needs: tuple[Any, ...], ceiling: cython.int) -> None:
        need: Need
        for need in reversed(needs):
            bar: cython.int = self._best_hits[self._room - 1]
            if need.stop <= self._start or bar >= ceiling:
                return
            hits: cython.int = self._hits(need, bar)
            if hits > bar and need.parts:
                self._shortlist(need.parts, hits)
            elif hits > bar:
                self._admit(need.start, hits)

    def _admit(self, index: cython.int, hits: cython.int) -> None:
        place: cython.int = self._room - 1
        while place > 0 and self._best_hits[place - 1] < hits:
            self._best[place] = self._best[place - 1]
            self._best_hits[place] = self._best_hits[place - 1]
            place -= 1
        self._best[place], self._best_hits[place] = index, hits

    def forecast(self, bid: object) -> Any:
        """What the next seat would do about the bid. Asking from low bids to high is quickest."""
        made: Bid = self._judge.checked(bid)
        if made._above == len(self._judge.bids):
            return Forecast(self.odds(made), 1 - self.odds(made), 0.0, 0.0, 0.0)
        sums = cython.declare(cython.double[5], [0.0, 0.0, 0.0, 0.0, 0.0])
        sample: cython.int
        for sample in range(self._count):
            pool: cython.ulonglong = self._pools[sample]
            reply: Bid = self._reply(sample, made._above)
            odds: cython.double = self._next.odds(made._need)
            challenge: cython.double = self._next.challenge_chance(odds, self._safeties[sample])
            sums[0 if self._judge.is_true(made, pool) else 1] += challenge
            if not self._judge.is_true(reply, pool):
                sums[2] += 1 - challenge
                continue
            if self._tops[sample] < 0:
                wilds: cython.int = count_cards(pool & self._judge.wilds)
                self._tops[sample] = self._judge._highest_met(self._judge._categories, pool, wilds)
            sums[3 if self._tops[sample] >= reply._above else 4] += 1 - challenge
        return Forecast(*[sums[place] / self._count for place in range(5)])

    def _reply(self, sample: cython.int, start: cython.int) -> Bid:
        """The next seat's likeliest raise in one deal. An answer holds until a bid passes it."""
        self._next.hold(self._next_hands[sample])
        if not self._asked[sample] <= start <= self._replies[sample]:
            self._next.choose(start)
            self._asked[sample], self._replies[sample] = start, self._next.choice
            self._safeties[sample] = self._next.bar
        return self._judge.bids[self._replies[sample]]


def _raises_by_seat(history: Any, seats: cython.int) -> list[list[_Heard]]:
    raises: list[list[_Heard]] = [[] for _ in range(seats)]
    over = None
    for seat, bid in history:
        heard: _Heard = _Heard()
        heard.bid, heard.over = bid, over
        raises[seat].append(heard)
        over = bid
    return raises
