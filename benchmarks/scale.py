"""Checks that time grows with the games, that memory does not, and that huge runs start at once.

Run `python -m benchmarks.scale`. The status is 1 if a target is missed.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tabulate import tabulate

from benchmarks.speed import COMMUNE

FIELD = ["-s", "random", "-s", "caller", "-s", "honest", "-s", "a=random"]

Line = tuple[str, str, float, float]  # What, the figures, the number that counts, and its limit.


def cost(*arguments: str) -> tuple[float, float]:
    """CPU seconds of the command and its workers, and the peak megabytes of the largest."""
    process = subprocess.Popen([COMMUNE, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: commune {' '.join(arguments)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def tenfold() -> Iterator[Line]:
    sizes = ("100000", "1000000")
    runs = [cost("run", *FIELD, "-n", games, "--out", games) for games in sizes]
    reports = [cost("report", games) for games in sizes]
    for name, (small, large) in (("run", runs), ("report", reports)):
        for index, what, unit, limit in ((0, "time", "s", 11), (1, "memory", "MB", 1.2)):
            figures = f"{small[index]:.1f} to {large[index]:.1f} {unit}"
            yield (
                f"{name}, ten times the games: {what}",
                figures,
                large[index] / small[index],
                limit,
            )


def billion() -> Iterator[Line]:
    command = [COMMUNE, "run", *FIELD, "-n", "1000000000", "--format", "json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    asked = time.perf_counter()
    games = json.loads(process.communicate()[0])["games"]
    stopping = time.perf_counter() - asked
    if not games:
        sys.exit("a run of a billion games played none in its first 2 s")
    yield "a billion games: seconds to stop", f"{games:,} played in the first 2 s", stopping, 2


def large_field() -> Iterator[Line]:
    field = [word for number in range(200) for word in ("-s", f"bot{number}=random")]
    seconds, megabytes = cost("run", *field, "--games-per-strategy", "600", "--out", "field")
    result = json.loads(subprocess.check_output([COMMUNE, "report", "field", "--format", "json"]))
    games = [row["games"] for row in result["leaderboard"]]
    met = [len(opponents) for opponents in result["head_to_head"].values()]
    figures = f"{min(games)} to {max(games)} games and {min(met)}+ opponents each"
    figures += f"; {seconds:.1f} s, {megabytes:.0f} MB"
    yield "200 strategies: spread in blocks", figures, (max(games) - min(games)) / 6, 1


def comparing_again() -> Iterator[Line]:
    """Bounds that are never reached, so that both comparisons play all their games."""
    os.environ["XDG_CACHE_HOME"] = str(Path("cache").resolve())
    endless = ["--elo0", "-0.01", "--alpha", "1e-100", "--beta", "1e-100", "--undecided", "pass"]
    for variant, games, rival in (("commune", "6000", "shark"), ("holdem", "6000", "odds")):
        job = [rival, "-v", variant, "-s", "odds", "-s", "honest", "-n", games, "-j", "1", *endless]
        parameter = {"shark": "nerve", "odds": "doubt"}[rival]
        first, second = (cost("compare", f"{rival},{parameter}={x}", *job)[0] for x in (0.01, 0.02))
        figures = f"{first:.1f} to {second:.1f} s"
        yield (
            f"{variant}, another candidate against {rival}: time",
            figures,
            second / first,
            1 / 1.8,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        lines = [*tenfold(), *billion(), *large_field(), *comparing_again()]
        os.chdir(Path.home())
    print(tabulate(lines, ["check", "figures", "measured", "at most"], "pipe", floatfmt=".3g"))
    sys.exit(any(measured > limit for _, _, measured, limit in lines))


if __name__ == "__main__":
    main()
