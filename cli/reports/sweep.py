"""A sweep as a table with a row per setting."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from commune.cli.output import Part, Table
from commune.cli.reports.statistics import is_share, words

Row = Mapping[str, Any]


def setting_keys(rows: Sequence[Row]) -> list[str]:
    """The columns that tell the settings apart."""
    keys = list(dict.fromkeys(key for row in rows for key in takewhile("games".__ne__, row)))
    if len({row["variant"] for row in rows}) == 1:
        keys.remove("variant")
    return keys


def sweep_parts(rows: Sequence[Row], *, full: bool) -> Iterator[Part]:
    keys = setting_keys(rows)
    names = dict.fromkeys(name for row in rows for name in row if f"{name}_diff" in row)
    headline = [name for name in names if name.startswith(("elo.", "win_rate.")) or "." not in name]
    yield Table(
        title="Each measure with its 95% interval, and its change from the first setting",
        rows=[
            {key: row.get(key) for key in keys}
            | {_heading(name): _cell(row, name) for name in (names if full else headline)}
            for row in rows
        ],
        splits=True,
        key_columns=len(keys),
    )
    if "players" in keys:
        yield Table(
            title="The share of games won from each seat, with its 95% interval",
            rows=[{key: row.get(key) for key in keys} | _seat_cells(row) for row in rows],
            splits=True,
            key_columns=len(keys),
        )


def _seat_cells(row: Row) -> dict[str, str]:
    seats = range(row["players"])
    return {f"seat {seat}": _estimate(row, f"seats.{seat}.win_share", ".1%") for seat in seats}


def _heading(name: str) -> str:
    kind, _, rest = name.partition(".")
    if kind == "strategies":
        label, _, statistic = rest.rpartition(".")
        return f"{words(statistic)} of {label}"
    if kind in ("elo", "win_rate", "win_share"):
        return f"{words(kind).replace('elo', 'Elo')} of {rest}"
    return words(name.replace(".", ": "))


def _cell(row: Row, name: str) -> str | None:
    if name not in row:
        return None
    parts = name.split(".")
    is_percentage = parts[0] != "elo" and (is_share(parts[0]) or is_share(parts[-1]))
    style = ".0f" if parts[0] == "elo" else ".1%" if is_percentage else ".2f"
    text = _estimate(row, name, style)
    if row.get(f"{name}_diff") or row.get(f"{name}_diff_high"):
        text += f" ({_estimate(row, f'{name}_diff', style, '+')})"
    return text


def _estimate(row: Row, name: str, style: str, sign: str = "") -> str:
    high = row[f"{name}_high"]
    reach = "?" if high is None else format(high - row[name], style).rstrip("%")
    return f"{row[name]:{sign}{style}} ±{reach}"
