"""One recorded hand of each variant. Run this file as a module to record them again."""

import random
from itertools import groupby
from pathlib import Path

import pytest

from commune.core.poker import CALL, FOLD
from tests.core.poker.tables import NAMES, random_move, start

FOLDER = Path(__file__).with_name("transcripts")


def transcript(name):
    engine, rng = start(name, 3, seed=7), random.Random(name)
    lines = [f"seat {seat}: {' '.join(at.cards)}" for seat, at in enumerate(engine.scene().seats)]
    lines.append(f"equity of seat {engine.actor}: {engine.view().equity(100):.4f}")
    codes = []
    while not engine.hands:
        move = random_move(engine.view(), rng)
        codes.append(engine.apply(CALL if move is FOLD and engine.actor else move))
    summary = engine.summary(0)
    for number, actions in groupby(summary.history, key=lambda action: action.round):
        lines.append(f"round {number}: {', '.join(map(str, actions))}")
    return "\n".join([*lines, str(summary), f"move codes: {codes}", ""])


@pytest.mark.parametrize("name", NAMES)
def test_a_seeded_hand_goes_as_recorded(name):
    assert transcript(name) == (FOLDER / f"{name}.txt").read_text()


if __name__ == "__main__":
    for name in NAMES:
        (FOLDER / f"{name}.txt").write_text(transcript(name))
