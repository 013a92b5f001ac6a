"""Plays one hand history through the hand engine that tournaments use."""

from decimal import Decimal

from commune.core.game.engine import IllegalMove
from commune.core.inputs.errors import InputError, located
from commune.core.poker.archive import Archive
from commune.core.poker.entries import BIG_BLIND
from commune.core.poker.hand import Hand
from commune.core.poker.moves import CALL, FOLD, raise_to
from commune.core.poker.phh.cards import KnownCards
from commune.core.poker.phh.history import History, Step
from commune.core.poker.stakes import Limit, Stakes


def check_history(history: History) -> None:
    """Raises InputError at the first illegal action, or if the finishing stacks differ."""
    replay = Replay(history)
    stacks, recorded = replay.play(), history.finishing_stacks
    # A history may share an odd chip out in fractions, where we keep it whole.
    if recorded is not None and any(
        abs(ours - theirs) >= replay.chip or (ours != theirs and not theirs % replay.chip)
        for ours, theirs in zip(stacks, recorded, strict=True)
    ):
        raise InputError(
            f"finishing_stacks are [{', '.join(map(str, recorded))}], "
            f"but the actions lead to [{', '.join(map(str, stacks))}]."
        )


class Replay:
    """`chip` is the amount that one of the engine's chips stands for: 1, or else a cent."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._seats = range(len(history.stacks))
        amounts = [*history.stacks, *history.antes, *history.blinds, *history.bets]
        amounts += [step.total for step in history.steps]
        self.chip = Decimal("0.01" if any(amount % 1 for amount in amounts) else 1)
        self._hand = Hand(history.rules, len(self._seats), history.rules.new_tally(1))
        self._hole_cards = [0] * len(self._seats)
        self._board_cards = 0
        self._idle_check_made = False

    def play(self) -> list[Decimal]:
        """The finishing stacks."""
        self._sit_down()
        self._post()
        for step in self._history.steps:
            with located(step.where):
                self._take(step)
        if self._hand.actor >= 0 or self._board_cards < self._turned():
            raise InputError(f"the actions end too soon: {self._awaited()}.")
        net = Archive(self._history.rules, self._hand.log).summary(0).net
        return [self._history.stacks[seat] + net[seat] * self.chip for seat in self._seats]

    def _chips(self, amount: Decimal) -> int:
        if amount % self.chip:
            raise InputError(f"the amount {amount} is finer than a cent.")
        return int(amount / self.chip)

    def _sit_down(self) -> None:
        cards = KnownCards(self._history)
        self._hand.open(self._seats[-1], self._stakes())
        for position, card in enumerate(cards.deck()):
            self._hand.dealer.place(position, card.code)
        self._hand.dealer.mucked = sum(1 << seat for seat in cards.mucked())
        for seat in self._seats:
            self._hand.sit(seat, self._chips(self._history.stacks[seat]))

    def _stakes(self) -> Stakes:
        early, late = map(self._chips, self._history.bets)
        fixed = self._history.rules.limit is Limit.FIXED
        return Stakes(
            ante=0,
            small_blind=0,
            big_blind=early,
            min_bet=early,
            max_bet=early if fixed else None,
            late_min_bet=late,
            late_max_bet=late if fixed else None,
        )

    def _post(self) -> None:
        history, hand = self._history, self._hand
        # Where antes are trimmed, the part of the largest that nobody matches is never paid.
        most = max(history.antes) if history.antes_are_dead else sorted(self._antes_paid())[-2]
        for seat in self._seats:
            if ante := self._chips(min(history.antes[seat], most)):
                hand.ante(seat, ante, history.antes_are_dead)
            if blind := self._chips(abs(history.blinds[seat])):
                hand.betting.post(BIG_BLIND, seat, blind)
        backwards = self._seats if len(self._seats) == 2 else reversed(self._seats)
        last_blind = max(backwards, key=history.blinds.__getitem__)
        hand.start(last_blind if history.blinds[last_blind] > 0 else self._seats[-1])

    def _antes_paid(self) -> list[Decimal]:
        return list(map(min, self._history.antes, self._history.stacks))

    def _turned(self) -> int:
        return sum(self._history.rules.reveal[: self._hand.round + 1])

    def _awaited(self) -> str:
        for seat, cards in enumerate(self._hole_cards):
            if cards < self._history.rules.hole:
                return f"p{seat + 1} is still to be dealt cards"
        if self._board_cards < self._turned():
            return "the board is to be dealt"
        return (
            "the betting is over" if self._hand.actor < 0 else f"p{self._hand.actor + 1} is to act"
        )

    def _take(self, step: Step) -> None:
        if step.verb in ("f", "cc", "cbr") and step.seat != self._hand.actor:
            self._pass_idle_poster()
        if step.verb == "dh":
            self._hole_cards[step.seat] += len(step.cards)
            in_order = self._hole_cards[step.seat] <= self._history.rules.hole
        elif step.verb == "db":
            in_order = self._board_cards + len(step.cards) <= self._turned()
            self._board_cards += len(step.cards) if in_order else 0
        elif step.verb in ("sm", "muck"):
            in_order = self._hand.actor < 0
        elif in_order := self._awaited() == f"p{step.seat + 1} is to act":
            self._move(step)
        elif in_order := self._is_idle_check(step):
            self._idle_check_made = True
        if not in_order:
            raise InputError(f"out of turn: {self._awaited()}.")

    def _pass_idle_poster(self) -> None:
        """A seat that posted out of position need not check if it has no other move."""
        hand = self._hand
        posted = hand.actor >= 0 and not hand.round and self._history.blinds[hand.actor] < 0
        if posted and not hand.betting.to_call and not hand.betting.max_raise_to:
            hand.apply(CALL)

    def _is_idle_check(self, step: Step) -> bool:
        """A history may have a blind check when all the others are all-in. We do not ask it to."""
        page = self._hand.log.page(0)
        return (
            step.verb == "cc"
            and self._hand.actor < 0
            and not self._board_cards
            and not self._idle_check_made
            and len(page.in_hand()) > 1
            and step.seat in page.in_hand()
            and page.stacks()[step.seat] > 0
            and self._history.blinds[step.seat] != 0
        )

    def _move(self, step: Step) -> None:
        if step.verb == "f" and not self._hand.betting.to_call:
            self._hand.forfeit(step.seat)  # People do fold when they could check.
            return
        try:
            self._hand.apply(
                {"f": FOLD, "cc": CALL}.get(step.verb) or raise_to(self._chips(step.total))
            )
        except IllegalMove as error:
            cents = "" if self.chip == 1 else " (Amounts are in cents.)"
            raise InputError(f"{error}{cents}") from None
