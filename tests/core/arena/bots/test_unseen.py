"""What a program or a C library reads counts, wherever it is and however rarely it is read."""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from commune.core import InputError, run
from commune.core.arena.bots.sources.entries import Kind, Source
from commune.core.arena.bots.tracing.installed import Tools
from commune.core.arena.bots.trials import building
from commune.core.arena.bots.trials.opened import traced
from commune.core.arena.options import Limits
from tests.cli.league.leagues import add, new
from tests.cli.running import commune, write_bot
from tests.core.arena.bots.projects import commit, write
from tests.core.arena.bots.test_changes import BOT, IN_C

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of such reads")

# It plays the move that the shell's words leave in `m`. `n` counts its decisions.
PROGRAM = """read l; echo '{"protocol": 1, "decisions": ["bet"]}'; n=0
grep --line-buffered -o '"type": *"[a-z_]*"' | while read l; do case $l in
*decide*) n=$((n + 1)); m=call; %s; echo '{"move": "'$m'"}';;
*) echo {};; esac; done
"""
FEW = {"mode": "cash", "hands": 3}
CASH = ("-v", "holdem", "--rule", "mode=cash", "-s", "caller", "-j", 1)


def program(words):
    return {"bot/entrant.toml": 'run = "sh bot.sh"', "bot/bot.sh": PROGRAM % words}


def play(*strategies, **options):
    return run(strategies=strategies, variants=["holdem"], rules=FEW, games=2, jobs=1, **options)


@pytest.fixture
def outside(monkeypatch):
    """A folder beside the working one."""
    write({"models/move": "call\n", "models/doubt": "0.1", "project/notes": ""})
    monkeypatch.chdir("project")
    return Path("../models").resolve()


def test_a_programs_revision_is_refused_a_file_outside_the_repository(outside):
    commit(program(f"read m < {outside}/move"))
    with pytest.raises(InputError, match=f"--share {outside}/move"):
        play("bot/entrant.toml@main")
    commune("compare", "bot/entrant.toml", "bot/entrant.toml@main", *CASH[:4], "--rule", "hands=3",
            "-n", 4, "-j", 1, "--undecided", "pass", "--share", outside / "move")  # fmt: skip


@pytest.mark.parametrize("is_inside", [False, True], ids=["outside", "in the working tree"])
def test_so_is_a_c_library_that_only_the_revision_used(outside, is_inside):
    model = Path("doubt").resolve() if is_inside else outside / "doubt"
    write_bot(Path("bot.py"), IN_C + BOT % f"self.read({str(model)!r})")
    commit({"doubt": "0.1"})
    write_bot(Path("bot.py"), BOT % 0.2)
    error = commune("compare", "bot.py", "bot.py@main", "-n", 4, "-j", 1, status=2).stderr
    assert (f"{model} is in the working tree" if is_inside else f"--share {model}") in error


def test_a_far_file_makes_a_new_version_even_if_no_trial_plays_otherwise(outside):
    bot = write_bot(Path("bot.py"), IN_C + BOT % f"self.read('{outside}/doubt')")
    new("-s", bot, "-s", "odds")
    (outside / "doubt").write_text("0.100001")
    assert f"{outside}/doubt" in commune("league", "play", "l.db", "-n", 4, status=2).stderr
    assert add(bot) == [("bot", 2, "added")]


def test_resume_notices_a_far_file_of_a_bot_that_does_not_repeat_itself(outside):
    doubt = f"float(self.read('{outside}/doubt')) + 2 * (next(self.made) % 3 == 0)"
    bot = write_bot(Path("bot.py"), f"{IN_C}made = iter(range(10**6))" + BOT % doubt)
    commune("run", "-s", bot, "-n", 8, "-j", 1, "--out", "r.db")
    commune("resume", "r.db", "-n", 16, "-j", 1)
    (outside / "doubt").write_text("0.2")
    os.utime("r.db", (10**9, 10**9))
    assert f"{outside}/doubt" in commune("resume", "r.db", "-n", 24, status=2).stderr


