"""Random hands, written as PHH and replayed by PokerKit and by our own audit."""

import random
import warnings
from collections import Counter
from decimal import Decimal

import pytest

from commune.core.inputs.files import parse_toml
from commune.core.poker.phh import Audit, audit_files, export_hands, phh_text
from tests.core.poker.tables import finish, start
from tests.libraries import pokerkit

GAMES = {
    "NT": ("holdem", {}),
    "FT": ("holdem", {"limit": "fixed"}),
    "PO": ("omaha", {}),
    "NT, straddled": ("holdem", {"straddle": True}),
    "PO, straddled": ("omaha", {"straddle": True}),
    "FO/8": ("omaha-hi-lo", {}),
}


def exported_hands(code, count):
    """Hands of short freezeouts, so stacks differ and all-ins, side pots and dead blinds abound."""
    name, options = GAMES[code]
    rng, left_out, tables = random.Random(code), Counter(), []
    while len(tables) < count:
        seats, stack, ante = rng.randint(2, 8), rng.randint(60, 300), rng.choice([0, 0, 3])
        stack *= 3 if "straddle" in options else 1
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
        history = pokerkit.HandHistory.loads(phh_text([table]).partition("\n")[2])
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
        assert min(table["blinds_or_straddles"]) >= 0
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
@pytest.mark.usefixtures("no_coverage")
def test_pokerkit_replays_our_hands_to_the_same_stacks(code):
    check_agreement(code, 100)


@pytest.mark.slow
@pytest.mark.parametrize("code", GAMES)
def test_pokerkit_replays_thousands_of_our_hands_to_the_same_stacks(code):
    check_agreement(code, 1500)


@pytest.mark.parametrize("code", GAMES)
def test_a_hand_that_is_cut_anywhere_in_the_betting_matches_pokerkits_stacks_so_far(code):
    audit = Audit()
    for table in list(exported_hands(code, 10))[:10]:
        if min(table["starting_stacks"]) < 100:
            continue
        history = pokerkit.HandHistory.loads(phh_text([table]).partition("\n")[2])
        done = []
        for state, action in history.state_actions:
            done += [action] if action else []
            if action and state.actor_index is not None:
                partial = table | {"actions": done, "finishing_stacks": state.stacks}
                audit.check_table(partial, str(partial))
    assert (audit.problems, audit.unfinished) == ([], audit.hands)
    assert audit.hands > 10


SITE_TEXT = """\
PokerStars Hand #1: Hold'em No Limit ($1/$2 USD) - 2020/01/01 12:00:00 ET
Table 'One' 6-max Seat #1 is the button
Seat 1: north ($200 in chips)
Seat 2: south ($200 in chips)
north: posts small blind $1
south: posts big blind $2
*** HOLE CARDS ***
north: raises $8 to $10
south: calls $8
*** FLOP *** [2c 7d 9h]
south: bets $15
north: folds
Uncalled bet ($15) returned to south
*** SUMMARY ***
Total pot $20 | Rake $0.90
Seat 2: south collected ($19.10)
"""


def test_a_sites_text_is_refused_and_then_matches_once_converted_as_advised(tmp_path):
    (tmp_path / "site.txt").write_text(SITE_TEXT)
    (refusal,) = audit_files([tmp_path / "site.txt"]).refused
    assert "not PHH" in refusal and "from_pokerstars" in refusal
    with (tmp_path / "site.phhs").open("wb") as file:
        pokerkit.HandHistory.dump_all(pokerkit.HandHistory.from_pokerstars(SITE_TEXT), file)
    audit = audit_files([tmp_path / "site.phhs"])
    assert audit == Audit(hands=1, matched=1, raked=1, rake=Decimal("0.90"))
