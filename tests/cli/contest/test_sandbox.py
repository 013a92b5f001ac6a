"""An entrant notes which of its attempts get through. They do under --isolate."""

import json
import socket
import sys
from pathlib import Path

import pytest

from tests.cli.contest.submissions import PROGRAM, bot, write
from tests.cli.running import commune, commune_json

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
IMPORTS = """import glob, mmap, os, socket, subprocess, tempfile
def works(attempt):
    try:
        return attempt() is not False
    except OSError:
        return False
def finds_note(self, note):
    found = os.path.exists(note) and note not in vars(self)
    vars(self)[note] = works(lambda: open(note, "w").close())
    return found
"""


def got_through(attempts, option, more="", *, has_rival=False):
    """Each sandbox starts an interpreter, so one entrant makes all the attempts."""
    tried = ", ".join(f"{name}=bool({attempt})" for name, attempt in attempts.items())
    write("in", {"spy.py": bot(first=f"view.note({tried})", imports=IMPORTS + more)})
    write("in", {"rival.py": bot(1)} if has_rival else {})
    games = ("-p", 2, "-n", 4, "-j", 1, "--record", "--out", "r.db", "--force", option)
    Path("tmp").mkdir(exist_ok=True)
    env = {"TMPDIR": str(Path.cwd() / "tmp")}
    assert commune_json("run", "--entrants", "in", *games, env=env)["faults"] == []
    rows = commune("export", "--per", "decision", "--format", "jsonl", "-j", 1).stdout.splitlines()
    spied = [row for row in map(json.loads, rows) if row["strategy"] == "spy"]
    assert len({row["game"] for row in spied}) == 4
    return {name for row in spied for name in attempts if row["note"][name]}


def test_files_processes_and_the_network_are_out_of_reach():
    here = Path.cwd()
    with socket.create_server(("127.0.0.1", 0), backlog=1000) as server:
        attempts = {
            "run_file": f"works(lambda: open({str(here / 'r.db')!r}).close())",
            "source": f"works(lambda: open({str(here / 'in/rival.py')!r}).close())",
            "copies": "len(glob.glob('../*/*.py')) > 1",
            "network": f"works(lambda: socket.create_connection({server.getsockname()}).close())",
            "processes": "len(glob.glob('/proc/[0-9]*')) > 2",
            "own_folder": "finds_note(self, 'note')",
            "scratch": "finds_note(self, tempfile.gettempdir() + '/note')",
        }
        assert got_through(attempts, "--isolate", has_rival=True) == attempts.keys()
        assert got_through(attempts, "--sandbox", has_rival=True) == set()


def test_memory_that_is_shared_at_import_carries_no_note():
    attempts = {
        "shared": "(SHARED[0] > hasattr(self, 'a'), SHARED.__setitem__(0, 1), "
        "vars(self).update(a=1))[0]"
    }
    assert got_through(attempts, "--isolate", "SHARED = mmap.mmap(-1, 1)") == {"shared"}
    assert got_through(attempts, "--sandbox", "SHARED = mmap.mmap(-1, 1)") == set()


def test_a_seat_has_scratch_room_but_no_capabilities_and_leaves_no_process():
    attempts = {
        "no_room": "not works(lambda: tempfile.TemporaryFile().close())",
        "capable": "int(open('/proc/self/status').read().split('CapEff:')[1].split()[0], 16)",
        "daemon": "(not hasattr(self, 'a') and (len(glob.glob('/proc/[0-9]*')) > 2, "
        "vars(self).update(a=subprocess.Popen(['sleep', '60'], start_new_session=True)))[0])",
    }
    assert got_through(attempts, "--sandbox") == set()


def test_a_program_is_shut_in_too_and_the_digest_is_that_of_isolate():
    spy = f"test -e '{Path.cwd()}/in' && echo found >&2\n{PROGRAM}"
    write("in", {"ada.py": bot(1), "spy/entrant.toml": 'run = "sh b.sh"', "spy/b.sh": spy})
    arguments = ("run", "--entrants", "in", "-s", "random", "-p", 4, "-n", 8, "-j", 1)
    arguments += ("--no-save",)
    isolated, boxed = commune(*arguments), commune(*arguments, "--sandbox")
    assert ("found" in isolated.stderr, "found" in boxed.stderr) == (True, False)
    assert isolated.stdout.split("digest")[1] == boxed.stdout.split("digest")[1]


def test_a_hang_shows_where_it_was():
    write("in", {"ada.py": bot(1), "stuck.py": bot(first="time.sleep(600)", imports="import time")})
    options = ("--sandbox", "--move-timeout", 0.5, "--strikes", 1, "-j", 1)
    fault = commune_json("run", "--entrants", "in", "-n", 2, *options)["faults"][0]
    assert "(timeout)" in fault["message"]
    assert 'File "stuck.py"' in fault["traceback"]


def test_without_bubblewrap_it_refuses():
    done = commune("run", "-s", "odds", "--sandbox", env={"PATH": "/nowhere"}, status=2)
    assert "apt install bubblewrap" in done.stderr
