"""Sorts poker decisions into situations that a strategy can recognise, and puts them in words."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from commune.core.cards.naming import Category
from commune.core.game.tools.review import Advice
from commune.core.poker.rules.moves import CALL, FOLD, OPEN_FOLD, Bet, Raise, raise_to
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.shape import Layout, Split, Wild
from commune.core.poker.rules.showdown import Declare
from commune.core.poker.views.views import BetView, DeclareView, PokerView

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
    "bet": "betting half the pot",
    "raise": "raising half the pot",
}
BOLDNESS = tuple(VERBS)


class Strength(NamedTuple):
    tier: int  # From 0, the weakest.
    is_made_hand: bool  # Otherwise it is a band of equity.

    @property
    def is_good(self) -> bool:
        """Top pair, or equity of 65%, or better."""
        return self.tier >= (2 if self.is_made_hand else 3)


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
    if rules.reveal == (0, 3, 1, 1) and number < len(STREETS):
        return STREETS[number]
    return f"in round {number}"


def price_words(view: BetView) -> str:
    if not (view.to_call and view.round):
        return ""
    return f", facing {'over' if 3 * view.to_call > view.pot else 'at most'} half the pot"


def raise_total(view: BetView, pots: float = 0.5) -> int:
    """Of a bet or raise by so many pots, or the nearest that is legal."""
    assert view.min_raise_to is not None and view.max_raise_to is not None
    wanted = max(view.bets) + int(pots * (view.pot + view.to_call))
    return min(max(view.min_raise_to, wanted), view.max_raise_to)


def raise_word(view: BetView) -> str:
    return "raise" if any(view.bets) else "bet"


class Spot(NamedTuple):
    """All that advice may go by at one bet."""

    where: str
    round: int
    strength: Strength
    price: str


def spot_of(view: BetView, strength: Strength, *, is_mixed: bool) -> Spot:
    where = round_name(view.rules, view.round) + f" of {view.rules.name}" * is_mixed
    return Spot(where, view.round, strength, price_words(view))


def is_bolder(instead: str, move: str) -> bool:
    return BOLDNESS.index(instead) > BOLDNESS.index(move)


@cache
def betting_advice(spot: Spot, move: str, instead: str) -> tuple[Advice, ...]:
    topic = f"{spot.where} {move} {'bolder' if is_bolder(instead, move) else 'meeker'}"
    start, doing = f"{VERBS[move]} {spot.where}", DOINGS[instead]
    return tuple(
        Advice(topic, f"{start}{hands}{facing}", move, instead, doing, spot.round)
        for hands in _ranges(spot.strength)
        for facing in dict.fromkeys(("", spot.price))
    )


@cache
def bluffing_advice(spot: Spot, move: str, instead: str) -> tuple[Advice, ...]:
    """To bluff every time, or in place of a check only with the weakest hands."""
    every = betting_advice(spot._replace(price=""), move, instead)
    count = 2 if move == "check" and spot.strength.tier == 0 else 1
    return tuple(one._replace(is_hunch=True) for one in every[:count])


def declaring_advice(
    view: DeclareView, move: str, instead: str, strength: Strength, *, is_mixed: bool
) -> tuple[Advice, ...]:
    start = f"declares {move}" + f" in {view.rules.name}" * is_mixed
    return _declaring_advice(start, view.round, move, instead, strength, str(view.stronger_side()))


@cache
def _declaring_advice(
    start: str, number: int, move: str, instead: str, strength: Strength, stronger: str
) -> tuple[Advice, ...]:
    return tuple(
        Advice(start, f"{start}{hands}{side}", move, instead, f"declaring {instead}", number)
        for hands in _ranges(strength)
        for side in ("", f" when its {stronger} is the stronger side")
    )


def follow(advice: Advice, view: PokerView, move: object, *, is_mixed: bool) -> object:
    """The move that the advice puts in place of that one, or else that very move."""
    if view.round != advice.round:
        return move
    made, instead = advice.move, advice.instead
    if isinstance(view, DeclareView) and isinstance(move, Declare) and str(move) == made:
        covering = declaring_advice(view, made, instead, strength_of(view), is_mixed=is_mixed)
        return view.rules.parse_move(instead, view) if advice in covering else move
    if not isinstance(view, BetView) or _bet_word(view, move) != made:
        return move
    if (other := _bet_called(instead, view)) is None:
        return move
    spot = spot_of(view, strength_of(view), is_mixed=is_mixed)
    advise = bluffing_advice if advice.is_hunch else betting_advice
    return other if advice in advise(spot, made, instead) else move


def _bet_word(view: BetView, move: object) -> str | None:
    """As a hand's history would have it."""
    if isinstance(move, Raise):
        return raise_word(view)
    if move is FOLD or move is CALL:
        return str(move) if view.to_call else "check"
    return "fold" if move is OPEN_FOLD else None


def _bet_called(word: str, view: BetView) -> Bet | None:
    """None where the seat has no such move."""
    if word in ("bet", "raise"):
        may_raise = view.min_raise_to is not None and word == raise_word(view)
        return raise_to(raise_total(view)) if may_raise else None
    if (word == "check") == bool(view.to_call):
        return None
    return FOLD if word == "fold" else CALL
