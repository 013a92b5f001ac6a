"""The games of an examination: at the smallest and largest tables, and set up for each spot."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.checks import sparring
from commune.core.arena.checks.spots import Spot
from commune.core.bluff.variant import BluffVariant
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.poker.shape import Layout
from commune.core.poker.variant import PokerVariant

BLUFFING_DEALS = 4
DOOMED_HOLE = ("2c", "3c", "2d", "3d", "2h", "3h")
DEADLY_CENTRE = ("Ac", "2s", "Kc", "3s", "Qc", "4s", "Jc", "5s", "Tc", "6s", "9c", "7s")


@frozen(kw_only=True)
class Drill:
    variant: Variant
    players: int
    partner: sparring.Partner  # It plays every other seat.
    seat: int = 1
    block: int = 0
    decisions: int = 50  # The most that the strategy is asked for.
    spot: Spot | None = None  # What the game is set up for.
    deck: tuple[Any, ...] = ()  # The first hand's, where it is stacked.
    is_spare: bool = False  # Left out when a slow strategy has used up its time.


def drills_for(variant: Variant, players: int | None) -> list[Drill]:
    """Ordinary deals are played from two seats in turn, as in a duplicate block.

    So a strategy that remembers the cards of earlier games has something to remember.
    """
    sizes = [players] if players else sorted({2, variant.most_players})
    drills: list[Drill] = []
    for size in sizes:
        if isinstance(variant, PokerVariant):
            drills += _poker_drills(variant, size)
        elif isinstance(variant, BluffVariant):
            drills += _bluffing_drills(variant, size)
    return sorted(drills, key=lambda drill: drill.is_spare)


def _bluffing_drills(variant: BluffVariant, players: int) -> Iterator[Drill]:
    drill = partial(Drill, variant=variant, players=players, partner=sparring.wandering_bidder)
    for block in range(BLUFFING_DEALS):
        for seat in (0, 1):
            yield drill(seat=seat, block=block, is_spare=block > 0)
    yield drill(partner=sparring.top_bidder, decisions=10, spot=Spot.TOP_BID)
    if any(card.is_joker for card in variant.deck):
        deck = tuple(variant.stack_deck(players, 0, "Joker", ""))
        yield drill(seat=0, block=BLUFFING_DEALS, decisions=4, spot=Spot.JOKER, deck=deck)


def _poker_drills(variant: PokerVariant, players: int) -> Iterator[Drill]:
    drill = partial(Drill, players=players, decisions=16)
    for seat in (0, 1):
        yield drill(variant=variant, partner=sparring.wandering_bettor, seat=seat)
    stakes = variant.stakes
    # A bet and a half makes the first raise short; a few bets make stacks of every size.
    tiny = evolve(variant, stack=stakes.ante + 3 * stakes.min_bet // 2)
    yield drill(variant=tiny, partner=sparring.shover, block=1, spot=Spot.SHORT_ALL_IN)
    short = evolve(variant, stack=7 * max(stakes.unit, stakes.min_bet) + 1, level_hands=2)
    yield drill(variant=short, partner=sparring.shover, block=2, is_spare=True)
    # In Gaguine the last live card ends the hand, so no decision comes after it.
    if variant.layout is Layout.GOOD_EVIL and not variant.gaguine:
        with suppress(InputError):  # The rules may deal more cards than two ranks can kill.
            hole, centre = DOOMED_HOLE[: variant.hole], DEADLY_CENTRE[: variant.centre_size]
            deck = tuple(variant.stack_deck(players, 1, " ".join(hole), " ".join(centre)))
            station = sparring.calling_station
            yield drill(variant=variant, partner=station, spot=Spot.NO_LIVE_CARDS, deck=deck)
