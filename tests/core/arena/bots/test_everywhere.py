"""Every kind of bot makes the same moves wherever it plays, and its data goes along."""

import importlib
import json
import shutil
import sys
from contextlib import chdir
from functools import partial
from pathlib import Path

import pytest
from attrs import evolve

from commune.core import InputError, compare, run
from commune.core.arena.bots.sources import names
from commune.core.arena.jobs.league.members import new_league
from commune.core.arena.jobs.playing import Director, play
from commune.core.arena.options import Execution
from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.planner import plan_run
from commune.core.arena.process import sandbox
from commune.core.arena.results.summary import summarise
from commune.core.arena.runfile.writer import create_run
from commune.core.arena.runner.cluster import bundle
from commune.core.inputs import installed
from tests.cli.league import leagues
from tests.cli.running import HEADER
from tests.core.arena.bots.projects import commit, write

pytestmark = pytest.mark.usefixtures("short_trials")

# Each folds whenever it can if it finds its data, and otherwise quietly calls.
PYTHON = f"""{HEADER}
class Bot(Strategy):
    def bet(self, view):
        return FOLD if os.path.exists(os.path.dirname(__file__) + "/data/fold") else CALL
"""
SHELL = """read l; echo '{"protocol": 1, "decisions": ["bet"]}'
m=call; test -e data/fold && m=fold
while read l; do case $l in *'"view"'*) echo '{"move": "'$m'"}';; *) echo {};; esac; done
"""
C = r"""#include <stdio.h>
#include <string.h>
#include "move.h"
int main(void) {
    static char line[1 << 16];
    const char *move = fopen("data/fold", "r") ? MOVE : "call";
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"hello\"")) puts("{\"protocol\": 1, \"decisions\": [\"bet\"]}");
        else printf(strstr(line, "\"view\"") ? "{\"move\": \"%s\"}\n" : "{}\n", move);
        fflush(stdout);
    }
}
"""
FOREIGN = """import os
from pypokerengine.players import BasePokerPlayer
class Bot(BasePokerPlayer):
    def declare_action(self, actions, cards, state):
        if os.path.exists(os.path.dirname(__file__) + "/data/fold") and actions[1]["amount"]:
            return "fold", 0
        return "call", actions[1]["amount"]
"""
FOREIGN += "".join(
    f"    def receive_{name}_message(self, *_): pass\n"
    for name in ("game_start", "round_start", "street_start", "game_update", "round_result")
)
BUILT = {
    "entrant.toml": 'run = "./bot"\nbuild = "make bot"',
    "bot.c": C,
    "move.h": '#define MOVE "fold"',
}
# Clients, which find their port last. Each folds at its turn: the first of a heads-up hand.
CLIENT = """exec 3<>/dev/tcp/127.0.0.1/${{!#}}; {hello}
m={call}; test -e data/fold && m={fold}
while read -r l <&3; do l=${{l%$'\\r'}}; case $l in {cases} esac; done
"""
ACPC = CLIENT.format(
    hello="echo VERSION:2.0.0 >&3", call="c", fold="f", cases='*) echo "$l:$m" >&3;;'
)
MIT = CLIENT.format(
    hello="", call="C", fold="F", cases="Q) exit;; *P0*H*,??) echo $m >&3;; *) echo K >&3;;"
)
POINTS = "shy = 'shy.bot:Bot'"
# By label: how it is entered, and the files of its folder.
KINDS = {
    "file": ("in/file/bot.py", {"bot.py": PYTHON}),
    "module": ("module.bot:Bot", {"module/__init__.py": "", "module/bot.py": PYTHON}),
    "name": (
        "shy",
        {
            "pyproject.toml": f"[project.entry-points.'commune.strategies']\n{POINTS}",
            "entrant.toml": 'main = "shy"',
            "src/shy/__init__.py": "",
            "src/shy/bot.py": PYTHON,
        },
    ),
    "pypokerengine": ("pypokerengine:in/pypokerengine/bot.py", {"bot.py": FOREIGN}),
    "pokerbots": (
        "pokerbots:in/pokerbots",
        {"commands.json": '{"build": [], "run": ["bash", "bot.sh"]}', "bot.sh": MIT},
    ),
}
DESCRIBED = {
    "described file": {"entrant.toml": 'main = "bot.py"', "bot.py": PYTHON},
    "described module": {"entrant.toml": 'main = "folder:Bot"', "folder.py": PYTHON},
    "program": {"entrant.toml": 'run = "sh bot.sh"', "bot.sh": SHELL},
    "acpc": {"entrant.toml": 'main = "acpc:bash bot.sh"', "bot.sh": ACPC},
    **({"built": BUILT} if shutil.which("cc") else {}),
}
KINDS |= {kind: (f"in/{kind}/entrant.toml", files) for kind, files in DESCRIBED.items()}
ENTRIES = [f"{kind}={entry}" for kind, (entry, _) in KINDS.items()]
RULES = {"mode": "cash", "hands": 2, "stack": 400, "blinds": "1/2"}
TABLE = {"variants": ["holdem"], "rules": RULES, "players": 2}
needs_compiler = pytest.mark.skipif(
    not (shutil.which("cc") and shutil.which("make")), reason="needs a C compiler"
)


