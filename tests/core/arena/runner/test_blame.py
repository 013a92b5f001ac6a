"""A fault falls on the strategy that caused it, whatever that does to the process it shares."""

import subprocess
from pathlib import Path

import pytest

from commune.core import run
from tests.cli.running import COMMAND, commune_json, write_bot

PLAY = "return view.min_bid if view.last_bid is None else CHALLENGE"
# A call through PyDLL keeps the interpreter's lock, as a long sum would.
KEEP_LOCK = "lambda: time.sleep(0.005) or ctypes.PyDLL(None).sleep(600)"
THREAD = f"import ctypes, threading; threading.Thread(target={KEEP_LOCK}, daemon=True).start()"
ONCE = "if not hasattr(Bot, 'done'): Bot.done = True;"

# What one bot leaves behind, and what the other does that then goes wrong.
SABOTAGE = {
    "leak": (
        "Bot.kept = [*getattr(Bot, 'kept', ()), mmap.mmap(-1, 40 << 20, 2)]",
        "bytes(150 << 20)",
    ),
    "folder": ("os.chdir('/')", "open('victim.py').close()"),
    "stdout": ("sys.stdout = open(os.devnull); sys.stdout.close()", "print(end='')"),
    "alarm": ("signal.setitimer(signal.ITIMER_REAL, 0.004)", "time.sleep(0.01)"),
    "handler": (
        "signal.signal(signal.SIGALRM, lambda *_: 1 / 0); signal.setitimer(0, 0.004)",
        "time.sleep(0.01)",
    ),
    "thread": (f"{ONCE} {THREAD}", "time.sleep(0.01)"),
    "patch": ("import math; math.sqrt = None", "import math; math.sqrt(2)"),
}


def bot(name, deed, more=""):
    body = f"def bid(self, view):\n    import mmap, signal\n    {deed}\n    {PLAY}\n{more}"
    return str(write_bot(Path(f"{name}.py"), body))


def faults_of(result):
    return {row.strategy: row.faults for row in result.leaderboard}


@pytest.mark.parametrize("name", SABOTAGE)
def test_a_rival_cannot_get_a_strategy_blamed(name, capfd):
    field = [bot(*one) for one in zip(["vandal", "victim"], SABOTAGE[name], strict=True)]
    timeout = 0.5 if name == "thread" else 30
    games = 4 if name in ("stdout", "patch") else 8  # Each block is tried again.
    result = run(strategies=field, games=games, jobs=1, memory_limit=400, move_timeout=timeout)
    assert (result.games, faults_of(result)["victim"]) == (games, 0)
    assert "did not recur when victim had a process to itself" in capfd.readouterr().err


def test_a_strategy_set_apart_draws_what_it_would_have_drawn():
    draws = "import random, numpy\nif random.random() + numpy.random.rand() < 0.9: return {}"
    careful = draws.format("view.min_bid or CHALLENGE").replace("\n", "\n    ")
    field = [bot("a", f"{careful}\n    open('b.py')", "import numpy"), "b.py"]
    bot("b", careful, "import numpy")
    peaceful = run(strategies=field, games=10, jobs=1)
    bot("b", f"os.chdir('/')\n    {careful}", "import numpy")
    disturbed = run(strategies=field, games=10, jobs=1)
    assert (disturbed.faults, disturbed.digest) == ((), peaceful.digest)


def test_a_fault_in_every_game_is_proved_once_and_not_in_each():
    always = bot("always", "print(os.getpid(), file=open('seen', 'a'), flush=True); 1 / 0")
    result = run(strategies=[always, bot("rival", "pass")], games=400, jobs=1)
    assert faults_of(result) == {"always": 400, "rival": 0}
    seen = Path("seen").read_text().split()
    assert len(seen) == 401
    assert len(set(seen)) == 5  # The first lane; then for each seat its own process, and a lane.


def test_a_signal_that_fires_in_our_code_ends_no_run():
    timer = "signal.signal(signal.SIGALRM, lambda *_: 1 / 0); signal.setitimer(0, 2e-4, 2e-4)"
    result = run(strategies=[bot("ticker", timer), "random"], games=40, jobs=1)
    assert (result.games, faults_of(result)["random"]) == (40, 0)


@pytest.mark.parametrize("cycle", ["pass", "self.me = self; [[] for _ in range(3000)]"])
def test_a_finaliser_that_blocks_is_a_timeout(cycle):
    clingy = bot("clingy", cycle, "def __del__(self): time.sleep(600)")
    result = run(strategies=[clingy, "caller"], games=40, jobs=1, move_timeout=0.3)
    assert (result.faults[0].strategy, result.faults[0].kind) == ("clingy", "timeout")
    assert "__del__" in result.faults[0].traceback
    assert faults_of(result)["caller"] == 0


def test_a_program_that_kills_its_worker_is_charged_with_a_crash():
    hello = """read l; echo '{"protocol": 1, "decisions": ["bid"]}'; read l; echo {}; read l"""
    result = run(strategies=[f"x=exec:{hello}; kill -9 $PPID; sleep 9", "caller"], games=2, jobs=1)
    assert [(one.strategy, one.kind, one.games) for one in result.faults] == [("x", "crash", 2)]


ODD_MOVES = {
    "type('Odd', (), {'__repr__': lambda self: self.name})()": "is not a legal move",
    "type('Odd', (), {'__repr__': lambda self: sys.exit(), '__eq__': None})()": "not a legal",
    "10**5000": "is not a legal move",
    "'challenge'": "Return the move itself, not its text: CHALLENGE",
    "'high K'": "view.parse_bid('high K')",
}


@pytest.mark.parametrize("move", ODD_MOVES)
def test_any_move_at_all_is_an_illegal_move_in_the_same_words_in_any_process(move):
    job = {"strategies": [bot("odd", f"return {move}"), "caller"], "games": 2, "jobs": 1}
    (here,), (there,) = (run(**job, isolate=isolate).faults for isolate in (False, True))
    assert (here.kind, here.message) == ("illegal move", there.message)
    assert ODD_MOVES[move] in here.message


def test_our_own_tables_are_built_before_any_clock_starts(real_launches):
    job = ("run", "-v", "menteur", "-s", "odds", "-n", 2, "--move-timeout", 0.2)
    assert commune_json(*job)["faults"] == []


def test_a_move_taken_from_a_set_of_text_is_the_same_in_every_run():
    pick = "next(iter({str(bid) for bid in view.legal_bids[:9]}))"
    field = ["-s", bot("sets", f"if view.min_bid: return view.parse_bid({pick})"), "-s", "honest"]
    job = ("run", *field, "-n", 8, "-j", 1)
    first, second = (commune_json(*job, env={"PYTHONHASHSEED": ""}) for _ in range(2))
    assert first["digest"] == second["digest"]


@pytest.mark.parametrize("limit", ["-Sn", "-n"])
def test_a_low_limit_on_open_files_is_raised_or_else_lowers_the_jobs(limit):
    job = [*COMMAND, "run", "-s", "random", "-s", "caller", "-n", "400", "-j", "16"]
    shell = ["sh", "-c", f'ulimit {limit} 70; exec "$@"', "sh", *job]
    done = subprocess.run(shell, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert ("allows 3 of the 16 jobs" in done.stderr) == (limit == "-n")
