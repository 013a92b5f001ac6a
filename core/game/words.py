"""The base of the moves that are a single word."""

import zlib
from enum import Enum


class Word(Enum):
    def __str__(self) -> str:
        return str(self.value)

    def __repr__(self) -> str:
        return self.name

    def __hash__(self) -> int:
        """Not the hash of its text, so that a set of moves has one order in every process."""
        return zlib.crc32(self._name_.encode())
