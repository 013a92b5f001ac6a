"""Measures `champion` at poker, and marks every target that is missed.

Run `python -m benchmarks.champion --seed holdout -j 2`. The status is 1 after a miss.
"""

import sys
from collections.abc import Iterator, Sequence
from statistics import fmean, variance

import attrs
import click
from tabulate import tabulate

from benchmarks.ladder import Cell, Ladder, Match
from commune.core import measure, run
from commune.core.arena.planning.variants import choose_variants
from commune.core.ratings.intervals import student

TRICKS = ["Steal", "ThreeBet", "BluffFlop", "Overbet"]
BIG_BLIND = 20
Row = list[object]


@measure
def shoves(game):
    """Whether a raise in the first round put in a whole stack."""
    for hand in game.hands:
        stacks = hand.starting_stacks
        first = [one for one in hand.history if one.round == 0 and one.kind == "raise"]
        yield any(one.total == stacks[one.seat] for one in first)


@attrs.define
class Bench:
    variants: Sequence[str]
    rivals: Sequence[str]
    size: float
    seed: str
    jobs: int
    misses: int = 0

    def marked(self, text: str, is_met: bool) -> str:
        self.misses += not is_met
        return text if is_met else f"**{text} miss**"

    def count(self, games: int) -> int:
        """In whole blocks at any table."""
        return 6 * max(round(games * self.size / 6), 1)

    def cash(self, variant: str, rivals: list[str], seats: int, games: int, **rules: object):
        result = run(
            variants=[variant],
            strategies=["champion", *rivals],
            players=seats,
            rules={"mode": "cash", **rules},
            games=self.count(games),
            seed=self.seed,
            jobs=self.jobs,
            on_fault="abort",
            **({"adjust_luck": True} if rivals else {"measures": [__file__]}),
        )
        return result.variants[variant]

    def win_rate(self, board, least: float | None) -> str:
        """It must reach `least` with an interval above 0; or with None, not be shown to lose."""
        rate = next(row for row in board.win_rates if row.strategy == "champion")
        mean, low, high = rate.win_rate, rate.win_rate_low, rate.win_rate_high
        if low is None:
            raise click.UsageError("these are too few games for an interval. Raise --size.")
        is_met = high >= 0 if least is None else mean >= least and low > 0
        return self.marked(f"{mean:.0f} ({low:.0f} to {high:.0f})", is_met)

    def style(self) -> Iterator[Row]:
        yield ["six champions in cash Hold'em", "measured", "at most"]
        board = self.cash("holdem", [], 6, 60)
        for name, value, most in [
            ("mean pot, in big blinds", board.stats["mean_pot_in_stakes"], 25),
            ("showdowns, %", 100 * board.stats["showdown_rate"], 30),
            ("hands with a shove before the flop, %", 100 * board.measures["shoves"]["mean"], 3),
        ]:
            yield [name, self.marked(f"{value:.1f}", value <= most), most]

    def holdem(self) -> Iterator[Row]:
        yield ["cash Hold'em against", "heads-up", "one seat among five"]
        tricks = [f"benchmarks.support.one_trick:{name}" for name in TRICKS]
        for rival in ["expert", *tricks, *self.rivals]:
            duel, ring, games = (25, 100, 120) if rival == "expert" else (0, 0, 54)
            yield [
                rival.rpartition(":")[2],
                self.win_rate(self.cash("holdem", [rival], 2, 2 * games), duel),
                self.win_rate(self.cash("holdem", [rival] * 5, 6, games), ring),
            ]

    def depths(self) -> Iterator[Row]:
        yield ["big blinds, against expert", "heads-up", "three a side"]
        for depth in (20, 50, 200):
            stack = depth * BIG_BLIND
            boards = [self.cash("holdem", ["expert"], n, 180 // n, stack=stack) for n in (2, 6)]
            yield [depth, *[self.win_rate(board, None) for board in boards]]

    def every_variant(self) -> Iterator[Row]:
        yield ["against expert", "cash, 2", "cash, 6", "freezeouts, 2", "freezeouts, 6"]
        columns: dict[int, list[Cell]] = {2: [], 6: []}
        for name in [choice.variant.name for choice in choose_variants(self.variants)]:
            cash = [
                self.cash(name, ["expert"], 2, 30),
                self.cash(name, ["expert"], 6, 72, hands=20),  # More blocks, for an interval.
            ]
            for seats, games in ((2, 48), (6, 12)):
                ladder = Ladder([name], self.count(games), self.seed, self.jobs, {})
                columns[seats].append(ladder.column(Match("champion", "expert", seats))[name])
                self.misses += columns[seats][-1].is_miss
            rates = [self.win_rate(board, None) for board in cash]
            yield [name, *rates, *[cells[-1] for cells in columns.values()]]
        if len(columns[2]) > 1:
            yield ["mean", "", "", *map(mean_of, columns.values())]


def mean_of(cells: list[Cell]) -> str:
    """Its interval comes from how the variants' shares differ."""
    shares = [100 * cell.share for cell in cells]
    mean = student.estimate(fmean(shares), variance(shares) / len(shares), len(shares) - 1)
    return f"{mean.value:.0f} ± {mean.high - mean.value:.0f}"


TABLES = {
    "style": Bench.style,
    "holdem": Bench.holdem,
    "depths": Bench.depths,
    "variants": Bench.every_variant,
}


@click.command(help=__doc__)
@click.option("-v", "--variant", "variants", multiple=True, default=["poker", "house"])
@click.option("-s", "--rival", "rivals", multiple=True, help="Another Hold'em bot to play.")
@click.option("--size", default=1.0, show_default=True, help="Multiplies the number of games.")
@click.option("--seed", default="0", help="Keep `holdout` for figures that are to be published.")
@click.option("-j", "--jobs", default=1, show_default=True)
@click.option("--table", "tables", multiple=True, type=click.Choice(list(TABLES)))
def main(variants, rivals, size, seed, jobs, tables) -> None:
    bench = Bench(variants, rivals, size, seed, jobs)
    for title in tables or TABLES:
        rows = []
        for row in TABLES[title](bench):
            click.echo(" | ".join(map(str, row)), err=True)
            rows.append(row)
        print(f"\n{tabulate(rows, 'firstrow', tablefmt='github')}\n", flush=True)
    print(f"misses: {bench.misses}")
    sys.exit(1 if bench.misses else 0)


if __name__ == "__main__":
    main()
