"""Measures what lanes cost, beside a commit that has none.

Run `python -m benchmarks.lanes [REVISION]`, on Linux. It builds that commit from git, or takes the
`--python` of an installation. The status is 1 if a target is missed. See lanes.md for the method.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path
from statistics import median

import click
import psutil
from tabulate import tabulate

from benchmarks.against import install

BOT = "import random\nfrom commune.core import {}\n\nclass Bot(Strategy):\n{}\n"
NAMES = "CALL, FOLD, Strategy, preloaded"  # `*` would flatter us: at 690e46b it brings NumPy.
BET = "    def bet(self, view): return {}"
MODEL = """
    @preloaded
    def model(self):
        import numpy
        return numpy.ones(25_000_000)
    def bet(self, view):
        self.model[view.pot * 997 % 25_000_000]
        return CALL
"""
BOTS = {
    "calls": BET.format("CALL"),
    "own": BET.format("CALL if self.rng.random() < 0.7 else FOLD"),
    "draws": BET.format("CALL if random.random() < 0.7 else FOLD"),
    "numpy_draws": "    import numpy\n"
    + BET.format("CALL if self.numpy.random.randn() < 1 else FOLD"),
    "model": MODEL,
}
BIDDER = """from commune.core import CHALLENGE, Strategy

class Bot(Strategy):
    def bid(self, view):
        if view.min_bid is None or (view.last_bid and view.odds(view.last_bid) < {}):
            return CHALLENGE
        return view.likeliest_raises()[0]
