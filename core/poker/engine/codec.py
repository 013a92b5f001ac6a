# cython: nonecheck=True
"""Sends poker views as what is new in the public log, and a few numbers."""

from typing import Any

import cython

from commune.core.cards.card import DECK
from commune.core.cards.stream import parse_key
from commune.core.game.codec import NO_CODE, Codec
from commune.core.game.discards import Discard, discard
from commune.core.poker.rules.moves import CALL, FOLD, Raise, raise_to
from commune.core.poker.rules.shape import MAX_HOLE_CARDS
from commune.core.poker.rules.showdown import BOTH, HIGH, LOW
from commune.core.poker.views.archive import Archive
from commune.core.poker.views.context import SeatContext
from commune.core.poker.views.log import Log
from commune.core.poker.views.making import bet_view, unpriced_view
from commune.core.poker.views.views import (
    BetView,
    DiscardView,
    PokerView,
)

WORDS = (FOLD, CALL, HIGH, LOW, BOTH)  # Their codes. A raise's is its total after these.
CODES = {id(word): code for code, word in enumerate(WORDS)}
DISCARDS = 0x4000000000000000  # A discard's code adds its set of cards.


class PokerCodec(Codec):
    needs_summaries = False
    _context: Any = None
    _entries = _hands = _cards = _changes = 0  # How many have been sent.

    def pack(self, view: PokerView) -> object:
        context: SeatContext = view._context
        log: Log = context.log
        seating = None
        changes = context.archive.changes
        if (
            context is not self._context
            or view._end < self._entries
            or len(changes) != self._changes
        ):
            self._changes, games = len(changes), [(at, game.name) for at, game in changes]
            self._context, self._entries, self._hands, self._cards = context, 0, 0, 0
            earlier = context.archive.earlier
            seating = (
                context.seat,
                str(context.key),
                log.seats,
                context.first_hand,
                earlier,
                context.rules.name,
                games,
            )
            self._stakes = None
        hands: list[Any] = []
        for hand in range(self._hands, view.hand_number - context.first_hand + 1):
            stakes = log._stakes[hand]
            hands.append((log._starts[hand], None if stakes is self._stakes else stakes))
            self._hands, self._stakes = hand + 1, stakes
        entries = log._buffer[self._entries : view._end].tobytes()
        cards = bytes(context.dealt[self._cards : MAX_HOLE_CARDS * self._hands])
        self._entries, self._cards = view._end, self._cards + len(cards)
        prices: object = type(view) is DiscardView  # Without prices, this tells the kind of view.
        if isinstance(view, BetView):
            prices = (view._to_call, view._least, view._most)
        return seating, hands, entries, cards, view._hole, view.round, view.pot, prices

    def unpack(self, packed: Any) -> PokerView:
        seating, hands, entries, cards, hole, round, pot, prices = packed
        if seating is not None:
            seat, key, seats, first_hand, earlier, name, games = seating
            rules = self.rules.game_called(name)
            archive = Archive(rules, Log(seats), first_hand, earlier)
            archive.changes = [(at, self.rules.game_called(game)) for at, game in games]
            self._context = SeatContext(seat, parse_key(key), rules, archive, bytearray())
        context: SeatContext = self._context
        log: Log = context.log
        for start, stakes in hands:
            log._starts.append(start)
            log._stakes.append(stakes or log._stakes[-1])
        log.extend(entries)
        context.dealt += cards
        hand = context.first_hand + len(log._starts) - 1
        if isinstance(prices, bool):
            return unpriced_view(context, hole, hand, round, pot, prices)
        to_call, least, most = prices
        return bet_view(context, hole, hand, round, pot, to_call, least, most)

    def code_of(self, move: object) -> int:
        if type(move) is Raise and type(move.total) is int and 0 <= move.total < 2**61:
            return len(WORDS) + move.total
        if type(move) is Discard:
            return DISCARDS + sum([1 << card.code for card in move.cards])
        return CODES.get(id(move), NO_CODE)

    def move_of(self, code: Any) -> object:
        first_raise: cython.int = len(WORDS)
        if code >= DISCARDS:
            return discard([card for card in DECK if code >> card.code & 1])
        return WORDS[code] if code < first_raise else raise_to(code - first_raise)
