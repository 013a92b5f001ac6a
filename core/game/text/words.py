"""Moves as text: the base of those that are one word, and how a refusal quotes a move."""

import zlib
from enum import Enum

MAX_QUOTED = 60


class Word(Enum):
    def __str__(self) -> str:
        return str(self._value_)

    def __repr__(self) -> str:
        return self.name

    def __hash__(self) -> int:
        """Not the hash of its text, so that a set of moves has one order in every process."""
        return zlib.crc32(self._name_.encode())


def brief(value: object) -> str:
    """The start of its `repr`, as plain text. It never raises, whatever a strategy gave."""
    try:
        text = repr(value)
    except BaseException:
        text = "this " + vars(type)["__name__"].__get__(type(value))  # No metaclass has a say.
    start = str.__getitem__(text, slice(MAX_QUOTED))  # No subclass has a say either.
    return start.encode(errors="backslashreplace").decode()[:MAX_QUOTED]
