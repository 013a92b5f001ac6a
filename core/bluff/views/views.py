# cython: binding=True, nonecheck=True
# cc: -O2
"""What a seat knows at each kind of decision, read from the public log of the hand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

import cython

from commune.core.bluff.bids.judge import Judge
from commune.core.bluff.bids.moves import Bid, discards_from, moves_between
from commune.core.bluff.bids.needs import count_cards, pack, unpack
from commune.core.bluff.bids.terms import ACCEPT, CHALLENGE, Response
from commune.core.bluff.rules.menteur_judge import MenteurJudge
from commune.core.bluff.rules.menteur_rules import MenteurRules
from commune.core.bluff.rules.pool_rules import PoolRules
from commune.core.bluff.rules.rules import BluffRules
from commune.core.bluff.views.prompts import decision_text, move_in_reply
from commune.core.bluff.views.summary import BluffSummary, PublicMove, Turn
from commune.core.bluff.views.view_forms import view_json, view_text
from commune.core.cards.card import Card, cards_text, parse_cards
from commune.core.cards.sealing import seal
from commune.core.game.discards import Discard, discard
from commune.core.game.state import State
from commune.core.game.strategies.clock import CLOCK
from commune.core.game.strategies.notes import NOTEPAD
from commune.core.game.views import Cards, Hands, for_seat
from commune.core.inputs.errors import InputError

RESPONSES = (ACCEPT, CHALLENGE)


@cython.no_gc
@cython.freelist(32)  # type: ignore[no-untyped-call]
@cython.cclass
class HandLog:
    """All that is public about one hand. Moves are only appended; cards are added once shown."""

    rules: BluffRules
    judge: Judge
    moves: list[PublicMove]  # The whole game's. This hand's are from `first_move` up to `end`.
    first_move: cython.Py_ssize_t
    end: cython.Py_ssize_t
    number: cython.int
    seats: cython.int
    dealer: cython.int
    opener: cython.int
    playing: cython.int  # A bit for each seat that was dealt in.
    total_cards: cython.int
    lives: list[int]  # At the deal.
    shown: list[int]
    loser: cython.int  # This and the next are -1 for nobody.
    forfeited: cython.int
    _summary: BluffSummary | None
    _told: dict[int, BluffSummary]  # By seat, once there is a `_summary`.

    def left_of(self, seat: cython.int) -> cython.int:
        while True:
            seat = seat + 1 if seat + 1 < self.seats else 0
            if (self.playing >> seat) & 1:
                return seat

    def history(self, end: cython.Py_ssize_t) -> tuple[Turn, ...]:
        seat: cython.int = self.opener
        turns = []
        for move in self.moves[self.first_move : end]:
            turns.append(tuple.__new__(Turn, (seat, move)))  # A third of the cost of Turn(...).
            if isinstance(move, Bid):
                seat = self.left_of(seat)
        return tuple(turns)

    def summary(self) -> BluffSummary:
        if self._summary is None:
            self._told = {}
            seats = range(self.seats)
            lives = [self.lives[seat] - (seat == self.loser) for seat in seats]
            playing = [(self.playing >> seat) & 1 and seat != self.forfeited for seat in seats]
            self._summary = BluffSummary(
                hand_number=self.number,
                opener=self.opener,
                history=self.history(self.end),
                shown=tuple([unpack(self.shown[seat]) for seat in seats]),
                loser=None if self.loser < 0 else self.loser,
                forfeited=None if self.forfeited < 0 else self.forfeited,
                lives=tuple([lives[seat] if playing[seat] else 0 for seat in seats]),
                points=tuple([self.rules.starting_lives - left for left in lives]),
            )
        return self._summary

    def summary_for(self, seat: cython.int) -> BluffSummary:
        summary = self.summary()
        if seat not in self._told:
            self._told[seat] = for_seat(summary, seat, summary.shown[seat])
        return self._told[seat]


@cython.no_gc  # A view leads to nothing that leads back to it.
@cython.freelist(4)  # type: ignore[no-untyped-call]
@cython.cclass
class BluffView:
    """What every decision of a bluffing game shows."""

    decision = ""  # The strategy method that the view is for.

    def __init__(self) -> None:
        raise TypeError("views come from an engine, or from rules.view_from_json")

    def _fill(
        self,
        log: HandLog,
        earlier: list[Any],
        seat: cython.int,
        hand: cython.ulonglong,
        last_bid: Bid | None,
        unseen: cython.int,
    ) -> None:
        self.seat: int = seat
        self.last_bid = last_bid
        self._log, self._moves, self._earlier = log, len(log.moves), earlier
        self._hand, self._unseen = hand, unseen

    def _lowest(self) -> cython.int:
        """The index of the lowest legal bid."""
        return 0 if self.last_bid is None else self.last_bid._above

    @property
    def rules(self) -> BluffRules:
        """The variant."""
        return self._log.rules

    @property
    def hand(self) -> tuple[Card, ...]:
        """The seat's cards, lowest first and jokers last."""
        return unpack(self._hand)

    @property
    def unseen(self) -> int:
        """How many of the cards that decide this hand the seat cannot see."""
        return self._unseen

    @property
    def unseen_cards(self) -> tuple[Card, ...]:
        """The deck without the seat's cards."""
        return unpack(self._log.judge.deck & ~self._hand)

    @property
    def hand_number(self) -> int:
        return self._log.number

    @property
    def dealer(self) -> int:
        return self._log.dealer

    @property
    def opener(self) -> int:
        return self._log.opener

    @property
    def next_seat(self) -> int:
        """The seat that would have to answer a bid."""
        return self._log.left_of(self.seat)

    @property
    def last_bidder(self) -> int | None:
        if self.last_bid is None:
            return None
        seat: cython.int = self.seat
        while self._log.left_of(seat) != self.seat:
            seat = self._log.left_of(seat)
        return seat

    @property
    def lives(self) -> tuple[int, ...]:
        """How many more hands each seat can lose; 0 for a seat that is out."""
        log: HandLog = self._log
        return tuple([log.lives[seat] * ((log.playing >> seat) & 1) for seat in range(log.seats)])

    @property
    def points(self) -> tuple[int, ...]:
        """How many hands each seat has lost."""
        log: HandLog = self._log
        return tuple([log.rules.starting_lives - log.lives[seat] for seat in range(log.seats)])

    @property
    def history(self) -> tuple[Turn, ...]:
        """This hand's public moves so far, as (seat, move)."""
        return self._log.history(self._moves)

    @property
    def earlier_hands(self) -> tuple[BluffSummary, ...]:
        ended = self._earlier[: self._log.number]
        for at in range(len(ended)):
            if isinstance(ended[at], HandLog):
                log: HandLog = ended[at]
                ended[at] = log.summary_for(self.seat)
        return tuple(ended)

    @property
    def min_bid(self) -> Bid | None:
        """A lowest raise, or None after the top bid."""
        lowest: cython.int = self._lowest()
        return self._log.judge.bids[lowest] if lowest < len(self._log.judge.bids) else None

    @property
    def legal_bids(self) -> Sequence[Bid]:
        """Every raise, lowest first."""
        judge: Judge = self._log.judge
        return moves_between(judge.bids, self._lowest(), len(judge.bids))  # type: ignore[return-value]

    @property
    def best_held(self) -> Bid | None:
        """The highest bid, legal now or not, that the seat's own cards make true."""
        return self._log.judge.best_held(self._hand)

    def odds(self, bid: object) -> float:
        """The exact chance that the bid is true if the unseen cards are dealt at random."""
        judge: Judge = self._log.judge
        known: Bid = judge.checked(self.parse_bid(bid) if isinstance(bid, str) else bid)
        return judge.odds(known, self._hand, self._unseen, 0)

    def legal_odds(self) -> list[float]:
        """The odds of each of `legal_bids`, in the same order."""
        return self._log.judge.odds_from(self._lowest(), self._hand, self._unseen)

    def likeliest_raises(self, count: cython.int = 1, *, tied: cython.bint = False) -> list[Bid]:
        """Up to that many legal bids, likeliest first, and the lower first among equals.

        With `tied`, only those that are as likely as the first, which is much quicker.
        """
        count = max(0, min(count, len(self._log.judge.bids)))
        if tied:
            return self._log.judge.tied(self._lowest(), self._hand, self._unseen, count)
        return self._log.judge.likeliest(self._lowest(), self._hand, self._unseen, count)

    def parse_bid(self, text: str) -> Bid:
        """The bid written so, such as "pair 5" or "three kings", whether or not it is a raise."""
        return self._log.judge.checked(self._log.rules.parse_bid(text))

    def sample_state(self, rng: Random, hands: Hands | None = None, to_come: Cards = ()) -> State:
        """A random deal that fits this view, at this point of this hand.

        `hands` fixes some or all of the cards of other seats, and `to_come` the next from the deck.
        """
        return self.rules.sample_state(self, rng, hands, to_come)

    @property
    def time_left(self) -> float | None:
        """The seconds in the seat's time bank at this moment, or None if it has no bank."""
        return CLOCK.left()

    def note(self, /, **values: object) -> None:
        """Keeps those values with this decision, for `replay` and `export`. No rival sees them."""
        NOTEPAD.write(self, values)

    def to_text(self) -> str:
        """The decision and its legal moves in plain words, as for a language model."""
        return decision_text(self)

    def parse_move(self, text: str) -> Bid | Response | Discard:
        """The legal move that a reply to `to_text` means. InputError says why there is none."""
        return move_in_reply(self, text)  # type: ignore[return-value]

    def to_json(self) -> dict[str, Any]:
        return view_json(self)

    def __str__(self) -> str:
        return view_text(self)

    def __reduce__(self) -> tuple[object, ...]:
        return self.rules.view_from_json, (self.to_json(), self.earlier_hands)


