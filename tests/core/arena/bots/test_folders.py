"""Which files of a folder are imported, and which classes in them are entrants."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from commune.core import InputError, run
from tests.cli.running import HEADER, commune, commune_json, write_bot

PLAYS = "def bid(self, view): return view.min_bid if view.last_bid is None else CHALLENGE"
CLASS = f"{HEADER}class Bot(Strategy):\n    {PLAYS}\n"
IMPORT_RUN = "from commune.core import run\n"
RAN = "\nopen('ran', 'w').close()\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def statuses(*strategies, **options):
    result = run(strategies=strategies, games=8, jobs=1, **options)
    assert not [row for row in result.leaderboard if row.faults]
    return {row.strategy: row.status for row in result.leaderboard}


@pytest.mark.parametrize(
    "script",
    [
        "import json",
        "from bot import Bot\nbot = Bot()\nScores = dict(a=Bot)",
        "import bot, numpy\nclass Table(numpy.ndarray):\n    def draw(self): pass",
        "from bot import *\nclass Stats(Exception): pass",
        "from commune.core import run, Strategy\nResult = print(run)",
        "def train():\n    class Row: pass\n    return Row\ntable = train()",
        f"{HEADER}if __name__ == '__main__':\n    class Demo(Strategy):\n        {PLAYS}",
    ],
)
def test_a_script_that_can_hold_no_strategy_is_never_run(script):
    write({"class/bot.py": CLASS, "class/train.py": script + RAN})
    assert statuses("class", strict=True) == {"bot": "played"}
    assert not Path("ran").exists()


WRAP = "def wrap(cls):\n    class Inner(cls): pass\n    return Inner\n"
MAKE = f"{HEADER}def make():\n    class Made(Strategy):\n        {PLAYS}\n    return Made\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}{WRAP}@wrap\nclass Mine(Strategy):\n    {PLAYS}",
        f"{HEADER}from tools import wrap\n@wrap\nclass Mine(Strategy):\n    {PLAYS}",
        f"{MAKE}Mine = make()",
        "import tools\nMine = tools.make()",
        "from tools import *\nmine = make()\nalias = mine",
        "from commune.strategies.odds import Odds\nclass Mine(Odds):\n    doubt = 0.1",
        "from commune.strategies import odds\nMine = type('Mine', (odds.Odds,), {})",
        "import commune.strategies.odds\nclass Mine(commune.strategies.odds.Odds): pass",
        "from tools import make\ntry:\n    class Mine(make()): pass\nfinally: pass",
    ],
)
def test_a_class_is_found_however_it_is_made(text):
    write({"class/mine.py": text, "class/tools.py": MAKE + WRAP})
    assert statuses("class", strict=True) == statuses("class/mine.py") == {"mine": "played"}


@pytest.mark.parametrize("line", ["from .bot import Bot", "from pack.bot import Bot"])
def test_a_package_that_re_exports_its_bot_gives_one_row(line):
    bot = "from pack.settings import X\n" + CLASS
    write({"class/pack/__init__.py": line, "class/pack/bot.py": bot})
    write({"class/pack/settings.py": "X = 1"})
    assert statuses("class", strict=True) == {"bot": "played"}
    assert statuses("me=class/pack/__init__.py") == {"me": "played"}


def test_a_file_that_spells_out_one_class_is_that_class_when_named_alone():
    write({"one.py": f"{CLASS}{WRAP}Other = wrap(Bot)"})
    assert statuses("one.py") == {"one": "played"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"class/ab_test.py": CLASS}, "named like a test"),
        ({"class/ann/bot.py": "def bid(view):\n    return None\n"}, "holds no class"),
        ({"class/ann/bot.py.txt": CLASS}, "holds no class"),
        ({"class/ann/bot.ipynb": '{"cells": ["class Bot(Strategy):"]}'}, "holds no class"),
        ({"class/front.py": "from no_such_library import Bot\n"}, "no_such_library"),
        ({"class/shy.py": CLASS.replace("Bot", "_Bot")}, "private"),
        ({"class/poker.py": CLASS.replace("def bid", "def bet")}, "plays none"),
        (
            {"class/base.py": f"1 / 0\n{CLASS}", "class/late.py": f"{CLASS}def f(): import base"},
            "ZeroDivisionError",
        ),
    ],
)
def test_whoever_is_left_out_has_a_row_and_stops_a_strict_run(files, message):
    write({"class/good.py": CLASS, **files})
    assert [status for status in statuses("class").values() if status != "played"]
    with pytest.raises(InputError, match=message):
        statuses("class", strict=True)


def test_a_real_test_is_passed_over_and_a_linked_folder_is_not():
    write({"class/test_bot.py": f"{CLASS}def test_it(): pass{RAN}", "elsewhere/far.py": CLASS})
    Path("class/far").symlink_to("../elsewhere")
    Path("class/loop").symlink_to(".")
    assert statuses("class", strict=True) == {"far": "played"}
    assert not Path("ran").exists()


def test_a_strategy_that_starts_a_tournament_as_it_is_imported_is_told_of_the_main_guard():
    write({"eager.py": f"{CLASS}{IMPORT_RUN}run(strategies=[Bot], games=1, jobs=1)"})
    assert "__main__" in commune("run", "-s", "eager.py", "-n", 1).stderr
    report = commune("check", "eager.py", status=3).stdout
    assert "__main__" in report
    assert "unseeded" not in report
    write({"self.py": f"{CLASS}{IMPORT_RUN}run(strategies=[__file__], games=1, jobs=1)"})
    assert "__main__" in commune("run", "-s", "self.py", status=2).stderr


def test_a_script_that_workers_must_import_is_told_of_the_main_guard():
    write_bot(Path("script.py"), f"{PLAYS}\n{IMPORT_RUN}run(strategies=['odds'], games=1)")
    spawning = os.environ | {"COMMUNE_START_METHOD": "spawn"}
    done = subprocess.run(
        [sys.executable, "script.py"], env=spawning, capture_output=True, text=True
    )
    assert 'starts the job under `if __name__ == "__main__":`' in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    "text", ["import kit\nMine = kit.make()", "from kit import Bot\nclass Mine(Bot): pass"]
)
def test_a_class_from_a_library_that_is_built_on_commune_is_found(text, monkeypatch):
    write({"site/kit.py": CLASS + MAKE, "class/mine.py": text})
    write({"class/train.py": f"import kit\nscores = kit.make(){RAN}"})
    monkeypatch.syspath_prepend(Path("site").resolve())
    assert statuses("class", strict=True) == {"mine": "played"}
    assert not Path("ran").exists()


def test_an_import_that_uses_up_the_descriptors_fails_alone():
    hog = "import os, resource\nresource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))\n"
    Path("class").mkdir()
    Path("class/a.py").write_text(f"{CLASS}\n{hog}while True: os.dup(0)\n")
    Path("class/b.py").write_text(CLASS)
    result = commune_json("run", "-s", "class", "-s", "random", "-n", 2, "-j", 1)
    assert result["games"] == 2 and {fault["strategy"] for fault in result["faults"]} <= {"a"}