"""
SIX_SEATS = "run -v holdem -p 6"
SPEEDS = {
    "always calls, against caller": "-s calls.py -s caller -n 6000",
    "the same, with `import *`": "-s star.py -s caller -n 6000",
    "always calls, against caller, cash": "-s calls.py -s caller -n 9000 --rule mode=cash",
    "draws from `random`, against caller": "-s draws.py -s caller -n 6000",
    "always calls, against random": "-s calls.py -s random -n 36000",
}
Row = tuple[str, str, str, bool]  # What, its figure, its target, and whether that is met.


def start(python: Path, job: str) -> subprocess.Popen[bytes]:
    words = [python, "-m", "commune", *job.split(), "--format=json"]
    return subprocess.Popen(words, stdout=subprocess.PIPE)


def finish(python: Path, job: str) -> tuple[dict[str, object], float]:
    """What it printed, and the CPU seconds of all its processes."""
    with start(python, job) as process:
        printed = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"failed with {python}: {job}")
    return json.loads(printed), used.ru_utime + used.ru_stime


def digests(ours: Path, theirs: Path) -> Iterator[Row]:
    for bot in ("own", "draws", "numpy_draws"):
        job = f"{SIX_SEATS} -s {bot}.py -s random -j 2"
        finish(theirs, f"{job} -n 60 --out {bot}.db")
        finish(ours, f"replay {bot}.db 59")  # It fails unless the block comes out as it was stored.
        results = [finish(one, f"{job} -n 120 --no-save")[0] for one in (ours, theirs)]
        results.append(finish(ours, f"resume {bot}.db -n 120")[0])
        is_same = len({result["digest"] for result in results}) == 1
        figure = "same" if is_same else "DIFFERENT"
        yield f"digest of {bot}.py: run, and resumed", figure, "same", is_same


def speeds(ours: Path, theirs: Path, rounds: int) -> Iterator[Row]:
    cores = sorted(os.sched_getaffinity(0))
    for jobs in (1, 2):
        os.sched_setaffinity(0, cores[:jobs])  # Side by side on these, both meet the same noise.
        for work, job in SPEEDS.items():
            timed = partial(finish, job=f"{SIX_SEATS} {job} -j {jobs} --no-save")
            with ThreadPoolExecutor(2) as threads:
                pairs = [list(threads.map(timed, (ours, theirs))) for _ in range(rounds)]
            ratio = median(old[1] / new[1] for new, old in pairs)
            yield f"speed, -j {jobs}: {work}", f"{ratio:.2f}", "at least 0.9", ratio >= 0.9
    os.sched_setaffinity(0, cores)


def two_games(ours: Path, theirs: Path, rounds: int) -> Row:
    def seconds(python: Path) -> float:
        started = time.perf_counter()
        finish(python, "run -v holdem -s calls.py -s caller -n 2 --no-save")
        return time.perf_counter() - started

    new, old = map(
        min, zip(*[(seconds(ours), seconds(theirs)) for _ in range(rounds)], strict=True)
    )
    return "a two-game run", f"{new - old:+.2f} s", "at most +0.3 s", new - old <= 0.3


def comparison(ours: Path, theirs: Path, rounds: int) -> Iterator[Row]:
    """Of a bot with its last commit. The bounds are such that both play every game."""
    Path("history").mkdir()
    with chdir("history"):
        Path("bot.py").write_text(BIDDER.format(0.1))
        for words in ("init -qb main", "add .", "-c user.name=a -c user.email=a@b commit -qm a"):
            subprocess.run(["git", *words.split()], check=True)
        Path("bot.py").write_text(BIDDER.format(0.11))
        job = "compare bot.py bot.py@main -p 2 -j 1 --no-save --undecided pass"
        for games in (1000, 10_000):
            same = f"{job} -n {games} --elo0 -0.01 --elo1 0"
            jobs = (f"{same} --no-adjust-luck", same)  # It had no luck to adjust by default.
            with ThreadPoolExecutor(2) as threads:
                pairs = [list(threads.map(finish, (ours, theirs), jobs)) for _ in range(rounds)]
            assert all(new[0]["games"] == old[0]["games"] for new, old in pairs)
            ratio = median(new[1] / old[1] for new, old in pairs)
            yield f"compare @main, {games:,} games", f"{ratio:.2f}", "at most 1.25", ratio <= 1.25


def peak_megabytes(python: Path) -> float:
    """The proportional set size counts a page once, however many processes share it."""
    peak, job = 0, f"{SIX_SEATS} -s model.py -s caller -n 1200 -j 1 --no-save"
    with start(python, job) as process:
        top = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [top, *top.children(recursive=True)]
                sizes = [one.memory_full_info().pss for one in family]
                if (
                    len(top.children(recursive=True)) == len(family) - 1
                ):  # Nothing forked meanwhile.
                    peak = max(peak, sum(sizes))
            time.sleep(0.1)
    return peak / 2**20


def memory(ours: Path, theirs: Path) -> Row:
    new, old = peak_megabytes(ours), peak_megabytes(theirs)
    figure = f"{new / old:.2f} ({new:.0f} MB, {old:.0f} MB)"
    return "memory with a 200 MB model", figure, "at most 1.5", new / old <= 1.5


@click.command()
@click.argument("revision", default="690e46b")
@click.option("--python", type=click.Path(exists=True, path_type=Path))
@click.option("--rounds", default=5, show_default=True)
def main(revision: str, python: Path | None, rounds: int) -> None:
    ours, theirs = Path(sys.executable), python and python.absolute()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        theirs = theirs or install(revision, Path(folder))
        Path("bots").mkdir()
        os.chdir("bots")
        for name, body in BOTS.items():
            Path(f"{name}.py").write_text(BOT.format(NAMES, body))
        Path("star.py").write_text(BOT.format("*", BOTS["calls"]))
        rows = [*digests(ours, theirs), two_games(ours, theirs, rounds), memory(ours, theirs)]
        rows += [*speeds(ours, theirs, rounds), *comparison(ours, theirs, rounds)]
    table = [(*row[:3], "met" if row[3] else "MISSED") for row in rows]
    click.echo(tabulate(table, ["", f"beside {revision}", "target", ""], "pipe"))
    sys.exit(not all(row[3] for row in rows))


if __name__ == "__main__":
    main()
