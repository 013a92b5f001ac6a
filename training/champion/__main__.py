"""Trains the network of `champion` from a seed: `python -m training.champion`."""

import time
from pathlib import Path
from random import Random

import click
import numpy as np

from commune.strategies.champion.betting import MOVES, size_up
from commune.strategies.expert.network import BITS
from training.champion.deals import make_stock
from training.champion.network import Network
from training.champion.selfplay import SECRETS, learn, play
from training.champion.tables import Room, make_tables
from training.learner import between

SHIPPED = Path(__file__).parents[2] / "strategies/champion/poker.npz"
POLICY, CRITIC = [192, 128, 96], [160, 96]  # The hidden layers.
RATES = (1.5e-3, 1.5e-4)  # At the first step and at the last, as are the next.
TEMPERATURES = (0.06, 0.018)
KINDS_OF_TABLE = 4  # For each hand of a step.


@click.command()
@click.option("--steps", default=5000, show_default=True)
@click.option("--hands", default=3000, show_default=True, help="For each step.")
@click.option("--deals", default=1500, show_default=True, help="For each of the home games.")
@click.option("--seed", default=0, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=SHIPPED)
def main(steps: int, hands: int, deals: int, seed: int, out: Path) -> None:
    stock, chooser, rng = make_stock(deals, seed), Random(seed), np.random.default_rng(seed)
    tables = make_tables(stock, KINDS_OF_TABLE * hands, chooser)
    inputs = size_up(Room(stock, tables[:1], rng).ask()[0], stock.cards[:1]).inputs.shape[1]
    policy = Network([inputs, *POLICY, MOVES], rng)
    critic = Network([inputs + SECRETS, *CRITIC, MOVES], rng)
    for step in range(1, steps + 1):
        room = Room(stock, chooser.sample(tables, hands), rng)
        turns = play(room, stock, policy, rng)
        temperature, rate = between(TEMPERATURES, step / steps), between(RATES, step / steps)
        learn(turns, room.winnings(), (policy, critic), temperature, rate, rng)
        if step % 50 == 0 or step == steps:
            whole = [np.rint(layer.average * 2**BITS).astype(np.int32) for layer in policy.layers]
            np.savez_compressed(out, *whole)
            length = sum(len(turn.move) for turn in turns) / hands
            click.echo(f"step {step}: {length:.1f} decisions a hand; {time.process_time():.0f} s")


if __name__ == "__main__":
    main()
