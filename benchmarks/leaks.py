"""Checks that `commune leaks` names planted leaks first, and that its advice gains what it says.

Run `python -m benchmarks.leaks FOLDER`. Runs that the folder already holds are not played again.
The status is 1 after a miss.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import click
import numpy as np
from tabulate import tabulate

BOTS = Path(__file__).with_name("planted.py")
GAMES = 2000
# The variant, the class, its opponent, and what the first leak must be.
PLANTED = (
    ("holdem", "FoldsRiver", "odds", {"move": "fold", "round": 3}),
    ("holdem", "ChasesTurn", "odds", {"move": "call", "instead": "fold", "round": 2}),
    ("holdem", "FoldsFlop", "odds", {"move": "fold", "round": 1}),
    ("iron-cross-hi-lo", "DeclaresBackwards", "odds", {"move": "low", "instead": "high"}),
    ("commune", "TrustsTrips", "shark", {"instead": "challenge", "category": "trips"}),
    ("commune", "DoubtsPairs", "shark", {"move": "challenge", "category": "pair"}),
    ("menteur", "TrustsTrips", "shark", {"instead": "challenge", "category": "trips"}),
    ("menteur", "DoubtsPairs", "odds", {"move": "challenge", "category": "pair"}),
)
# The variant, its options, the fresh games on which the gain is measured, and the chips in a unit.
FOLLOWED = (("holdem", ("--rule", "mode=cash"), 1000, 20), ("commune", (), 10_000, 1))


def commune(*arguments: object) -> str:
    command = [sys.executable, "-m", "commune.cli", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def played(folder: Path, variant: str, name: str, me: str, rival: str, *options: object) -> Path:
    path = folder / f"{variant}-{name}.db"
    if not path.exists():
        draft = path.with_suffix(".unfinished")
        table = ("-v", variant, "-s", f"me={me}", "-s", rival)
        commune("run", *table, "--record", "--out", draft, "--force", *options)
        draft.rename(path)
    return path


def first_leak(path: Path) -> dict:
    leaks = json.loads(commune("leaks", path, "me", "--format", "json"))["leaks"]
    return leaks[0] if leaks else {"advice": "none"}


def influences(path: Path) -> tuple[float, np.ndarray]:
    """The net per hand, and how much each block of two games moves it."""
    nets, hands = Counter(), Counter()
    for row in map(
        json.loads, commune("export", path, "--per", "hand", "--format", "jsonl").splitlines()
    ):
        if row["strategy"] == "me":
            nets[(row["game"] - 1) // 2] += row["net"]
            hands[(row["game"] - 1) // 2] += 1
    net, count = np.array(list(nets.values())), np.array(list(hands.values()))
    rate = net.sum() / count.sum()
    return rate, (net - rate * count) / count.sum()


def followed(
    folder: Path, variant: str, options: tuple[str, ...], games: int, unit: int
) -> list[str]:
    advice = first_leak(played(folder, variant, "advised", "odds", "shark", "-n", GAMES, *options))
    (before, old), (after, new) = (
        influences(played(folder, variant, name, me, "shark", "-n", games, "--seed", 1, *options))
        for name, me in (("before", "odds"), ("after", f"{BOTS}:MendedOdds"))
    )
    gain, reach = 100 * (after - before) / unit, 196 * np.linalg.norm(new - old) / unit
    return [variant, advice["advice"], f"{gain:.1f} ± {reach:.1f}"]


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = []
    for variant, name, rival, wanted in PLANTED:
        leak = first_leak(played(folder, variant, name, f"{BOTS}:{name}", rival, "-n", GAMES))
        rows.append(
            [variant, name, leak["advice"], "" if wanted.items() <= leak.items() else "MISS"]
        )
    click.echo(tabulate(rows, ["variant", "planted", "first line", ""]))
    gains = [followed(folder, *case) for case in FOLLOWED]
    click.echo(tabulate(gains, ["variant", "advice to odds", "measured on fresh deals"]))
    sys.exit(any(row[-1] for row in rows))


if __name__ == "__main__":
    main()
