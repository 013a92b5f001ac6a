"""Joins what an order's lanes played into the chunk that one process would have made."""

import sys
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from attrs import evolve

from commune.core.arena.bots.tracing import reads
from commune.core.arena.measures.totals import add_by_setting
from commune.core.arena.table import durations
from commune.core.arena.table.chunks import COLUMNS, Chunk, Piece, pack
from commune.core.arena.table.scoresheet import PER_GAME, PER_SEAT

K = TypeVar("K", int, tuple[int, int])
V = TypeVar("V")
ROWS = (*PER_SEAT, *PER_GAME, "luck")  # Each has as many bytes for every game of a setting.
TOTALS = ("counters", "thinking")


class Stretch(NamedTuple):
    """Consecutive blocks, of which each lane has played one game."""

    blocks: Counter[int]  # How many, by setting.
    hashes: bytes
    parts: list[Chunk]  # In the order of the games within a block.


def merged(start: int, stop: int, stretches: Sequence[Stretch]) -> Chunk:
    parts = [part for stretch in stretches for part in stretch.parts]
    files: dict[int, reads.Reads] = {}
    for entrant, named in (item for part in parts for item in part.reads.items()):
        files[entrant] = reads.merged(files.get(entrant, {}), named)
    faults = (fault for part in parts for fault in part.faults)
    return Chunk(
        start=start,
        stop=stop,
        hashes=b"".join(stretch.hashes for stretch in stretches),
        pieces=_pieces(stretches),
        faults=tuple(sorted(faults, key=attrgetter("game"))),
        moves=_united(part.moves for part in parts),
        move_hashes=_united(part.move_hashes for part in parts),
        kept=_united(part.kept for part in parts),
        reads=files,
        durations=durations.merged(part.durations for part in parts),
        prints=_united(part.prints for part in parts),
        corrections=dict(sum((Counter(part.corrections) for part in parts), Counter[int]())),
        measured=add_by_setting({}, *(part.measured for part in parts)),
        has_lockstep=any(part.has_lockstep for part in parts),
        seconds=sum(part.seconds for part in parts),
        idle_seconds=sum(part.idle_seconds for part in parts),
    )


def _united(parts: Iterable[Mapping[K, V]]) -> dict[K, V]:
    whole = {key: value for part in parts for key, value in part.items()}
    return dict(sorted(whole.items()))


def _pieces(stretches: Sequence[Stretch]) -> tuple[Piece, ...]:
    every: dict[int, list[Piece]] = defaultdict(list)  # By setting, as is the rest.
    rows: dict[tuple[int, str], bytearray] = defaultdict(bytearray)
    for stretch in stretches:
        rotations: dict[int, list[Piece]] = {setting: [] for setting in stretch.blocks}
        for piece in (piece for part in stretch.parts for piece in part.pieces):
            rotations[piece.setting].append(piece)
        for setting, pieces in rotations.items():
            every[setting] += pieces
            for name in ROWS:
                columns = [getattr(piece, name) for piece in pieces]
                rows[setting, name] += _in_turn(columns, stretch.blocks[setting])
    return tuple(
        evolve(
            pieces[0],
            **{name: _packed(rows[setting, name]) for name in ROWS},  # type: ignore[arg-type]
            **{name: _total(pieces, name) for name in TOTALS},  # type: ignore[arg-type]
        )
        for setting, pieces in every.items()
    )


def _packed(column: bytearray) -> bytes:
    return zlib.compress(column, 1) if column else b""


def _in_turn(packed: Sequence[bytes], rows: int) -> bytearray:
    """The first row of each column, then the second of each, and so on."""
    columns = [zlib.decompress(column) for column in packed if column]
    whole = bytearray(sum(map(len, columns)))
    for turn, column in enumerate(columns):
        width = len(column) // rows
        for byte in range(width):
            whole[turn * width + byte :: width * len(columns)] = column[byte::width]
    return whole


def _total(pieces: Sequence[Piece], name: str) -> bytes:
    columns = [array(COLUMNS[name], zlib.decompress(getattr(piece, name))) for piece in pieces]
    for column in columns if sys.byteorder == "big" else ():
        column.byteswap()
    return pack(array(COLUMNS[name], map(sum, zip(*columns, strict=True))))
