"""Checks that `commune leaks` names planted leaks first, and that its advice gains what it says.

Run `python -m benchmarks.leaks FOLDER`. Runs that the folder already holds are not played again.
The status is 1 after a miss.
"""

import json
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
from tabulate import tabulate

from commune.core import open_run

BOTS = Path(__file__).parent / "support" / "planted.py"
FOLLOWER = Path(__file__).with_name("follower.py")
CASH = ("--rule", "mode=cash", "--rule", "hands=10")
# By variant: its options, the games read, the budget for `shark`, which is slow, and the games in
# which advice is followed.
SIZES = {
    "holdem": (CASH, 400, 4000, 3000),
    "iron-cross-hi-lo": (CASH, 100, 1000, 0),
    "commune": ((), 1000, 8000, 6000),
    "menteur": ((), 400, 3000, 0),
}
# The variant, the class, its opponent, and what the first leak must be.
PLANTED = (
    ("holdem", "FoldsRiver", "odds", {"move": "fold", "round": 3}),
    ("holdem", "ChasesTurn", "odds", {"move": "call", "instead": "fold", "round": 2}),
    ("holdem", "FoldsFlop", "odds", {"move": "fold", "round": 1}),
    # Round 6 is the declare. It gets both sides wrong, so either may come first.
    ("iron-cross-hi-lo", "DeclaresBackwards", "odds", {"round": 6}),
    ("commune", "TrustsTrips", "shark", {"instead": "challenge", "category": "trips"}),
    ("commune", "DoubtsPairs", "shark", {"move": "challenge", "category": "pair"}),
    ("menteur", "TrustsTrips", "shark", {"instead": "challenge", "category": "trips"}),
    ("menteur", "DoubtsPairs", "odds", {"move": "challenge", "category": "pair"}),
)
SMALL_LEAKS = ("ChasesTurn",)  # These get four times the budget.
# The variant, the bot that follows its first line, and its rival.
FOLLOWED = (
    ("holdem", "honest", "odds"),
    ("holdem", "odds", "rock"),
    ("holdem", "rock", "maniac"),
    ("holdem", "caller", "honest"),
    ("holdem", "bluffer", "caller"),
    ("holdem", "maniac", "odds"),
    ("commune", "honest", "odds"),
    ("commune", "odds", "bluffer"),
    ("commune", "bluffer", "honest"),
    ("commune", "rock", "maniac"),
)


def commune(*arguments: object) -> str:
    command = [sys.executable, "-m", "commune.cli", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def played(folder: Path, variant: str, name: str, me: str, rival: str, *options: object) -> Path:
    path = folder / f"{variant}-{name}.db"
    if not path.exists():
        draft = path.with_suffix(".unfinished")
        table = ("-v", variant, "-s", f"me={me}", "-s", rival, *SIZES[variant][0])
        commune("run", *table, "--record", "--out", draft, "--force", *options)
        draft.rename(path)
    return path


def leaks_of(
    folder: Path, variant: str, name: str, me: str, rival: str, *options: object
) -> list[dict]:
    path = played(folder, variant, name, me, rival, "-n", SIZES[variant][1])
    found = path.with_suffix(".json")
    if not found.exists():
        found.write_text(commune("leaks", path, "me", *options, "--format", "json"))
    return json.loads(found.read_text())["leaks"] or [{"advice": "none"}]


def influences(path: Path) -> tuple[float, np.ndarray]:
    """The net per hand, and how much each block of two games moves it."""
    hands = open_run(path).hands().query("strategy == 'me'")
    blocks = hands.groupby((hands.game - 1) // 2).net
    net, count = blocks.sum().to_numpy(float), blocks.size().to_numpy()
    rate = net.sum() / count.sum()
    return rate, (net - rate * count) / count.sum()


def followed(folder: Path, variant: str, me: str, rival: str) -> list[str]:
    name, unit = f"{me}-{rival}", 20 if variant == "holdem" else 1
    leak = leaks_of(folder, variant, name, me, rival)[0]
    if "gain" not in leak:
        return [variant, me, rival, "none", "", "outside"]
    bot = folder / f"{variant}_{me}_{rival}.py"
    bot.write_text(
        f"{FOLLOWER.read_text()}\n"
        f"from commune.strategies.{me} import {me.title()}\n"
        f"class Follows(Follower, {me.title()}):\n    leak = {leak!r}\n"
    )
    options = ("-n", SIZES[variant][3], "--seed", 1)
    (before, old), (after, new) = (
        influences(played(folder, variant, f"{name}-{when}", source, rival, *options))
        for when, source in (("before", me), ("after", f"{bot}:Follows"))
    )
    gain, reach = 100 * (after - before) / unit, 196 * np.linalg.norm(new - old) / unit
    is_within = leak["gain_low"] <= round(gain, 4) <= leak["gain_high"]
    verdict = "" if is_within else "outside" if gain > 0 else "MISS"
    return [variant, me, rival, leak["advice"], f"{gain:.1f} ± {reach:.1f}", verdict]


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    gains = [followed(folder, *case) for case in FOLLOWED]
    click.echo(tabulate(gains, ["variant", "bot", "rival", "first line", "followed", ""]))
    rows = []
    for variant, name, rival, wanted in PLANTED:
        budget = ("--budget", SIZES[variant][2] * (4 if name in SMALL_LEAKS else 1))
        leaks = leaks_of(folder, variant, name, f"{BOTS}:{name}", rival, *budget)
        at = next((at for at, leak in enumerate(leaks) if wanted.items() <= leak.items()), None)
        line = "none" if at is None else f"{at + 1}. {leaks[at]['advice']}"
        rows.append([variant, name, line, "" if at == 0 else "MISS"])
    click.echo(tabulate(rows, ["variant", "planted", "its line", ""]))
    verdicts = [row[-1] for row in (*gains, *rows)]
    sys.exit("MISS" in verdicts or verdicts.count("outside") > 1)


if __name__ == "__main__":
    main()
