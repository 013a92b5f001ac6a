"""A stored run as columns, with a row for each seat of each game."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.planning.plan import Plan, Setting
from commune.core.arena.results.columns import Games
from commune.core.arena.runfile.reader import StoredRun

Columns = dict[str, list[Any]]
COLUMNS = (
    *("game", "variant", "block", "players", "seat", "strategy"),
    *("place", "win_share", "chips", "faults", "hands", "decisions"),
)


def game_tables(run: StoredRun) -> Iterator[Columns]:
    """In the order of the games. A sweep's also have a column for each thing swept."""
    for pieces in run.chunk_pieces():
        parts = [_arrays(run, Games(piece, run.plan, run.schedule)) for piece in pieces]
        if parts:
            order = np.argsort(np.concatenate([one["game"] for one in parts]), kind="stable")
            yield {
                name: np.concatenate([one[name] for one in parts])[order].tolist()
                for name in game_columns(run.plan)
            }


def rows_of(table: Columns) -> Iterator[dict[str, Any]]:
    return (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))


def game_columns(plan: Plan) -> list[str]:
    return [*COLUMNS, *extra_columns(plan)]


def extra_columns(plan: Plan) -> list[str]:
    swept = dict.fromkeys(name for setting in plan.settings for name in swept_cells(setting))
    return ["version"] if plan.league else list(swept)


def entrant_cells(entrant: Entrant) -> dict[str, Any]:
    """In a league, the label and the version have a column each."""
    if entrant.version is None:
        return {"strategy": entrant.label}
    return {"strategy": entrant.name, "version": entrant.version.number}


def swept_cells(setting: Setting) -> dict[str, Any]:
    return {f"sweep.{name}": value for name, value in setting.swept.items()}


def _arrays(run: StoredRun, games: Games) -> dict[str, NDArray[Any]]:
    plan, setting, finishes = run.plan, games.setting, games.finishes()
    blocks = games.block[:: games.block_size].tolist()
    firsts = np.array([run.schedule.game_number(games.index, block) for block in blocks], int)
    by_game = {
        "game": (firsts[:, None] + np.arange(games.block_size)).ravel(),
        "block": games.block,
        **{name: games.column(name) for name in ("hands", "decisions")},
    }
    same = dict.fromkeys(extra_columns(plan)) | swept_cells(setting)
    same |= {"variant": setting.variant.name, "players": setting.players}
    own = [entrant_cells(entrant) for entrant in plan.entrants]
    cells = {
        **{name: _objects([value]) for name, value in same.items()},
        **{name: _objects([one[name] for one in own])[games.entrants] for name in own[0]},
        **{name: column[:, None] for name, column in by_game.items()},
        "seat": np.arange(setting.players),
        "place": finishes.places,
        "win_share": finishes.win_shares(),
        "chips": finishes.chips,
        "faults": games.by_seat("faults"),
    }
    return {name: np.broadcast_to(cells[name], games.entrants.shape).ravel() for name in cells}


def _objects(values: Sequence[object]) -> NDArray[Any]:
    return np.fromiter(values, object, len(values))
