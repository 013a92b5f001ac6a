"""The poker shark: plain spots, what it reads and learns, and odd house rules."""

import random

import pytest

from commune.core import BOTH, CALL, FOLD, HIGH, LOW, DeclareView, raise_to
from commune.strategies.shark.poker import PokerShark
from commune.strategies.shark.poker.bands import ANY_HAND, SCORES, settled_by_round, weighted
from commune.strategies.shark.poker.habits import Choice, Habit
from commune.strategies.shark.poker.matchups import matchups
from commune.strategies.shark.poker.reading import Reader
from commune.strategies.shark.poker.sides import Sides
from tests.core.poker.tables import NAMES, play, random_move, start

BOARD = "Ah Kh 7h 2c 9d"
TO_THE_RIVER = "c c  c c  c c"
RIVER = (1.0, 1.0, 1)


def holdem(hole, script, **rules):
    return play(start("holdem", 2, (BOARD, hole), **rules), script).view()


def strength_of_seat_one(view):
    reader = Reader(view.rules, view.seat)
    reader.follow(view, view.round)
    assert sum(reader.ranges[1]) == pytest.approx(1)
    return weighted(reader.ranges[1], SCORES)


def at_the_declare(name, board, *holes):
    engine = start(name, 2, (board, *holes))
    while not isinstance(engine.view(), DeclareView):
        engine.apply(CALL)
    return engine


def after_watching(opponent, hands=25):
    """A shark that has played a short cash game against that opponent, from seat 0."""
    shark = PokerShark()
    engine = start("holdem", 2, mode="cash", hands=hands)
    told = 0
    while engine.actor >= 0:
        engine.apply(opponent(engine.view()) if engine.actor else shark.bet(engine.view()))
        for hand in range(told, engine.hands):
            shark.hand_ended(engine.summary(hand))
        told = engine.hands
    return shark


def test_it_raises_the_nuts_and_folds_nothing():
    assert PokerShark().bet(holdem("Qh Jh", f"{TO_THE_RIVER} c 40")).total >= 80
    assert PokerShark().bet(holdem("4s 3d", f"{TO_THE_RIVER} c 40")) is FOLD


def test_it_folds_a_fair_hand_to_strong_betting_despite_the_pot_odds():
    view = holdem("9s 3d", "60 c  c 120 c  c 360 c  c 1080")
    assert view.equity(2000) > view.to_call / (view.pot + view.to_call) + 0.2
    assert PokerShark().bet(view) is FOLD


def test_when_short_its_only_raise_is_all_in():
    engine = start("holdem", 2, (BOARD, "4s 3d", "Ks Qs"), stack=140)
    assert PokerShark().bet(engine.view()) == raise_to(140)
    assert PokerShark().bet(play(engine, "140").view()) is FOLD


def test_a_range_is_stronger_the_more_the_seat_puts_in():
    scripts = ["c c  c c", "c c  c 20", "c c  c 40", "c c  20 120"]
    strengths = [strength_of_seat_one(holdem("9s 3d", script)) for script in scripts]
    assert strengths == sorted(set(strengths))
    assert strengths[0] < 0 < strengths[1]


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.9])
def test_a_habit_comes_to_expect_how_often_a_seat_acts(rate):
    habit, rng = Habit(Choice.BET), random.Random(1)
    for _ in range(300):
        habit.observe(ANY_HAND, RIVER, 0.5, rng.random() < rate)
    assert weighted(ANY_HAND, habit.chances(RIVER, 0.5)) == pytest.approx(rate, abs=0.1)


def test_it_bluffs_a_seat_that_folds_but_not_one_that_calls():
    def folds_on_the_river(view):
        return FOLD if view.round == 3 else CALL

    view = holdem("4s 3d", TO_THE_RIVER)
    assert after_watching(folds_on_the_river).bet(view) not in (CALL, FOLD)
    assert after_watching(lambda view: CALL).bet(view) is CALL


