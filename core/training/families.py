"""Finds the encoding of a variant."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from commune.core.game.variant import Variant
from commune.core.training.bluff import BluffEncoding
from commune.core.training.encoding import Encoding
from commune.core.training.poker import PokerEncoding

ENCODINGS: dict[str, Callable[[Any], Encoding]] = {"bluff": BluffEncoding, "poker": PokerEncoding}


@lru_cache(maxsize=64)
def encoding_of(variant: Variant) -> Encoding:
    return ENCODINGS[variant.family](variant)
