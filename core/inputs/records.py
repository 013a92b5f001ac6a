"""Turns keys and values from TOML or the command line into typed attrs records, and back."""

import math
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from functools import cache
from typing import Any, TypeVar

import attrs

from commune.core.inputs.errors import InputError, located, look_up, loosely

T = TypeVar("T")

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

_hints_of: Callable[[type], Mapping[str, object]] = cache(typing.get_type_hints)


def build(record: type[T], values: Mapping[str, object], *, kind: str = "key") -> T:
    """A record from loosely spelt keys and loosely typed values."""
    fields = {field.name: field for field in attrs.fields(record) if field.init}  # type: ignore[arg-type]
    hints = _hints_of(record)
    typed = {}
    for name, value in canonical_keys(values, fields, kind=kind).items():
        with located(name):
            typed[name] = convert(value, hints[name])
    for name, field in fields.items():
        if name not in typed and field.default is attrs.NOTHING:
            raise InputError(f'the {kind} "{name}" is missing.')
    return record(**typed)


def canonical_keys(
    values: Mapping[str, T], known: Iterable[str], *, kind: str = "key"
) -> dict[str, T]:
    """The same values under the proper spelling of each key."""
    names = {name: name for name in known}
    spelt: dict[str, T] = {}
    for key, value in values.items():
        name = look_up(kind, key, names)
        if name in spelt:
            raise InputError(f'the {kind} "{name}" is given twice.')
        spelt[name] = value
    return spelt


def convert(value: object, hint: Any) -> Any:
    """The value as the annotated type. Text is parsed, since the command line has only text."""
    if hint is Any or type(value) is hint is not float:
        return value
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return _convert_union(value, arguments)
    if origin is typing.Literal:
        return look_up("value", str(value), {str(choice): choice for choice in arguments})
    if origin is tuple:
        return tuple(convert(item, arguments[0]) for item in _items(value, arguments[0]))
    if origin in (dict, Mapping):
        if not isinstance(value, Mapping):
            raise _expected("a table", value)
        return {key: convert(item, arguments[1]) for key, item in value.items()}
    if attrs.has(hint) and isinstance(value, hint):
        return value
    if isinstance(hint, type) and issubclass(hint, Enum):
        names = {item.name: item for item in hint if loosely(item.name) != loosely(str(item.value))}
        values = {str(item.value): item for item in hint}
        return look_up("value", str(plain(value)), names | values)
    if attrs.has(hint) and isinstance(value, Mapping):
        return build(hint, value)
    return _convert_scalar(value, hint)


def _convert_union(value: object, choices: tuple[object, ...]) -> object:
    if value is None and types.NoneType in choices:
        return None
    failures = []
    for choice in choices:
        if choice is not types.NoneType:
            try:
                return convert(value, choice)
            except InputError as error:
                failures.append(error)
    if types.NoneType in choices and str(value).casefold() == "none":
        return None
    raise failures[0]


def _items(value: object, item_hint: object) -> Iterable[object]:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, str) and item_hint in (int, float):
        return value.strip("[]").replace(",", " ").replace("/", " ").split()
    return [value]


def _convert_scalar(value: object, hint: Any) -> Any:
    if hint is bool:
        if loosely(str(value)) in TRUTHS:
            return TRUTHS[loosely(str(value))]
        raise _expected("true or false", value)
    if hint in (int, float):
        try:
            number = hint(str(value).removesuffix(".0"))
        except ValueError:
            raise _expected("a whole number" if hint is int else "a number", value) from None
        if hint is float and not math.isfinite(number):
            raise _expected("a finite number", value)
        return number
    raise _expected("text" if hint is str else "a table", value)


def _expected(what: str, value: object) -> InputError:
    return InputError(f"expected {what}, not {value!r:.80}.")


def require_between(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} must be from {least:,} to {most:,}, not {value:,}.")


def plain(value: Any) -> Any:
    """A record or value as JSON data, which `build` or `convert` turns back."""
    if attrs.has(type(value)):
        fields = [field.name for field in attrs.fields(type(value)) if field.init]
        return {name: plain(getattr(value, name)) for name in fields}
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value
