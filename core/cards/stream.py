# cython: cdivision=True
# cc: -O3
"""The seeded random generator of every deal, strategy and equity estimate. It never changes."""

from collections.abc import MutableSequence

import cython

from commune.core.cards.sealing import seal

# Interpreted integers do not wrap, so every sum and shift is masked to 64 bits.
WORD = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)
HALF_WORD = cython.declare(cython.ulonglong, 0xFFFFFFFF)


class Stream:
    """Chris Doty-Humphrey's SFC64 generator."""

    def restart(
        self, low: cython.ulonglong, high: cython.ulonglong, index: cython.ulonglong
    ) -> None:
        self._a, self._b, self._c, self._counter = low, high, index, 1
        for _ in range(12):  # Enough rounds for neighbouring indexes to share nothing.
            self.word()

    def word(self) -> cython.ulonglong:
        """The next 64 random bits."""
        result: cython.ulonglong = (self._a + self._b + self._counter) & WORD
        self._counter += 1
        self._a = self._b ^ (self._b >> 11)
        self._b = (self._c + (self._c << 3)) & WORD
        self._c = (((self._c << 24) | (self._c >> 40)) + result) & WORD
        return result

    def below(self, bound: cython.uint) -> cython.uint:
        """An exactly uniform number under a positive bound, by Lemire's multiply and reject."""
        product: cython.ulonglong = (self.word() >> 32) * bound
        if product & HALF_WORD < bound:
            biased: cython.ulonglong = (HALF_WORD + 1) % bound
            while product & HALF_WORD < biased:
                product = (self.word() >> 32) * bound
        return product >> 32

    def shuffle(self, cards: MutableSequence[int], size: cython.int, needed: cython.int) -> None:
        """Numbers an array from 0, and runs a Fisher-Yates shuffle over its first places."""
        top: cython.int
        for top in range(size):
            cards[top] = top
        for top in range(needed):
            pick: cython.int = top + self.below(size - top)
            cards[top], cards[pick] = cards[pick], cards[top]

    def fraction(self) -> cython.double:
        """A uniform number in [0, 1), from the top 53 bits of a word."""
        return (self.word() >> 11) * (1.0 / 9007199254740992.0)

    def state(self) -> tuple[int, ...]:
        return self._a, self._b, self._c, self._counter

    def restore(self, state: tuple[int, ...]) -> None:
        self._a, self._b, self._c, self._counter = state


class Key:
    """128 secret bits that give any number of streams. Its text form is 32 hex digits."""

    def __init__(self, low: cython.ulonglong = 0, high: cython.ulonglong = 0) -> None:
        self.low = low
        self.high = high

    def stream(self, index: cython.ulonglong) -> Stream:
        stream: Stream = Stream.__new__(Stream)
        stream.restart(self.low, self.high, index)
        return stream

    def __str__(self) -> str:
        return f"{self.high:016x}{self.low:016x}"

    def __reduce__(self) -> tuple[object, ...]:
        return Key, (self.low, self.high)


seal(Key)


def parse_key(text: str) -> Key:
    return Key(int(text[16:], 16), int(text[:16], 16))


def keys_in(secret: bytes) -> list[Key]:
    """A key from each 16 bytes: the low half, then the high, each little-endian."""
    keys = []
    first: cython.Py_ssize_t
    byte: cython.Py_ssize_t
    for first in range(0, len(secret) - 15, 16):
        low: cython.ulonglong = 0
        high: cython.ulonglong = 0
        for byte in range(first + 7, first - 1, -1):
            low, high = low << 8 | secret[byte], high << 8 | secret[byte + 8]
        key: Key = Key.__new__(Key)
        key.low, key.high = low, high
        keys.append(key)
    return keys
