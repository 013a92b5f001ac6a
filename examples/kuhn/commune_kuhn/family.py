"""Kuhn poker, as commune's tools see it. This is the class that pyproject.toml registers."""

from collections.abc import Iterator, Mapping
from itertools import product
from random import Random
from typing import ClassVar

from commune.core.plugin import Drill, Family, Variant
from commune_kuhn.variant import KuhnVariant
from commune_kuhn.views import BET, PASS, QUEEN, KuhnView, Move

QUEEN_FACES_BET = "queen facing a bet"
DEALS = 4


class Kuhn(Family[KuhnVariant]):
    name = "kuhn"
    games: ClassVar[Mapping[str, type[Variant]]] = {"kuhn": KuhnVariant}
    variants = (KuhnVariant(name="kuhn", title="Kuhn poker"),)
    spots = (QUEEN_FACES_BET,)
    move_examples: ClassVar[Mapping[str, str]] = {"pass_or_bet": '"pass" or "bet"'}

    def drills(self, variant: KuhnVariant, players: int) -> Iterator[Drill]:
        for block, seat in product(range(DEALS), (0, 1)):
            yield Drill(variant=variant, players=2, opponent=toss, seat=seat, block=block)
        yield Drill(
            variant=variant,
            players=2,
            opponent=always_bet,
            seat=1,
            block=DEALS,
            decisions=1,
            spot=QUEEN_FACES_BET,
            deck=tuple(variant.stack_deck(2, 1, str(QUEEN), "")),
        )

    def spots_in(self, view: KuhnView) -> Iterator[str]:
        if view.card is QUEEN and view.faces_bet:
            yield QUEEN_FACES_BET


def toss(view: KuhnView, rng: Random) -> Move:
    return rng.choice((PASS, BET))


def always_bet(view: KuhnView, rng: Random) -> Move:
    return BET
