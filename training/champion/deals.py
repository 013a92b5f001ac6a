"""A stock of deals, with every seat's cards described for every round.

Describing cards costs far more than playing them, so each deal is played many times over, by
different seats and for different stacks.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any, NamedTuple

import numpy as np

from commune.core import CALL, HIGH, Card, load_variant
from commune.core.cards.card import DECK
from commune.core.cards.deal import sample_deal
from commune.strategies.champion.cards import describe_cards
from commune.strategies.expert.network import Array

SEATS = 8
# Each variant's part of the deals. Those with discards are left out, and played like Hold'em.
VARIANTS = {"holdem": 20, "omaha": 3, "omaha-hi-lo": 2} | dict.fromkeys(
    [
        *("bingo", "cincinnati", "fiery-cross", "gaguine", "good-vs-evil", "iron-cross"),
        *("iron-cross-hi-lo", "lamebrain-pete", "padre", "use-and-lose", "utah"),
        *("deuces-wild", "double-board", "elevator", "short-deck", "tahoe"),
    ],
    1,
)


class Deal(NamedTuple):
    centre: list[Card]
    holes: list[list[Card]]  # Seats 0 and 1 were described against each other, and so on.
    first_row: int  # In the stock. Each seat has a row for each round.


class Stock(NamedTuple):
    deals: dict[str, list[Deal]]
    cards: Array  # By row, as `describe_cards` gives them.
    made: Array  # By row: the values of the high and the low held now.
    dead: Array  # By row: the part of the hole that is dead.


class Table:
    """An engine that plays one hand after another, with whatever cards it is given."""

    def __init__(self, rules: Any, seats: int, seed: int = 0) -> None:
        self.rules, self._deck = rules, list[Card]()
        deal = sample_deal(seats, seed, [self._deck])
        self.engine = rules.start(seats, deal, rules.new_tally(seats))

    def deal(self, centre: Sequence[Card], holes: Sequence[list[Card]]) -> Any:
        self._deck[:] = chain(centre, *holes)
        self.engine.restart()
        return self.engine


def make_stock(size: int, seed: int) -> Stock:
    """`size` is the number of deals for one part of `VARIANTS`."""
    deals: dict[str, list[Deal]] = {}
    cards, made, dead, rows, rng = [], [], [], 0, Random(seed)
    for name, part in VARIANTS.items():
        rules, deals[name] = load_variant(name, mode="cash", hands=1), []
        for _ in range(part * size):
            deck = [DECK[code] for code in rng.sample(rules.codes, len(rules.codes))]
            holes = [[deck.pop() for _ in range(rules.hole)] for _ in range(SEATS)]
            deal = Deal(deck[: rules.centre_size], holes, rows)
            described, values, lost = zip(*_describe(rules, deal, rng), strict=True)
            cards.append(np.array(described, np.float32))
            made.append(np.array(values))
            dead.append(np.array(lost, np.float32))
            deals[name].append(deal)
            rows += len(values)
    return Stock(deals, *map(np.concatenate, (cards, made, dead)))


def _describe(
    rules: Any, deal: Deal, rng: Random
) -> Iterator[tuple[list[float], list[int], float]]:
    """Each pair checks its hand down. Where a Gaguine cuts that short, the last round repeats."""
    for pair in range(0, SEATS, 2):
        engine = Table(rules, 2, rng.getrandbits(60)).deal(deal.centre, deal.holes[pair : pair + 2])
        seen: tuple[list[Any], ...] = [], []
        while engine.actor >= 0:
            if not engine.decision:
                view = engine.view()
                best, dead = view.best_hand, len(view.dead_cards[view.seat]) / rules.hole
                seen[view.seat].append((describe_cards(view), [best.value, best.low_value], dead))
            engine.apply(HIGH if engine.decision else CALL)
        for rounds in seen:
            yield from rounds + rounds[-1:] * (rules.rounds - len(rounds))
