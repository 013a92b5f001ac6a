# cython: binding=True, nonecheck=True
# cc: -O2
"""What one seat knows when it must decide. All but a few numbers is read on demand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

import cython

from commune.core.cards.card import DECK, Card, cards_text
from commune.core.cards.sealing import seal
from commune.core.cards.stream import Key
from commune.core.game.discards import Discard, discard
from commune.core.game.state import State
from commune.core.game.strategies.clock import CLOCK
from commune.core.game.strategies.notes import NOTEPAD
from commune.core.game.text.words import brief
from commune.core.game.views import Cards, Count, Hands
from commune.core.inputs.errors import InputError
from commune.core.poker.equity.discarding import best_keep, legal_discards
from commune.core.poker.equity.equity import Equity, estimate_equity, estimate_lean
from commune.core.poker.equity.icm import prize_shares
from commune.core.poker.equity.percentiles import Percentiles
from commune.core.poker.equity.shares import Question, find_shares
from commune.core.poker.rules.best_hand import BestHand, best_hand
from commune.core.poker.rules.entries import DEAD, DECLARED, STACK
from commune.core.poker.rules.moves import Action, Bet
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.showdown import Declare
from commune.core.poker.rules.stakes import Stakes
from commune.core.poker.views.context import SeatContext
from commune.core.poker.views.log import HandLog, Log
from commune.core.poker.views.prompts import decision_text, move_in_reply
from commune.core.poker.views.side_pots import Pot, pots_of
from commune.core.poker.views.summary import DECLARES, PokerSummary, cards_to_json
from commune.core.poker.views.view_forms import values_of

DEFAULT_TRIALS = 500
hand_was_read = False  # By anybody in this process. See making.py.

Seats = Iterable[int] | None
Ranges = float | str | Mapping[int, float | str] | Iterable[float | str] | None


# Nothing that a view refers to can refer back to it, so the collector need not track it.
@cython.no_gc
@cython.freelist(8)  # type: ignore[no-untyped-call]
@cython.cclass
class PokerView:
    """What every kind of view holds. Tuples have one item per seat, unless they list seats."""

    if TYPE_CHECKING:  # Compiled, views.pxd declares these.
        hand_number: int  # From 0.
        round: int  # The betting round, from 0.
        pot: int  # Every chip put in so far, this round's too.
        _context: SeatContext
        _hole: cython.ulonglong
        _end: cython.Py_ssize_t
        _to_call: cython.longlong
        _least: cython.longlong
        _most: cython.longlong
        _ready_hand: object
        _ready_board: object
        _ready_pot: object
        _ready_to_call: object
        _ready_min_raise_to: object
        _ready_max_raise_to: object

    def __init__(self) -> None:
        raise TypeError("views come from an engine, or from rules.view_from_json")

    def _hand_log(self) -> HandLog:
        return self._context.log.hand_log(self.hand_number - self._context.first_hand, self._end)

    @property
    def seat(self) -> int:
        return self._context.seat

    @property
    def seats(self) -> int:
        """The size of the table, with the seats that are out."""
        return self._context.log.seats

    @property
    def rules(self) -> PokerRules:
        return self._context.rules

    @property
    def hand(self) -> tuple[Card, ...]:
        """The seat's hole cards, dead ones too, but not its discards."""
        global hand_was_read
        hand_was_read = True
        return hand_of(self)

    @property
    def discarded(self) -> tuple[Card, ...]:
        """The hole cards that the seat has given up, the latest first."""
        return unpack_hole(self._hole, self._context.hole_size)[len(self.hand) :]

    @property
    def board(self) -> tuple[Card, ...]:
        """The face-up centre cards, in the order they turned up."""
        return board_of(self)

    @property
    def stakes(self) -> Stakes:
        return self._hand_log().stakes

    @property
    def button(self) -> int:
        """The dealer's place, which is an empty one when the button is dead."""
        return self._hand_log().button()

    @property
    def position(self) -> int:
        """How many opponents sit nearer the left of the button, and so act first."""
        first, seats = self.button + 1, self.seats
        mine = (self.seat - first) % seats
        return len([seat for seat in self.in_hand if (seat - first) % seats < mine])

    @property
    def stack(self) -> int:
        """The chips that the seat has behind."""
        return self.stacks[self.seat]

    @property
    def stacks(self) -> tuple[int, ...]:
        return self._hand_log().stacks()

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        return self._hand_log().values(STACK)

    @property
    def bets(self) -> tuple[int, ...]:
        """What each seat has put in during this round."""
        return self._hand_log().bets(self.round)

    @property
    def in_hand(self) -> tuple[int, ...]:
        """The seats that still hold cards, this one and those all-in too."""
        return self._hand_log().in_hand()

    @property
    def opponents(self) -> tuple[int, ...]:
        """The other seats that still hold cards."""
        return tuple([seat for seat in self.in_hand if seat != self._context.seat])

    @property
    def all_in(self) -> tuple[int, ...]:
        """The seats that hold cards but no chips."""
        stacks = self.stacks
        return tuple([seat for seat in self.in_hand if not stacks[seat]])

    @property
    def pots(self) -> tuple[Pot, ...]:
        """The main pot and then any side pots, which add up to `pot`."""
        return pots_of(self.pot, self.history, self.in_hand, self.all_in)

    @property
    def dead_cards(self) -> tuple[tuple[Card, ...], ...]:
        """The hole cards that the evil row has turned face up."""
        return self._hand_log().cards(DEAD)

    @property
    def declares(self) -> tuple[Declare | None, ...]:
        """All None until every seat in the hand has declared."""
        return tuple([DECLARES[number] for number in self._hand_log().values(DECLARED)])

    @property
    def history(self) -> tuple[Action, ...]:
        """Every action of this hand so far, from the antes and blinds on."""
        return self._hand_log().history()

    @property
    def earlier_hands(self) -> tuple[PokerSummary, ...]:
        return self._context.earlier(self.hand_number)

    @property
    def best_hand(self) -> BestHand:
        """The best high and low that the seat makes with the cards now face up."""
        context: SeatContext = self._context
        hand, board = self.hand, self.board
        if (
            context.best is None
            or context.best._hole is not hand
            or context.best._centre is not board
        ):
            context.best = best_hand(context.rules, hand, board)
        return context.best

    def equity(
        self, trials: Count = DEFAULT_TRIALS, *, opponents: Seats = None, ranges: Ranges = None
    ) -> float:
        """The share of the pot to expect if all stay in and cards speak. See `chances`."""
        return self.chances(trials, opponents=opponents, ranges=ranges).share

    def chances(
        self, trials: Count = DEFAULT_TRIALS, *, opponents: Seats = None, ranges: Ranges = None
    ) -> Equity:
        """The share of the pot, and the chances of the high, the low and a scoop.

        `opponents` lists the seats to play against, if not all of them. `ranges` narrows their
        holes to the best fraction, or to text such as "TT+,AQs+": one range for all, or a mapping
        from seat to range. The same view always gives the same answer.
        """
        rivals = self._rivals(opponents)
        dead = self.dead_cards
        ignored = [seat for seat in range(len(dead)) if seat != self.seat and seat not in rivals]
        rules, stream = self.rules, self._context.key.stream(self._moment())
        exposed = [dead[seat] for seat in rivals]
        gone = [card for seat in ignored for card in dead[seat]]
        each, hand = _range_of_each(ranges, rivals, len(dead)), self.hand
        if rules.discards:
            gone += self.discarded
        if each is None or not any(isinstance(given, str) for given in each):
            return estimate_equity(
                rules, hand, self.board, len(rivals), trials, stream, exposed, gone, each
            )
        question = Question(
            shape=rules, hole=hand, centre=self.board, ranges=each, exposed=exposed, gone=gone
        )
        return find_shares(question, trials, stream).equities[0]

    def leans_high(self, seat: Count, trials: Count = DEFAULT_TRIALS) -> float:
        """The chance that an opponent's `stronger_side` will be HIGH, if it could hold anything."""
        (rival,) = self._rivals([seat])
        dead, stream = self.dead_cards, self._context.key.stream(self._moment())
        others = [other for other in range(len(dead)) if other not in (self.seat, rival)]
        gone = [card for other in others for card in dead[other]]
        gone += self.discarded
        return estimate_lean(self.rules, self.hand, self.board, trials, stream, dead[rival], gone)

    def icm(self, stacks: Iterable[int] | None = None) -> tuple[float, ...]:
        """Each seat's share of the prizes, by the independent chip model.

        It goes by the stacks at the start of this hand, or by those that the hand might end with.
        """
        return prize_shares(self, stacks)

    def _rivals(self, opponents: Seats) -> tuple[int, ...]:
        everyone = self.opponents
        if opponents is None:
            return everyone
        chosen = set(opponents) if isinstance(opponents, Iterable) else set()
        if not chosen or not chosen <= set(everyone):
            raise ValueError(f"opponents must list seats from {everyone}, not {opponents!r:.60}")
        return tuple([seat for seat in everyone if seat in chosen])

    def _moment(self) -> int:
        """The index of the stream to sample from: the hand, and how far it has gone."""
        hand_log: HandLog = self._hand_log()
        hand: cython.ulonglong = self.hand_number + 1
        return hand << 32 | hand_log._end - hand_log._start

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

    def parse_move(self, text: str) -> Bet | Declare | Discard:
        """The legal move that a reply to `to_text` means. InputError says why there is none."""
        return move_in_reply(self, text)  # type: ignore[return-value]

    def to_json(self) -> dict[str, Any]:
        data = {"variant": self.rules.name, **values_of(self).to_json(self._context.key)}
        return data | {"discarded": cards_to_json(self.discarded)} if self.rules.discards else data

    def __str__(self) -> str:
        text, gone = values_of(self).to_text(self.rules), self.discarded
        return f"{text}\nseat {self.seat} discarded {cards_text(gone)}" if gone else text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of seat {self.seat} in hand {self.hand_number}>"

    def __reduce__(self) -> tuple[object, ...]:
        return self.rules.view_from_json, (self.to_json(), self.earlier_hands)


