"""The script that makes the network of `champion`."""

from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from commune.strategies.champion.betting import DEAD, IS_IN, MOVES, size_up, spot_of
from training.champion import __main__ as script
from training.champion.deals import make_stock
from training.champion.network import Network
from training.champion.tables import Room, make_tables
from training.learner import draw


@pytest.fixture(scope="module")
def stock():
    return make_stock(1, seed=0)


def test_training_is_shown_the_betting_that_play_is_shown(stock):
    """Training keeps its seats up move by move, and play works them out from a view."""
    rng, tables = np.random.default_rng(0), make_tables(stock, 120, Random(0))
    room, compared, declared, dead = Room(stock, tables, rng), 0, 0, 0
    while len((asked := room.ask())[1]):
        spots, rows = asked
        cards = stock.cards[rows[np.arange(len(rows)), spots.seat]]
        now = size_up(spots, cards)
        for row, table in enumerate(room.playing):
            view = tables[table].table.engine.view()
            alone = spot_of(view)
            if view.rules.gaguine or any(one.kind == "return" for one in view.history):
                continue  # There a seat's cards or stack can be a step out of date.
            live = alone.seats[0, :, IS_IN] > 0
            assert spots.seats[row, : view.seats][live].tolist() == alone.seats[0, live].tolist()
            assert stock.dead[rows[row, view.seat]] == alone.seats[0, view.seat, DEAD]
            played = size_up(alone, cards[row : row + 1])
            assert played.inputs[0].tolist() == now.inputs[row].tolist()
            assert played.legal[0].tolist() == now.legal[row].tolist()
            compared += 1
            declared += any(view.declares)
            dead += any(view.dead_cards)
        mostly_calls = np.float32([1, 8, *[0.5] * (MOVES - 2)]) * now.legal
        moves = draw(mostly_calls, rng)
        room.play(spots, moves, now.totals[np.arange(len(moves)), np.clip(moves - 2, 0, 5)])
    assert compared > 1000 and declared > 10 and dead > 10
    assert not room.winnings().sum(axis=1).any()


def test_a_network_learns_what_its_slopes_point_to():
    rng = np.random.default_rng(0)
    network, inputs = Network([3, 16, 1], rng), rng.normal(size=(64, 3)).astype(np.float32)
    wanted = np.abs(inputs[:, :1]) - inputs[:, 1:2]
    for _ in range(600):
        seen = network.activate(inputs)
        network.learn(seen, wanted - seen[-1], rate=0.01)
    assert np.abs(network.activate(inputs)[-1] - wanted).mean() < 0.05 < np.abs(wanted).mean() / 10


def test_a_seed_settles_the_network_which_has_the_shape_of_the_shipped_one(
    tmp_path, stock, monkeypatch
):
    def trained(seed):
        out = tmp_path / "network.npz"
        options = ["--steps", "2", "--hands", "20", "--seed", seed, "--out", str(out)]
        result = CliRunner().invoke(script.main, options)
        assert result.exit_code == 0, result.output
        return [matrix.tolist() for matrix in np.load(out).values()]

    monkeypatch.setattr(script, "make_stock", lambda size, seed: stock)
    first = trained("1")
    assert first == trained("1") != trained("2")
    assert list(map(np.shape, first)) == list(map(np.shape, np.load(script.SHIPPED).values()))
