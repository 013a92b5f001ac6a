"""`champion`: moves that any sound player agrees on, and that it beats plain bots."""

import random
from collections import Counter

import numpy as np
import pytest

from commune.core import CALL, FOLD, HIGH, LOW, make_view, run
from commune.strategies.champion import Champion
from commune.strategies.champion.poker import layers, score_moves
from commune.strategies.expert.network import BITS


def moves(view, decision="bet"):
    bot = Champion()
    bot.rng = random.Random(0)
    return Counter(getattr(bot, decision)(view) for _ in range(20))


@pytest.mark.parametrize(
    ("hand", "players", "stack", "move"),
    [
        ("As Ad", 2, 2000, CALL),
        ("Ks Kd", 6, 4000, CALL),
        ("Qs 7d", 2, 2000, FOLD),
        ("Qs 7d", 2, 100, CALL),
        ("7s 2d", 2, 200, FOLD),
        ("Js 9d", 20, 2000, FOLD),
    ],
)
def test_it_calls_a_shove_by_its_cards_and_the_depth(hand, players, stack, move):
    view = make_view("holdem", hand, moves=[f"raise {stack}"], stacks=[stack] * players)
    assert set(moves(view)) == {move}


def test_it_opens_more_hands_from_the_button_than_from_the_first_seat():
    first = make_view("holdem", "Ks 9d", players=6)
    button = make_view("holdem", "Ks 9d", players=6, moves=["fold"] * 3)
    assert moves(first)[FOLD] > 15 > 5 > moves(button)[FOLD]


def test_it_raises_the_nuts_on_the_river():
    checked = ["call"] * 6 + ["raise 30"]
    view = make_view("holdem", "As Ks", board="Qs 7s 2s 9d 4h", moves=checked)
    assert not moves(view).keys() & {FOLD, CALL}


@pytest.mark.parametrize(("hand", "side"), [("Ks Kd Kh Kc 9s", HIGH), ("As 2d 3h 4c 6s", LOW)])
def test_it_declares_the_side_that_it_cannot_lose(hand, side):
    view = make_view("iron-cross-hi-lo", hand, board="Qs Td Jh 9c Qd", decision="declare")
    assert set(moves(view, "declare")) == {side}


def test_its_sums_are_exact_so_every_machine_makes_the_same_moves():
    inputs = np.random.default_rng(0).random((20, len(layers()[0])), np.float32) * 3
    values = (inputs.astype(float) * 2**BITS).astype(np.int64)
    for matrix in layers():
        assert (np.abs(values) @ np.abs(matrix)).max() < 2**53
        scores = values @ matrix.astype(np.int64) >> BITS
        values = np.maximum(scores, 0)
    assert score_moves(inputs).tolist() == scores.tolist()


def test_it_plays_the_bluffing_games_as_expert_does():
    def digest(name):
        players = [f"top={name}", "odds"]
        return run(variants=["commune", "menteur"], strategies=players, games=2, jobs=1).digest

    assert digest("champion") == digest("expert")


@pytest.mark.parametrize("rival", ["caller", "rock"])
def test_it_beats_a_bot_that_never_folds_and_one_that_folds_too_much(rival):
    rules = {"mode": "cash", "hands": 30, "limit": "fixed"}
    options = {"rules": rules, "games": 20, "jobs": 1, "adjust_luck": True}
    result = run(variants=["holdem"], strategies=["champion", rival], **options)
    best = result.variants["holdem"].win_rates[0]
    assert best.strategy == "champion" and best.win_rate_low > 0
