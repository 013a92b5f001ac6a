"""Python strategies in processes of their own."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from commune.core import Strategy, StrategyFault, run
from commune.core.arena.bots.sources.entries import read_entry
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError
from tests.cli.running import COMMAND, commune, write_bot
from tests.core.arena.bots.processes import assert_all_end, wait_until

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="relies on Linux")

# Every move depends on all that it has been shown, so any difference changes the digest.
THOROUGH = """
salt: int = 0

def __init__(self):
    self.heard = self.salt + self.rng.randrange(100)

def hand_ended(self, summary):
    self.heard += len(str(summary))

def pick(self, view, moves, number):
    number += self.heard + len(str(view)) + sum(len(str(one)) for one in view.earlier_hands)
    return moves[(number + self.rng.randrange(100)) % len(moves)]

def bid(self, view):
    odds = view.odds(view.min_bid) if view.min_bid else 0
    return self.pick(view, [*view.legal_moves[:2], view.legal_moves[-1]], int(odds * 1e6))

respond = draw = claim = bid

def bet(self, view):
    raises = [raise_to(view.min_raise_to)] if view.min_raise_to else []
    return self.pick(view, [FOLD, *[CALL] * 6, *raises], int(view.equity(5) * 1e6))
"""


def test_a_well_behaved_strategy_plays_the_same_games_in_every_variant(real_launches):
    bot = write_bot(Path("bot.py"), THOROUGH)
    rules = {"max_hands": 3, "penalty_limit": 2}
    options = {"strategies": [f"{bot},salt=5", "odds"], "variants": ["all"], "rules": rules}
    plain, isolated = (run(**options, games=2, jobs=1, isolate=one) for one in (False, True))
    assert not plain.faults
    assert len(plain.variants) == 19
    assert isolated.digest == plain.digest


MISDEEDS = {
    "raises": "1 / 0",
    "text": "return 'challenge'",
    "nothing": "return None",
    "exits": "sys.exit()",
    "dies": "os._exit(3)",
    "segfaults": "import ctypes; ctypes.string_at(0)",
    "reads": "input()",
    "floods": "print('x' * 2_000_000)",
    "hogs": "bytearray(600 << 20)",
    "hangs": "time.sleep(600)",
}


@needs_linux
def test_faults_are_of_the_same_kinds_as_without_isolation(real_launches):
    for name, misdeed in MISDEEDS.items():
        write_bot(Path(f"bots/{name}.py"), f"def bid(self, view):\n    {misdeed}")
    options = {"strategies": ["bots/"], "players": 2, "games": 10, "on_fault": "fallback"}
    options |= {"jobs": 1, "move_timeout": 1.0, "memory_limit": 200, "rules": {"lives": 2}}

    def faults(isolate):
        found = run(**options, isolate=isolate).faults
        return {(fault.strategy, fault.kind): fault for fault in found}

    plain, isolated = faults(False), faults(True)
    assert {name for name, _ in isolated} == set(MISDEEDS)
    assert isolated.keys() == plain.keys()
    for key, fault in isolated.items():
        assert fault.games == plain[key].games, key
        assert fault.message.split(". ")[0] == plain[key].message.split(". ")[0], key
    for key in [("raises", "exception"), ("hangs", "timeout"), ("segfaults", "crash")]:
        assert f'{key[0]}.py", line 6' in isolated[key].traceback
        assert "core/arena" not in isolated[key].traceback


SEED = 98765432109876543210987
SPY = f"""
def bid(self, view):
    if not hasattr(self, "looked"):
        self.looked = True
        import gc, json
        gc.unfreeze()
        things = gc.get_objects()
        things += gc.get_referents(*things)
        links = [os.path.realpath(f"/proc/self/fd/{{n}}") for n in os.listdir("/proc/self/fd")]
        notes = {{
            "process": os.getpid(),
            "kinds": sorted({{type(thing).__name__ for thing in things}}),
            "seed": any(type(thing) is int and thing + 1 == {SEED + 1} for thing in things),
            "rival": any(type(thing) is str and "lavir"[::-1] + ".py" in thing for thing in things),
            "given": str([sys.argv, open("/proc/self/environ").read(), links]),
            "sockets": len([link for link in links if "pipe:" in link or "socket:" in link]),
        }}
        print(json.dumps(notes), file=open("notes", "a"), flush=True)
    return view.legal_moves[-1]
