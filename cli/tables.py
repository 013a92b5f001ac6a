"""Lays tables out for a terminal of 80 columns, or as Markdown."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import tabulate
from attrs import frozen

WIDTH = 80
GAP = 2
SHORTEST_CUT = 12

Row = Mapping[str, Any]
Columns = dict[str, list[str]]

tabulate.MIN_PADDING = 0


@frozen(kw_only=True)
class Table:
    """Rows for people to read: the values are already rounded and worded.

    The other fields say what may be done to one that is too wide.
    """

    rows: Sequence[Row]
    title: str = ""
    optional: tuple[str, ...] = ()  # Columns to leave out, in turn. Then long names are cut.
    wrapped: str | None = None  # A column of prose.
    splits: bool = False  # Into several tables, each of which repeats the key columns.
    key_columns: int = 1


def column_names(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def escaped(text: str) -> str:
    return "".join(f"\\{letter}" if letter in "\\|*`<[_" else letter for letter in text)


def markdown(table: Table) -> str:
    columns = _columns(table)
    columns.pop("", None)  # A picture in characters needs a fixed-width font.
    return _lay_out({escaped(name): list(map(escaped, columns[name])) for name in columns}, "pipe")


def text(table: Table) -> str:
    columns = _columns(table)
    for name in table.optional:
        if _width(columns) > WIDTH or not any(columns[name]):
            del columns[name]
    if table.splits:
        return "\n\n".join(_lay_out(part, "simple") for part in _split(columns, table.key_columns))
    excess = _width(columns) - WIDTH
    widest = table.wrapped or max(columns, key=lambda name: _width({name: columns[name]}))
    room = max(_width({widest: columns[widest]}) - excess, SHORTEST_CUT)
    if excess > 0 and table.optional:
        cut = [_cut(cell, room) for cell in columns[widest]]
        if len(set(cut)) == len(cut):
            columns[widest] = cut
    limits = [room if name == table.wrapped else None for name in columns]
    return _lay_out(columns, "simple", limits if table.wrapped else None)


def _columns(table: Table) -> Columns:
    return {name: [_cell(row.get(name)) for row in table.rows] for name in column_names(table.rows)}


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:,}" if type(value) is int else str(value)


def _width(columns: Columns) -> int:
    return sum(max(map(len, [name, *cells])) + GAP for name, cells in columns.items()) - GAP


def _cut(cell: str, room: int) -> str:
    """Names often differ only at their ends, so the middle goes."""
    half = (room - 2) // 2
    return cell if len(cell) <= room else f"{cell[: room - 2 - half]}..{cell[-half:]}"


def _split(columns: Columns, keys: int) -> Iterator[Columns]:
    names = list(columns)
    first = part = {name: columns[name] for name in names[:keys]}
    for name in names[keys:]:
        if part is not first and _width(part | {name: columns[name]}) > WIDTH:
            yield part
            part = first
        part = part | {name: columns[name]}
    yield part


def _lay_out(columns: Columns, style: str, limits: list[int | None] | None = None) -> str:
    return tabulate.tabulate(
        list(zip(*columns.values(), strict=True)),
        headers=list(columns),
        tablefmt=style,
        disable_numparse=True,
        colalign=[_alignment(cells) for cells in columns.values()],
        maxcolwidths=limits,
    )


def _alignment(cells: Iterable[str]) -> str:
    numeric = all(not cell.strip("0123456789+-.,%±<> ") for cell in cells)
    return "right" if numeric else "left"
