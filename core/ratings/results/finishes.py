"""The input of every rating: who finished where, as a stream of whole blocks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from commune.core.ratings.results.payoffs import Payoff, Score, win_shares

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]

# Enough to hide NumPy's cost per call, yet few enough that a batch per variant takes little memory.
BATCH_GAMES = 1024


class Luck(NamedTuple):
    """What a family measured of the cards. Every array has a row per game.

    Each term has a mean of zero. The rest describes hands between two seats, in slots that have
    the state -1 if they are empty. A column of `cells` sorts the deals of a state in one way, and
    `chances` has the chance of the cell that came up.
    """

    terms: NDArray[np.floating[Any]]  # [game, seat, term]
    state: Integers  # [game, slot]
    seats: Integers  # [game, slot, 2]
    first_won: NDArray[np.bool_]  # [game, slot]
    cells: Integers  # [game, slot, column]
    chances: Floats  # [game, slot, column]


@attrs.frozen(eq=False)
class Finishes:
    """Whole blocks of one variant, sorted by block, with a row per game and a column per seat.

    Blocks are numbered within their variant. A place is 1 + the number of seats ahead.
    """

    variant: int
    block: Integers
    strategies: Integers
    places: Integers
    chips: NDArray[np.number[Any]]
    luck: Luck | None = None
    windfalls: Floats | None = None  # [game, seat, other seat]: wins owed to the cards, left out
    payoff: Payoff = attrs.field(default=Payoff(Score.PLACE), kw_only=True)

    def select(self, games: slice | NDArray[np.bool_]) -> "Finishes":
        return Finishes(
            self.variant,
            self.block[games],
            self.strategies[games],
            self.places[games],
            self.chips[games],
            self.luck and Luck._make(column[games] for column in self.luck),
            None if self.windfalls is None else self.windfalls[games],
            payoff=self.payoff,
        )

    def block_starts(self) -> Integers:
        """The row of each block's first game."""
        return np.flatnonzero(np.append(True, self.block[1:] != self.block[:-1]))

    def block_lengths(self) -> Integers:
        return np.diff(self.block_starts(), append=len(self.block))

    def win_shares(self) -> Floats:
        return win_shares(self.places)

    def payoffs(self) -> Floats:
        """[game, seat]"""
        return self.payoff.of(self.places, self.chips)


Stream: TypeAlias = Callable[[], Iterable[Finishes]]


def rebatched(stream: Iterable[Finishes]) -> Iterator[Finishes]:
    """The same blocks, in the same order within each variant, in batches of a workable size."""
    waiting: dict[int, list[Finishes]] = defaultdict(list)
    games: Counter[int] = Counter()
    for finishes in stream:
        if not len(finishes.block):
            continue
        waiting[finishes.variant].append(finishes)
        games[finishes.variant] += len(finishes.block)
        if games[finishes.variant] >= BATCH_GAMES:
            del games[finishes.variant]
            yield from _split(joined(waiting.pop(finishes.variant)))
    yield from map(joined, waiting.values())


def joined(parts: Sequence[Finishes]) -> Finishes:
    lucks = [part.luck for part in parts if part.luck]
    windfalls = [part.windfalls for part in parts if part.windfalls is not None]
    return Finishes(
        parts[0].variant,
        np.concatenate([part.block for part in parts]),
        np.concatenate([part.strategies for part in parts], dtype=np.intp),
        np.concatenate([part.places for part in parts]),
        np.concatenate([part.chips for part in parts], dtype=np.float64),
        Luck._make(map(np.concatenate, zip(*lucks, strict=True))) if lucks else None,
        np.concatenate(windfalls) if windfalls else None,
        payoff=parts[0].payoff,
    )


def _split(whole: Finishes) -> Iterator[Finishes]:
    games = len(whole.block)
    starts = np.append(whole.block_starts(), games)
    wanted = np.linspace(0, games, games // BATCH_GAMES + 1)
    cuts = set(starts[np.searchsorted(starts, wanted)].tolist())  # np.unique imports numpy.ma.
    for first, last in pairwise(sorted(cuts)):
        yield whole.select(slice(first, last))