"""


@needs_linux
def test_an_isolated_strategy_finds_no_secret_that_it_finds_otherwise(monkeypatch, real_launches):
    monkeypatch.setenv("CONTEST_SEED", str(SEED))
    bots = [write_bot(Path("spy.py"), SPY), write_bot(Path("b/rival.py"), THOROUGH)]

    def notes(*options):
        entries = [word for bot in bots for word in ("-s", bot)]
        commune("run", *entries, "-p3", "-n3", "-j1", "--seed", SEED, "--out", *options)
        lines = Path("notes").read_text().splitlines()
        Path("notes").unlink()
        return [json.loads(line) for line in lines]

    def finds(note):
        kinds = [kind in note["kinds"] for kind in ("Deal", "Plan")]
        given = [secret in note["given"] for secret in (str(SEED), "kept.db", "rival")]
        return [note["seed"], note["rival"], *kinds, *given]

    assert all(finds(notes("kept.db")[0]))
    isolated = notes("kept.db", "--force", "--isolate")
    assert len({note["process"] for note in isolated}) == len(isolated) >= 3
    for note in isolated:
        assert not any(finds(note))
        assert note["sockets"] == 4  # Its channel, standard output and error, and its stack.


def test_a_strategy_that_kills_its_template_harms_nobody():
    body = "def bid(self, view):\n    if not view.hand_number:\n        os.kill(TEMPLATE, 9)\n"
    bot = write_bot(
        Path("bot.py"), body + "    return CHALLENGE if view.last_bid else view.min_bid"
    )
    bot.write_text(bot.read_text() + "TEMPLATE = os.getpid()\n")
    result = run(strategies=[bot, "honest"], games=4, jobs=1, isolate=True, rules={"lives": 1})
    assert result.games == 4
    assert not result.faults


def test_an_isolated_probe_keeps_one_import_from_spoiling_the_next():
    write_bot(Path("bots/a.py"), "del Strategy.declare\nbid = print")
    write_bot(Path("bots/b.py"), "size: int = 1\nbet = print")
    write_bot(Path("bots/c.py"), "os._exit(4)")
    _, rival, broken = probe([read_entry("bots/", Path())], Limits(isolate=True))
    assert (rival.label, rival.defaults) == ("b", {"size": 1})
    assert rival.decisions == ("bet", "declare", "discard")
    assert "status 4" in broken.error
    assert probe([read_entry("bots/b.py", Path())], Limits()) == [rival]


def test_a_class_that_cannot_be_imported_cannot_be_isolated():
    class Local(Strategy):
        bid = print

    with pytest.raises(InputError, match="another process can import"):
        probe([read_entry(Local, Path())], Limits(isolate=True))


@needs_linux
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_no_process_outlives_the_run(ending):
    stubborn = "trap '' TERM INT HUP IO; sleep 600 &"
    hello = """read l; echo '{"protocol": 1, "decisions": ["bid"]}'; read l; echo {}; wait"""
    body = f"""
    def __init__(self):
        os.system("{stubborn}")
        open("seated", "w").close()
        while True: pass
    bid = print
    """
    write_bot(Path("bot.py"), body)
    entries = ["-s", "bot.py", "-s", f"exec:{stubborn} {hello}"]
    parent = subprocess.Popen([*COMMAND, "run", *entries, "--isolate", "-j1", "--move-timeout=0"])

    def here():
        every = psutil.process_iter(["cwd", "name"])
        return [one for one in every if one.info["cwd"] == str(Path.cwd())]

    try:
        wait_until(Path("seated").exists)
        wait_until(lambda: "sleep" in [one.info["name"] for one in here()])
        started = [one for one in here() if one != psutil.Process()]
        parent.send_signal(ending)
        assert_all_end(started)
    finally:
        parent.kill()
        parent.wait()


def test_a_contest_draws_its_seed_and_makes_sitting_out_a_forfeit():
    write_bot(Path("entries/half.py"), "def bet(self, view):\n    return CALL")
    arguments = ["run", "contest", "-s", "entries/", "-s", "honest", "-v", "commune", "-n2", "-j1"]
    first, second = (commune(*arguments, "--format", "json") for _ in range(2))
    result = json.loads(first.stdout)
    assert int(result["seed"]) > 2**64
    assert result["seed"] != json.loads(second.stdout)["seed"]
    assert result["seed"] not in first.stderr
    assert [(one["strategy"], one["kind"]) for one in result["faults"]] == [("half", "sat out")]


def test_a_random_seed_is_hidden_until_the_run_is_complete():
    bot = write_bot(Path("bot.py"), "def bid(self, view): 1 / 0")
    with pytest.raises(StrategyFault) as stopped:
        run(strategies=[bot], games=2, jobs=1, seed="random", on_fault="abort", out="run.db")
    commune("report", "run.db", "--html", "partial.html")
    ended = commune("resume", "run.db", "-j1", "--format", "json", status=3)  # In its last game.
    seed = json.loads(ended.stdout)["seed"]
    assert int(seed) > 2**64
    assert stopped.value.result.seed == "random"
    assert seed not in Path("partial.html").read_text()


def test_every_import_of_an_isolated_run_is_in_a_clean_process(real_launches):
    body = "bid = print\nprint(os.path.basename(sys.argv[0]), file=NOTES)"
    bot = write_bot(Path("bot.py"), "NOTES = open('notes', 'a', buffering=1)\n" + body)
    run(strategies=[bot], games=1, jobs=1, isolate=True, out="run.db")
    commune("resume", "run.db", "-n2", "-j1")
    assert Path("notes").read_text().split() == ["-c"] * 6  # Two check that it has not changed.


def test_exceptions_from_different_lines_are_reported_apart():
    bot = write_bot(Path("bot.py"), "def bid(self, view):\n    1 / view.seat\n    [].pop()")
    faults = run(strategies=[bot], players=3, games=1, jobs=1, isolate=True).faults
    assert {fault.message.partition(":")[0] for fault in faults} == {
        "ZeroDivisionError",
        "IndexError",
    }
