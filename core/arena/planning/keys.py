"""The run's seed, and the one-way step from it to each block's keys."""

import hashlib
import re
import secrets
from importlib import resources
from pathlib import Path

from attrs import frozen

from commune.core.cards.deal import Deal
from commune.core.cards.stream import keys_in
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, look_up
from commune.core.inputs.files import read_toml
from commune.core.inputs.records import build

SEED_BITS = 128
RANDOM_SEED = "random"


@frozen(kw_only=True)
class SeedSet:
    format: int
    about: str
    seed: int
    games: int  # Per variant, in a snapshot.


def seed_sets() -> dict[str, SeedSet]:
    files = sorted(Path(str(resources.files("commune.seeds"))).glob("*.toml"))
    return {path.stem: build(SeedSet, read_toml(path)) for path in files}


def read_seed(given: int | str) -> int:
    """A number, the name of a seed set, or `random`."""
    text = str(given).strip()
    if not re.fullmatch(r"[-+]?\d{1,60}", text):
        named = look_up("seed set", text, {**seed_sets(), RANDOM_SEED: None})
        return secrets.randbits(SEED_BITS) if named is None else named.seed
    if not 0 <= int(text) < 2**SEED_BITS:
        raise InputError(f"a seed is from 0 to 2**{SEED_BITS} - 1, not {text}.")
    return int(text)


def stage_seed(seed: int, stage: str) -> int:
    """Shares no deals with another stage, or with a run on the seed itself."""
    digest = hashlib.shake_128(f"stage:{seed}:{stage}".encode()).digest(SEED_BITS // 8)
    return int.from_bytes(digest)


def block_keys(seed: int, variant: Variant, block: int, seats: int) -> tuple[Deal, int]:
    """The block's deal, with each seat's key, and the seed of the global generators.

    They are separate parts of one SHAKE-128 output, so none gives away another or the seed.
    """
    name = f"commune:{seed}:{block}:{variant.name}".encode()
    keys = keys_in(hashlib.shake_128(name).digest(16 * (2 + seats)))
    return Deal(keys[0], keys[2:]), keys[1].low
