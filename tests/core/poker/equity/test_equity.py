import random
import shutil
import subprocess
import sys
from itertools import combinations, permutations
from pathlib import Path
from statistics import fmean, variance

import pytest
from attrs import astuple

from commune.core.cards.card import DECK, parse_cards
from commune.core.cards.ranking import rank_cards
from commune.core.cards.stream import Key
from commune.core.inputs.errors import InputError
from commune.core.poker.equity.equity import estimate_equity
from commune.core.poker.equity.shares import Question, find_shares
from commune.core.poker.rules.best_hand import best_hand
from commune.core.poker.rules.ruling import Ground, rule_on
from commune.core.variants import load_variant
from tests.core.poker.shapes import RULES, random_deal, shape_of

ROOT = Path(__file__).parents[4]


def equity_of(variant, hole, centre="", opponents=1, trials=100_000, **known):
    shape, stream = load_variant(variant), Key(1, 2).stream(3)
    hole, centre = parse_cards(hole), parse_cards(centre)
    return estimate_equity(shape, hole, centre, opponents, trials, stream, **known)


def others(*seen):
    return [card for card in DECK[:52] if not any(card in cards for cards in seen)]


def outcome(ruling):
    """The first hand's share, and its parts of the high and the low."""
    gaguine = ruling.ground is Ground.GAGUINE
    sides = ruling.high_winners, ruling.high_winners if gaguine else ruling.low_winners
    parts = [1 / len(side) if 0 in side else 0 for side in sides]
    return ruling.shares[0], *parts, ruling.shares[0] == 1


def exact(rulings):
    return [fmean(column) for column in zip(*map(outcome, rulings), strict=True)]


def test_ace_king_has_its_known_equity():
    assert equity_of("holdem", "As Kd", trials=1_000_000).share == pytest.approx(0.653, abs=0.002)


@pytest.mark.parametrize("name", RULES)
def test_equity_agrees_with_every_deal_of_a_small_stock(name):
    shape, rng = shape_of(name), random.Random(name)
    (hole, theirs), centre = random_deal(shape, 2, rng)
    up = centre[:-2]
    stock = [*theirs, *centre[-2:], *rng.sample(others(hole, theirs, centre), 1)]
    expected = exact(
        rule_on(shape, [hole, opponent], [*up, *rest])
        for opponent in combinations(stock, shape.hole)
        for rest in permutations([card for card in stock if card not in opponent], 2)
    )
    gone = others(hole, up, stock)
    equity = estimate_equity(shape, hole, up, 1, 15_000, Key(5, 6).stream(0), gone=gone)
    assert astuple(equity) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("split", ["none", "low"])
def test_equity_against_two_agrees_with_every_deal(split):
    shape = load_variant("holdem", split=split)
    hole, up = parse_cards("Ac 5d"), parse_cards("Ad Ks 5c 2h")
    stock = parse_cards("Ah As 5h Kd 3c 4c 9s")
    expected = exact(
        rule_on(shape, [hole, dealt[:2], dealt[2:4]], [*up, dealt[4]])
        for dealt in permutations(stock, 5)
    )
    gone = others(hole, up, stock)
    equity = estimate_equity(shape, hole, up, 2, 100_000, Key().stream(0), gone=gone)
    assert astuple(equity) == pytest.approx(expected, abs=0.006)


def test_an_opponent_with_dead_cards_up_holds_only_live_ones_down():
    shape, hole = load_variant("gaguine"), parse_cards("As Ks 7d 6d 3c")
    up, exposed = parse_cards("Ah 2c 9d Qc 4s Jc 5s 2d"), parse_cards("2h Qd Qh")
    live, dead = parse_cards("8c 8d 8h 9c Ad"), parse_cards("Qs Jd Jh")
    expected = exact(
        rule_on(shape, [hole, [*exposed, *down]], [*up, *rest])
        for down in combinations(live, 2)
        for rest in permutations([card for card in live + dead if card not in down], 2)
    )
    gone = others(hole, up, exposed, live, dead)
    equity = estimate_equity(shape, hole, up, 1, 60_000, Key().stream(0), [exposed], gone)
    assert astuple(equity) == pytest.approx(expected, abs=0.008)


@pytest.mark.parametrize("fraction", [0.3, 0.6])
def test_a_range_is_the_top_of_the_hands_so_far(fraction):
    hole, board = parse_cards("Kd 9c"), parse_cards("Ks Jh 7d 4c 2s")
    mine = rank_cards(hole + board)
    values = sorted(rank_cards(two + board) for two in combinations(others(hole, board), 2))
    top = values[-round(fraction * len(values)) :]
    expected = fmean((mine > value) + (mine == value) / 2 for value in top)
    equity = equity_of("holdem", "Kd 9c", "Ks Jh 7d 4c 2s", ranges=[fraction])
    assert equity.share == pytest.approx(expected, abs=0.02)