def result_of(**options):
    return run(**TABLE, **{"games": 2, "jobs": 1} | options).to_json()


@pytest.fixture
def bots(monkeypatch):
    """Each in its own folder of `in`. The module and the name are installed as editable."""
    for kind, (_, files) in KINDS.items():
        home = Path("in", kind, max(files, key=lambda name: "bot." in name)).parent
        write({f"in/{kind}/{name}": text for name, text in files.items()})
        write({home / "data/fold": "", f"in/{kind}/.env": "KEY=secret"})
    points = f"[commune.strategies]\n{POINTS.replace(chr(39), '')}"
    write({"site-packages/shy-1.dist-info/entry_points.txt": points})
    for folder in ("site-packages", "in/module", "in/name/src"):
        monkeypatch.syspath_prepend(Path(folder).resolve())
    forget_installed()
    yield
    forget_installed()


def forget_installed():
    importlib.invalidate_caches()
    for known in (installed._entry_points, names._installed, names.known_names, sandbox._python):
        known.cache_clear()


def remove_all():
    for folder in ("in", "site-packages", ".cache"):
        shutil.rmtree(folder)
    forget_installed()


def in_a_run(**options):
    return result_of(**{"strategies": ENTRIES, "gauntlet": "file", "games": 20} | options)


def at_a_revision():
    commit({".gitignore": ".cache\n.env"})
    for data in list(Path("in").rglob("data")):
        shutil.rmtree(data)
    return in_a_run(strategies=[f"{one}@main" for one in ENTRIES])


def in_a_league():
    new_league(Path("l.db"), read_config(None, TABLE | {"strategies": ENTRIES}), print)
    assert b"KEY=secret" not in map(Path.read_bytes, Path(".cache/commune/contents").iterdir())
    remove_all()
    return leagues.play(40)


def on_another_machine():
    """What a cluster's worker does with a plan, apart from Dask."""
    plan = plan_run(
        read_config(None, TABLE | {"strategies": ENTRIES, "gauntlet": "file", "games": 20})
    )
    with create_run(None, plan) as writer:
        arrived = bundle.unpack(bundle.pack(plan), Path("far").resolve())
        remove_all()
        (director := Director(writer.stored())).plan = arrived.plan
        with chdir(arrived.folder):
            bundle.require_same_play(arrived)
            play(writer, Execution(jobs=1), director)
        result = summarise(writer.stored()).to_json()
    with chdir(arrived.folder):
        shutil.rmtree("in/program/data")
        trials = {at: one for at, one in arrived.trials.items() if plan.labels[at] == "program"}
        with pytest.raises(RuntimeError, match="program does not play there as it does here"):
            bundle.require_same_play(evolve(arrived, trials=trials))
    return result


