"""Encodes poker views and moves as numbers for training, with five sizes of raise."""

import numpy as np

from commune.core.cards.naming import Category
from commune.core.game.encoding import Encoding, Mask, Parts, clockwise
from commune.core.poker.moves import CALL, FOLD, Act, raise_to
from commune.core.poker.showdown import BOTH, HIGH, LOW
from commune.core.poker.variant import PokerVariant
from commune.core.poker.views import BetView, PokerView

CARDS = 52
POT_SHARES = (0.5, 1, 2)  # The raises between the least and the most, in pots after a call.
REPLIES = (FOLD, CALL)
DECLARES = (HIGH, LOW, BOTH)
BETS = len(REPLIES) + len(POT_SHARES) + 2
MAX_RAISES_COUNTED = 8
BY_SEAT = ("in_hand", "button", "stacks", "bets", "invested", "raises")


class PokerEncoding(Encoding):
    """Fold, call, the raises from the least to the most, and then any declares."""

    def __init__(self, variant: PokerVariant) -> None:
        seats = variant.most_players
        sizes = {"hand": CARDS, "board": variant.centre_size * CARDS, "dead_cards": CARDS}
        sizes |= {"best_hand": len(Category), "has_low": 1, "round": variant.rounds}
        sizes |= {"pot": 1, "pot_odds": 1, "stakes": 1, **dict.fromkeys(BY_SEAT, seats)}
        if variant.has_declare:
            sizes |= {"declaring": 1, "declares": seats * len(DECLARES)}
        super().__init__(BETS + len(DECLARES) * variant.has_declare, sizes)

    def mask(self, view: PokerView) -> Mask:
        """No two legal actions are the same move, so there is no fold when a check is free."""
        mask = np.zeros(self.actions, np.int8)
        if not isinstance(view, BetView):
            mask[BETS:] = 1
            return mask
        mask[: len(REPLIES)] = view.to_call > 0, True
        if totals := _raises(view):
            # Where sizes coincide, the least raise stands for them, or else the greatest.
            actions = {total: len(REPLIES) + place for place, total in enumerate(totals)}
            mask[list((actions | {totals[0]: len(REPLIES)}).values())] = 1
        return mask

    def _move(self, view: PokerView, action: int) -> object:
        if action < len(REPLIES):
            return REPLIES[action]
        if action < BETS:
            assert isinstance(view, BetView)
            return raise_to(_raises(view)[action - len(REPLIES)])
        return DECLARES[action - BETS]

    def _fill(self, view: PokerView, parts: Parts) -> None:
        best, chips = view.best_hand, sum(view.starting_stacks)
        parts["hand"][[card.code for card in view.hand]] = 1
        parts["board"][[turn * CARDS + card.code for turn, card in enumerate(view.board)]] = 1
        parts["dead_cards"][[card.code for cards in view.dead_cards for card in cards]] = 1
        parts["best_hand"][list(Category).index(best.category)] = 1
        parts["has_low"][0] = best.low_value > 0
        parts["round"][view.round] = 1
        parts["pot"][0] = view.pot / chips
        parts["stakes"][0] = min(1, view.stakes.unit / chips)
        if not isinstance(view, BetView):
            parts["declaring"][0] = 1
        elif view.to_call:
            parts["pot_odds"][0] = view.to_call / (view.pot + view.to_call)
        _fill_seats(view, parts, chips)


def _fill_seats(view: PokerView, parts: Parts, chips: int) -> None:
    order = clockwise(view.seat, view.seats)
    stacks, in_hand = np.array(view.stacks), view.in_hand
    raisers = [action.seat for action in view.history if action.kind in (Act.BET, Act.RAISE)]
    columns = {
        "in_hand": [seat in in_hand for seat in range(view.seats)],
        "button": np.arange(view.seats) == view.button,
        "stacks": stacks / chips,
        "bets": np.array(view.bets) / chips,
        "invested": (view.starting_stacks - stacks) / chips,
        "raises": [min(1, raisers.count(seat) / MAX_RAISES_COUNTED) for seat in range(view.seats)],
    }
    for name, column in columns.items():
        parts[name][: len(order)] = np.asarray(column)[order]
    for seat, declare in enumerate(view.declares):
        if declare is not None:
            parts["declares"][order.index(seat) * len(DECLARES) + DECLARES.index(declare)] = 1


def _raises(view: BetView) -> list[int]:
    """The total of each raising action, kept within the legal range. Empty if there is none."""
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or most is None:
        return []
    called, pot = view.bets[view.seat] + view.to_call, view.pot + view.to_call
    between = [max(least, min(most, called + int(share * pot))) for share in POT_SHARES]
    return [least, *between, most]