@cython.no_gc
@cython.cclass
class BetView(PokerView):
    """The view for `bet`, which returns FOLD, CALL or `raise_to(total)`."""

    @property
    def to_call(self) -> int:
        """What CALL costs, which is never more than the stack."""
        return self._to_call

    @property
    def min_raise_to(self) -> int | None:
        """The least total that `raise_to` may name, or None if the seat may not raise."""
        return self._least if self._most else None

    @property
    def max_raise_to(self) -> int | None:
        return self._most if self._most else None

    def to_json(self) -> dict[str, Any]:
        prices = {"min_raise_to": self.min_raise_to, "max_raise_to": self.max_raise_to}
        return {**PokerView.to_json(self), "to_call": self.to_call, **prices}

    def __str__(self) -> str:
        return f"{PokerView.__str__(self)}\nto call {self.to_call}"


@cython.no_gc
@cython.cclass
class DeclareView(PokerView):
    """The view for `declare`, which returns HIGH, LOW or BOTH."""

    def stronger_side(self) -> Declare:
        """HIGH or LOW, whichever the seat's hand is likelier to win."""
        context: SeatContext = self._context
        if context.percentiles is None:
            context.percentiles = Percentiles(context.rules.after_discards)
        return context.percentiles.stronger_side(self.hand, self._hand_log().centre())


