"""A stored run as rows, one per seat and game."""

import heapq
from collections.abc import Iterator
from typing import Any

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.planning.plan import Plan, Setting
from commune.core.arena.results.columns import Games
from commune.core.arena.runfile.reader import StoredRun

COLUMNS = (
    *("game", "variant", "block", "players", "seat", "strategy"),
    *("place", "win_share", "chips", "faults", "hands", "decisions"),
)


def seat_rows(run: StoredRun) -> Iterator[dict[str, Any]]:
    """In the order of the games. A sweep's rows also have a column for each thing swept."""
    for pieces in run.chunk_pieces():
        each = (_rows(run, Games(piece, run.plan, run.schedule)) for piece in pieces)
        yield from heapq.merge(*each, key=lambda row: row["game"])


def column_names(run: StoredRun) -> list[str]:
    return [*COLUMNS, *extra_columns(run.plan)]


def extra_columns(plan: Plan) -> list[str]:
    swept = dict.fromkeys(name for setting in plan.settings for name in swept_cells(setting))
    return ["version"] if plan.league else list(swept)


def version_cells(entrant: Entrant) -> dict[str, Any]:
    """In a league, the label and the version have a column each."""
    return {"strategy": entrant.name, "version": entrant.version.number} if entrant.version else {}


def swept_cells(setting: Setting) -> dict[str, Any]:
    return {f"sweep.{name}": value for name, value in setting.swept.items()}


def _rows(run: StoredRun, games: Games) -> Iterator[dict[str, Any]]:
    setting, finishes = games.setting, games.finishes()
    by_seat = (finishes.strategies, finishes.places, finishes.win_shares(), finishes.chips)
    columns = [column.tolist() for column in (*by_seat, games.by_seat("faults"))]
    hands, decisions = games.column("hands").tolist(), games.column("decisions").tolist()
    game = 0
    for at, block in enumerate(games.block.tolist()):
        starts_block = at % games.block_size == 0
        game = run.schedule.game_number(games.index, block) if starts_block else game + 1
        for seat, (row, *results) in enumerate(zip(*(one[at] for one in columns), strict=True)):
            table = (game, setting.variant.name, block, setting.players)
            values = (*table, seat, run.plan.labels[row], *results, hands[at], decisions[at])
            extra = swept_cells(setting) | version_cells(run.plan.entrants[row])
            yield dict(zip(COLUMNS, values, strict=True)) | extra
