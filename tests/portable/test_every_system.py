"""What must hold on every system and version of Python. It needs nothing but pytest."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from commune import core
from commune.core.inputs.paths import command_line
from tests.cli.running import COMMAND, commune, commune_json, write_bot
from tests.core.arena.bots.processes import assert_all_end, wait_until
from tests.samples import SAMPLES

MEEK = "def bid(self, view):\n    {}\n    return CHALLENGE if view.last_bid else view.min_bid"
PROGRAM = """import json, sys
for line in sys.stdin:
    view = json.loads(line).get("view")
    move = view and ("challenge" if view["last_bid"] else view["min_bid"])
    print(json.dumps({"protocol": 1, "decisions": ["bid"], "move": move}), flush=True)
"""


def bot(first="pass", name="bot.py"):
    return write_bot(Path(name), MEEK.format(first))


def play(*arguments, **options):
    return commune_json("run", "-s", "honest", "-j", 1, *arguments, **options)


def test_a_tournament_has_the_same_digest():
    field = ("-s", "odds", "-s", "random", "-s", "shark", "-j", 2)
    result = commune_json("run", "-v", "all", *field, "-n", 4, "--rule", "max_hands=5")
    assert (result["digest"][:16], result["faults"]) == ("36e0b6b2e407b426", [])


def test_a_path_a_program_and_isolation_play_the_same_games():
    path = bot("print('hello')", "My Bots/Zoë.py").resolve()
    Path("My Bots/program.py").write_text(PROGRAM)
    program = f"exec:{command_line(sys.executable, Path('My Bots/program.py'))}"
    ways = [[f"{path}:Bot"], [path, "--isolate"], [path.parent], [path, "--time-bank", 600]]
    results = [play("-n", 2, "-s", *way) for way in ways]
    assert len({result["digest"] for result in results}) == 1
    assert [one["faults"] for one in results] == [[]] * 4
    assert play("-n", 2, "-s", program)["decisions"] == results[0]["decisions"]
    assert ", game 2] hello" in commune("run", "-s", path, "-s", "honest", "-n", 2).stderr


@pytest.mark.parametrize(
    ("first", "kind", "evidence"),
    [("while True: pass", "timeout", "bot.py"), ("os._exit(7)", "crash", "status 7")],
)
def test_a_fault_is_blamed_on_its_strategy(first, kind, evidence):
    limits = ("--move-timeout", 2, "--load-timeout", 300, "--strikes", 1)
    fault = play("-s", bot(first), "-n", 2, *limits)["faults"][0]
    assert (fault["strategy"], fault["kind"]) == ("bot", kind)
    assert evidence in fault["message"] + fault["traceback"]


def started(*arguments, **options):
    command = [*COMMAND, "run", "-s", "honest", "-j", "1", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)


def test_no_child_outlives_a_killed_run_and_it_resumes():
    stuck = "os.path.exists('go') or (open('pid', 'w').write(str(os.getpid())), sum(range(10**14)))"
    run = started("-s", bot(stuck), "-n", 20, "--move-timeout", 0, "--out", "r.db")
    worker = psutil.Process(
        int(wait_until(lambda: Path("pid").exists() and Path("pid").read_text()))
    )
    assert "another process" in commune("resume", "r.db", status=2).stderr
    run.kill()
    run.wait()
    assert_all_end([worker])
    Path("go").touch()
    assert commune_json("resume", "r.db")["digest"] == play("-s", "bot.py", "-n", 20)["digest"]


def test_an_interrupt_keeps_the_games_so_far():
    def interrupt(played, _):
        if played:
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        core.run(strategies=["odds", "honest"], games=10**8, jobs=1, out="r.db", progress=interrupt)
    report = commune_json("report", "r.db")
    assert (report["complete"], report["games"] > 0) == (False, True)


@pytest.mark.parametrize("system", ["linux", "windows"])
def test_a_run_and_a_league_from_either_system_go_on(system):
    shutil.copytree(SAMPLES / system, ".", dirs_exist_ok=True)
    fresh = play("-s", "bots/Meek.py", "-n", 8)
    assert commune_json("resume", "run-3.db", "-n", 8)["digest"] == fresh["digest"]
    assert commune_json("snapshot", "check", "meek-1.snap")["verdict"] == "pass"
    changes = commune_json("league", "add", "league-3.db", "bots/Meek.py")["changes"]
    assert changes[0]["change"] == "unchanged"
    shutil.rmtree("bots")
    assert commune_json("league", "play", "league-3.db", "-n", 4, "-j", 1)["faults"] == []


def test_tables_print_in_a_legacy_code_page():
    arguments = ["run", "-s", "日本=odds", "-s", "random", "-n", "4", "-j", "1"]
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}
    assert "±" in subprocess.check_output([*COMMAND, *arguments], env=environment).decode("cp437")


@pytest.mark.skipif(sys.platform == "linux", reason="the sandbox works here")
def test_the_sandbox_is_refused_with_the_reason():
    assert "needs Linux" in commune("run", "-s", "odds", "--sandbox", status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="a job ends the children there")
def test_without_linuxs_lifeline_a_watcher_ends_a_worker_that_is_stuck_in_c():
    script = (
        "from commune.core import run\n"
        "from commune.core.arena.process.platforms import parent_death\n"
        "parent_death.KERNEL_KILLS = False\n"
        "if __name__ == '__main__': run(strategies=['bot.py', 'odds'], move_timeout=0, jobs=1)"
    )
    Path("main.py").write_text(script)
    bot("open('pid', 'w').write(str(os.getpid())); sum(range(10**14))")
    run = subprocess.Popen(
        [sys.executable, "main.py"], env=os.environ | {"COMMUNE_START_METHOD": "spawn"}
    )
    worker = psutil.Process(
        int(wait_until(lambda: Path("pid").exists() and Path("pid").read_text()))
    )
    run.kill()
    run.wait()
    assert_all_end([worker])


@pytest.mark.parametrize("given", ["", "helpers"])
def test_a_bots_programs_get_the_users_import_path_and_not_ours(given):
    """They may be another Python, which our libraries would break."""
    path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), given]))
    looking = bot(f"assert os.environ.get('PYTHONPATH', '') == {path!r}")
    assert play("-s", looking, "-n", 2, "--isolate", env={"PYTHONPATH": path})["faults"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_pythons_default_start_method_is_not_taken_for_the_programs_choice():
    """A lock settles it, as a progress bar's does. From 3.14 that is no fork."""
    bot("assert sys.modules['__main__'].SEEN")
    script = (
        "import multiprocessing; from commune.core import run\n"
        "SEEN = multiprocessing.RLock()\n"
        "assert not run(strategies=['bot.py', 'odds'], games=2, jobs=1).faults"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
