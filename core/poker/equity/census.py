"""Deals hands to the showdown with no betting, and counts what is held and what wins."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from attrs import Factory, define

from commune.core.cards.deal import Deal
from commune.core.cards.naming import Category, high_category
from commune.core.cards.stream import Key
from commune.core.inputs.records import require_between
from commune.core.poker.equity.keeping import kept_at_showdown
from commune.core.poker.rules.best_hand import lay_out
from commune.core.poker.rules.judge import Judge
from commune.core.poker.rules.shape import Shape

MAX_DEALS = 10**9


@define
class Counts:
    """How often each value came up: in one hand, or as the best at a table."""

    highs: Counter[int] = Factory(Counter)
    lows: Counter[int] = Factory(Counter)  # No low is 0.
    gaguines: int = 0  # These end before a showdown, so they have neither a high nor a low.

    @property
    def total(self) -> int:
        return self.highs.total() + self.gaguines

    @property
    def categories(self) -> dict[Category, float]:
        counts = dict.fromkeys(reversed(Category), 0)
        for value, count in self.highs.items():
            counts[high_category(value)] += count
        return {category: count / self.total for category, count in counts.items()}

    @property
    def low_rate(self) -> float:
        return (self.lows.total() - self.lows[0]) / self.total

    @property
    def gaguine_rate(self) -> float:
        return self.gaguines / self.total

    @property
    def median_high(self) -> int | None:
        return _median(self.highs)

    @property
    def median_low(self) -> int | None:
        """Among the valid lows."""
        return _median(Counter({value: count for value, count in self.lows.items() if value}))

    def add(self, high: int, low: int, gaguine: bool) -> None:
        if gaguine:
            self.gaguines += 1
        else:
            self.highs[high] += 1
            self.lows[low] += 1


@define
class Census:
    held: Counts
    winning: dict[int, Counts]  # By the number of players.


def take_census(shape: Shape, table_sizes: Sequence[int], deals: int, deal: Deal) -> Census:
    """Each deal serves every table: a smaller one is the first seats of the largest."""
    require_between("deals", deals, 1, MAX_DEALS)
    for players in table_sizes:
        shape.check_players(players)
    census = Census(Counts(), {players: Counts() for players in sorted(table_sizes)})
    judge, seats, stream = Judge(shape), max(table_sizes), Key().stream(0)
    for number in range(deals):
        deal.shuffle(
            number, len(shape.codes), judge.centre_size + seats * shape.hole, shape.codes.start
        )
        holes = lay_out(judge, deal.cards, seats)
        if shape.discards:
            holes = kept_at_showdown(shape, deal.cards[: judge.centre_size], holes, stream)
        for line in range(judge.boards or 1):  # Lines that split the pot are each a showdown.
            _count_deal(census, judge, holes, line)
    return census


def _count_deal(census: Census, judge: Judge, holes: Sequence[int], line: int) -> None:
    best_high = best_low = 0
    ended = False
    for players, hole in enumerate(holes, start=1):
        high = judge.high_on(hole, line) if judge.boards else judge.high(hole)
        low, gaguine = judge.low(hole), judge.gaguine_lead(hole) > 0
        census.held.add(high, low, gaguine)
        best_high, best_low, ended = max(best_high, high), max(best_low, low), ended or gaguine
        if players in census.winning:
            census.winning[players].add(best_high, best_low, ended)


def _median(counts: Counter[int]) -> int | None:
    values, total = sorted(counts), counts.total()
    running = zip(values, accumulate(counts[value] for value in values), strict=True)
    return next((value for value, so_far in running if 2 * so_far >= total), None)
