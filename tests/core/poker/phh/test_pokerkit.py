"""Random hands, written as PHH and replayed by PokerKit and by our own audit."""

import random
import warnings
from collections import Counter

import pytest
from pokerkit import HandHistory

from commune.core.inputs.files import parse_toml
from commune.core.poker.phh import Audit, export_hands, phh_text
from tests.core.poker.tables import finish, start

GAMES = {
    "NT": ("holdem", {}),
    "FT": ("holdem", {"limit": "fixed"}),
    "PO": ("omaha", {}),
    "FO/8": ("omaha-hi-lo", {}),
}


def exported_hands(code, count):
    """Hands of short freezeouts, so stacks differ and all-ins, side pots and dead blinds abound."""
    name, options = GAMES[code]
    rng, left_out, tables = random.Random(code), Counter(), []
    while len(tables) < count:
        seats, stack, ante = rng.randint(2, 8), rng.randint(60, 300), rng.choice([0, 0, 3])
        engine = start(name, seats, seed=rng.getrandbits(32), stack=stack, ante=ante, **options)
        finish(engine, rng)
        export = export_hands(engine, [f"bot {seat}" for seat in range(seats)])
        tables += export.tables
        left_out += export.left_out
    assert left_out.total() < len(tables) / 10
    return parse_toml(phh_text(tables)).values()


def replayed_by_pokerkit(table):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        history = HandHistory.loads(phh_text([table]).partition("\n")[2])
        *_, state = history
    assert not state.status
    return state


def has_side_pot(table):
    """Three or more showed down, and one of them with the least chips lost them all."""
    shown = [int(action.split()[0][1:]) - 1 for action in table["actions"] if " sm " in action]
    stacks = sorted((table["starting_stacks"][p], table["finishing_stacks"][p]) for p in shown)
    return len(stacks) > 2 and stacks[0][0] < stacks[1][0] and stacks[0][1] == 0


def check_agreement(code, count):
    audit, side_pots, exact = Audit(), 0, 0
    for table in exported_hands(code, count):
        audit.check_table(table, str(table))
        state = replayed_by_pokerkit(table)
        pushes = [step for step in state.operations if type(step).__name__ == "ChipsPushing"]
        shared = sum(sum(map(bool, push.amounts)) - 1 for push in pushes)
        halves = sum(push.hand_type_index == 1 for push in pushes)
        for ours, theirs in zip(table["finishing_stacks"], state.stacks, strict=True):
            assert abs(ours - theirs) <= shared + halves, table  # Odd chips are placed otherwise.
        exact += table["finishing_stacks"] == state.stacks
        side_pots += has_side_pot(table)
    assert (audit.problems, audit.matched) == ([], audit.hands)
    assert side_pots > count / 50
    assert exact > 0.9 * audit.hands


@pytest.mark.parametrize("code", GAMES)
def test_pokerkit_replays_our_hands_to_the_same_stacks(code):
    check_agreement(code, 50)


@pytest.mark.slow
@pytest.mark.parametrize("code", GAMES)
def test_pokerkit_replays_thousands_of_our_hands_to_the_same_stacks(code):
    check_agreement(code, 1500)
