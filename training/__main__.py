"""Trains the network of `expert` from a seed: `python -m training`."""

import time
from itertools import cycle
from pathlib import Path

import click
import numpy as np

from training.learner import Learner, between, save
from training.pool import first_layers, play_batch
from training.pool_deals import Table

SHIPPED = Path(__file__).parents[1] / "strategies/expert/pool.npz"
LIARS = ("liars-cards", "liars-five-first", "liars-twos-wild")
# Each step learns from a batch of heads-up Commune, and from one of these in turn.
OTHER_TABLES = [
    *[(name, 2) for name in LIARS],
    *(("commune", 3), ("commune", 4), (LIARS[0], 3)),
    *[(name, 2) for name in LIARS],
    *(("commune", 4), (LIARS[1], 3), (LIARS[2], 3)),
    *[(name, 2) for name in LIARS],
    *(("commune", 3), ("commune", 4), ("commune", 6)),
]
RATES = (3e-3, 2e-4)  # At the first step and at the last, as are the next.
TEMPERATURES = (0.06, 0.008)


@click.command()
@click.option("--steps", default=30_000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default=SHIPPED)
def main(steps: int, seed: int, out: Path) -> None:
    rng = np.random.default_rng(seed)
    learner, heads_up = Learner(first_layers(rng)), Table("commune", 2)
    tables = {key: Table(*key) for key in dict.fromkeys(OTHER_TABLES)}
    for step, key in zip(range(1, steps + 1), cycle(OTHER_TABLES)):
        temperature = between(TEMPERATURES, step / steps)
        losing = play_batch(learner, heads_up, temperature, rng)
        play_batch(learner, tables[key], temperature, rng)
        learner.step(between(RATES, step / steps))
        if step % 500 == 0 or step == steps:
            save(learner.average, out)
            seconds = time.process_time()
            click.echo(f"step {step}: the opener loses {losing[0].mean():.3f}; {seconds:.0f} s")


if __name__ == "__main__":
    main()
