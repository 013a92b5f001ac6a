import os
import sys
import tomllib
from pathlib import Path

from tests.cli import warm
from tests.cli.running import commune, write_bot

PROJECT = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
PLUGIN = PROJECT["entry-points"]["pytest11"]["commune"]
TESTS = """
def test_check(commune):
    commune.check("bot.py", variants="commune", jobs=1)

def test_snapshot(commune):
    commune.snapshot("bot.snap", jobs=1)

def test_compare(commune):
    commune.compare("bot.py", "random", jobs=1)
"""
SOUND = "def bid(self, view): return CHALLENGE if view.last_bid else view.min_bid"


def run_pytest(tests, *options):
    Path("test_bot.py").write_text(tests)
    command = [sys.executable, "-m", "pytest", "-q", "-p", PLUGIN, "test_bot.py", *options]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return warm.run(command, env=environment, imports=("command", "pytest")).stdout


def pin():
    write_bot(Path("bot.py"), SOUND)
    commune("snapshot", "record", "bot.py", "-v", "commune", "-n", 2, "--out", "bot.snap")


def test_each_tool_is_a_one_line_test_that_fails_with_the_commands_report():
    pin()
    assert "3 passed" in run_pytest(TESTS)
    write_bot(Path("bot.py"), "def bid(self, view): return view.min_bid")
    report = run_pytest(TESTS + 'def test_typo(commune): commune.check("odsd")')
    assert "4 failed" in report and "assertions.py" not in report
    for words in ("illegal move in bid()", "old: challenge", "FAULT: bot committed", '"odds"?'):
        assert words in report


def test_an_option_accepts_changed_snapshots(real_launches):
    pin()
    write_bot(Path("bot.py"), SOUND.replace("view.min_bid", "view.legal_bids[1]"))
    assert "1 passed" in run_pytest(TESTS, "-k", "snapshot", "--commune-update")
    commune("snapshot", "check", "bot.snap")


def test_an_unrelated_project_imports_nothing_of_the_product(real_launches):
    unrelated = "import sys\ndef test(): assert not {'commune.core', 'click'} & set(sys.modules)"
    assert "1 passed" in run_pytest(unrelated)
