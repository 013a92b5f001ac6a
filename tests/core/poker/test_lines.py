import random
from itertools import combinations

import pytest

from commune.core import CALL, InputError, load_variant, make_view, parse_cards, raise_to
from commune.core.cards.card import DECK
from commune.core.cards.deal import sample_deal
from commune.core.poker.rules.ruling import rule_on
from tests.cli.running import commune, commune_json
from tests.libraries import pokerkit
from tests.reference import ranking

THREE_BOARDS = {"reveal": [0, 9, 2], "lines": "1/2/3/10,4/5/6/10/11,7/8/9/11", "split": "lines"}


def best_on(variant, hole, line):
    counts = [2] if variant.combine.value == "two-and-three" else range(6)
    return max(
        ranking.high_of(list(map(str, own + shared)))
        for count in counts
        for own in combinations(hole, count)
        for shared in combinations(line, 5 - count)
    )


def values_by_line(variant, holes, board):
    lines = [[board[number - 1] for number in line] for line in variant.lines]
    values = [[best_on(variant, hole, line) for hole in holes] for line in lines]
    return values if variant.split.value == "lines" else [list(map(max, *values))]


def all_in(variant, seed):
    """A hand that every seat plays to the end, for all the chips that it can bet."""
    seats = len(variant.stacks)
    engine = variant.start(seats, sample_deal(seats, seed), variant.new_tally(seats))
    while engine.actor >= 0:
        most = engine.view().max_raise_to
        engine.apply(raise_to(most) if most else CALL)
    return engine.summary(0)


@pytest.mark.parametrize(
    ("name", "rules"),
    [("double-board", {}), ("elevator", {}), ("holdem", THREE_BOARDS)],
)
def test_side_pots_ties_and_odd_chips_are_paid_as_a_slow_count_pays_them(name, rules):
    stacks = [101, 47, 230, 230, 78]
    variant = load_variant(name, **rules, stacks=stacks, limit="none", mode="cash", hands=1)
    for seed in range(25):
        summary, won, floor = all_in(variant, seed), [0] * 5, 0
        by_line = values_by_line(variant, summary.shown, summary.board)
        for ceiling in sorted(set(stacks)):
            seats = [seat for seat in range(5) if stacks[seat] >= ceiling]
            pot, floor = (ceiling - floor) * len(seats), ceiling
            for line, values in enumerate(by_line):
                best = [seat for seat in seats if values[seat] == max(values[one] for one in seats)]
                for chip in range(len(range(line, pot, len(by_line)))):
                    won[best[chip % len(best)]] += 1
        assert list(summary.winnings) == won


@pytest.mark.parametrize("seed", range(15))
def test_two_boards_pay_as_in_pokerkit(seed):
    stacks = [240, 960, 480, 960]  # Every pot divides evenly, since it has its own odd chip rule.
    summary = all_in(load_variant("double-board", stacks=stacks, mode="cash", hands=1), seed)
    skipped = ("DEALING", "BURN")
    automatic = [one for one in pokerkit.Automation if not any(x in one.name for x in skipped)]
    peer = pokerkit.PotLimitOmahaHoldem.create_state(
        automatic, True, 0, (10, 20), 20, stacks, 4, starting_board_count=2
    )
    for seat, hole in enumerate(summary.shown):
        peer.deal_hole("".join(map(str, hole)), seat)
    for action in summary.history:
        if action.kind == "raise":
            peer.complete_bet_or_raise_to(action.total)
        elif action.kind == "call":
            peer.check_or_call()
    board = list(map(str, summary.board))
    while board:
        if peer.can_burn_card("??"):
            peer.burn_card("??")
        peer.deal_board("".join([board.pop(0) for _ in range(3 if len(board) > 4 else 1)]))
    assert list(summary.net) == peer.payoffs


def test_equity_and_the_showdown_give_each_line_its_share():
    variant, cards = load_variant("holdem", **THREE_BOARDS), random.Random(4).sample(DECK[:52], 52)
    holes, board, shares = [cards[:2], cards[2:4]], cards[4:13], []
    for last in [(one, two) for one in cards[13:] for two in cards[13:] if one != two]:
        shares.append(rule_on(variant, holes, [*board, *last]).shares[0])
        if len(shares) % 50 == 0:
            lines = values_by_line(variant, holes, [*board, *last])
            slow = sum((ours > theirs) + (ours >= theirs) for ours, theirs in lines) / 6
            assert shares[-1] == pytest.approx(slow)
    words = [word for key, value in THREE_BOARDS.items() for word in ("--rule", f"{key}={value}")]
    words += [word for hole in holes for word in ("--hand", " ".join(map(str, hole)))]
    found = commune_json("equity", *words, "--board", " ".join(map(str, board)), "--exact")
    assert found["equity"] == pytest.approx(sum(shares) / len(shares))
    assert found["scoops"] == pytest.approx(shares.count(1) / len(shares))


def test_a_hand_is_named_on_each_board():
    board = "Ah 7d 2c Ks Qs Js 9h 3d 4c 4d"
    best = make_view("double-board", "As Ad Ts 8c", board=board).best_hand
    assert [set(hand.cards) - set(parse_cards("As Ad Ts")) for hand in best.by_line] == [
        set(parse_cards(cards)) for cards in ("Ah 9h 7d", "Ks Qs Js")
    ]
    assert "three aces on line 1" in str(best)


def test_a_cross_and_a_grid_are_names_for_their_lines():
    assert load_variant("cincinnati", lines="3/5/1,4/5/2") == load_variant(
        "cincinnati", layout="cross"
    )
    assert load_variant("iron-cross", layout="grid", reveal=[4, 5]).lines == (
        load_variant("bingo").lines
    )
    for rules in ({"layout": "row"}, {"lines": "none"}):
        plain = load_variant("iron-cross", **rules)
        assert (plain.layout.value, plain.lines) == ("row", ())


def test_each_line_is_drawn_on_a_row_of_its_own():
    rows = load_variant("elevator").table_rows(parse_cards("2c 3c 4c 5c"))
    assert rows == [["2c", "??", "5c"], ["3c", "??", "??"], ["4c", "??", "??"]]
    assert load_variant("elevator").board_text(parse_cards("2c 3c 4c 5c")) == "2c 5c | 3c | 4c"
    assert "1-7-4, 2-7-5, 3-7-6" in " ".join(commune("rules", "elevator").stdout.split())


@pytest.mark.parametrize(
    ("name", "rules", "reason"),
    [
        ("holdem", {"lines": [[1, 2, 3], [4, 5, 6]]}, "from 1 to 5"),
        ("holdem", {"lines": [[0, 1, 2]]}, "from 1 to 5"),
        ("holdem", {"lines": [[1, 2, 3], [2, 3, 4]]}, "card 5 is on no line"),
        ("holdem", {"lines": [[1, 2, 3], [4, 5]]}, "needs five cards"),
        ("holdem", {"lines": [[1, 2, 2], [3, 4, 5]]}, "a card twice"),
        ("holdem", {"lines": [[1, 2, 3], [3, 2, 1], [3, 4, 5]]}, "given twice"),
        ("cincinnati", {"lines": [1, 2, 3, 4, 5]}, "a list for each line"),
        ("holdem", {"split": "lines"}, "two or more lines"),
        ("holdem", {"lines": [[1, 2, 3], [3, 4, 5]], "layout": "cross"}, "only one"),
        ("gaguine", {"lines": [[1, 2, 3], [3, 4, 5]]}, "good-evil"),
    ],
)
def test_lines_that_cannot_work_are_refused(name, rules, reason):
    with pytest.raises(InputError, match=reason):
        load_variant(name, **rules)