def test_it_calls_lighter_against_a_seat_that_always_pushes():
    def pushes(view):
        return raise_to(view.max_raise_to) if view.max_raise_to else CALL

    view = holdem("As 5d", "2000", stack=2000, mode="cash")
    assert PokerShark().bet(view) is FOLD
    assert after_watching(pushes).bet(view) is CALL


@pytest.mark.parametrize(
    ("hole", "side"),
    [("Kc Kd Ks Kh Qc", HIGH), ("Ac 2d 3s 4h Qc", LOW), ("Ah 2h 3h 4h Qc", BOTH)],
)
def test_it_declares_the_sides_that_it_can_win(hole, side):
    board = "Jd 9s 8c Td 5h" if side is BOTH else "Jd 9s 8c Td 6h"
    assert PokerShark().declare(at_the_declare("iron-cross-hi-lo", board, hole).view()) is side


def test_with_a_poor_hand_it_declares_the_side_that_the_centre_leaves_empty():
    view = at_the_declare("iron-cross-hi-lo", "Kd Kc Kh Qd Qs", "9c 7d 4c Js 6h").view()
    assert view.stronger_side() is HIGH
    assert PokerShark().declare(view) is LOW


def test_a_seat_that_declares_against_the_centre_stops_being_predicted_by_it():
    view = at_the_declare("iron-cross-hi-lo", "Kd Kc Kh Qd Qs", "9c 7d 4c Js 6h").view()
    sides = Sides()
    forecasts = []
    for _ in range(4):
        forecasts.append(sides.goes_high(view, 1))
        sides.learn((HIGH, LOW))
    assert forecasts == sorted(forecasts, reverse=True)
    assert forecasts[0] > 0.7
    assert forecasts[-1] < 0.55


def test_opposite_declares_assure_half_the_pot():
    view = play(at_the_declare("iron-cross-hi-lo", "Jd 9s 8c Td 6h"), "high low").view()
    (matchup,) = matchups(view, 1, view.chances(), Sides()).values()
    assert (set(matchup.first), set(matchup.second)) == ({1}, {0})


@pytest.mark.parametrize("script", ["c", "c c", "c c  c c", TO_THE_RIVER])
def test_the_bands_add_up_to_the_equity_against_any_hand(script):
    view = holdem("9s 8d", script)
    chances = view.chances(2000)
    wins = matchups(view, 1, chances, Sides())[None].first
    assert weighted(ANY_HAND, wins) == pytest.approx(chances.share, abs=0.02)


@pytest.mark.parametrize("name", NAMES)
def test_each_round_settles_more_until_all_is_known(name):
    settled = settled_by_round(start(name, 2).view().rules)
    assert list(settled) == sorted(settled)
    assert 0 < settled[0] < 0.5
    assert settled[-1] == 1


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("holdem", {"stack": 15, "ante": 5}),
        ("holdem", {"limit": "spread", "max_raises": 0}),
        ("omaha-hi-lo", {"showdown": "declare", "limit": "none"}),
        ("gaguine", {"qualifier": 6, "limit": "pot"}),
        ("use-and-lose", {"showdown": "cards-speak", "stack": 9}),
        ("bingo", {"both_ties": "share", "limit": "fixed", "mode": "cash", "hands": 6}),
        ("padre", {"stack": 40}),
        ("cincinnati", {"reveal": [0]}),
    ],
)
def test_it_makes_legal_moves_under_house_rules_and_after_forfeits(name, rules):
    decisions = 0
    for seed in range(4):
        rng, engine, told = random.Random(seed), start(name, 5, seed=seed, max_hands=6, **rules), 0
        sharks = {seat: PokerShark() for seat in (0, 2, 3)}
        while engine.actor >= 0:
            view, shark = engine.view(), sharks.get(engine.actor)
            if rng.random() < 0.02:
                engine.forfeit(rng.randrange(5))
            elif shark is None:
                engine.apply(random_move(view, rng))
            else:
                engine.apply((shark.declare if isinstance(view, DeclareView) else shark.bet)(view))
                decisions += 1
            for hand in range(told, engine.hands):
                for shark in sharks.values():
                    shark.hand_ended(engine.summary(hand))
            told = engine.hands
    assert decisions >= 4