seal(BluffView, "last_bid")


@cython.no_gc
@cython.cclass
class BidView(BluffView):
    """Commune and Liars Cards: raise or challenge."""

    decision = "bid"

    @property
    def rules(self) -> PoolRules:
        return self._log.rules  # type: ignore[return-value]

    @property
    def card_counts(self) -> tuple[int, ...]:
        """How many cards each seat holds; 0 for a seat that is out."""
        return tuple(map(self.rules.cards_with, self.lives))

    @property
    def legal_moves(self) -> Sequence[Bid | Response]:
        """The legal bids, then CHALLENGE unless this seat opens."""
        return self._log.judge.moves_from[self._lowest()]  # type: ignore[return-value]


@cython.no_gc
@cython.cclass
class MenteurView(BluffView):
    if TYPE_CHECKING:
        _looks: list[int]
        _look_count: int

    @property
    def rules(self) -> MenteurRules:
        return self._log.rules  # type: ignore[return-value]

    @property
    def seen(self) -> tuple[tuple[Card, ...], ...]:
        """Each five cards that the seat has looked at in this hand: as taken, and after a draw."""
        return tuple([unpack(look) for look in self._looks[: self._look_count]])


@cython.no_gc
@cython.cclass
class RespondView(MenteurView):
    """Menteur: accept or challenge. The seat holds no cards, so odds are those of a fresh deal."""

    decision = "respond"

    @property
    def legal_moves(self) -> Sequence[Response]:
        return RESPONSES if self._lowest() < len(self._log.judge.bids) else RESPONSES[1:]


