"""Encodes poker views and moves as numbers for training, with five sizes of raise."""

from typing import Any

import numpy as np

from commune.core.cards.naming import Category
from commune.core.cards.ranking import card_bit, category_of
from commune.core.game.encoding import Encoding, Mask, Observation
from commune.core.poker.entries import BET, DECLARED, RAISED
from commune.core.poker.judge import Judge
from commune.core.poker.moves import CALL, FOLD, raise_to
from commune.core.poker.shape import with_distinct_jokers
from commune.core.poker.showdown import BOTH, HIGH, LOW
from commune.core.poker.variant import PokerVariant
from commune.core.poker.views import BetView, PokerView, page_of

POT_SHARES = (0.5, 1, 2)  # The raises between the least and the most, in pots after a call.
REPLIES = (FOLD, CALL)
DECLARES = (HIGH, LOW, BOTH)
BETS = len(REPLIES) + len(POT_SHARES) + 2
MAX_RAISES_COUNTED = 8
BY_SEAT = ("in_hand", "button", "stacks", "bets", "invested", "raises")


class PokerEncoding(Encoding):
    """Fold, call, the raises from the least to the most, and then any declares."""

    def __init__(self, variant: PokerVariant) -> None:
        seats, cards = variant.most_players, variant.codes.stop
        self._cards = cards
        sizes = {"hand": cards, "board": variant.centre_size * cards, "dead_cards": cards}
        sizes |= {"best_hand": len(Category), "has_low": 1, "round": variant.rounds}
        sizes |= {"pot": 1, "pot_odds": 1, "stakes": 1, **dict.fromkeys(BY_SEAT, seats)}
        if variant.has_declare:
            sizes |= {"declaring": 1, "declares": seats * len(DECLARES)}
        super().__init__(BETS + len(DECLARES) * variant.has_declare, sizes)
        self._judge, self._by_seat = Judge(variant), [self._starts[name] for name in BY_SEAT]

    def mask(self, view: PokerView) -> Mask:
        """No two legal actions are the same move, so there is no fold when a check is free."""
        mask = np.zeros(self.actions, np.int8)
        if not isinstance(view, BetView):
            mask[BETS:] = 1
            return mask
        cells: Any = mask.data
        cells[0], cells[1] = view.to_call > 0, 1
        if totals := _raises(view):
            # Where sizes coincide, the least raise stands for them, or else the greatest.
            cells[2], cells[BETS - 1] = 1, totals[-1] > totals[0]
            for place in range(1, len(totals) - 1):
                cells[2 + place] = totals[0] < totals[place] < totals[place + 1]
        return mask

    def _move(self, view: PokerView, action: int) -> object:
        if action < len(REPLIES):
            return REPLIES[action]
        if action < BETS:
            assert isinstance(view, BetView)
            return raise_to(_raises(view)[action - len(REPLIES)])
        return DECLARES[action - BETS]

    def observation(self, view: PokerView) -> Observation:
        numbers = np.zeros(self.size, np.float32)
        cells: Any = numbers.data
        at, hand, board, judge = self._starts, view.hand, view.board, self._judge
        if self._cards > 52:
            hand, board = map(tuple, with_distinct_jokers(hand, board))
        starting, hole = view.starting_stacks, 0
        chips, pot = sum(starting), view.pot
        for card in hand:
            cells[card.code] = 1
            hole |= card_bit(card.code)
        judge.clear()
        for turn, card in enumerate(board):
            cells[at["board"] + turn * self._cards + card.code] = 1
            judge.turn(card.code)
        if judge.dead:
            for card in sum(view.dead_cards, ()):
                cells[at["dead_cards"] + card.code] = 1
        cells[at["best_hand"] + category_of(judge.high(hole))] = 1
        cells[at["has_low"]] = judge.low(hole) > 0
        cells[at["round"] + view.round] = 1
        cells[at["pot"]] = pot / chips
        cells[at["stakes"]] = min(1, view.stakes.unit / chips)
        if not isinstance(view, BetView):
            cells[at["declaring"]] = 1
        elif to_call := view.to_call:
            cells[at["pot_odds"]] = to_call / (pot + to_call)
        self._write_seats(view, cells, starting, chips)
        return numbers

    def _write_seats(
        self, view: PokerView, cells: Any, starting: tuple[int, ...], chips: int
    ) -> None:
        in_hand, button, stacks, bets, invested, raises = self._by_seat
        own, seats = view.seat, len(starting)
        cells[button + (view.button - own) % seats] = 1
        for seat in view.in_hand:
            cells[in_hand + (seat - own) % seats] = 1
        for seat, (stack, bet) in enumerate(zip(view.stacks, view.bets, strict=True)):
            place = (seat - own) % seats
            cells[stacks + place], cells[bets + place] = stack / chips, bet / chips
            cells[invested + place] = (starting[seat] - stack) / chips
        page = page_of(view)
        for seat in page.seats_with(BET) + page.seats_with(RAISED):
            place = raises + (seat - own) % seats
            cells[place] = min(1, cells[place] + 1 / MAX_RAISES_COUNTED)
        for seat, number in enumerate(page.values(DECLARED)) if self.actions > BETS else ():
            if number:
                cells[
                    self._starts["declares"] + (seat - own) % seats * len(DECLARES) + number - 1
                ] = 1


def _raises(view: BetView) -> list[int]:
    """The total of each raising action, kept within the legal range. Empty if there is none."""
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or most is None:
        return []
    called, pot = view.bets[view.seat] + view.to_call, view.pot + view.to_call
    between = [max(least, min(most, called + int(share * pot))) for share in POT_SHARES]
    return [least, *between, most]
