"""What a view says, in spots worked out on paper."""

import pickle

import numpy as np
import pytest

from commune.core.cards.card import cards_text
from commune.core.inputs.errors import InputError
from commune.core.poker import BOTH, CALL, FOLD, HIGH, LOW, Act, Action, BetView, raise_to
from tests.core.poker.tables import play, start


@pytest.fixture
def view():
    """On the flop, facing a bet, with one seat folded."""
    engine = start("holdem", 4, ("Ac 7d 2h 9s 9d", "", "As Kd"))
    return play(engine, "60 f c c  100").view()


def test_a_view_has_the_state_of_the_hand(view):
    assert (view.seat, view.seats, view.button, view.round, view.position) == (1, 4, 3, 1, 1)
    assert (cards_text(view.hand), cards_text(view.board)) == ("As Kd", "Ac 7d 2h")
    assert (view.pot, view.to_call, view.min_raise_to, view.max_raise_to) == (280, 100, 200, 1940)
    assert (view.stack, view.stacks, view.bets) == (1940, (1840, 1940, 1940, 2000), (100, 0, 0, 0))
    assert (view.in_hand, view.opponents, view.all_in) == ((0, 1, 2), (0, 2), ())
    assert (view.stakes.unit, view.rules.name, view.best_hand.name) == (
        20,
        "holdem",
        "pair of aces",
    )


def test_the_history_has_the_blinds_and_every_move(view):
    assert view.history == (
        Action(0, 0, Act.SMALL_BLIND, 10, 10),
        Action(0, 1, Act.BIG_BLIND, 20, 20),
        Action(0, 2, Act.RAISE, 60, 60),
        Action(0, 3, Act.FOLD, 0, 0),
        Action(0, 0, Act.CALL, 50, 60),
        Action(0, 1, Act.CALL, 40, 60),
        Action(1, 0, Act.BET, 100, 100),
    )


def test_no_legal_raise_is_none():
    view = play(start("holdem", 2), "2000").view()
    assert (view.min_raise_to, view.max_raise_to, view.all_in) == (None, None, (1,))


@pytest.mark.parametrize("name", ["pot", "to_call", "hand", "round", "min_raise_to"])
def test_a_view_is_read_only(view, name):
    with pytest.raises(AttributeError):
        setattr(view, name, 1)


def test_a_view_cannot_be_made_empty_but_can_be_pickled(view):
    with pytest.raises(TypeError):
        BetView()
    assert pickle.loads(pickle.dumps(view)).to_json() == view.to_json()
    assert pickle.loads(pickle.dumps([FOLD, raise_to(40), LOW])) == [FOLD, raise_to(40), LOW]


def test_equity_matches_the_published_figure_and_repeats():
    view = start("holdem", 2, ("", "", "As Kd")).view()
    assert view.equity(trials=20_000) == view.equity(20_000) == pytest.approx(0.653, abs=0.015)


def test_equity_falls_with_more_opponents_and_stronger_ranges(view):
    assert view.equity(3000, opponents=[0]) > view.equity(3000) > view.equity(3000, ranges={0: 0.1})
    assert view.equity(3000, ranges={0: 0.1}) > view.equity(3000, ranges=0.1)
    with pytest.raises(ValueError, match=r"seats from \(0, 2\)"):
        view.equity(opponents=[3])


@pytest.mark.parametrize("seat", [4, -1, "0", None])
def test_a_range_for_a_seat_that_does_not_exist_is_refused(view, seat):
    assert view.seats == 4
    with pytest.raises(ValueError, match="Seats are 0 to 3"):
        view.equity(ranges={0: 0.5, seat: 0.1})


def test_numpy_integers_count_trials_and_seats(view):
    assert view.equity(np.int64(50), ranges={np.int64(0): 0.5}) == view.equity(50, ranges={0: 0.5})


def test_declares_become_public_together():
    engine = start("iron-cross-hi-lo", 2, ("Kc Kd 9h 9s Qc", "Ah 2h 3s 4s 6c", "Ks Kh Jc Td 8s"))
    assert play(engine, "c c " * 6).view().stronger_side() is LOW
    view = play(engine, "both").view()
    assert (view.stronger_side(), view.declares, engine.passive_move()) == (
        HIGH,
        (None, None),
        HIGH,
    )
    assert play(engine, "high").view().declares == (BOTH, HIGH)


def test_dead_hole_cards_are_face_up_for_all():
    engine = play(start("good-vs-evil", 2, ("2c Kc", "As Ah 3d 4d 5d", "Kd 9s Kh 8s 7s")), "c c")
    assert list(map(cards_text, engine.view().dead_cards)) == ["", "Kd Kh"]
    assert engine.scene(0).seats[1].cards == ("Kd", "Kh", "??", "??", "??")


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("Fold", FOLD),
        (" call 100", CALL),
        ("raise to 1,200", raise_to(1200)),
        ("bet 250", raise_to(250)),
        ("r250", raise_to(250)),
        ("250", raise_to(250)),
        ("all-in", raise_to(1940)),
        ("raise min", raise_to(200)),
        ("pot", raise_to(480)),
    ],
)
def test_moves_are_read_as_people_type_them(view, text, move):
    assert view.rules.parse_move(text, view) == move


@pytest.mark.parametrize("text", ["", "check", "raise", "call 5", "high", "raise 2.5", "9" * 5000])
def test_a_slip_is_answered_with_the_legal_moves(view, text):
    with pytest.raises(InputError, match=r"fold, call 100 or raise to 200\.\.1940"):
        view.rules.parse_move(text, view)


def test_the_hint_has_the_price_of_a_call(view):
    assert "pair of aces" in view.rules.hint(view)
    assert f"a call needs {100 / 380:.0%}" in view.rules.hint(view)
