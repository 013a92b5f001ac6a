"""How `honest` and `odds` play poker, in spots whose answers follow from their definitions."""

import pytest

from commune.core import CALL, FOLD, raise_to, run
from commune.strategies.honest.poker import PokerHonest
from commune.strategies.odds.poker import PokerOdds
from tests.core.poker.tables import play, start

BOARD = "Ah Kh 7h 2c 9d"
NUTS, SMALL_PAIR, NOTHING = "Qh Jh", "2d 3s", "4s 3d"


def river(hole, script=""):
    """Seat 0 holds those cards and is to act, and the pot was 40 before the script."""
    return play(start("holdem", 2, (BOARD, hole)), f"c c  c c  c c  {script}").view()


@pytest.mark.parametrize(("hole", "move"), [(NUTS, raise_to(80)), (NOTHING, FOLD)])
def test_honest_plays_its_cards(hole, move):
    assert PokerHonest().bet(river(hole, "c 40")) == move


def test_honest_ignores_the_price_and_odds_does_not():
    cheap, dear = river(SMALL_PAIR, "c 20"), river(SMALL_PAIR, "c 400")
    assert 0.3 < cheap.equity(5000) < 0.45
    assert PokerHonest().bet(cheap) is PokerHonest().bet(dear) is FOLD
    assert (PokerOdds(caution=0).bet(cheap), PokerOdds(caution=0).bet(dear)) == (CALL, FOLD)


def test_odds_sizes_a_bet_by_its_edge():
    assert PokerOdds(sizing=1.5).bet(river(NUTS)) == raise_to(60)
    assert PokerOdds(value=-1).bet(river("6s 4d")) == raise_to(20)
    assert PokerOdds(value=0).bet(river("6s 4d")) in (CALL, FOLD)


def test_odds_does_not_make_a_full_fixed_limit_bet_with_nothing():
    view = play(start("holdem", 2, (BOARD, "6s 4d"), limit="fixed"), "c c  c c  c c").view()
    assert PokerOdds().bet(view) in (CALL, FOLD)


@pytest.mark.parametrize(
    ("upper", "lower", "variant"),
    [
        ("honest", "random", "bingo"),
        ("odds", "honest", "gaguine"),
        ("odds", "caller", "omaha-hi-lo"),
        ("shark", "odds", "holdem"),
        ("shark", "rock", "cincinnati"),
    ],
)
def test_the_stronger_strategy_wins_most_freezeouts(upper, lower, variant):
    result = run(variants=[variant], strategies=[upper, lower], games=20, seed=5, jobs=1)
    shares = {row.strategy: row.win_share for row in result.leaderboard}
    assert shares[upper] > 0.6
