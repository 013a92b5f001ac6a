"""The input of every rating: who finished where, as a stream of whole blocks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from itertools import pairwise
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.integer[Any]]

# Enough to hide NumPy's cost per call, yet few enough that a batch per variant takes little memory.
BATCH_GAMES = 1024


class Score(Enum):
    """What a rating rewards: finishing ahead of another seat, or first places alone."""

    PLACE = "place"
    WIN = "win"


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

    def block_starts(self) -> Integers:
        """The row of each block's first game."""
        return np.flatnonzero(np.append(True, self.block[1:] != self.block[:-1]))

    def block_lengths(self) -> Integers:
        return np.diff(self.block_starts(), append=len(self.block))

    def win_shares(self) -> Floats:
        """Each seat's part of its game's one win, which a tie splits."""
        first = (self.places == 1).astype(np.float64)
        shares: Floats = first / np.einsum("gs->g", first)[:, None]  # `sum` is slow on short rows.
        return shares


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
            yield from _split(_joined(waiting.pop(finishes.variant)))
    yield from map(_joined, waiting.values())


def _joined(parts: Sequence[Finishes]) -> Finishes:
    return Finishes(
        parts[0].variant,
        np.concatenate([part.block for part in parts]),
        np.concatenate([part.strategies for part in parts], dtype=np.intp),
        np.concatenate([part.places for part in parts]),
        np.concatenate([part.chips for part in parts], dtype=np.float64),
    )


def _split(whole: Finishes) -> Iterator[Finishes]:
    games = len(whole.block)
    starts = np.append(whole.block_starts(), games)
    wanted = np.linspace(0, games, games // BATCH_GAMES + 1)
    for first, last in pairwise(np.unique(starts[np.searchsorted(starts, wanted)])):
        rows = slice(first, last)
        yield Finishes(
            whole.variant,
            whole.block[rows],
            whole.strategies[rows],
            whole.places[rows],
            whole.chips[rows],
        )
