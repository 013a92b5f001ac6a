"""Which of a strategy's parameters are searched, and over what values."""

import inspect
import math
import typing
from collections.abc import Collection, Sequence
from enum import Enum
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.loading.classes import load_class
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.playing.faults import message_of
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.limits import Limits
from commune.core.arena.pool.worker import Death, Worker
from commune.core.families import decision_names
from commune.core.game.strategy import Parameter, Strategy, parameters_of
from commune.core.inputs.errors import InputError, located, look_up
from commune.core.inputs.records import convert, plain, require_between

DIGITS = 3  # A float is searched in steps of at most a thousandth of its range.
HOW_TO_DECLARE = "Declare one as `doubt: Annotated[float, Range(0, 1)] = 0.5`, or as a bool"


class Kind(Enum):
    INTEGER = "integer"
    FLOAT = "float"
    CHOICE = "choice"  # A bool, a Literal or an Enum; or free text, which has no choices.


@frozen(kw_only=True)
class Dimension:
    name: str
    kind: Kind
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[Any, ...] = ()
    decisions: tuple[str, ...] = ()  # Those of the class that declares it.

    @property
    def can_be_searched(self) -> bool:
        if self.kind is Kind.CHOICE:
            return len(self.choices) > 1
        return 0 < self.high - self.low < math.inf

    def holds(self, value: Any) -> bool:
        if self.kind is Kind.CHOICE:
            return value in self.choices
        return isinstance(value, int | float) and self.low <= value <= self.high

    def rounded(self, value: Any) -> Any:
        """Short enough to type, so that the printed strategy is exactly the one that played."""
        if self.kind is not Kind.FLOAT:
            return value
        digits = DIGITS - math.floor(math.log10(self.high - self.low))
        return min(max(round(value, digits), self.low), self.high) + 0.0  # Never -0.0.

    def text(self) -> str:
        if self.kind is Kind.CHOICE:
            return "/".join(map(str, self.choices))
        return f"{self.low:.12g}..{self.high:.12g}"


def search_space(
    entrant: Entrant, asked: Sequence[str], decisions: Collection[str], limits: Limits
) -> list[Dimension]:
    """`asked` has names, patterns and NAME=LOW..HIGH. `decisions` are those that get played."""
    declared = _declared(entrant, limits) if entrant.defaults else {}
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
        return sorted({one.name: one for one in named}.values(), key=lambda one: one.name)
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
        advice = "Make it a Literal" if dimension.kind is Kind.CHOICE else f"Give {name}=LOW..HIGH"
        raise InputError(f"{dimension.name} declares no range of values to search. {advice}.")
    return [dimension]


def _narrowed(dimension: Dimension, text: str) -> Dimension:
    if dimension.kind is Kind.CHOICE:
        raise InputError("only a number takes a range.")
    ends = text.split("..")
    if len(ends) != 2:
        raise InputError(f'expected LOW..HIGH, as in 0..0.5, not "{text[:80]}".')
    low, high = (convert(end, int if dimension.kind is Kind.INTEGER else float) for end in ends)
    for end in (low, high):
        require_between("each end", end, dimension.low, dimension.high)
    if low >= high:
        raise InputError(f"the low end must be below the high end, not {text}.")
    return evolve(dimension, low=low, high=high)


def _declared(entrant: Entrant, limits: Limits) -> dict[str, Dimension]:
    with Worker(limits) as worker:
        outcome = worker.call(partial(_declared_here, entrant))
    if isinstance(outcome, Death | str):
        reason = outcome if isinstance(outcome, str) else outcome.message
        raise InputError(f"{entrant.text()}: could not be imported: {reason}")
    return outcome


def _declared_here(entrant: Entrant, watch: Watch) -> dict[str, Dimension] | str:
    watch.loading(0, 0)
    try:
        strategy = load_class(entrant.source)
    except BaseException as error:
        return message_of(error)
    return {
        name: evolve(_dimension(parameter), decisions=_decisions_beside(name, strategy))
        for name, parameter in parameters_of(strategy).items()
    }


def _dimension(parameter: Parameter) -> Dimension:
    name, limits = parameter.name, parameter.range
    hints = (parameter.hint, *typing.get_args(parameter.hint))  # Also those of `float | None`.
    low, high = (limits.low, limits.high) if limits else (-math.inf, math.inf)
    if float in hints:
        return Dimension(name=name, kind=Kind.FLOAT, low=low, high=high)
    if int in hints:
        low = math.ceil(low) if math.isfinite(low) else low
        high = math.floor(high) if math.isfinite(high) else high
        return Dimension(name=name, kind=Kind.INTEGER, low=low, high=high)
    return Dimension(name=name, kind=Kind.CHOICE, choices=_choices(parameter.hint))


def _choices(hint: Any) -> tuple[Any, ...]:
    if hint is bool:
        return False, True
    if hint is type(None):
        return (None,)
    if typing.get_origin(hint) is typing.Literal:
        return tuple(map(plain, typing.get_args(hint)))
    if isinstance(hint, type) and issubclass(hint, Enum):
        return tuple(member.value for member in hint)
    return tuple(choice for part in typing.get_args(hint) for choice in _choices(part))


def _decisions_beside(name: str, strategy: type[Strategy]) -> tuple[str, ...]:
    owner = next(one for one in strategy.__mro__ if name in inspect.get_annotations(one))
    return tuple(
        decision
        for decision in decision_names()
        if getattr(owner, decision, None) not in (None, getattr(Strategy, decision, None))
    )
