"""The lines of a centre: which of its cards may be used together, and where each card lies."""

import re
from collections.abc import Iterable, Sequence
from enum import Enum

from commune.core.inputs.errors import InputError, located
from commune.core.inputs.records import convert

MAX_LINES = 16

Lines = tuple[tuple[int, ...], ...]  # Centre cards are numbered from 1, as they turn up.


class Layout(Enum):
    ROW = "row"
    CROSS = "cross"  # A hand uses one bar.
    GRID = "grid"  # A hand uses one row, column or diagonal.
    GOOD_EVIL = "good-evil"  # Cards turn in pairs, and the second of each kills its rank.
    LINES = "lines"  # Any lines that are not those of a cross or a grid.


# Any corners turn first, then 3, 6, 9 and 12 o'clock, then the middle. A gap is 0.
CROSS = ((0, 4, 0), (3, 5, 1), (0, 2, 0))
GRID = ((1, 8, 2), (7, 9, 5), (3, 6, 4))
PICTURES: dict[Layout, Lines] = {Layout.CROSS: CROSS, Layout.GRID: GRID}
NAMED_LINES: dict[Layout, Lines] = {
    Layout.CROSS: ((3, 5, 1), (4, 5, 2)),
    Layout.GRID: (*GRID, *zip(*GRID, strict=True), (1, 9, 4), (2, 9, 3)),
}


def lines_in(given: Iterable[object]) -> Lines:
    """Lists of numbers. On the command line they may also be written as 1/2/3,4/5/6."""
    lines: list[object] = []
    for item in given:
        if not isinstance(item, str):
            lines.append(item)
        elif item.strip().lower() not in ("", "none", "[]"):
            parts = re.split(r"\]\s*,\s*\[" if "[" in item else ",", item)
            lines += [part.strip("[] ") for part in parts]
    with located("lines"):
        found = tuple(convert(line, tuple[int, ...]) for line in lines)
        has_lists = all(isinstance(line, list | tuple) for line in lines)
        if not has_lists and all(len(line) < 2 for line in found):
            raise InputError(
                "give a list for each line, such as [[1, 2, 3], [4, 5, 6]] in a file or "
                "1/2/3,4/5/6 on the command line."
            )
    return found


def reconciled(layout: Layout, lines: Lines) -> tuple[Layout, Lines]:
    """Both, given either: a cross and a grid are names for two lists of lines."""
    if not lines:
        if layout is Layout.LINES:
            raise InputError('layout = "lines" needs lines, such as [[1, 2, 3], [4, 5, 6]].')
        return layout, NAMED_LINES.get(layout, ())
    same = (name for name, known in NAMED_LINES.items() if _as_sets(known) == _as_sets(lines))
    found = next(same, Layout.LINES)
    if layout not in (Layout.ROW, Layout.LINES, found):
        raise InputError(f'those lines are not layout = "{layout.value}". Give only one.')
    return found, lines


def check_lines(lines: Lines, centre_size: int, may_have_spares: bool) -> None:
    """A spare card is on no line, and serves only to name a wild rank."""
    if len(lines) > MAX_LINES:
        raise InputError(f"a centre has at most {MAX_LINES} lines, not {len(lines)}.")
    for place, line in enumerate(lines):
        if not line or not all(1 <= number <= centre_size for number in line):
            raise InputError(
                f"the line {list(line)} must name centre cards from 1 to {centre_size}, "
                "which is how many reveal turns."
            )
        if len(set(line)) < len(line):
            raise InputError(f"the line {list(line)} has a card twice.")
        if set(line) in map(set, lines[:place]):
            raise InputError(f"the line {list(line)} is given twice.")
    if (spares := _spares(lines, centre_size)) and not may_have_spares:
        raise InputError(f"centre card {spares[0]} is on no line. Add it to one, or reveal fewer.")


def picture(layout: Layout, lines: Lines, centre_size: int) -> Sequence[Sequence[int]]:
    """The centre's numbers, row by row. Other lines get a row each, so a shared card repeats."""
    numbers = range(1, centre_size + 1)
    if layout is Layout.LINES:
        rows = [*lines, *filter(None, [_spares(lines, centre_size)])]
        return [(*row, *[0] * (max(map(len, rows)) - len(row))) for row in rows]
    if layout is Layout.GOOD_EVIL:
        return [numbers[0::2], numbers[1::2]]
    return PICTURES.get(layout, [numbers])


def row_names(layout: Layout, lines: Lines, centre_size: int) -> tuple[str, ...]:
    if layout is Layout.LINES:
        names = tuple(f"line {number + 1}" for number in range(len(lines)))
        return (*names, "no line") if _spares(lines, centre_size) else names
    return ("good", "evil") if layout is Layout.GOOD_EVIL else ()


def _spares(lines: Lines, centre_size: int) -> tuple[int, ...]:
    return tuple(sorted(set(range(1, centre_size + 1)).difference(*lines)))


def _as_sets(lines: Lines) -> list[list[int]]:
    return sorted(map(sorted, lines))
