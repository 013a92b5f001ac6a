"""`open_run`, Parquet, and what a hand's row says happened."""

import pytest

from commune.core import InputError, open_run, run
from tests.cli.running import commune, commune_json
from tests.libraries import pandas
from tests.reference import ranking

CASH = {"mode": "cash", "hands": 5}


def kept(variants, **options):
    options = {"strategies": ["odds", "random"], "players": 3, "games": 6, "jobs": 1} | options
    return run(variants=variants, out="run.db", **options), open_run("run.db", jobs=1)


def test_a_stored_run_gives_its_result_and_frames_that_add_up_to_it():
    result, stored = kept(["commune", "holdem"], rules=CASH)
    assert stored.result == result
    games, hands = stored.games(), stored.hands()
    assert games.game.tolist() == [game for game in range(1, 13) for _ in range(3)]
    assert games.win_share.sum() == pytest.approx(result.games)
    assert len(hands.groupby(["game", "hand"])) == result.hands
    assert len(stored.decisions()) == result.decisions
    searched = commune_json("leaks", "run.db", "odds", "-j", 1, "--budget", 0)["variants"]
    assert {name: one.hands for name, one in stored.leaks("odds", budget=0).variants.items()} == {
        name: one["hands"] for name, one in searched.items()
    }


def test_a_wrong_path_is_refused_at_once():
    with pytest.raises(InputError, match=r"nothing\.db"):
        open_run("nothing.db")


@pytest.mark.parametrize("variant", ["commune", "menteur"])
def test_a_hand_names_its_last_bid_and_whether_it_held(variant):
    _, stored = kept([variant])
    moves = stored.decisions().groupby(["game", "hand"])
    for key, rows in stored.hands().groupby(["game", "hand"]):
        bid, challenge = moves.get_group(key).iloc[-2], moves.get_group(key).iloc[-1]
        (loser,) = rows.seat[rows.net < 0]
        expected = {(bid.move, bid.seat, loser == challenge.seat)}
        assert set(zip(rows.last_bid, rows.bidder, rows.bid_held, strict=True)) == expected


def test_a_hand_names_its_pot_board_and_winning_hand():
    _, stored = kept(["holdem"], strategies=["caller"], rules=CASH)
    for _, rows in stored.hands().groupby(["game", "hand"]):
        board = rows.board.iloc[0].split()
        best = max(ranking.best_high([*cards.split(), *board]) for cards in rows.cards)
        assert len(board) == 5 and set(rows.pot) == {3 * 20}
        assert (best[0] == 0) == rows.winning_hand.iloc[0].endswith(" high")


@pytest.mark.parametrize("per", ["game", "hand", "decision"])
def test_parquet_holds_what_the_frames_do(per):
    _, stored = kept(["commune", "holdem"], rules=CASH, players=None, sweep={"players": [2, 3]})
    commune("export", "run.db", "--per", per, "--out", "rows.parquet", "-j", 1)
    frames = pandas.read_parquet("rows.parquet"), getattr(stored, f"{per}s")()
    written, expected = (frame.astype(object).where(frame.notna(), None) for frame in frames)
    assert written.to_dict("list") == expected.to_dict("list")
    assert frames[0].game.dtype == frames[0]["sweep.players"].dtype == "int64"


def test_parquet_needs_a_file():
    kept(["commune"])
    assert "--out" in commune("export", "run.db", "--format", "parquet", status=2).stderr
