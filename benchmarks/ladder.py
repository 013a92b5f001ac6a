"""Measures the bundled strategies against each other, and marks every target that is missed.

Run `python -m benchmarks.ladder -v poker --seed holdout`. The status is 1 after a miss.
"""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs
import click
from tabulate import tabulate

from commune.core import (
    ACCEPT,
    CALL,
    CHALLENGE,
    InputError,
    Strategy,
    discard,
    load_variant,
    raise_to,
    run,
)
from commune.core.arena.bots.local.classes import load_class
from commune.core.arena.bots.sources.entries import read_source
from commune.core.arena.planning.variants import choose_variants
from commune.core.cards.deal import sample_deal

MAX_SECONDS = {"shark": 0.001, "expert": 0.002, "champion": 0.001}  # For an average decision.
TIMED_DECISIONS = 1000  # At least, for each variant and table size.


class LeastRaise(Strategy):
    """Always makes the least raise."""

    def bid(self, view):
        return CHALLENGE if view.min_bid is None else view.min_bid

    def respond(self, view):
        return CHALLENGE if view.min_bid is None else ACCEPT

    def draw(self, view):
        return discard(())

    def claim(self, view):
        return view.min_bid

    def bet(self, view):
        return CALL if view.min_raise_to is None else raise_to(view.min_raise_to)


class MostRaise(LeastRaise):
    """Always makes the greatest raise."""

    def bid(self, view):
        return CHALLENGE if view.min_bid is None else view.legal_bids[-1]

    def claim(self, view):
        return view.legal_bids[-1]

    def bet(self, view):
        return CALL if view.max_raise_to is None else raise_to(view.max_raise_to)


# `caller` is the bot that always calls, and also the one that always challenges.
ONE_LINERS = {
    "caller": "caller",
    "least": "benchmarks.ladder:LeastRaise",
    "most": "benchmarks.ladder:MostRaise",
}


@attrs.frozen
class Match:
    """At four seats each side has two, so an even match is 50% there too."""

    upper: str
    lower: str
    seats: int = 2

    def __str__(self) -> str:
        return f"{self.upper} v {self.lower}"

    def target(self, variant: str) -> float:
        """The share to reach with an interval above a half; or 0, to be no worse than the other."""
        if self.upper == "champion":
            return 0
        if self.upper == "expert":
            return _expert_target(self, variant)
        if self != Match("shark", "odds"):
            return 0.5
        return 0.75 if "bid" in load_variant(variant).decisions else 0.58


def _expert_target(match: Match, variant: str) -> float:
    if match.lower != "shark":
        return 0.6 if (match.lower, variant) == ("odds", "commune") else 0.5
    if match.seats > 2:
        return 0.58 if variant == "commune" else 0
    if variant in ("commune", "holdem"):
        return 0.55
    return 0 if "bet" in load_variant(variant).decisions else 0.58


RUNGS = [("honest", "random"), ("odds", "honest"), ("shark", "odds")]
TABLES = {
    "heads-up": [Match(*rung) for rung in RUNGS],
    "four-seats": [Match(*rung, seats=4) for rung in RUNGS],
    "styles": [Match("shark", style) for style in ("bluffer", "rock", "maniac")],
    "one-liners": [Match(upper, lower) for upper in ("odds", "shark") for lower in ONE_LINERS],
    "expert": [Match("expert", "shark"), Match("expert", "most")],
    "expert-odds": [Match("expert", "odds")],
    "expert-four-seats": [Match("expert", "shark", seats=4)],
}


@attrs.frozen
class Cell:
    """The upper strategy's share of the games, with its 95% interval."""

    share: float
    low: float
    high: float
    games: int
    is_miss: bool

    def __str__(self) -> str:
        text = f"{100 * self.share:.0f} ({100 * self.low:.0f}-{100 * self.high:.0f})"
        return f"**{text} miss**" if self.is_miss else text


def share_of(elo_gap: float) -> float:
    return 1 / (1 + 10 ** (-elo_gap / 400))


@attrs.define
class Ladder:
    variants: Sequence[str]
    games: int
    seed: str
    jobs: int
    sources: dict[str, str]

    def column(self, match: Match) -> dict[str, Cell]:
        result = run(
            variants=self.variants,
            strategies=[
                f"{name}={self.sources.get(name, name)}" for name in (match.upper, match.lower)
            ],
            players=match.seats,
            games=self.games,
            seed=self.seed,
            jobs=self.jobs,
            score="win",
            anchor=match.lower,
            on_fault="abort",
        )
        return {name: _cell(match, name, board) for name, board in result.variants.items()}