PLACES = {
    "run": in_a_run,
    "revision": at_a_revision,
    "league": in_a_league,
    "entrants": partial(in_a_run, strategies=[], entrants="in"),
    "sandbox": partial(in_a_run, sandbox=True),
    "entrants in the sandbox": partial(in_a_run, strategies=[], entrants="in", sandbox=True),
    "cluster": on_another_machine,
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs bash and bubblewrap")
@pytest.mark.parametrize(
    "place", [pytest.param(one, marks=[pytest.mark.slow] * ("sandbox" in one)) for one in PLACES]
)
def test_every_kind_of_bot_plays_with_its_data(place, bots):
    """One that lacks it calls, and so takes part in a pot."""
    result = PLACES[place]()
    assert result["faults"] == []
    played = result["variants"]["holdem"]["stats"]["strategies"]
    assert {label: played[label]["vpip"] for label in played} == dict.fromkeys(KINDS, 0)


@needs_compiler
def test_a_c_bot_is_built_afresh_and_gated_against_its_history():
    files = BUILT | {"data/fold": "", "move.h": '#define MOVE "call"', ".gitignore": "bot"}
    commit({f"c/{name}": text for name, text in files.items()})
    write({"c/move.h": '#define MOVE "fold"'})
    Path("c/bot").write_bytes(b"\0 a stale program, which make would take to be up to date")
    Path("c/bot").chmod(0o755)
    duel = {"variants": ["holdem"], "players": 2, "jobs": 1, "elo0": -150}
    result = compare("c/entrant.toml", "c/entrant.toml@main", **duel)
    assert (result.verdict, result.candidate, result.baseline) == ("fail", "c", "c@main")
    write({"c/move.h": "#error broken"})
    with pytest.raises(InputError, match=r"(?s)make bot.* failed.*broken"):
        result_of(strategies=["c/entrant.toml"])


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a program opens")
@pytest.mark.parametrize("data", ["../fold", "{}/b/fold"], ids=["beside", "absolute"])
def test_a_program_that_reached_outside_its_revision_is_refused(data, tmp_path):
    old = SHELL.replace("test -e data/fold", f"grep -qs . {data.format(tmp_path)}")
    commit({"b/entrant.toml": 'run = "sh bot.sh"', "b/bot.sh": old, "b/fold": "yes"}, cwd="b")
    write({"b/bot.sh": SHELL, "fold": "yes"})
    with pytest.raises(InputError, match=r"looked in vain for fold|fold is in the working tree"):
        result_of(strategies=["b/entrant.toml@main"])


@pytest.mark.parametrize("data", [".fold", "../fold"])
def test_a_built_bot_that_lacks_a_file_is_refused_until_it_is_included(data):
    settings = 'run = "sh bot.sh"\nbuild = "cp source bot.sh"\n'
    source = SHELL.replace("test -e data/fold", f"grep -qs . {data}")
    write({"b/entrant.toml": settings, "b/source": source, f"b/{data}": "yes"})
    with pytest.raises(InputError, match="include"):
        result_of(strategies=["b/entrant.toml"])
    write({"b/entrant.toml": f"{settings}include = {json.dumps([data])}"})
    result = result_of(strategies=["b/entrant.toml"])
    assert result["variants"]["holdem"]["stats"]["strategies"]["b"]["vpip"] == 0


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ("exec:sh bot", SHELL.replace("data/fold", ".fold")),
        ("bot.py", PYTHON.replace("/data/fold", "/.fold")),
    ],
    ids=["program", "python"],
)
def test_a_hidden_file_that_the_sandbox_withholds_is_refused(entry, code):
    write({entry.split()[-1]: code, ".fold": ""})
    with pytest.raises(InputError, match=r"sandbox.*include"):
        result_of(strategies=[entry], sandbox=True)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ("", "give one of main"),
        ('main = "bto.py"', 'Did you mean "bot.py"'),
        ('main = "../other.py"', "not in this folder"),
        ('main = "odds"', "a file, a module or"),
        ('main = "bot.py"\ninclude = ["*.pt"]', "no such file"),
        ('mian = "bot.py"', '"main"'),
    ],
)
def test_a_mistake_in_the_settings_is_named(settings, reason):
    write({"b/entrant.toml": settings, "b/bot.py": PYTHON, "other.py": PYTHON})
    with pytest.raises(InputError, match=reason):
        result_of(strategies=["b/entrant.toml"])
