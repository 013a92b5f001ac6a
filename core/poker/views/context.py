"""What all the views of one seat in one game share: its key, the log, and the finished hands."""

from __future__ import annotations

import cython

from commune.core.cards.card import Card
from commune.core.cards.stream import Key
from commune.core.game.views import for_seat
from commune.core.poker.equity.percentiles import Percentiles
from commune.core.poker.rules.best_hand import BestHand
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.views.archive import Archive, OwnArchive
from commune.core.poker.views.log import Log
from commune.core.poker.views.summary import PokerSummary


class SeatContext:
    def __init__(
        self, seat: cython.int, key: Key, rules: PokerRules, archive: Archive, dealt: bytearray
    ) -> None:
        self.seat = seat
        self.key = key
        self.rules = rules
        self.hole_size = rules.hole
        self.archive = archive
        self.log: Log = archive.log
        self.first_hand = archive.first_hand
        self.percentiles: Percentiles | None = None
        self.dealt = dealt  # The seat's own hole cards, as OwnArchive reads them.
        self.cards: tuple[Card, ...] | None = None  # The hole last read, which `packed` holds too.
        self.packed = 0
        self.best: BestHand | None = None  # The last one read.
        self._own: OwnArchive | None = None
        self._real: SeatContext | None = None

    def beside(self, seat: cython.int, log: Log, hand: cython.int) -> SeatContext:
        """A context for any seat in a sampled deal of that hand, which has a log of its own."""
        context: SeatContext = SeatContext.__new__(SeatContext)
        context.seat, context.key = seat, self.key
        context.rules, context.hole_size = self.rules, self.hole_size
        context.log, context.first_hand, context.percentiles = log, hand, self.percentiles
        context.archive, context.dealt, context._own, context._real = None, None, None, self  # type: ignore[assignment]
        context.cards = context.best = None
        return context

    def earlier(self, hand: cython.int) -> tuple[PokerSummary, ...]:
        """A rival in a sampled deal is told no cards of its own but those that it showed."""
        if self._real is None:
            return self.own_archive().before(hand)
        told = self._real.earlier(hand)
        if self.seat == self._real.seat:
            return told
        return tuple([for_seat(one, self.seat, one.shown[self.seat]) for one in told])

    def own_archive(self) -> OwnArchive:
        if self._own is None:
            self._own = OwnArchive(self.archive, self.seat, self.dealt)
        return self._own
