"""The bluffing games, as the tools see them."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from commune.core.bluff.drills import SPOTS, drills, spots_in
from commune.core.bluff.menteur_variant import MenteurVariant
from commune.core.bluff.pool_variant import PoolVariant
from commune.core.bluff.variant import BluffVariant
from commune.core.bluff.views import BluffView
from commune.core.game.family import Drill, Exploiter, Family
from commune.core.game.variant import Variant

if TYPE_CHECKING:
    from commune.core.game.encoding import Encoding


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
        from commune.core.bluff.encoding import BluffEncoding

        return BluffEncoding(variant)
