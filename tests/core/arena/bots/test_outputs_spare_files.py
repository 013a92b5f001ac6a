"""No output replaces a strategy's file, even with --force."""

import sys
from pathlib import Path

import pytest

from tests.cli.running import commune, write_bot

BOT = """
shy: bool = False
def bid(self, view):
    open(%s).read()
    return view.min_bid if view.last_bid is None else CHALLENGE
"""
JOBS = {
    "run": "run -s bot.py -n 2 -j 1 --out",
    "compare": "compare bot.py honest -n 2 -j 1 --junit",
    "snapshot": "snapshot record bot.py -n 1 --out",
    "tune": "tune bot.py -n 2 -j 1 --trials 2 --out",
}
COMPUTED = "'t' + '.txt'"


@pytest.fixture(autouse=True)
def data(own_folder):
    Path("t.txt").write_text("1")


def assert_refused(job, name):
    before = Path(name).read_bytes()
    assert "Choose another name" in commune(*job.split(), name, "--force", status=2).stderr
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize("job", JOBS)
def test_data_that_is_read_only_in_play_stays(job):
    write_bot(Path("bot.py"), BOT % "'t.txt'")
    assert_refused(JOBS[job], "t.txt")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what a program opens")
@pytest.mark.parametrize("job", ["run", "tune", "snapshot"])
def test_so_does_data_that_no_trial_reaches_whatever_reads_it(job):
    late = "def hand_ended(self, _): self.rules_seen and os.system('cat t.txt >/dev/null')"
    body = BOT.replace("open(%s).read()", "self.rules_seen = view.rules.lives == 2") + late
    write_bot(Path("bot.py"), f"rules_seen = False{body}")
    assert_refused(JOBS[job].replace("--out", "-v commune --rule lives=2 --out"), "t.txt")


def test_an_output_written_after_play_spares_a_file_with_a_computed_name():
    write_bot(Path("bot.py"), BOT % COMPUTED)
    assert_refused(JOBS["compare"], "t.txt")


@pytest.mark.parametrize("name", ["bot.py", "t.txt"])
def test_the_files_of_a_stored_run_stay(name):
    commune("run", "-s", write_bot(Path("bot.py"), BOT % COMPUTED), "-n", 1, "-j", 1, "--record")
    assert_refused("report --html", name)
    assert_refused("export --per hand --out", name)


@pytest.mark.parametrize("job", ["run", "snapshot", "tune"])
def test_an_earlier_output_is_replaced_even_if_the_code_names_it(job):
    write_bot(Path("bot.py"), BOT % "'t.txt'" + "OUT = 'result'")
    commune(*JOBS[job].split(), "result")
    before = Path("result").read_bytes()
    commune(*JOBS[job].split(), "result", "--force", "--seed", 7)
    assert Path("result").read_bytes() != before
