"""What the parent asks of a worker, and what comes back: a stretch of the schedule, packed."""

import struct
import sys
import zlib
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping

from attrs import evolve, field, frozen

from commune.core.arena.bots.tracing.reads import Reads
from commune.core.arena.faults import Fault, FaultKind
from commune.core.arena.measures.totals import Totals
from commune.core.arena.planning.plan import Batch
from commune.core.arena.planning.schedule import Block, Schedule
from commune.core.arena.table.durations import Durations

# A game that need not be played again: its digest, places, chips, hands, decisions, what it added
# to each counter, and its luck.
KeptGame = tuple[int, list[int], list[int], int, int, list[int], bytes]
NOTE_MARK = "\t"  # Between a stored move and its note.


@frozen(kw_only=True)
class Order:
    """Play the blocks at the schedule's positions from `start` up to `stop`."""

    start: int
    stop: int
    batch: Batch
    only: frozenset[int] | None = None  # Positions. With gaps, the chunk's pieces mean nothing.
    strikes: dict[int, int] = field(factory=dict)  # Each entrant's, as far as known at the start.
    known: dict[int, KeptGame] | None = None  # The baseline's, by game, if they are being kept.
    shares: bool = True  # Lanes may be forks of a worker that has loaded the strategies.
    controls: bool = True  # Lanes play a few games twice, to find a strategy that is unrepeatable.
    # The rest says how faults are proved, and changes no game of a repeatable strategy.
    proven: frozenset[tuple[int, FaultKind, str]] = frozenset()  # Signatures that count at once.
    retrials: tuple[Fault, ...] = ()  # Each one's entrant plays that block in its own process.
    apart: frozenset[int] = frozenset()  # Entrants that play every block so.
    rulings: tuple[Fault, ...] = ()  # Each is charged without play, since it kills the worker.
    one_at_a_time: frozenset[int] = frozenset()  # Games whose windows had a fault in lockstep.

    def blocks(self, schedule: Schedule) -> Iterator[Block]:
        every = schedule.blocks(self.start, self.stop, self.batch)
        return every if self.only is None else (one for one in every if one.position in self.only)

    def after(self, part: "Chunk") -> "Order":
        """For the rest of its games, once a part of them has been played."""
        if not part.faults:
            return self
        proven = self.proven | {fault.signature for fault in part.faults}
        return evolve(self, proven=proven, strikes=dict(Counter(self.strikes) + part.strikes()))


@frozen(kw_only=True)
class Piece:
    """Consecutive blocks of one setting, as packed columns. COLUMNS gives their types."""

    setting: int
    first_block: int
    entrants: bytes  # Per game and seat, as are the next three.
    places: bytes
    faults: bytes
    chips: bytes
    hands: bytes  # Per game, as is the next.
    decisions: bytes
    counters: bytes  # Per fold, the totals of a Tally with a row for each entrant of the field.
    thinking: bytes  # Per entrant of the plan: nanoseconds, and the decisions that took.
    luck: bytes = b""  # Per game, if luck is adjusted: each seat's terms, then the meter's record.


# Type codes that `array` and NumPy read alike.
COLUMNS = {
    "entrants": "H",
    "places": "B",
    "faults": "I",
    "chips": "q",
    "hands": "I",
    "decisions": "I",
    "counters": "q",
    "thinking": "q",
}


@frozen(kw_only=True)
class Chunk:
    start: int
    stop: int
    hashes: bytes  # Eight bytes for each block, in schedule order.
    pieces: tuple[Piece, ...]
    faults: tuple[Fault, ...] = ()
    moves: dict[int, bytes] = field(factory=dict)  # By game: its moves as text, compressed.
    move_hashes: dict[int, int] = field(factory=dict)  # By game, in a duel: of its moves alone.
    reads: dict[int, Reads] = field(factory=dict)  # By entrant: those new to its worker.
    missed: dict[int, list[str]] = field(factory=dict)  # By entrant: paths that it sought in vain.
    kept: dict[int, KeptGame] = field(factory=dict)  # The baseline's that had to be played.
    durations: dict[int, Durations] = field(factory=dict)  # By entrant.
    prints: dict[tuple[int, int], bytes] = field(factory=dict)  # By entrant and game.
    corrections: dict[int, int] = field(factory=dict)  # By entrant.
    unrepeated: dict[int, int] = field(factory=dict)  # By entrant: a game that it played two ways.
    measured: dict[int, Totals] = field(factory=dict)  # By setting.
    has_lockstep: bool = False  # A policy was asked in batches.
    seconds: float = 0.0
    worthwhile_seconds: float = 0.0  # How long an order must last to make up for its lanes.
    idle_seconds: float = 0.0  # Spent waiting, if no strategy was in another process.

    def strikes(self) -> Counter[int]:
        return Counter(fault.entrant for fault in self.faults if fault.is_strike)


def little_endian(numbers: "array[int]") -> bytes:
    if sys.byteorder == "big":
        numbers = array(numbers.typecode, numbers)
        numbers.byteswap()
    return numbers.tobytes()


def pack(numbers: "array[int]") -> bytes:
    return zlib.compress(little_endian(numbers), 1)


def luck_row(terms: list[float], record: bytes) -> bytes:
    return struct.pack(f"<{len(terms)}f", *terms) + record


def pack_moves(moves: list[object], notes: Mapping[int, object]) -> bytes:
    lines = list(map(str, moves))
    for index, note in notes.items():
        lines[index] += f"{NOTE_MARK}{note}"
    return zlib.compress("\n".join(lines).encode(), 1)


def unpack_moves(packed: bytes) -> list[str]:
    return zlib.decompress(packed).decode().splitlines()
