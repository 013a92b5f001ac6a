"""The bluffing games, as the tools see them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from commune.core.bluff.engine.engines import BluffEngine
from commune.core.bluff.engine.menteur_variant import MenteurVariant
from commune.core.bluff.engine.pool_variant import PoolVariant
from commune.core.bluff.engine.variant import BluffVariant
from commune.core.bluff.tools.drills import SPOTS, drills, spots_in
from commune.core.bluff.tools.leaks import ASSUMES, HandReview, follow
from commune.core.bluff.tools.open_hands import holdings, last_bid_cells, open_hands
from commune.core.bluff.views.summary import BluffSummary
from commune.core.bluff.views.views import BluffView
from commune.core.cards.card import cards_text
from commune.core.game.engine import Engine
from commune.core.game.family import Drill, Exploiter, Family
from commune.core.game.tools.luck import LuckMeter
from commune.core.game.tools.measure import Dealt
from commune.core.game.tools.review import Advice, Cell, Decision, Holding, Review, ReviewTerms
from commune.core.game.variant import Variant

if TYPE_CHECKING:
    from commune.core.game.tools.encoding import Encoding


class Bluff(Family[BluffVariant]):
    """The tools that need NumPy are imported when they are asked for."""

    name = "bluff"
    games: ClassVar[Mapping[str, type[Variant]]] = {"pool": PoolVariant, "menteur": MenteurVariant}
    spots = SPOTS
    move_examples: ClassVar[Mapping[str, str]] = {
        "bid": '"three kings", "pair of fives", "two-pair J 3" or "challenge"',
        "respond": '"accept" or "challenge"',
        "draw": '"discard 4c 9d", "4c 9d" or "none"',
        "claim": '"three kings", "pair of fives" or "two-pair J 3"',
    }
    view_columns = ("cards", "last_bid", "category", "odds", "unseen", "lives", "opponents")
    has_plain_moves = True
    hand_columns = ("last_bid", "bidder", "bid_held")

    def drills(self, variant: BluffVariant, players: int) -> Iterable[Drill]:
        return drills(variant, players)

    def spots_in(self, view: BluffView) -> Iterable[str]:
        return spots_in(view)

    def exploiter(self, variant: BluffVariant) -> Exploiter[Any]:
        if not isinstance(variant, PoolVariant):
            return super().exploiter(variant)
        from commune.core.bluff.exploit.rounds import PoolExploiter

        return PoolExploiter(variant)

    def encoding(self, variant: BluffVariant) -> "Encoding":
        from commune.core.bluff.tools.encoding import BluffEncoding

        return BluffEncoding(variant)

    def luck_meter(self, variant: BluffVariant) -> LuckMeter:
        from commune.core.bluff.tools.menteur_luck import MenteurLuck
        from commune.core.bluff.tools.pool_luck import PoolLuck

        if not isinstance(variant, PoolVariant):
            return MenteurLuck(variant)
        return PoolLuck(variant)

    def review_terms(self, variant: BluffVariant) -> ReviewTerms:
        return ReviewTerms("lives" if isinstance(variant, PoolVariant) else "points", ASSUMES)

    def review(
        self,
        variant: BluffVariant,
        engine: Engine,
        hand: int,
        decisions: Sequence[Decision[BluffView]],
    ) -> Review:
        return HandReview(_summary(engine, hand), decisions)

    def follow(
        self, variant: BluffVariant, advice: Advice, view: BluffView, move: object
    ) -> object:
        return follow(advice, view, move)

    def holdings(self, variant: BluffVariant, engine: Engine, hand: int) -> Sequence[Holding]:
        """The cards are those shown, so a void hand has none, and in Menteur only the bidder."""
        assert isinstance(engine, BluffEngine)
        return holdings(engine, hand)

    def open_hands(
        self, variant: BluffVariant, engine: Engine, dealt: Callable[[int], Dealt]
    ) -> Iterable[object]:
        assert isinstance(engine, BluffEngine)
        return open_hands(engine, dealt)

    def hand_cells(self, variant: BluffVariant, engine: Engine, hand: int) -> Sequence[Cell]:
        assert isinstance(engine, BluffEngine)
        return last_bid_cells(engine, hand)

    def view_cells(self, view: BluffView) -> Sequence[Cell]:
        bid, lives = view.last_bid, view.lives
        faced = (None,) * 3 if bid is None else (str(bid), str(bid.category), view.odds(bid))
        opponents = sum(map(bool, lives)) - 1
        return (cards_text(view.hand), *faced, view.unseen, lives[view.seat], opponents)


def _summary(engine: Engine, hand: int) -> BluffSummary:
    summary = engine.summary(hand)
    assert isinstance(summary, BluffSummary)
    return summary
