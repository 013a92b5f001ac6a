import random
from pathlib import Path

import pytest

from commune.core.cards.deal import sample_deal
from commune.core.variants import load_variant

GOLDEN = Path(__file__).with_name("transcripts")
NAMES = ["commune", "liars-cards", "liars-five-first", "liars-twos-wild", "menteur"]


def transcript(name):
    """The rules, then two hands, with the number that stands for each move in a digest."""
    variant, rng = load_variant(name), random.Random(1)
    engine = variant.start(3, sample_deal(3, 1), variant.new_tally(3))
    lines = [variant.describe(), ""]
    while engine.hands < 2:
        view = engine.view()
        move = view.legal_moves[int(rng.random() * len(view.legal_moves))]
        move = engine.passive_move() if len(view.history) > 3 else move
        lines.append(f"seat {view.seat} {list(view.hand)}: {move} ({engine.apply(move)})")
        if engine.hands > view.hand_number:
            lines.append(str(engine.summary(view.hand_number)))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", NAMES)
def test_a_seeded_game_is_as_recorded(name):
    assert transcript(name) == (GOLDEN / f"{name}.txt").read_text(encoding="utf-8")