def test_resume_notices_a_file_that_a_program_reads_only_late_in_a_run():
    """No trial makes 260 decisions, and the change is to a line that it ignores."""
    write(program("[ $n = 260 ] && read m < rare; [ $n = 1 ] && exec 3>>log && echo $n >&3"))
    write({"bot/rare": "call\n", "bot/notes": "", "bot/log": ""})
    commune("run", "-s", "bot/entrant.toml", *CASH, "-n", 2, "--out", "r.db")
    write({"bot/rare": "call\nretrained\n"})
    assert "bot/rare" in commune("resume", "r.db", "-n", 4, "-j", 1, status=2).stderr
    write({"bot/rare": "call\n", "bot/notes": "unrelated"})
    commune("resume", "r.db", "-n", 4, "-j", 1)


def test_a_trial_does_not_take_another_processs_reads_for_the_bots():
    commit(program(":") | {".gitignore": "scratch", "bot/scratch": ""})
    with subprocess.Popen("while :; do : < bot/scratch; sleep 0.01; done", shell=True) as reader:
        try:
            assert not play("bot/entrant.toml@main").faults
        finally:
            reader.kill()


def test_a_program_that_gains_privileges_is_tried_untraced():
    if "NoNewPrivs:\t1" in Path("/proc/self/status").read_text():
        pytest.skip("no process here can gain privileges")
    Path(shutil.copy(shutil.which("grep"), "grep")).chmod(0o4755)
    check = f"{Path.cwd()}/grep -q 'NoNewPrivs:.1' /proc/self/status && exit 1\n"
    write(program(":"))
    write({"bot/bot.sh": check + PROGRAM % "test -e ../move && m=fold", "move": ""})
    error = commune("league", "new", "l.db", "-v", "holdem", "-s", "bot/entrant.toml", status=2)
    assert "makes other moves" in error.stderr


def trace(call):
    return traced(Source(kind=Kind.EXEC, location="sh"), Limits(), call)


def test_a_job_within_a_traced_one_still_works():
    write({"model": "1"})
    inner, outer = trace(partial(trace, Path("model").read_text))
    assert (inner[0], list(inner[1].reads), outer) == ("1", [str(Path("model").resolve())], None)


def misses_under_a_timer():
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    count = sum(not os.path.exists("/") for _ in range(3000))  # noqa: PTH110
    signal.setitimer(signal.ITIMER_REAL, 0)
    return count


def test_no_signal_makes_a_call_fail_that_would_not_fail_untraced():
    misses, opened = trace(misses_under_a_timer)
    assert misses == 0
    assert opened is not None


def stop_and_go_on():
    child = subprocess.Popen("kill -STOP $$; exit 7", shell=True)
    is_stopped = os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
    child.send_signal(signal.SIGCONT)
    return is_stopped, child.wait()


def test_a_traced_process_can_be_stopped_and_go_on():
    assert trace(stop_and_go_on)[0] == (True, 7)


def ask_to_be_debugged():
    if (child := os.fork()) == 0:
        os._exit(ctypes.CDLL(None).ptrace(0, 0, None, None))
    return os.waitpid(child, 0)[1]


def test_a_bot_that_starts_a_debugger_goes_untraced():
    assert trace(ask_to_be_debugged) == (0, None)


def test_no_daemon_is_left_unable_to_open_files():
    start = "setsid sh -c 'echo $$ > pid; exec sleep 60' & until test -s pid; do sleep 0.01; done"
    assert trace(partial(os.system, start))[0] == 0
    with suppress(psutil.NoSuchProcess):
        daemon = psutil.Process(int(Path("pid").read_text()))
        while daemon.status() != psutil.STATUS_ZOMBIE:
            assert time.time() < daemon.create_time() + 50
            time.sleep(0.01)


def test_a_build_is_made_again_when_a_far_file_of_it_changes(outside):
    files = program("read m < made")
    commit(files | {"bot/entrant.toml": f'run = "sh bot.sh"\nbuild = "cat {outside}/move > made"'})
    calling = play("bot/entrant.toml", "maniac").digest
    with pytest.raises(InputError, match=f"its build reads today's {outside}/move"):
        play("bot/entrant.toml@main")
    (outside / "move").write_text("fold\n")
    assert play("bot/entrant.toml", "maniac").digest != calling


