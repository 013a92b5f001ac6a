"""The awkward spots in which strategies tend to break, and how to tell them from a view."""

from enum import Enum
from typing import Any

from commune.core.poker.views import BetView, PokerView


class Spot(Enum):
    TOP_BID = "top bid"
    JOKER = "joker in hand"
    SHORT_ALL_IN = "short all-in"
    NO_LIVE_CARDS = "no live cards"


def spots_in(view: Any) -> list[Spot]:
    if isinstance(view, PokerView):
        found = {
            Spot.NO_LIVE_CARDS: len(view.dead_cards[view.seat]) == len(view.hand),
            Spot.SHORT_ALL_IN: isinstance(view, BetView) and _has_short_all_in(view),
        }
    else:
        found = {
            Spot.TOP_BID: view.min_bid is None,
            Spot.JOKER: any(card.is_joker for card in view.hand),
        }
    return [spot for spot, is_here in found.items() if is_here]


def _has_short_all_in(view: BetView) -> bool:
    """The seat's chips, or an opponent's, fall short of a call or of a full raise."""
    bets = view.bets
    level, reach = max(bets), bets[view.seat] + view.stack
    if level and reach < level + view.stakes.min_bet:
        return True
    return any(0 < bets[seat] < level for seat in view.all_in)