def _cell(match: Match, variant: str, board) -> Cell:
    """The interval is the rating's, which allows for games that share their deals."""
    rows = {row.strategy: row for row in board.leaderboard}
    upper, anchor = rows[match.upper], rows[match.lower].elo
    share = upper.win_share * upper.seats_played / board.games
    low = 0.0 if upper.elo_low is None else share_of(upper.elo_low - anchor)
    high = 1.0 if upper.elo_high is None else share_of(upper.elo_high - anchor)
    target = match.target(variant)
    is_miss = low <= 0.5 or share < target if target else high < 0.5
    return Cell(share, min(low, share), max(high, share), board.games, is_miss)


def show_table(title: str, matches: Sequence[Match], play: Callable[[Match], dict]) -> int:
    """Prints a row for each variant, and returns the number of misses."""
    columns = [play(match) for match in matches]
    rows = [[variant, *(str(column[variant]) for column in columns)] for variant in columns[0]]
    cells = [cell for column in columns for cell in column.values()]
    print(f"\n{title}: % of {min(cell.games for cell in cells):,} games won (95% interval)\n")
    print(tabulate(rows, ["variant", *map(str, matches)], tablefmt="github"), flush=True)
    return sum(cell.is_miss for cell in cells)


def seconds_per_decision(strategy: type[Strategy], rules, seats: int, seed: int) -> float:
    """CPU time in games against itself, the engine's and `hand_ended`'s included.

    A run's own timing is by the wall clock, which a busy machine stretches.
    """
    started, decisions = time.process_time(), 0
    while decisions < TIMED_DECISIONS:
        engine = rules.start(seats, sample_deal(seats, seed + decisions), rules.new_tally(seats))
        bots, told = [strategy() for _ in range(seats)], 0
        while engine.actor >= 0:
            decide = getattr(bots[engine.actor], rules.decisions[engine.decision])
            engine.apply(decide(engine.view()))
            decisions += 1
            for summary in map(engine.summary, range(told, engine.hands)):
                for seat in filter(engine.is_in, range(seats)):
                    bots[seat].hand_ended(summary)
            told = engine.hands
    return (time.process_time() - started) / decisions


def show_speed(variants: Sequence[str], name: str, source: str) -> int:
    strategy, rows, misses = load_class(read_source(source, Path())), [], 0
    for rules in [choice.variant for choice in choose_variants(variants)]:
        row = [rules.name]
        seconds_per_decision(strategy, rules, 2, seed=10**6)  # Tables are built on first use.
        for seats in (2, 4):
            seconds = seconds_per_decision(strategy, rules, seats, seed=0)
            misses += (is_miss := seconds >= MAX_SECONDS[name])
            text = f"{seconds * 1e6:.0f}"
            row.append(f"**{text} miss**" if is_miss else text)
        rows.append(row)
    print(f"\nspeed: {name}'s CPU microseconds a decision\n")
    print(tabulate(rows, ["variant", "heads-up", "four seats"], tablefmt="github"))
    return misses


@click.command(help=__doc__)
@click.option("-v", "--variant", "variants", multiple=True, default=["all"], help="As in `run`.")
@click.option("-n", "--games", default=200, show_default=True, help="For each cell.")
@click.option("--seed", default="0", help="Keep `holdout` for figures that are to be published.")
@click.option("-j", "--jobs", default=1, show_default=True)
@click.option("--table", "tables", multiple=True, type=click.Choice([*TABLES, "speed"]))
@click.option("--upper", "uppers", multiple=True, help="Only the columns of these strategies.")
@click.option("--shark", default="shark", help="Another strategy to measure in its place.")
def main(variants, games, seed, jobs, tables, uppers, shark) -> None:
    ladder = Ladder(variants, games, seed, jobs, ONE_LINERS | {"shark": shark})
    misses = 0
    try:
        for title in [title for title in TABLES if not tables or title in tables]:
            matches = [match for match in TABLES[title] if not uppers or match.upper in uppers]
            misses += show_table(title, matches, ladder.column) if matches else 0
        if "speed" in tables or not (tables or uppers):
            for name in [name for name in MAX_SECONDS if not uppers or name in uppers]:
                misses += show_speed(variants, name, ladder.sources.get(name, name))
    except InputError as error:
        raise click.UsageError(str(error)) from None
    print(f"\nmisses: {misses}")
    sys.exit(1 if misses else 0)


if __name__ == "__main__":
    main()
