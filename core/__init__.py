"""The public API: these names stay the same across releases, and those of submodules do not."""

from importlib import import_module
from typing import TYPE_CHECKING, TypeAlias

from commune.core.bluff.belief.belief import Belief
from commune.core.bluff.belief.habits import Habits
from commune.core.bluff.bids.moves import Bid
from commune.core.bluff.bids.terms import ACCEPT, CHALLENGE, Response
from commune.core.bluff.bids.terms import Category as BidCategory
from commune.core.bluff.views.summary import BluffSummary
from commune.core.bluff.views.views import BidView, ClaimView, DrawView, RespondView
from commune.core.cards.card import Card, Suit, parse_cards
from commune.core.cards.naming import Category as HandCategory
from commune.core.cards.ranking import rank_cards
from commune.core.game.discards import Discard, discard
from commune.core.game.engine import IllegalMove
from commune.core.game.state import State
from commune.core.game.strategies.preloading import preloaded
from commune.core.game.strategies.strategy import Range, Strategy
from commune.core.game.tools.measure import FinishedGame, measure
from commune.core.inputs.errors import InputError, JobError
from commune.core.poker.rules.moves import CALL, FOLD, Bet, raise_to
from commune.core.poker.rules.showdown import BOTH, HIGH, LOW, Declare
from commune.core.poker.views.summary import PokerSummary
from commune.core.poker.views.views import BetView, DeclareView, DiscardView
from commune.core.variants import load_variant

if TYPE_CHECKING:
    from commune.core.arena.jobs.calls import StrategyFault, compare, open_run, run
    from commune.core.arena.jobs.training.vector import vector_env
    from commune.core.situations import make_view
    from commune.core.training.entry import env
    from commune.core.training.policy import Policy

__all__ = [
    "ACCEPT",
    "BOTH",
    "CALL",
    "CHALLENGE",
    "FOLD",
    "HIGH",
    "LOW",
    "Belief",
    "BetView",
    "Bid",
    "BidCategory",
    "BidView",
    "BluffSummary",
    "Card",
    "ClaimView",
    "DeclareView",
    "DiscardView",
    "DrawView",
    "FinishedGame",
    "Habits",
    "HandCategory",
    "IllegalMove",
    "InputError",
    "JobError",
    "Move",
    "PokerSummary",
    "Policy",
    "Range",
    "RespondView",
    "State",
    "Strategy",
    "StrategyFault",
    "Suit",
    "compare",
    "discard",
    "env",
    "load_variant",
    "make_view",
    "measure",
    "open_run",
    "parse_cards",
    "preloaded",
    "raise_to",
    "rank_cards",
    "run",
    "vector_env",
]

Move: TypeAlias = Bid | Response | Discard | Bet | Declare  # What a strategy may return.

# Few strategies need these. `import *` takes them all, so their modules must stay light.
_IMPORTED_LATE = {
    "Policy": "training.policy",
    "StrategyFault": "arena.jobs.calls",
    "compare": "arena.jobs.calls",
    "env": "training.entry",
    "make_view": "situations",
    "open_run": "arena.jobs.calls",
    "run": "arena.jobs.calls",
    "vector_env": "arena.jobs.training.vector",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _IMPORTED_LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_IMPORTED_LATE[name]}"), name)
