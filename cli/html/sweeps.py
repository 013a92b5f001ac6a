"""A sweep as line charts with intervals."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from commune.cli.html.charts import Axis
from commune.cli.reports.statistics import is_share, words
from commune.cli.reports.sweep import Row, setting_keys

WIDTH, HEIGHT = 400, 220  # Of the plot, in pixels.
MAX_CHARTS = 24
MAX_TICKS = 9
PER_STRATEGY = {"elo": "Elo", "win_rate": "Big blinds (or antes) won per 100 hands"}


@frozen
class Point:
    x: object
    value: float
    low: float | None
    high: float | None


@frozen(kw_only=True)
class Mark:
    x: float
    y: float
    top: float  # An end that the games do not bound runs to the edge of the plot.
    bottom: float
    text: str


@frozen(kw_only=True)
class Chart:
    title: str
    across: str
    x_ticks: dict[float, str]  # By place.
    y_ticks: dict[float, str]
    lines: dict[str, list[Mark]]
    width: int = WIDTH
    height: int = HEIGHT


def sweep_charts(rows: Sequence[Row]) -> list[Chart]:
    """Across goes whatever was swept over the most values."""
    keys = setting_keys(rows)
    swept = [key for key in keys if key != "variant"]
    if not swept:
        return []
    across = max(swept, key=lambda key: len({str(row.get(key)) for row in rows}))
    groups = _grouped(
        [row for row in rows if across in row], [key for key in keys if key != across]
    )
    charts = list(_strategy_charts(groups, across)) or list(_game_charts(groups, across))
    if "players" in swept:
        charts += _seat_charts(_grouped(rows, [key for key in keys if key != "players"]))
    return charts


def _grouped(rows: Sequence[Row], keys: Sequence[str]) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        names = [
            row[key] if key == "variant" else f"{key}={row[key]}" for key in keys if key in row
        ]
        groups[", ".join(names)].append(row)
    return groups


def _strategy_charts(groups: Mapping[str, Sequence[Row]], across: str) -> Iterator[Chart]:
    """A line for each strategy."""
    for kind, title in PER_STRATEGY.items():
        for group, rows in groups.items():
            names = [name for name in _measures(rows) if name.startswith(f"{kind}.")]
            lines = {name.partition(".")[2]: _points(rows, across, name) for name in sorted(names)}
            if lines:
                yield _chart(_titled(title, group), across, lines)


def _game_charts(groups: Mapping[str, Sequence[Row]], across: str) -> Iterator[Chart]:
    """With one strategy there is nothing to rate, so the game's own figures are drawn."""
    for name in _measures([row for rows in groups.values() for row in rows]):
        if "." not in name:
            scale, unit = (100, "%") if is_share(name) else (1, "")
            lines = {group: _points(rows, across, name, scale) for group, rows in groups.items()}
            yield _chart(words(name).capitalize(), across, lines, unit)


def _seat_charts(groups: Mapping[str, Sequence[Row]]) -> Iterator[Chart]:
    for group, rows in groups.items():
        lines = {f"{row['players']} players": list(_seat_points(row)) for row in rows}
        yield _chart(_titled("Each seat's wins, beyond an even share", group), "seat", lines, "%")


def _seat_points(row: Row) -> Iterator[Point]:
    for seat in range(row["players"]):
        name, even = f"seats.{seat}.win_share", 1 / row["players"]
        yield from _points([{**row, "seat": seat}], "seat", name, 100, even)


def _titled(title: str, group: str) -> str:
    return f"{title}: {group}" if group else title


def _measures(rows: Sequence[Row]) -> list[str]:
    names = (name for row in rows for name in row if f"{name}_low" in row)
    return [name for name in dict.fromkeys(names) if not name.endswith("_diff")]


def _points(
    rows: Sequence[Row], across: str, name: str, scale: float = 1, zero: float = 0
) -> list[Point]:
    points = []
    for row in rows:
        if row.get(name) is not None:
            ends = (row[f"{name}_low"], row[f"{name}_high"])
            low, high = (None if end is None else scale * (end - zero) for end in ends)
            points.append(Point(row[across], scale * (row[name] - zero), low, high))
    return points


def _chart(title: str, across: str, lines: Mapping[str, Sequence[Point]], unit: str = "") -> Chart:
    points = [point for line in lines.values() for point in line]
    places, x_ticks = _across([point.x for point in points])
    up = Axis.spanning((end for one in points for end in (one.value, one.low, one.high)), steps=5)

    def height(value: float) -> float:
        return round(HEIGHT - up.at(value, HEIGHT), 2)

    def mark(point: Point, shift: float) -> Mark:
        reach = "?" if point.high is None else f"{point.high - point.value:,.3g}"
        return Mark(
            x=round(places[str(point.x)] + shift, 2),
            y=height(point.value),
            top=0 if point.high is None else height(point.high),
            bottom=HEIGHT if point.low is None else height(point.low),
            text=f"{across} {point.x}: {point.value:,.5g}{unit} ±{reach}",
        )

    gap = min(4, 28 / len(lines))  # Lines are shifted a little, so that intervals do not overlap.
    shifts = [gap * (at - (len(lines) - 1) / 2) for at in range(len(lines))]
    return Chart(
        title=title,
        across=across,
        x_ticks=x_ticks,
        y_ticks={height(tick): f"{tick:,.10g}{unit}" for tick in up.ticks},
        lines={
            label: sorted((mark(point, shift) for point in line), key=lambda one: one.x)
            for (label, line), shift in zip(lines.items(), shifts, strict=True)
        },
    )


def _across(values: Sequence[object]) -> tuple[dict[str, float], dict[float, str]]:
    """Each value's place, and the ticks. Numbers lie to scale, and anything else evenly."""
    numbers = {x for x in values if isinstance(x, int | float) and not isinstance(x, bool)}
    names = list(dict.fromkeys(map(str, values)))
    if len(numbers) < max(len(names), 2):
        places = {name: round(WIDTH * (at + 0.5) / len(names), 2) for at, name in enumerate(names)}
        return places, {place: name for name, place in places.items()}
    whole = all(number == int(number) for number in numbers)
    steps = min(MAX_TICKS, int(max(numbers) - min(numbers))) if whole else MAX_TICKS - 2
    axis = Axis.spanning(numbers, steps)
    ticks = {axis.at(tick, WIDTH): f"{tick:,.10g}" for tick in axis.ticks}
    return {str(number): axis.at(number, WIDTH) for number in numbers}, ticks