def test_a_hidden_folder_holds_a_builds_downloads_unless_it_holds_the_bot(tmp_path, monkeypatch):
    def revision_built_from(file):
        build = f'run = "sh bot.sh"\nbuild = "cat {tmp_path / file} > made"'
        commit(program("read m < made") | {"bot/entrant.toml": build})
        return play("bot/entrant.toml@main")

    write({".ci/job/notes": "", ".ci/move": "call\n", ".packages/move": "call\n"})
    monkeypatch.chdir(".ci/job")
    monkeypatch.setattr(building, "USERS_HIDDEN", f"{tmp_path}/.")
    assert not revision_built_from(".packages/move").faults
    with pytest.raises(InputError, match=r"its build reads today's .*\.ci/move"):
        revision_built_from(".ci/move")


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
@pytest.mark.parametrize("build", ["", 'build = "true"'], ids=["as it is", "built"])
def test_the_sandbox_refuses_a_program_that_would_do_without_its_model(build):
    write(program("test $n = 1 && cat ../models/move >/dev/null 2>&1") | {"models/move": ""})
    write({"bot/entrant.toml": f'run = "sh bot.sh"\n{build}'})
    with pytest.raises(
        InputError, match=r"models/move(, which the sandbox does not| was not copied)"
    ):
        play("bot/entrant.toml", sandbox=True)


def test_a_copy_uses_the_projects_virtual_environment_and_takes_the_packages_that_it_reads():
    write(program("read m < ../node_modules/h/move") | {"node_modules/h/move": "call\n"})
    write({".venv/pyvenv.cfg": "", ".venv/bin/start": 'exec sh "$@"'})
    Path(".venv/bin/start").chmod(0o755)
    write({"bot/entrant.toml": 'run = "../.venv/bin/start bot.sh"'})
    new("-v", "holdem", "-s", "bot/entrant.toml", "-s", "caller")
    write({"node_modules/h/move": "fold\n"})
    assert add("bot/entrant.toml") == [("bot", 2, "added")]


@pytest.mark.parametrize(
    ("name", "is_installed"),
    [
        ("/opt/jdk/conf/security/java.security", True),
        ("/opt/cuda/lib64/libcudart.so.12", True),
        ("~/.pyenv/version", True),
        ("~/.cache/git/index", True),
        ("~/.gitconfig", True),
        ("/usr/local/ssl/openssl.cnf", True),
        ("/tmp/hsperfdata_ann/4397", True),
        ("~/.config/numpy/settings", True),
        ("~/perl5/lib/perl5/JSON.pm", True),
        ("~/bot/.git/HEAD", True),
        ("~/.cache/sharkbait/model.onnx", False),
        ("~/models/w.bin", False),
        ("~/share/w.bin", False),
        ("~/bot/lib/helper.pl", False),
        ("~/bot/engine/weights", False),
        ("/var/lib/bots/w.bin", False),
        ("/run/media/ann/disk/w.bin", False),
        ("/opt/eval/lib/libeval.a", False),
    ],
)
def test_an_interpreters_files_are_not_the_bots(name, is_installed, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    ran = ["/opt/jdk/bin/java", "~/.pyenv/shims/python", "~/bin/start", "~/bot/engine/bin/solver"]
    tools = Tools([Path(one).expanduser() for one in ran], [Path("~/bot").expanduser()])
    assert tools.have(Path(name).expanduser()) == is_installed


@pytest.mark.parametrize(
    ("home", "name", "is_installed"),
    [
        ("/data/lib/bot", "/data/lib/models/w", False),
        ("/data/lib/bot", "/data/lib/node_modules/seed/index.js", True),
        ("/data/library", "/data/lib/libm.so", True),
        ("/data/lib/python3/site-packages/bot", "/data/lib/libm.so", True),
    ],
)
def test_a_lib_folder_that_holds_the_bot_too_is_no_sign_of_a_library(home, name, is_installed):
    assert Tools([], [Path(home)]).have(Path(name)) == is_installed