@cython.no_gc
@cython.cclass
class DiscardView(PokerView):
    """The view for `discard`, which returns `discard(cards)` with `to_discard` of its cards."""

    @property
    def to_discard(self) -> int:
        return self.rules.discards[self.round]

    @property
    def legal_moves(self) -> tuple[Discard, ...]:
        return legal_discards(self.hand, self.to_discard)

    def best_discard(self) -> Discard:
        """The one that keeps the cards with most equity against unknown hands."""
        key, rivals = Key(self._context.key.stream(self._moment()).below(2**31), 1), self.opponents
        spare = best_keep(self.rules, self.hand, self.board, len(rivals), self.discarded, key)[1]
        return discard(sorted(spare, key=_code_of)[: self.to_discard])

    def to_json(self) -> dict[str, Any]:
        return {**PokerView.to_json(self), "to_discard": self.to_discard}

    def __str__(self) -> str:
        return f"{PokerView.__str__(self)}\nto discard {self.to_discard}"


def _code_of(card: Card) -> int:
    return card.code


seal(PokerView)


def hand_of(view: PokerView) -> tuple[Card, ...]:
    context: SeatContext = view._context
    if context.cards is None or context.packed != view._hole:
        gone: cython.int = view._hole >> 60  # As the dealer packs a hole.
        context.cards = unpack_hole(view._hole, context.hole_size - gone)
        context.packed = view._hole
    return context.cards


def board_of(view: PokerView) -> tuple[Card, ...]:
    """Cards turn up only between rounds."""
    log: Log = view._context.log
    hand: cython.int = view.hand_number - view._context.first_hand
    if log.board_hand != hand or log.board_round != view.round:
        log.board = log.centre(log._starts[hand], view._end)
        log.board_hand, log.board_round = hand, view.round
    return log.board


def unpack_hole(packed: cython.ulonglong, size: cython.int) -> tuple[Card, ...]:
    """The cards whose codes take six bits each, the first lowest."""
    at: cython.int
    if not cython.compiled:
        return tuple([DECK[packed >> 6 * at & 63] for at in range(size)])
    cards: tuple[Card, ...] = PyTuple_New(max(size, 0))  # type: ignore[name-defined]  # noqa: F821
    for at in range(size):  # Quicker than by way of a list.
        card = DECK[packed >> 6 * at & 63]
        Py_INCREF(card)  # type: ignore[name-defined]  # noqa: F821
        PyTuple_SET_ITEM(cards, at, card)  # type: ignore[name-defined]  # noqa: F821
    return cards


def _range_of_each(ranges: Ranges, rivals: Sequence[int], seats: int) -> list[float | str] | None:
    if ranges is None:
        return None
    if isinstance(ranges, Mapping):
        for seat in ranges:
            if seat not in range(seats):
                raise InputError(f"ranges names seat {brief(seat)}. Seats are 0 to {seats - 1}.")
        return [ranges.get(seat, 1.0) for seat in rivals]
    if isinstance(ranges, str) or not isinstance(ranges, Iterable):
        return [ranges] * len(rivals)
    return list(ranges)
