"""A stored run without the games of some entrants, such as one that is disqualified."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from typing import TypeVar

import numpy as np
from attrs import evolve

from commune.core.arena.results.columns import Games
from commune.core.arena.results.records import Result
from commune.core.arena.results.summary import rating_options, summarise
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.table.chunks import Piece
from commune.core.inputs.errors import InputError

T = TypeVar("T")
PER_GAME = ("entrants", "places", "faults", "chips", "hands", "decisions", "luck")


class RunWithout(StoredRun):
    """Its pieces lack every block that seats one of the names, in any version."""

    def __init__(self, whole: StoredRun, names: Collection[str]) -> None:
        vars(self).update(vars(whole))
        self._whole, self.names, plan = whole, tuple(names), whole.plan
        self._left_out = [at for at, one in enumerate(plan.entrants) if one.name in names]
        self._labels = {plan.entrants[at].label for at in self._left_out}
        if plan.is_sweep:
            raise InputError("it takes a run with one leaderboard, and this is a sweep.")
        if (anchor := rating_options(plan)["anchor"]) and plan.labels[anchor[0]] in self._labels:
            raise InputError(f"{plan.labels[anchor[0]]} is the anchor. Name another by --anchor.")
        entrants = list(plan.entrants)
        for at in self._left_out:  # Or it would be rated for the variants that it sat out.
            entrants[at] = evolve(entrants[at], error="is left out")
        self.plan = evolve(plan, entrants=tuple(entrants))
        self.games = sum(len(Games(one, plan, self.schedule).entrants) for one in self.pieces())
        if whole.games and not self.games:
            raise InputError(
                f"every game seats {' or '.join(names)}, so none would be left. Play them again."
            )

    @property
    def notice(self) -> str:
        return (
            f"The standings leave out {', '.join(self.names)}, and the "
            f"{self._whole.games - self.games:,} games with them. The statistics cover all games."
        )

    def chunk_pieces(self) -> Iterator[list[Piece]]:
        for pieces in self._whole.chunk_pieces():
            if kept := [part for piece in pieces for part in self._parts(piece)]:
                yield kept

    def pieces_of(self, setting: int) -> Iterator[Piece]:
        return (part for piece in self._whole.pieces_of(setting) for part in self._parts(piece))

    def strikes(self, before_game: int) -> Counter[int]:
        """Whoever was benched stays so."""
        return self._whole.strikes(before_game + self._whole.games - self.games)

    def _parts(self, piece: Piece) -> Iterator[Piece]:
        """Each stretch of the blocks that stay, so that games keep their numbers."""
        games = Games(piece, self.plan, self.schedule)
        seated = games.entrants.reshape(-1, games.block_size * games.setting.players)
        stays = ~np.isin(seated, self._left_out).any(axis=1)
        columns = {
            name: zlib.decompress(data) for name in PER_GAME if (data := getattr(piece, name))
        }
        nothing = zlib.compress(bytes(len(zlib.decompress(piece.counters))))
        edges = np.flatnonzero(np.diff(stays, prepend=False, append=False))
        for start, stop in edges.reshape(-1, 2).tolist():
            cut = {
                name: zlib.compress(
                    data[start * len(data) // len(seated) : stop * len(data) // len(seated)], 0
                )
                for name, data in columns.items()
            }
            yield evolve(piece, first_block=piece.first_block + start, counters=nothing, **cut)  # type: ignore[arg-type]

    def result(self, *, all_versions: bool) -> Result:
        """Statistics, faults and timing are not kept by game, so they cover all the games."""
        whole, cut = (summarise(run, all_versions=all_versions) for run in (self._whole, self))

        def others(by_label: dict[str, T]) -> dict[str, T]:
            return {label: one for label, one in by_label.items() if label not in self._labels}

        variants = {}
        for name, variant in cut.variants.items():
            stats = (every := whole.variants[name]).stats
            stats = stats | {"strategies": others(stats["strategies"])}
            variants[name] = evolve(
                variant, stats=stats, seat_gap=every.seat_gap, seats_differ=every.seats_differ
            )
        return evolve(
            cut,
            leaderboard=tuple(row for row in cut.leaderboard if row.label not in self._labels),
            variants=variants,
            complete=whole.complete,
            settled=None,  # It was judged on all the games.
            faults=tuple(one for one in whole.faults if one.strategy not in self._labels),
            timing=others(whole.timing),
            corrections=others(whole.corrections),
            entrants=tuple(one for one in whole.entrants if one.label not in self.names),
        )
