"""Many tables, each playing one hand on the engine, with the seats kept as `Spots` wants them."""

from random import Random
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve

from commune.core import CALL, FOLD, load_variant, raise_to
from commune.strategies.champion import betting
from commune.strategies.champion.betting import (
    BET,
    COLUMNS,
    DEAD,
    DEEDS,
    GOES_HIGH,
    GOES_LOW,
    IS_IN,
    KINDS,
    PAID,
    STACK,
    Spots,
)
from commune.strategies.expert.network import Array
from training.champion.deals import SEATS, Stock, Table

# Hands of Hold'em are the shortest, so it gets more of them than of the decisions.
HANDS = {"holdem": 26, "omaha": 2.5, "omaha-hi-lo": 2}
TABLE_SIZES = {2: 50, 3: 10, 4: 8, 5: 7, 6: 22, 7: 1, 8: 2}
DEPTHS = (4, 300)  # In big blinds or antes, where stacks are not the variant's own.
PLAIN_MOVES = {betting.FOLDING: FOLD, betting.CALLING: CALL} | dict(
    enumerate(betting.DECLARES, betting.DECLARING)
)


class Setting(NamedTuple):
    """A table, and how its hands start, whatever their cards."""

    table: Table
    seats: Array
    unit: int
    limit: int


def make_tables(stock: Stock, count: int, rng: Random) -> list[Setting]:
    variants = [load_variant(name, mode="cash", hands=1) for name in stock.deals]
    chosen = rng.choices(variants, [HANDS.get(rules.name, 1) for rules in variants], k=count)
    sizes = rng.choices(list(TABLE_SIZES), list(TABLE_SIZES.values()), k=count)
    tables = []
    for rules, size in zip(chosen, sizes, strict=True):
        table = Table(_varied(rules, size, rng), size)
        view, seats = table.engine.view(), np.zeros((SEATS, COLUMNS), np.float32)
        seats[:size] = betting.spot_of(view).seats[0]
        tables.append(Setting(table, seats, view.stakes.unit, betting.limit_of(view)))
    return tables


def _varied(rules: Any, size: int, rng: Random) -> Any:
    """As a freezeout's rising stakes and a house's own rules leave a variant."""
    unit, stacks = rules.stakes.unit, [rules.stack] * size
    if rng.random() < 0.6:
        depth, spread = DEPTHS[0] * (DEPTHS[1] / DEPTHS[0]) ** rng.random(), rng.random()
        stacks = [round(unit * max(depth * rng.lognormvariate(0, spread), 1.5)) for _ in stacks]
    if rng.random() < 0.08:
        rules = evolve(rules, limit=rng.choice(list(type(rules.limit))))
    if rules.blinds and rng.random() < 0.08:
        rules = evolve(rules, ante=rng.randint(1, unit // 4))
    return evolve(rules, stacks=tuple(stacks))


class Room:
    """`playing` lists the tables whose hands go on. `ask` and `play` take turns on those."""

    def __init__(self, stock: Stock, tables: list[Setting], rng: np.random.Generator) -> None:
        self._stock, self._engines, first_rows = stock, [], []
        orders = rng.random((len(tables), SEATS)).argsort(axis=1)
        marks = iter(rng.random(len(tables)).tolist())
        for (table, *_), shuffled in zip(tables, orders.tolist(), strict=True):
            rules = table.rules
            deals, size = stock.deals[rules.name], len(rules.stacks)
            deal = deals[int(next(marks) * len(deals))]
            if rules.layout.value == "good-evil":  # Equity there depends on the rival's dead cards.
                order = [seat + one for seat in shuffled if seat % 2 == 0 for one in (0, 1)]
            else:
                order = shuffled
            holes = [deal.holes[seat] for seat in order[:size]]
            self._engines.append(table.deal(deal.centre, holes))
            first_rows.append([deal.first_row + rules.rounds * seat for seat in order])
        self._first_rows, self.playing = np.array(first_rows), np.arange(len(tables))
        self._seats = np.array([table.seats for table in tables])
        self._stakes = np.array([(table.unit, table.limit) for table in tables])
        self._rounds = np.zeros(len(tables), np.int64)
        self._declares = np.zeros((len(tables), SEATS, 2), np.float32)

    def ask(self) -> tuple[Spots, Array]:
        """The decisions, and for each of them every seat's row in the stock."""
        asked, going = [], []
        for table in self.playing.tolist():
            engine = self._engines[table]
            if engine.actor >= 0:
                view = engine.view()
                going.append(table)
                asked += engine.actor, view.round, view.stack, view.pot, engine.decision
                if engine.decision:
                    asked += 0, 0, 0
                else:
                    asked += view.to_call, view.min_raise_to or 0, view.max_raise_to or 0
        self.playing = playing = np.array(going, np.int64)
        seat, round, stack, self._pots, declaring, *prices = np.array(asked, int).reshape(-1, 8).T
        rows = self._first_rows[playing] + round[:, None]
        seats = self._seats
        while (is_new := round > self._rounds[playing]).any():  # All-ins skip rounds.
            self._open_round(playing[is_new], rows[is_new])
        seats[playing, seat, PAID] += seats[playing, seat, STACK] - stack  # Uncalled chips return.
        seats[playing, seat, STACK] = stack
        shown = seats[playing]
        shown[:, :, GOES_HIGH : GOES_LOW + 1] = self._declares[playing] * (
            1 - declaring[:, None, None]
        )
        return Spots(shown, seat, declaring > 0, *prices, *self._stakes[playing].T), rows

    def _open_round(self, tables: Array, rows: Array) -> None:
        seats = self._seats[tables]
        seats[:, :, -2 * KINDS : -KINDS] += seats[:, :, -KINDS:]
        seats[:, :, DEEDS + KINDS :] = seats[:, :, DEEDS:-KINDS].copy()
        seats[:, :, DEEDS : DEEDS + KINDS], seats[:, :, BET] = 0, 0
        seats[:, :, DEAD] = self._stock.dead[rows]
        self._seats[tables] = seats
        self._rounds[tables] += 1

    def play(self, spots: Spots, moves: Array, totals: Array) -> None:
        """`totals` matter only for the raises."""
        for table, move, total in np.array([self.playing, moves, totals]).T.tolist():
            self._engines[table].apply(PLAIN_MOVES.get(move) or raise_to(total))
        at, seats = (self.playing, spots.seat), self._seats
        me, is_raise = seats[at], (moves >= betting.RAISING) & ~spots.is_declare
        chips = np.where(is_raise, totals - me[:, BET], spots.to_call * (moves == betting.CALLING))
        me[:, STACK : PAID + 1] += chips[:, None] * [-1, 1, 1]
        me[:, IS_IN] = moves != betting.FOLDING
        counts = (me[:, IS_IN] * ~spots.is_declare)[:, None]
        me[:, DEEDS : DEEDS + KINDS] += betting.deeds(chips, is_raise, self._pots) * counts
        seats[at] = me
        side = moves - betting.DECLARING
        self._declares[at] += np.array([(side == 0) | (side == 2), side > 0]).T

    def winnings(self) -> Array:
        """By table and seat, once every hand is over."""
        net = np.zeros((len(self._engines), SEATS))
        for row, engine in zip(net, self._engines, strict=True):
            row[: engine.seats] = [engine.chips(seat) for seat in range(engine.seats)]
        return net
