from pathlib import Path

import pytest

from commune.core import StrategyFault, run
from commune.core.arena.options import Limits
from tests.cli.running import commune, commune_json, write_bot
from tests.clock import HANGING

QUICK = {"jobs": 1, "memory_limit": 200}

# What the bot does, the kind of fault, and something that the report must show.
MISDEEDS = {
    "raises": ("1 / 0", "exception", "ZeroDivisionError"),
    "interrupts": ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt"),
    "recurses": ("self.bid(view)", "exception", "RecursionError"),
    "unprintable": ("raise ValueError('\\ud800\\x1b[2J')", "exception", "\\x1b[2J"),
    "wrong type": ("return 'challenge'", "illegal move", "five A"),
    "nothing": ("return None", "illegal move", "None is not a legal move"),
    "other game": ("return FOLD", "illegal move", "FOLD is not a legal move"),
    "exits": ("sys.exit(0)", "exit", "sys.exit"),
    "asks": ("input()", "input", "bad.py"),
    "floods": ("while True: print('spam' * 999)", "flood", "bad.py"),
    "hard exit": ("os._exit(0)", "crash", "status 0"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crash", "bad.py"),
    "kills itself": ("os.kill(os.getpid(), 9)", "crash", "Killed"),
    "loops": (f"{HANGING}\n    while True: pass", "timeout", "bad.py"),
    "stuck in C": (f"{HANGING}; sum(range(10**15))", "timeout", "bad.py"),
    "raw flood": ("while True: os.write(1, b'spam' * 999)", "flood", "over 1 MB"),
    "hogs": ("self.x = [bytes(range(256)) * 4000 for _ in range(9999)]", "memory", "200 MB"),
}


def bad_bot(misdeed, method="bid(self, view)"):
    body = (
        f"def bid(self, view):\n    return view.min_bid or CHALLENGE\ndef {method}:\n    {misdeed}"
    )
    return str(write_bot(Path("bad.py"), body))


def options_for(name):
    return QUICK | {"move_timeout": 1 if name in ("loops", "stuck in C", "raw flood") else 120}


def rows(result):
    return {row.strategy: row for row in result.leaderboard}


@pytest.mark.parametrize("name", MISDEEDS)
def test_a_misdeed_is_charged_to_its_bot_and_the_run_goes_on(name, quick_hangs):
    misdeed, kind, shown = MISDEEDS[name]
    result = run(strategies=[bad_bot(misdeed), "random"], games=2, **options_for(name))
    (fault,) = result.faults
    assert (fault.strategy, fault.kind, fault.games) == ("bad", kind, 2)
    assert shown in fault.message + fault.traceback
    assert "arena" not in fault.traceback.replace(str(Path.cwd()), "")
    assert (rows(result)["bad"].mean_place, rows(result)["bad"].faults) == (2, 2)
    assert rows(result)["random"].faults == 0


@pytest.mark.parametrize("method", ["__init__(self)", "hand_ended(self, summary)"])
@pytest.mark.parametrize("name", ["raises", "loops", "segfault"])
def test_a_misdeed_outside_a_decision_is_charged_too(name, method, quick_hangs):
    misdeed, kind, _ = MISDEEDS[name]
    result = run(strategies=[bad_bot(misdeed, method), "caller"], games=2, **options_for(name))
    assert [(fault.strategy, fault.kind, fault.games) for fault in result.faults] == [
        ("bad", kind, 2)
    ]
    assert rows(result)["caller"].win_share == 1


def test_a_fallback_plays_the_passive_move_and_counts_each():
    field = ["random", "honest"]
    result = run(strategies=[bad_bot("1 / 0"), *field], games=30, on_fault="fallback", **QUICK)
    write_bot(
        Path("bad.py"), "def bid(self, view): return CHALLENGE if view.last_bid else view.min_bid"
    )
    assert result.digest == run(strategies=["bad.py", *field], games=30, **QUICK).digest
    assert rows(result)["bad"].faults > 2 * result.faults[0].games


RARELY = "if self.rng.random() < 0.002: {}\n    return self.rng.choice(view.legal_moves)"


def test_abort_stops_at_the_same_block_for_any_jobs():
    bot, stopped = bad_bot(RARELY.format("1 / 0")), []
    for jobs in (1, 3):
        with pytest.raises(StrategyFault, match="ZeroDivisionError") as caught:
            run(strategies=[bot, "random"], games=5000, on_fault="abort", jobs=jobs)
        stopped.append(caught.value.result)
    assert stopped[0].digest == stopped[1].digest
    assert stopped[0].games - stopped[0].faults[0].first_game < 2
    assert "commune replay" in commune("run", "-s", bot, "--on-fault", "abort", status=3).stdout


@pytest.mark.parametrize(
    ("on_fault", "rivals", "games"),
    [("forfeit", ["random", "caller"], 120), ("fallback", ["random"], 60)],
)
def test_a_bot_is_benched_at_the_same_game_for_any_jobs(on_fault, rivals, games):
    field = [bad_bot(RARELY.format("os._exit(1)")), *rivals]
    one, many = (run(strategies=field, games=games, jobs=j, on_fault=on_fault) for j in (1, 4))
    assert (one.digest, one.faults) == (many.digest, many.faults)
    crashes, benched = one.faults
    assert (crashes.games, benched.kind) == (Limits().strikes, "benched")
    assert benched.games == games - benched.first_game + 1
    assert rows(one)["bad"].status == "benched"


def test_a_bot_that_always_hangs_costs_only_a_few_timeouts():
    bot = bad_bot("open('hangs', 'a').write('x'); time.sleep(99)")
    output = commune("run", "-s", bot, "-s", "caller", "-n", 2000, "--move-timeout", 0.5, "-j", 2)
    assert "Benched for hangs or crashes, and so forfeited: bad" in output.stdout
    assert len(Path("hangs").read_text()) <= 4 * Limits().strikes


def test_a_crash_that_a_fresh_worker_does_not_repeat_blames_nobody():
    once = "if not os.path.exists('done'): os.mkdir('done'); os._exit(1)"
    field = [bad_bot(f"{once}\n    return view.min_bid or CHALLENGE"), "random"]
    first = run(strategies=field, games=20, jobs=1)
    assert Path("done").exists()
    assert (first.faults, first.digest) == ((), run(strategies=field, games=20, jobs=1).digest)


def test_what_bots_print_stays_out_of_the_results():
    bot = bad_bot("print('chatter'); os.write(1, b'raw'); return view.min_bid or CHALLENGE")
    assert commune_json("run", "-s", bot, "-n", 2)["faults"] == []
    assert "chatter" in commune("run", "-s", bot, "-n", 2).stderr


def test_a_bot_that_changes_folder_or_closes_stdout_harms_no_other():
    bot = bad_bot("os.chdir('/'); sys.stdout.close(); return view.min_bid or CHALLENGE")
    write_bot(
        Path("talker.py"), "def bid(self, view): print('hm'); return view.min_bid or CHALLENGE"
    )
    assert run(strategies=[bot, "talker.py"], games=4, jobs=1).faults == ()


def test_thinking_time_is_measured_for_each_bot():
    bot = bad_bot("time.sleep(0.002); return CHALLENGE if view.last_bid else view.min_bid")
    timing = run(strategies=[bot, "caller"], games=4, jobs=1).timing
    assert set(timing) == {"bad", "caller"}
    assert timing["bad"].mean >= 0.002


def test_sitting_out_is_a_notice_or_a_forfeit():
    job = {"strategies": [bad_bot("return view.min_bid or CHALLENGE"), "caller", "random"]}
    job |= {"variants": ["commune", "menteur"], "games": 6, "jobs": 1}
    skipped = run(**job)
    assert skipped.notices == ("bad sits out menteur: it lacks their methods.",)
    assert set(rows(skipped.variants["menteur"])) == {"caller", "random"}
    assert rows(run(**job, sitting_out="forfeit").variants["menteur"])["bad"].mean_place == 3
