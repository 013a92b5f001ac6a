"""The grid of a sweep: table sizes, rule options and strategies' parameters."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from attrs import field, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.planning.variants import Choice, rule_names
from commune.core.inputs.errors import InputError, located, look_up
from commune.core.inputs.records import convert
from commune.core.inputs.spans import read_values

PLAYERS = "players"
MAX_POINTS = 500


@frozen(kw_only=True)
class Point:
    """One setting of the grid. A run without a sweep has a single, empty one."""

    values: dict[str, Any] = field(factory=dict)
    players: int | None = None
    rules: dict[str, Any] = field(factory=dict)
    parameters: dict[str, dict[str, Any]] = field(factory=dict)  # By label.


def _values(given: object) -> list[Any]:
    """A list, or text such as `0,2` or `2..9`."""
    if not isinstance(given, str):
        values = list(given) if isinstance(given, list | tuple | range) else [given]
    else:
        values = read_values(given)
    if not values:
        raise InputError("no values. Write them as 0,2 or as 2..9.")
    return list({str(value): value for value in values}.values())


def grid(
    sweep: Mapping[str, Any], choices: Sequence[Choice], entrants: Sequence[Entrant]
) -> list[Point]:
    known = _axes(choices, entrants)
    axes: dict[str, list[Any]] = {}
    for key, given in _flattened(sweep).items():
        name = look_up("thing to sweep", key, known)
        if name in axes:
            raise InputError(f"{name} is swept twice. Give all its values at once.")
        with located(f"sweep of {name}"):
            values = _values(given)
            axes[name] = [convert(value, int) for value in values] if name == PLAYERS else values
    if math.prod(map(len, axes.values())) > MAX_POINTS:
        raise InputError(f"a sweep has at most {MAX_POINTS} settings.")
    return [_point(dict(zip(axes, values, strict=True))) for values in product(*axes.values())]


def _flattened(sweep: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads the key `odds.doubt` as a table."""
    flat: dict[str, Any] = {}
    for key, given in sweep.items():
        is_table = isinstance(given, Mapping)
        flat |= {f"{key}.{name}": given[name] for name in given} if is_table else {key: given}
    return flat


def _axes(choices: Sequence[Choice], entrants: Sequence[Entrant]) -> dict[str, str]:
    """What can be swept, by each name it goes by. A parameter of one strategy needs no label."""
    full = [(name, f"{one.label}.{name}") for one in entrants for name in one.defaults]
    short = [name for name, _ in full]
    axes = {name: whole for name, whole in full if short.count(name) == 1}
    axes |= {whole: whole for _, whole in full}
    rules = [rule for choice in choices for rule in rule_names(choice.variant)]
    return axes | {name: name for name in (*rules, PLAYERS)}


def _point(values: dict[str, Any]) -> Point:
    point = Point(values=values, players=values.get(PLAYERS))
    for name, value in values.items():
        label, _, parameter = name.rpartition(".")
        if label:
            point.parameters.setdefault(label, {})[parameter] = value
        elif name != PLAYERS:
            point.rules[name] = value
    return point


def own_values(point: Point, choice: Choice) -> dict[str, Any]:
    """The point's values without the rules that this variant lacks."""
    foreign = [rule for rule in point.rules if not choice.has_rule(rule)]
    return {name: value for name, value in point.values.items() if name not in foreign}
