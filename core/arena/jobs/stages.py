"""Separate seeds for the stages of a job that must be judged on games it has not learnt from."""

import hashlib

from commune.core.arena.planning.keys import SEED_BITS


def stage_seed(seed: int, stage: str) -> int:
    """Shares no deals with another stage, or with a run on the seed itself."""
    return int.from_bytes(
        hashlib.shake_128(f"stage:{seed}:{stage}".encode()).digest(SEED_BITS // 8)
    )