@cython.no_gc
@cython.cclass
class DrawView(MenteurView):
    """Menteur: swap up to four cards. `odds` are those of the hand as it stands: 0 or 1."""

    decision = "draw"

    @property
    def legal_moves(self) -> Sequence[Discard]:
        return discards_from(self._hand)  # type: ignore[return-value]

    def odds_after(self, cards: Discard | Iterable[Card], bid: object) -> float:
        """The chance that the bid is true once those are swapped for any of the other 49 cards."""
        kept: cython.ulonglong = self._kept(cards)
        judge: Judge = self._log.judge
        known: Bid = judge.checked(self.parse_bid(bid) if isinstance(bid, str) else bid)
        return judge.odds(known, kept, 5 - count_cards(kept), self._hand & ~kept)

    def raise_odds(self, cards: Discard | Iterable[Card]) -> float:
        """The chance that some raise is true after the same swap."""
        kept: cython.ulonglong = self._kept(cards)
        judge: MenteurJudge = self._log.judge  # type: ignore[assignment]
        return judge.reach_odds(self._lowest(), kept, self._hand & ~kept)

    def _kept(self, cards: Discard | Iterable[Card]) -> cython.ulonglong:
        move: Discard = cards if isinstance(cards, Discard) else discard(cards)
        if move._cards & ~self._hand or move._cards == self._hand:
            raise InputError(f"cannot {move}: swap up to four of {cards_text(self.hand)}.")
        return self._hand & ~move._cards


@cython.no_gc
@cython.cclass
class ClaimView(MenteurView):
    """Menteur: bid on the hand, and pass it on. The seat sees it, so odds are 0 or 1."""

    decision = "claim"

    @property
    def legal_moves(self) -> Sequence[Bid]:
        return self.legal_bids


def restore_view(
    rules: BluffRules, data: Mapping[str, Any], moves: list[PublicMove], earlier: Sequence[object]
) -> BluffView:
    """The view that the JSON describes, once checked, and with its moves already read."""
    log: HandLog = HandLog()
    if not cython.compiled:
        log.lives, log.shown, log.end = [0] * 10, [0] * 10, 0
        log.loser = log.forfeited = 0
    log.rules, log.judge, log.moves, log.first_move = rules, rules.judge, moves, 0
    log.number, log.dealer, log.opener = data["hand_number"], data["dealer"], data["opener"]
    log.seats, log.playing = len(data["lives"]), 0
    for seat in range(log.seats):
        log.lives[seat] = rules.starting_lives - data["points"][seat]
        log.playing |= (data["lives"][seat] > 0) << seat
    kinds = {one.decision: one for one in (BidView, RespondView, DrawView, ClaimView)}
    kind = kinds[data["decision"]]
    view: BluffView = kind.__new__(kind)
    bids = [None] + [move for move in moves if isinstance(move, Bid)]
    hand: cython.ulonglong = pack(parse_cards(" ".join(data["hand"])), 0)
    view._fill(log, list(earlier), data["seat"], hand, bids[-1], data["unseen"])
    if isinstance(view, MenteurView):
        menteur: MenteurView = view
        menteur._looks = [pack(parse_cards(" ".join(look)), 0) for look in data["seen"]]
        menteur._look_count = len(menteur._looks)
    return view
