"""Works out, from the cards that were dealt, what other moves would have gained in a poker hand."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from commune.core.game.tools.review import Alternative, Decision
from commune.core.poker.engine.engine import PokerEngine
from commune.core.poker.rules.moves import Act, Action
from commune.core.poker.rules.showdown import Declare
from commune.core.poker.tools.check_down import CheckDown
from commune.core.poker.tools.leak_situations import (
    Strength,
    betting_advice,
    bluffing_advice,
    declaring_advice,
    is_bolder,
    raise_total,
    raise_word,
    spot_of,
    strength_of,
)
from commune.core.poker.views.views import BetView, DeclareView, PokerView

ASSUMES = "In poker, that is a fold in the last round, or a call that would have ended the hand."
RAISES = frozenset({Act.BET, Act.RAISE})
CHOSEN = RAISES | {Act.FOLD, Act.CHECK, Act.CALL}
PAYS_OFF = {Act.CHECK: 2, Act.CALL: 3}  # The least tier that is taken to call a bet, and a raise.


class HandReview:
    """One hand in which nobody forfeited. Gains are in that hand's big blinds, or antes.

    Later rounds are left out even where they were played, or a mistake on the river would be
    blamed on every call that led there. That flatters weak hands, so play must confirm it.
    """

    def __init__(
        self,
        engine: PokerEngine,
        hand: int,
        decisions: Sequence[Decision[PokerView]],
        *,
        is_mixed: bool,
    ) -> None:
        self._is_mixed = is_mixed
        self._summary = summary = engine.summary(hand)
        self._rules = decisions[0].view.rules
        self._cards = CheckDown(self._rules, engine.deck(hand), engine.seats, summary.button)
        self._cards.take_discards(decisions)
        self._history = [action for action in summary.history if action.kind is not Act.RETURN]
        chosen = [at for at, action in enumerate(self._history) if action.kind in CHOSEN]
        bets = [view for view, _ in decisions if isinstance(view, BetView)]
        self._bets = dict(zip(chosen, bets, strict=True))  # By place in the history.
        self._declarers = [view for view, _ in decisions if isinstance(view, DeclareView)]
        self._declares = {seat: side for seat, side in enumerate(summary.declares) if side}
        self._strengths: dict[tuple[int, int], Strength] = {}

    def alternatives(self, seat: int) -> Iterator[Alternative]:
        unit = self._summary.stakes.unit
        for at, view in self._bets.items():
            if view.seat != seat:
                continue
            move, strength = self._history[at].kind.value, self._strength(view)
            spot = spot_of(view, strength, is_mixed=self._is_mixed)
            for instead, chips in self._other_bets(at, view):
                yield Alternative(
                    betting_advice(spot, move, instead),
                    chips / unit,
                    is_exact=self._is_exact(at, view, instead),
                    is_hindsight=is_bolder(instead, move) != strength.is_good,
                )
            if move in ("check", "fold") and view.min_raise_to is not None:
                # What it would gain if the rivals all folded.
                rest = view.pot - self._paid(self._history[:at])[seat] - self._summary.net[seat]
                advice = bluffing_advice(spot, move, raise_word(view))
                yield Alternative(advice, max(rest, 0) / unit, is_hindsight=True)
        for declarer in self._declarers:
            if declarer.seat == seat:
                yield from self._other_declares(declarer, unit)

    def _is_exact(self, at: int, view: BetView, instead: str) -> bool:
        """Nobody would have had another decision that matters to the seat."""
        if view.round != self._rules.rounds - 1 or not view.to_call:
            return False
        is_last = at == max(self._bets) and self._history[at].kind is Act.FOLD
        return instead == "fold" or is_last

    def _other_bets(self, at: int, view: BetView) -> Iterator[tuple[str, float]]:
        seat, kind = view.seat, self._history[at].kind
        before = self._history[:at]
        through = list(takewhile(lambda action: action.round <= view.round, self._history))
        paid, live = self._paid(through), self._live(through)
        made = self._net(seat, paid, live)
        if kind is Act.FOLD:  # The rivals bet as they did in this round, and the seat stays in.
            yield "call", self._net(seat, self._matched(paid, [seat]), [*live, seat]) - made
            return
        if view.to_call:
            yield "fold", -self._paid(before)[seat] - made
        if kind in RAISES:
            yield "call" if view.to_call else "check", self._passively(at, view, through) - made
        elif view.min_raise_to is not None:
            is_raised = any(later.kind in RAISES for later in through[at:])
            gain = 0 if is_raised or len(live) < 2 else self._for_value(view, kind, paid, live)
            yield raise_word(view), gain

    def _passively(self, at: int, view: BetView, through: Sequence[Action]) -> int:
        """The net with a check or call in place of a raise. A rival who was yet to act, and who
        raised, does so anyway: the round then goes as it did, for that much less.
        """
        before = through[:at]
        staying = self._live(before)
        called = self._matched(self._paid(before), staying)
        acted = {one.seat for one in before if one.round == view.round and one.kind in CHOSEN}
        if not any(
            one.kind in RAISES and one.seat not in acted | {view.seat} for one in through[at:]
        ):
            return self._net(view.seat, called, staying)
        added = through[at].chips - view.to_call
        paid = [
            max(min(chips, least), chips - added)
            for chips, least in zip(self._paid(through), called, strict=True)
        ]
        return self._net(view.seat, paid, self._live(through))

    def _for_value(self, view: BetView, kind: Act, paid: list[int], live: list[int]) -> float:
        """Half the pot more, called by hands that go on to win, or by one good hand that loses."""
        seat, raised = view.seat, list(paid)
        raised[seat] += raise_total(view) - max(view.bets)
        gain = self._net(seat, self._matched(raised, live), live) - self._net(seat, paid, live)
        if gain <= 0:
            return gain
        rivals = [
            other
            for other in self._bets.values()
            if other.round == view.round and other.seat != seat and other.seat in live
        ]
        is_called = any(self._strength(other).tier >= PAYS_OFF[kind] for other in rivals)
        return gain / (len(live) - 1) if is_called else 0

    def _other_declares(self, view: DeclareView, unit: int) -> Iterator[Alternative]:
        """Each side against the rivals' real declares, for the pot as it then stood."""
        seat, made = view.seat, self._declares[view.seat]
        before = [action for action in self._history if action.round < view.round]
        paid, live = self._paid(before), self._live(before)
        nets = {
            side: self._cards.net(seat, paid, live, self._declares | {seat: side})
            for side in Declare
        }
        strength, mixed = self._strength(view), self._is_mixed
        for side, net in nets.items():
            if side is not made:
                advice = declaring_advice(view, str(made), str(side), strength, is_mixed=mixed)
                is_hindsight = side is not view.stronger_side()
                yield Alternative(advice, (net - nets[made]) / unit, is_hindsight=is_hindsight)

    def _strength(self, view: PokerView) -> Strength:
        key = view.seat, view.round
        if key not in self._strengths:
            self._strengths[key] = strength_of(view)
        return self._strengths[key]

    def _net(self, seat: int, paid: Sequence[int], live: Sequence[int]) -> int:
        return self._cards.net(seat, paid, live, self._declares)

    def _paid(self, actions: Sequence[Action]) -> list[int]:
        paid = [0] * len(self._summary.starting_stacks)
        for action in actions:
            paid[action.seat] += action.chips
        return paid

    def _live(self, actions: Sequence[Action]) -> list[int]:
        folded = {action.seat for action in actions if action.kind is Act.FOLD}
        stacks = self._summary.starting_stacks
        return [seat for seat, stack in enumerate(stacks) if stack and seat not in folded]

    def _matched(self, paid: Sequence[int], callers: Sequence[int]) -> list[int]:
        """What each seat has paid once those have called, as far as their stacks go."""
        stacks, most = self._summary.starting_stacks, max(paid)
        return [
            min(most, stacks[seat]) if seat in callers else chips for seat, chips in enumerate(paid)
        ]