def test_a_range_in_a_split_game_is_strong_on_both_sides():
    cards = "Kc Kd 7h 6s 3c", "Ks 2d 8h 9c 4d"
    loose, tight = (
        equity_of("iron-cross-hi-lo", *cards, trials=20_000, ranges=[part]) for part in (1, 0.2)
    )
    assert tight.high < loose.high - 0.1
    assert tight.low < loose.low - 0.1


def test_the_holdem_short_cut_ranks_as_the_cards_do():
    shape, rng = load_variant("holdem"), random.Random(7)
    for _ in range(3000):
        (hole, theirs), board = random_deal(shape, 2, rng)
        gone = set(DECK[:52]) - {*hole, *theirs, *board}
        mine, other = rank_cards(hole + board), rank_cards(theirs + board)
        equity = estimate_equity(shape, hole, board, 1, 2, Key().stream(0), gone=gone)
        assert equity.share == (mine > other) + (mine == other) / 2


def test_deals_cut_from_one_shuffle_vary_no_more_than_separate_ones():
    shape, hole, stream = load_variant("holdem"), parse_cards("Qs 7d"), Key().stream(0)
    wins = [estimate_equity(shape, hole, (), 1, 90, stream).scoop for _ in range(3000)]
    assert variance(wins) < fmean(wins) * (1 - fmean(wins)) / 90


PINNED = [
    ("holdem", "As Kd", "", 1, None, 0.6604545455),
    ("holdem", "9s 9d", "2c 7d Th", 3, None, 0.4045454545),
    ("holdem", "9s 9d", "2c 7d Th", 2, [0.3, 1], 0.2868181818),
    ("padre", "As 2d 3c Kh Kd", "4c 7d Th", 2, None, 0.4973484848),
    ("lamebrain-pete", "As 2d 3c Kh Kd", "4c", 1, None, 0.6272727273),
    ("bingo", "As 2d 3c Kh Kd", "4c 7d Th 9s", 1, [0.5], 0.5820454545),
    ("gaguine", "As 2d 3c Kh Kd", "4c Ks", 1, None, 0.4663636364),
]


@pytest.mark.parametrize(("variant", "hole", "centre", "opponents", "ranges", "share"), PINNED)
def test_the_sampling_stream_is_frozen(variant, hole, centre, opponents, ranges, share):
    exposed = [parse_cards("Kc")] if variant == "gaguine" else None
    equity = equity_of(variant, hole, centre, opponents, 1100, ranges=ranges, exposed=exposed)
    assert equity.share == pytest.approx(share, abs=1e-9)


def fingerprint():
    results = []
    for name in RULES:
        shape = shape_of(name)
        (hole,), centre = random_deal(shape, 1, random.Random(name))
        best = best_hand(shape, hole, centre)
        ranges = [0.5, 1] if name in ("bingo", "cincinnati") else None
        equity = estimate_equity(shape, hole, centre[:2], 2, 20, Key().stream(1), ranges=ranges)
        results.append((best.value, best.low_value, astuple(equity)))
    for board, trials in [("", 50), ("2c 7d 9h Ks", 1000)]:  # Sampled, and then counted.
        ranges = ["AA,KQs:0.3", "AsJs,TT:0.7"] if board else ["22+,AQ:0.3", "Axs", 0.5]
        centre = parse_cards(board)
        question = Question(shape=shape_of("holdem"), hole="AcKd", centre=centre, ranges=ranges)
        results.append(find_shares(question, trials, Key().stream(2)))
    shape = load_variant("holdem", hole=5, discards=[0, 1, 0, 1], split="low")
    results.append(estimate_equity(shape, DECK[::11], DECK[1:4], 2, 3, Key().stream(3)))
    return repr(results)


def test_interpreted_source_gives_the_same_results(tmp_path):
    for folder in ("core", "configs"):
        ignore = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / "commune" / folder, ignore=ignore)
    (tmp_path / "commune" / "__init__.py").touch()
    program = (
        f"import sys; sys.path[:0] = {[str(tmp_path), str(ROOT)]!r}\n"
        "from commune.core.poker.equity import equity; assert equity.__file__.endswith('.py')\n"
        "from tests.core.poker.equity.test_equity import fingerprint; print(fingerprint())"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == fingerprint(), done.stderr


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"opponents": 0}, "opponents must be from 1 to 22"),
        ({"opponents": 23}, "opponents must be from 1 to 22"),
        ({"trials": 0}, "trials must be from 1"),
        ({"hole": "As"}, "needs 2 hole cards"),
        ({"centre": "As 2c 3c"}, "As is given twice"),
        ({"ranges": [0]}, "a range is a fraction"),
        ({"ranges": [float("nan")]}, "a range is a fraction"),
        ({"ranges": [0.5, 0.5]}, "a range for each"),
        ({"exposed": [DECK[:3]]}, "only 2 cards to expose"),
        ({"gone": DECK[:44]}, "too few cards are left"),
        ({"gone": DECK[52:]}, "without jokers"),
    ],
)
def test_bad_questions_are_refused(changes, reason):
    with pytest.raises(InputError, match=reason):
        equity_of("holdem", **{"hole": "As Kd", **changes})
