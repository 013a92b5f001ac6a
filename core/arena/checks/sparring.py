"""Opponents that do not try to win: they steer a game to where a strategy should be tried."""

from collections.abc import Callable
from random import Random
from typing import Any

from commune.core.bluff.terms import ACCEPT, CHALLENGE
from commune.core.bluff.views import DrawView, RespondView
from commune.core.poker.moves import CALL, FOLD, raise_to
from commune.core.poker.showdown import BOTH, HIGH, LOW
from commune.core.poker.views import BetView

Partner = Callable[[Any, Random], object]

SMALL_RAISES = 12


def wandering_bidder(view: Any, rng: Random) -> object:
    """Mostly climbs the ladder in small steps, and now and then leaps to anywhere on it."""
    if isinstance(view, DrawView):
        return rng.choice(view.legal_moves)
    may_challenge = view.last_bid is not None and view.decision != "claim"
    if may_challenge and (view.min_bid is None or rng.random() < 0.2):
        return CHALLENGE
    if isinstance(view, RespondView):
        return ACCEPT
    bids = view.legal_bids
    return bids[rng.randrange(len(bids) if rng.random() < 0.15 else min(SMALL_RAISES, len(bids)))]


def top_bidder(view: Any, rng: Random) -> object:
    """Makes the top bid in one hand, and in the next leaves it as the only raise."""
    if isinstance(view, DrawView | RespondView) or view.min_bid is None:
        return wandering_bidder(view, rng)
    bids = view.legal_bids
    below_top = (bid for bid in reversed(bids) if bid.level < bids[-1].level)
    return next(below_top, bids[-1]) if view.hand_number % 2 else bids[-1]


def calling_station(view: Any, rng: Random) -> object:
    return CALL if isinstance(view, BetView) else rng.choice((HIGH, LOW, BOTH))


def wandering_bettor(view: Any, rng: Random) -> object:
    """Mostly calls, so that hands go deep."""
    chance = rng.random()
    if not isinstance(view, BetView) or chance > 0.25:
        return calling_station(view, rng)
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or most is None or chance < 0.1:
        return FOLD
    return raise_to(rng.randint(least, min(most, 3 * least)))


def shover(view: Any, rng: Random) -> object:
    """Bets the most that it may in the first hand, and often after that."""
    can_raise = isinstance(view, BetView) and view.max_raise_to is not None
    if can_raise and (view.hand_number == 0 or rng.random() < 0.3):
        return raise_to(view.max_raise_to)
    return calling_station(view, rng)
