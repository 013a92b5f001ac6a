# cython: boundscheck=False, wraparound=False, infer_types=True
# cc: -O2
"""One round of betting: whose turn it is, what that seat may do, and doing it."""

import cython

from commune.core.poker.engine.pots import Pots, next_seat
from commune.core.poker.rules.entries import (
    BET,
    BIG_BLIND,
    CALLED,
    CHECKED,
    FOLDED,
    RAISED,
    RETURNED,
)
from commune.core.poker.rules.stakes import Limit
from commune.core.poker.views.log import Log

NOBODY = cython.declare(cython.int, -1)
NOT_ACTED = cython.declare(cython.int, -1)
UNCAPPED = cython.declare(cython.int, 2**31 - 1)
EVERY_SEAT = cython.declare(cython.int, 2**23 - 1)


class Betting:
    """`level` is the total to match. `to_call` and the raise range are those of the seat that
    `next_actor` gave last; the range is 0 to 0 when it may not raise.
    """

    def __init__(self, pots: Pots, log: Log, limit: object, max_raises: cython.int) -> None:
        self._pots = pots
        self._log = log
        self._pot_limit = limit is Limit.POT
        self._half_bet_reopens = limit is Limit.FIXED
        capped = self._half_bet_reopens or limit is Limit.SPREAD
        self._most_bets = 1 + max_raises if capped else UNCAPPED
        self.to_call = self.min_raise_to = self.max_raise_to = 0
        if not cython.compiled:
            self.bets, self._faced = [0] * 23, [0] * 23

    def open(self, min_bet: cython.longlong, max_bet: cython.longlong) -> None:
        """Starts a round. A `max_bet` of 0 means that there is none."""
        self._full_raise, self._max_raise = min_bet, max_bet
        self.level = self._counted = 0
        self._bets_left = self._most_bets
        self._waiting = EVERY_SEAT
        for seat in range(self._pots.seats):
            self.bets[seat] = 0
            self._faced[seat] = NOT_ACTED  # Or else the level when the seat last acted.

    def post(self, kind: cython.int, seat: cython.int, blind: cython.longlong) -> cython.int:
        """Posts a blind, which is the round's bet. A short one still costs the others in full."""
        self.bets[seat] = self._pots.pay(seat, blind)
        self.level = self._counted = max(self.level, blind)
        self._bets_left = self._most_bets - 1
        return self._log.write(kind, seat, self.bets[seat]) if self.bets[seat] else 0

    def straddle(self, seat: cython.int, blind: cython.longlong) -> cython.int:
        """Posts a further big blind, which the least raise must double."""
        self._full_raise = max(self._full_raise, blind)
        return self.post(BIG_BLIND, seat, blind)

    def next_actor(self, after: cython.int) -> cython.int:
        """The next seat with a decision to make, or -1 when the round is over."""
        able: cython.int = self._pots.live & ~self._pots.all_in
        if not self._waiting & able:
            return NOBODY
        seat: cython.int = next_seat(self._waiting & able, after)
        if able == 1 << seat and not self._faces_a_bet(seat):
            return NOBODY
        self._price(seat)
        return seat

    def _faces_a_bet(self, seat: cython.int) -> cython.bint:
        for other in range(self._pots.seats):
            if self._pots.live >> other & 1 and self.bets[other] > self.bets[seat]:
                return True
        return False

    def _price(self, seat: cython.int) -> None:
        reach: cython.longlong = self.bets[seat] + self._pots.stacks[seat]
        self.to_call = min(self.level, reach) - self.bets[seat]
        if reach <= self.level or not self._may_raise(seat):
            self.min_raise_to = self.max_raise_to = 0
            return
        most: cython.longlong = self._max_raise or reach
        if self._pot_limit:
            most = self._pots.total + self.to_call
        self.min_raise_to = min(self.level + self._full_raise, reach)
        self.max_raise_to = min(self.level + max(most, self._full_raise), reach)

    def _may_raise(self, seat: cython.int) -> cython.bint:
        """Not past the cap, nor again after only a short all-in, nor if nobody could call."""
        if not self._bets_left:
            return False
        if self._faced[seat] != NOT_ACTED and not self._is_full(self.level - self._faced[seat]):
            return False
        others: cython.int = self._pots.live & ~(1 << seat)
        for other in range(self._pots.seats):
            if others >> other & 1 and self.bets[other] + self._pots.stacks[other] > self.level:
                return True
        return False

    def _is_full(self, added: cython.longlong) -> cython.bint:
        return (2 * added if self._half_bet_reopens else added) >= self._full_raise

    def fold(self, seat: cython.int) -> cython.int:
        self._pots.live &= ~(1 << seat)
        return self._log.write(FOLDED, seat, 0)

    def call(self, seat: cython.int) -> cython.int:
        self._waiting &= ~(1 << seat)
        self._faced[seat] = self.level
        if not self.to_call:
            return self._log.write(CHECKED, seat, 0)
        self.bets[seat] += self._pots.pay(seat, self.to_call)
        return self._log.write(CALLED, seat, self.to_call)

    def raise_to(self, seat: cython.int, total: cython.longlong) -> cython.int:
        """Bets or raises to a total within the range."""
        chips: cython.longlong = self._pots.pay(seat, total - self.bets[seat])
        self._log.write(RAISED if self.level else BET, seat, chips)
        if self._is_full(total - self._counted):
            self._bets_left -= 1
            self._counted = total
        self._full_raise = max(self._full_raise, total - self.level)
        self.level = self.bets[seat] = self._faced[seat] = total
        self._waiting = self._pots.live & ~(1 << seat)
        return 0

    def close(self) -> cython.int:
        """Ends the round: uncalled chips go back, unless their owner has left the hand."""
        seat: cython.int = self._pots.top_payer()
        self._waiting = 0
        if not self._pots.live >> seat & 1:
            return 0
        chips: cython.longlong = self._pots.return_uncalled(seat)
        return self._log.write(RETURNED, seat, chips) if chips else 0
