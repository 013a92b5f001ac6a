"""A job's options, as three records that are passed whole.

Each field is an option of the command line and a keyword of `run`. All but `cluster`, `out` and
`force` are also keys of a config file.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple

from attrs import field, frozen

from commune.core.game.tally import MAX_SEATS
from commune.core.inputs.errors import InputError, missing_extra
from commune.core.inputs.records import require_between

MAX_GAMES = 10**12
MAX_JOBS = 1024
MAX_SECONDS = 10**6
CLUSTER_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5})")


def _require_bounds(record: object, **bounds: tuple[float, float]) -> None:
    for name, (least, most) in bounds.items():
        if (value := getattr(record, name)) is not None:
            require_between(name, value, least, most)


@frozen(kw_only=True)
class Scoring:
    """The part of a selection that a plan keeps as it was given."""

    score: Literal["win", "place"] = "win"  # With payouts, by prize. In cash, by chips.
    adjust_luck: bool = False
    anchor: str | None = None
    until_settled: bool = False
    margin: float = 20.0  # In Elo.

    def __attrs_post_init__(self) -> None:
        _require_bounds(self, margin=(0, 1000))


@frozen(kw_only=True)
class Selection:
    """What is played. Each job has its own default for what is None."""

    variants: tuple[Any, ...] | None = None
    strategies: tuple[Any, ...] = ()
    entrants: str | None = None  # A folder or zip of submissions.
    share: tuple[str, ...] = ()  # Today's files and folders that a revision may read.
    players: int | None = None
    games: int | None = None
    games_per_strategy: int | None = None
    rules: dict[str, Any] = field(factory=dict)
    seed: int | str | None = None
    strict: bool = False
    sitting_out: Literal["skip", "forfeit"] = "skip"
    sweep: dict[str, Any] = field(factory=dict)
    measures: tuple[str, ...] = ()  # Python files.
    gauntlet: str | None = None  # A label that every table seats.
    from_run: str | None = None  # A run or league, of which the `top` so many play.
    top: int | None = None
    scoring: Scoring = Scoring()
    stored_rules: tuple[str, ...] = ()  # Not an option: the keys of rules and sweep from a file.

    def __attrs_post_init__(self) -> None:
        sizes = (1, MAX_GAMES)
        _require_bounds(self, players=(2, MAX_SEATS), games=sizes, games_per_strategy=sizes)
        _require_bounds(self, top=(2, 10**6))
        if (self.from_run is None) != (self.top is None):
            raise InputError("--from and --top go together, as in: --from heats.db --top 8")
        if self.games is not None and self.games_per_strategy is not None:
            raise InputError("give games or games_per_strategy, not both.")
        if self.scoring.until_settled and self.sweep:
            raise InputError("a sweep has no one ranking to settle. Leave out until_settled.")
        if self.variants == ():
            raise InputError('name at least one variant, such as "commune".')


class OnFault(Enum):
    FORFEIT = "forfeit"
    FALLBACK = "fallback"
    ABORT = "abort"


class Bank(NamedTuple):
    """In seconds: what a seat starts a game with, and what each of its decisions adds."""

    start: float
    increment: float


def _read_bank(given: str | float) -> Bank:
    start, plus, increment = str(given).lower().replace("s", "").partition("+")
    with suppress(ValueError):
        bank = Bank(float(start), float(increment) if plus else 0.0)
        if 0 < bank.start <= MAX_SECONDS and 0 <= bank.increment <= MAX_SECONDS:
            return bank
    raise InputError(
        f"time_bank: expected SECONDS or SECONDS+INCREMENT, such as 10+0.1, not {given!r:.60}."
    )


@frozen(kw_only=True)
class Limits:
    """The limits on strategies."""

    move_timeout: float = 10.0  # Seconds; 0 for none.
    load_timeout: float | None = None  # Likewise. See `load_seconds`.
    time_bank: str | float | None = None
    strikes: int = 3  # Hangs, crashes and memory faults that bench a strategy; 0 for never.
    memory_limit: int = 4096  # Megabytes for each process, beyond what it starts with; 0 for none.
    isolate: bool = False
    sandbox: bool = False
    on_fault: OnFault = OnFault.FORFEIT

    def __attrs_post_init__(self) -> None:
        seconds = (0, MAX_SECONDS)
        _require_bounds(self, move_timeout=seconds, load_timeout=seconds)
        _require_bounds(self, memory_limit=(0, 10**8), strikes=(0, MAX_GAMES))
        _ = self.bank

    @cached_property
    def bank(self) -> Bank | None:
        return None if self.time_bank is None else _read_bank(self.time_bank)

    @cached_property
    def load_seconds(self) -> float:
        """Importing a large library can take far longer than any move."""
        if self.load_timeout is not None:
            return self.load_timeout
        if self.move_timeout:
            return max(3 * self.move_timeout, 10.0)
        return 30.0 if self.bank else 0.0

    @property
    def keeps_apart(self) -> bool:
        """A clock is fair only if no rival shares the process."""
        return self.isolate or self.bank is not None

    def benched(self, strikes: Mapping[int, int]) -> set[int]:
        return {who for who, count in strikes.items() if 0 < self.strikes <= count}


@frozen(kw_only=True)
class Execution:
    """Where and how a job runs. It never changes a result."""

    jobs: int | None = None
    cluster: str | None = None
    out: str | None = None
    force: bool = False
    record: bool = False

    def __attrs_post_init__(self) -> None:
        _require_bounds(self, jobs=(1, MAX_JOBS))
        if self.cluster is None:
            return
        if find_spec("distributed") is None:
            raise missing_extra("--cluster", "cluster")
        found = CLUSTER_ADDRESS.fullmatch(self.cluster)
        if found is None or not 0 < int(found[1]) < 2**16:
            raise InputError(
                f"--cluster: {self.cluster!r:.80} is not a scheduler's address. Give the one that "
                "`dask scheduler` prints, such as tcp://10.0.0.5:8786."
            )


@frozen(kw_only=True)
class Config:
    selection: Selection
    limits: Limits
    execution: Execution
