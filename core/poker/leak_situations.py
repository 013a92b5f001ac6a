"""Sorts poker decisions into situations that a strategy can recognise, and puts them in words."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from commune.core.cards.naming import Category
from commune.core.game.review import Advice
from commune.core.poker.rules import PokerRules
from commune.core.poker.shape import Layout, Split, Wild
from commune.core.poker.views import PokerView

TRIALS = 100
EQUITY_CUTS = (35, 50, 65, 80)  # In per cent, against one random hand.
MADE_HANDS = ("no pair", "a weak pair", "top pair", "two pair", "a straight")
TIERS = len(MADE_HANDS)
STREETS = ("before the flop", "the flop", "the turn", "the river")
VERBS = {"fold": "folds", "check": "checks", "call": "calls", "bet": "bets", "raise": "raises"}
DOINGS = {
    "fold": "folding",
    "check": "checking",
    "call": "calling",
    "bet": "betting",
    "raise": "raising",
}
BOLDNESS = tuple(VERBS)


class Strength(NamedTuple):
    tier: int  # From 0, the weakest.
    is_made_hand: bool  # Otherwise it is a band of equity.


def strength_of(view: PokerView) -> Strength:
    """Hold'em players think in made hands. Elsewhere their worth depends on the variant."""
    rules = view.rules
    is_plain = (rules.layout, rules.wild, rules.split) == (Layout.ROW, Wild.NONE, Split.NONE)
    is_plain = is_plain and not rules.card_sets[1] and len(rules.codes) == 52
    if is_plain and rules.hole == 2 and len(view.board) >= 3:
        return Strength(_made_tier(view), is_made_hand=True)
    equity = 100 * view.equity(TRIALS, opponents=view.opponents[:1])
    return Strength(sum(equity >= cut for cut in EQUITY_CUTS), is_made_hand=False)


def _made_tier(view: PokerView) -> int:
    """Pairs that lie on the board are everyone's, and do not count."""
    if view.best_hand.category >= Category.STRAIGHT:
        return 4
    board = [card.rank for card in view.board]
    hole = [card.rank for card in view.hand]
    counts = Counter(board + hole)
    paired = {rank: counts[rank] for rank in hole if counts[rank] > 1}
    if len(paired) > 1 or 3 in paired.values():
        return 3
    return 0 if not paired else 2 if max(paired) >= max(board) else 1


def _ranges(strength: Strength) -> Iterator[str]:
    """Every range of hands that holds this one: its tier, a tier and all above or below, or all."""
    tier, top = strength.tier, TIERS - 1
    spans = [(tier, tier), *((0, high) for high in range(tier, top))]
    spans += [(low, top) for low in range(1, tier + 1)]
    words = _made_words if strength.is_made_hand else _equity_words
    yield ""
    yield from dict.fromkeys(f" with {words(*span)}" for span in spans)


def _made_words(low: int, high: int) -> str:
    if high == TIERS - 1:
        return f"{MADE_HANDS[low]} or better"
    name = "two pair or three of a kind" if high == 3 else MADE_HANDS[high]
    return name if low == high else "less than a straight" if high == 3 else f"{name} or worse"


def _equity_words(low: int, high: int) -> str:
    if low == 0:
        return f"equity under {EQUITY_CUTS[high]}%"
    if high == TIERS - 1:
        return f"equity of {EQUITY_CUTS[low - 1]}% or more"
    return f"equity of {EQUITY_CUTS[low - 1]}-{EQUITY_CUTS[high]}%"


def round_name(rules: PokerRules, number: int) -> str:
    """As it follows a verb, such as "the river" or "in round 2"."""
    if number == len(rules.reveal):
        return "after the declare"
    if rules.reveal == (0, 3, 1, 1):
        return STREETS[number]
    return f"in round {number}"


def price_words(to_call: int, pot: int) -> str:
    """`pot` includes the bet."""
    if not to_call:
        return ""
    return f", facing {'over' if 3 * to_call > pot else 'at most'} half the pot"


@cache
def betting_advice(
    where: str, number: int, move: str, instead: str, strength: Strength, price: str
) -> tuple[Advice, ...]:
    is_bolder = BOLDNESS.index(instead) > BOLDNESS.index(move)
    topic = f"{number} {move} {'bolder' if is_bolder else 'meeker'}"
    return tuple(
        Advice(
            topic, f"{VERBS[move]} {where}{hands}{facing}", move, instead, DOINGS[instead], number
        )
        for hands in _ranges(strength)
        for facing in dict.fromkeys(("", price))
    )


@cache
def declaring_advice(
    number: int, move: str, instead: str, strength: Strength, stronger: str
) -> tuple[Advice, ...]:
    topic, doing = f"{number} {move}", f"declaring {instead}"
    return tuple(
        Advice(topic, f"declares {move}{hands}{side}", move, instead, doing, number)
        for hands in _ranges(strength)
        for side in ("", f" when its {stronger} is the stronger side")
    )
