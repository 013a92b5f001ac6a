"""Real hands, and what the audit says about wrong ones."""

from decimal import Decimal
from pathlib import Path

import pytest

from commune.core.inputs.files import parse_toml
from commune.core.poker.phh import Audit, audit_files
from tests.core.poker.phh.samples import SIDE_POT

REAL_HANDS = Path(__file__).resolve().parents[5] / "shared" / "data" / "phh"
needs_real_hands = pytest.mark.skipif(not REAL_HANDS.is_dir(), reason=f"no {REAL_HANDS}")


def audited(text=SIDE_POT, **changes):
    audit = Audit()
    table = parse_toml(text) | changes
    audit.check_table({key: value for key, value in table.items() if value is not None}, "here")
    return audit


@needs_real_hands
@pytest.mark.usefixtures("no_coverage")
def test_a_fifth_of_the_pluribus_files_match():
    audit = audit_files(sorted((REAL_HANDS / "pluribus").iterdir())[::5])
    assert audit.matched == audit.hands > 1000


@pytest.mark.slow
@needs_real_hands
def test_every_pluribus_hand_matches():
    assert audit_files([REAL_HANDS / "pluribus"]) == Audit(hands=10_000, matched=10_000)


@needs_real_hands
def test_the_community_card_hands_of_the_wsop_match_and_the_rest_are_skipped_by_name():
    audit = audit_files([REAL_HANDS / "wsop"])
    assert (audit.hands, audit.matched, audit.skipped.total(), audit.problems) == (83, 39, 44, [])
    assert "razz (FR)" in audit.skipped


@pytest.mark.parametrize("code", ["NT", " nt.", "\uff2e\uff34"])
def test_the_sample_matches(code):
    assert audited(variant=code) == Audit(hands=1, matched=1)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("p3 cbr 6", "p3 cbr 3", 'action 4 "p3 cbr 3": raise_to(3) is not legal here'),
        ("p3 cbr 6", "p1 cbr 6", 'action 4 "p1 cbr 6": out of turn: p3 is to act'),
        ("p3 cbr 6", "p4 cbr 6", "the players are p1 to p3"),
        ("p3 cbr 6", "p3 cbr nan", "expected an amount"),
        ("p3 cbr 6", "p3 cbr 6.001", "finer than a cent"),
        ("p3 cbr 6", "p3 raises", "not an action"),
        ("p3 cbr 6", "p3 sm", "out of turn"),
        ("d db Js", "d db As", "As is dealt twice"),
        ("d db Js", "d db Jx", "cannot read"),
        ('"d db Js",', "", "the board is to be dealt"),
        ('"d dh p3 ????",', "", "p3 is still to be dealt"),
        ("p2 sm KsKh", "p2 sm QsQh", "not the 2 cards of p2"),
        ("p1 sm -", "p1 sm", "the actions lead to [0, 330, 40]"),
        ("[150, 180, 40]", "[151, 179, 40]", "the actions lead to [150, 180, 40]"),
        ("[0, 0, 0]", "[0, 0]", "antes has 2 amounts for 3 players"),
        ("[50, 200, 120]", "[50, -200, 120]", "starting_stacks: expected an amount"),
        ('"NT"', '" "', '"variant" is empty'),
        ("min_bet = 2", "", '"min_bet" is missing'),
    ],
)
def test_a_wrong_hand_is_reported_with_its_cause(old, new, complaint):
    (problem,) = audited(SIDE_POT.replace(old, new)).problems
    assert complaint in problem


def test_a_hand_that_stops_short_of_its_recorded_result_is_wrong():
    (problem,) = audited(actions=parse_toml(SIDE_POT)["actions"][:9]).problems
    assert "end too soon: p3 is to act" in problem


def test_amounts_may_be_in_cents():
    text = SIDE_POT.replace("cbr 6", "cbr 0.06").replace("cbr ", "cbr 0.").replace("0.0.", "0.")
    amounts = {
        "blinds_or_straddles": [0.01, 0.02, 0],
        "min_bet": 0.02,
        "starting_stacks": [0.5, 2, 1.2],
    }
    assert audited(text, **amounts, finishing_stacks=[1.5, 1.8, 0.4]).matched == 1
    assert audited(text, **amounts, finishing_stacks=[1.51, 1.79, 0.4]).matched == 0


