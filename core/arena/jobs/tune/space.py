"""Which of a strategy's parameters are searched, and over what values."""

import math
from collections.abc import Callable, Collection, Sequence
from fnmatch import fnmatchcase
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Declared, Entrant
from commune.core.inputs.errors import InputError, located, look_up
from commune.core.inputs.records import require_between
from commune.core.inputs.spans import read_span

DIGITS = 3  # A float is searched in steps of at most a thousandth of its range.
HOW_TO_DECLARE = "Declare one as `doubt: Annotated[float, Range(0, 1)] = 0.5`, or as a bool"


@frozen(kw_only=True)
class Dimension:
    name: str
    kind: str  # As it is declared.
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[Any, ...] = ()
    decisions: tuple[str, ...] = ()  # Those of the class that declares it.

    @property
    def can_be_searched(self) -> bool:
        if self.kind == "choice":
            return len(self.choices) > 1
        return 0 < self.high - self.low < math.inf

    def holds(self, value: Any) -> bool:
        if self.kind == "choice":
            return value in self.choices
        return isinstance(value, int | float) and self.low <= value <= self.high

    def rounded(self, value: Any) -> Any:
        """Short enough to type, so that the printed strategy is exactly the one that played."""
        if self.kind != "float":
            return value
        digits = DIGITS - math.floor(math.log10(self.high - self.low))
        return min(max(round(value, digits), self.low), self.high) + 0.0  # Never -0.0.

    def text(self) -> str:
        if self.kind == "choice":
            return "/".join(map(str, self.choices))
        return f"{self.low:.12g}..{self.high:.12g}"


def search_space(
    entrant: Entrant, asked: Sequence[str], decisions: Collection[str]
) -> list[Dimension]:
    """`asked` has names, patterns and NAME=LOW..HIGH. `decisions` are those that get played."""
    declared = {one.name: _dimension(one) for one in entrant.declared}
    if not declared:
        raise InputError(f"{entrant.text()} has no parameters to tune. {HOW_TO_DECLARE}.")
    free = [
        one
        for one in declared.values()
        if one.can_be_searched and one.name not in entrant.parameters
    ]
    if asked:
        with located("--param"):
            named = [one for text in asked for one in _named(text, entrant, declared, free)]
        chosen = {one.name: one for one in named}
        for one in [one for one in named if one != declared[one.name]]:  # Those given a range.
            if chosen[one.name] not in (one, declared[one.name]):
                raise InputError(f"--param: {one.name} is given two ranges. Keep one.")
            chosen[one.name] = one
        return sorted(chosen.values(), key=lambda one: one.name)
    space = [one for one in free if not one.decisions or set(one.decisions) & set(decisions)]
    if not space:
        raise InputError(
            f"{entrant.text()} has no parameter left to search in these variants. A value given "
            f"with the strategy stays fixed, and a number needs a range. {HOW_TO_DECLARE}, "
            "or give --param NAME=LOW..HIGH."
        )
    return sorted(space, key=lambda one: one.name)


def _named(
    text: str, entrant: Entrant, declared: dict[str, Dimension], free: list[Dimension]
) -> list[Dimension]:
    name, has_range, limits = (part.strip() for part in text.partition("="))
    if "*" in name and not has_range:
        if matches := [one for one in free if fnmatchcase(one.name, name)]:
            return matches
        raise InputError(f'"{name}" matches none of: {", ".join(one.name for one in free)}.')
    dimension = look_up("parameter", name, declared)
    if dimension.name in entrant.parameters:
        raise InputError(f"{dimension.name} is given with the strategy, so it stays fixed.")
    if has_range:
        with located(dimension.name):
            dimension = _narrowed(dimension, limits)
    if not dimension.can_be_searched:
        advice = "Make it a Literal" if dimension.kind == "choice" else f"Give {name}=LOW..HIGH"
        raise InputError(f"{dimension.name} declares no range of values to search. {advice}.")
    return [dimension]


def _narrowed(dimension: Dimension, text: str) -> Dimension:
    if dimension.kind == "choice":
        raise InputError("only a number takes a range.")
    low, high = read_span(text, int if dimension.kind == "integer" else float)
    for end in (low, high):
        require_between("each end", end, dimension.low, dimension.high)
    return evolve(dimension, low=low, high=high)


def _dimension(one: Declared) -> Dimension:
    def end(value: float | None, inwards: Callable[[float], int], otherwise: float) -> float:
        if value is None:
            return otherwise
        return inwards(value) if one.kind == "integer" or value.is_integer() else value

    low, high = end(one.low, math.ceil, -math.inf), end(one.high, math.floor, math.inf)
    return Dimension(
        name=one.name,
        kind=one.kind,
        low=low,
        high=high,
        choices=one.choices,
        decisions=one.decisions,
    )
