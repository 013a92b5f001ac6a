"""Splits a PHH file into the TOML table of each hand, so that a broken one spoils no other."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from commune.core.inputs.errors import InputError
from commune.core.inputs.files import parse_toml

Table = dict[str, Any]

HEADER = re.compile(r"^(?=[ \t]*\[[^\[\],\n]+\][ \t]*(?:#.*)?$)", re.MULTILINE)
HAND_KEY = re.compile(
    r"""^[ \t"']*(?:variant|actions|starting_stacks)[ \t"']*=""", re.MULTILINE | re.IGNORECASE
)
OWN_FIELD = re.compile(r"(^|\.)_")  # As in [_notes] or [7._notes].
MAX_FALSE_HEADERS = 100  # Lines within one hand's text or lists that look like a header.


def holds_hands(text: str) -> bool:
    return bool(HAND_KEY.search(text))


def split_hands(text: str) -> Iterator[tuple[str, Table | InputError]]:
    """Each hand's name and its table, or the error that says why it cannot be read."""
    pieces = HEADER.split(text)
    at = lines = 0
    while at < len(pieces):
        header, newline, body = pieces[at].partition("\n") if at else ("", "", pieces[0])
        name = header.partition("]")[0].strip("[ \t'\"") if at else "1"
        table, taken = _parsed(body, pieces[at + 1 : at + 1 + MAX_FALSE_HEADERS])
        whole = "".join(pieces[at : at + 1 + taken])
        if holds_hands(whole) or (at and not OWN_FIELD.search(name)):
            is_broken = isinstance(table, InputError)
            yield name, _renumbered(str(table), lines + len(newline)) if is_broken else table
        at, lines = at + 1 + taken, lines + whole.count("\n")


def _parsed(body: str, following: Sequence[str]) -> tuple[Table | InputError, int]:
    """The table, and how many of the following pieces turned out to be part of it."""
    errors = []
    for taken in range(len(following) + 1):
        try:
            return parse_toml(body + "".join(following[:taken])), taken
        except InputError as error:
            errors.append(error)
            if "at end of document" not in str(error):  # No text or list was left open.
                break
    return errors[0], 0


def _renumbered(message: str, lines_before: int) -> InputError:
    return InputError(
        re.sub(r"(?<=at line )\d+", lambda line: str(int(line[0]) + lines_before), message)
    )