def test_an_ante_for_the_table_is_dead_money_unless_it_is_trimmed():
    assert audited(antes=[0, 5, 0], finishing_stacks=[155, 175, 40]).matched == 1
    assert audited(antes=[0, 5, 0], ante_trimming_status=True).matched == 1


def test_what_cannot_be_checked_is_counted_apart():
    assert audited(finishing_stacks=None) == Audit(hands=1, matched=1, without_result=1)
    assert audited(starting_stacks=[float("inf")] * 3).skipped == {"stacks not recorded": 1}
    assert audited(SIDE_POT.replace("db 3s", "db ??")).skipped == {"showdown cards not recorded": 1}


def test_a_hand_that_is_not_toml_does_not_stop_the_rest(tmp_path):
    path = tmp_path / "three.phhs"
    path.write_text(f"[1]\n{SIDE_POT}[2]\nvariant = NT\n[3]\n{SIDE_POT}", encoding="utf-16")
    audit = audit_files([path])
    assert (audit.hands, audit.matched) == (3, 2)
    assert audit.problems[0].startswith(f"{path}: hand 2: not valid TOML")
    assert f"line {SIDE_POT.count(chr(10)) + 3}," in audit.problems[0]


def test_no_hand_is_missed_when_files_are_joined_and_own_tables_are_not_hands(tmp_path):
    path = tmp_path / "joined.phhs"
    path.write_text(f"{SIDE_POT}[_notes]\nby = 1\n[2]\n{SIDE_POT}[2._notes]\n", encoding="utf-8")
    assert audit_files([path]) == Audit(hands=2, matched=2)


def test_a_seat_that_posted_more_than_anyone_holds_need_not_check():
    deals = ["d dh p1 AsAh", "d dh p2 KsKh", "d dh p3 QsQh"]
    audit = audited(
        blinds_or_straddles=[10, 20, -20],
        starting_stacks=[17, 17, 100],
        actions=[*deals, "p1 cc", "d db 2c7d9h", "d db Js", "d db 3s"],
        finishing_stacks=[51, 0, 83],
    )
    assert audit == Audit(hands=1, matched=1)


ACTIONS = parse_toml(SIDE_POT)["actions"]  # Its pots are 150 for p1 and 60 for p2.
DEALS = ["d dh p1 AsAh", "d dh p2 KsKh", "d dh p3 QsQh"]
BOARD = ["d db 2c7d9h", "d db Js", "d db 3s"]


def test_a_hand_may_stop_anywhere_and_its_stacks_are_then_those_so_far():
    for length in range(16):
        audit = audited(actions=ACTIONS[:length], finishing_stacks=None)
        assert audit == Audit(hands=1, matched=1, without_result=1, unfinished=1)
    for length, stacks in ((9, [0, 120, 70]), (16, [0, 120, 40])):
        audit = audited(actions=ACTIONS[:length], finishing_stacks=stacks, winnings=[0, 0, 0])
        assert audit == Audit(hands=1, matched=1, unfinished=1)
    assert audited(actions=ACTIONS[:9], finishing_stacks=None, winnings=[150, 0, 0]).problems


@pytest.mark.parametrize(
    ("stacks", "winnings", "rake"),
    [
        ([150, 180, 40], [150, 60, 0], "0"),
        ([145, 178, 40], [145, 58, 0], "7"),
        ([149.95, 180, 40], None, "0.05"),
        (None, [135, 54, 0], "21"),
    ],
)
def test_the_winners_may_pay_a_rake(stacks, winnings, rake):
    audit = audited(finishing_stacks=stacks, winnings=winnings)
    assert audit == Audit(hands=1, matched=1, raked=rake != "0", rake=Decimal(rake))


