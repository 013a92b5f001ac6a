"""A strategy's `self.rng`: a `random.Random` that is cheap to seed and to draw from."""

import random
from typing import Any

import cython

from commune.core.cards.stream import Key, Stream

# Views sample from the same key, at indexes that count up from zero and never come near this.
OWN_STREAM = cython.declare(cython.ulonglong, 0xFFFFFFFFFFFFFFFF)


class SeatRandom(random.Random):
    """Every method of `random.Random`, drawing from a Stream in place of the Mersenne Twister."""

    __slots__ = ("_stream",)
    gauss_next = None

    def seed(self, a: Any = None, version: Any = 2) -> None:
        source = random.Random(a)
        self._stream = Key(source.getrandbits(64), source.getrandbits(64)).stream(OWN_STREAM)
        self.gauss_next = None

    def random(self) -> Any:
        stream: Stream = self._stream
        return stream.fraction()

    def getrandbits(self, k: Any, /) -> Any:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        stream: Stream = self._stream
        bits: object = stream.word()
        for _ in range((k - 1) // 64):
            bits = bits << 64 | stream.word()  # type: ignore[operator]
        return bits >> (-k % 64) if k else 0

    def choice(self, seq: Any) -> Any:
        size: cython.Py_ssize_t = len(seq)
        if not 0 < size < 0x7FFFFFFF:
            return random.Random.choice(self, seq)
        stream: Stream = self._stream
        index: cython.Py_ssize_t = stream.below(size)
        return seq[index]

    def getstate(self) -> Any:
        return self._stream.state(), self.gauss_next

    def setstate(self, state: Any) -> None:
        self._stream.restore(state[0])
        self.gauss_next = state[1]


_allocate = cython.declare(object, SeatRandom.__new__)


def seat_random(key: Key) -> Any:
    rng = _allocate(SeatRandom)  # type: ignore[operator]
    rng._stream = key.stream(OWN_STREAM)
    return rng