@pytest.mark.parametrize(
    ("stacks", "winnings", "complaint"),
    [
        ([150.5, 180, 40], None, "lead to [150, 180, 40]"),
        ([150, 180, 39], None, "lead to [150, 180, 40]"),
        ([145, 182, 40], None, "lead to [150, 180, 40]"),
        ([130, 178, 40], None, "a rake of 22, over 10% of the pot"),
        (None, [60, 150, 0], "winnings are [60, 150, 0], but the actions lead to [150, 60, 0]"),
        (None, [150, 59, 1], "lead to [150, 60, 0]"),
        ([150, 180, 40], [0, 0, 0], "a rake of 210"),
        ([150, 180, 40], [145, 60, 0], "disagree on the rake"),
        (None, [150, 60], "winnings has 2 amounts"),
    ],
)
def test_a_result_that_no_rake_explains_is_wrong(stacks, winnings, complaint):
    (problem,) = audited(finishing_stacks=stacks, winnings=winnings).problems
    assert complaint in problem


@pytest.mark.parametrize(("won", "matched"), [(5, 1), (9, 1), (10, 0), (7, 0)])
def test_winnings_may_count_an_uncalled_bet_or_not(won, matched):
    actions = [*DEALS, "p3 cbr 6", "p1 f", "p2 f"]
    assert audited(actions=actions, finishing_stacks=None, winnings=[0, 0, won]).matched == matched


def test_thirds_of_an_odd_chip_may_be_rounded():
    actions = [*DEALS, "p3 cc", "p1 cc", "p2 cc", "d db TcJcQc"]
    checks = ["p1 cc", "p2 cc", "p3 cc"]
    actions += [*checks, "d db Kc", *checks, "d db Ac", *checks]
    audit = audited(actions=actions, antes=[0, 2, 0], finishing_stacks=[50.67, 198.67, 120.67])
    assert audit == Audit(hands=1, matched=1)


@pytest.mark.parametrize(("total", "matched"), [(121, 1), (200, 1), (201, 0), (120, 0)])
def test_a_raise_that_nobody_can_answer_is_a_call(total, matched):
    actions = [*DEALS, "p3 cbr 120", "p1 cc", f"p2 cbr {total}", *BOARD]
    assert audited(actions=actions, finishing_stacks=[150, 220, 0]).matched == matched


@pytest.mark.parametrize(
    ("moves", "stacks"),
    [
        (["p2 f", "p3 cc", "p1 f"], [0, 198, 172]),
        (["p2 cc", "p1 f", "p3 f"], [0, 256, 114]),
        (["p2 cc", "p3 cc", "p1 f", "d db 2c7d9h", "p2 f"], [0, 150, 220]),
    ],
)
def test_an_all_in_player_who_leaves_gives_up_the_pot(moves, stacks):
    actions = [*DEALS, "p3 cbr 6", "p1 cbr 50", *moves]
    assert audited(actions=actions, finishing_stacks=stacks) == Audit(hands=1, matched=1)
    assert "out of turn" in audited(actions=[*actions, "p1 f"]).problems[0]


def test_a_board_that_is_run_twice_is_skipped_but_a_spare_card_is_wrong():
    all_in = [*DEALS, "p3 f", "p1 cc", "p2 cc", BOARD[0], "p1 cbr 48", "p2 cc", *BOARD[1:]]
    assert audited(actions=[*all_in, "d db 4d", "d db 5d"]).skipped == {
        "board run more than once": 1
    }
    for actions in ([*all_in, "d db 4d"], [*ACTIONS, "d db 4d"]):
        assert "the board has only 5 cards" in audited(actions=actions).problems[0]


@pytest.mark.parametrize(
    "field", ['_note = """\n[a]\n[b]\n"""', "_note = '''\n[2]\n'''", "_rows = [\n  [1]\n]"]
)
def test_a_bracket_within_a_value_starts_no_hand(tmp_path, field):
    path = tmp_path / "notes.phhs"
    path.write_text(f'[1]\n{field}\n{SIDE_POT}[2]\n_open = """\n[3]\n{SIDE_POT}', encoding="utf-8")
    audit = audit_files([path])
    assert (audit.hands, audit.matched) == (3, 2)
    assert "hand 2: not valid TOML" in audit.problems[0]
