"""No output destroys an input, or anything else that we did not write, unless forced."""

import os
import socket
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from commune.cli.main import main
from commune.core import InputError, JobError, run
from commune.core.arena.runner.cluster import link
from tests.cli.running import commune, commune_json, write_bot
from tests.libraries import distributed  # noqa: F401 (a test here makes commune import it)

BOT = """
import helper
shy: bool = False
WEIGHT = open("weights").read()
def bid(self, view): return view.min_bid if view.last_bid is None else CHALLENGE
"""
QUICK = "-j 1 -v house.toml"
WRITERS = {
    f"run -s bot.py -n 2 {QUICK} --out": ["bot.py", "helper.py", "weights", "house.toml"],
    "run job.toml -j 1 --out": ["job.toml", "base.toml"],
    f"compare bot.py caller -n 2 {QUICK} --undecided pass --junit": ["bot.py", "link.py"],
    f"compare caller bot.py -n 2 {QUICK} --undecided pass --out": ["hard.py"],
    f"check bot.py {QUICK} --junit": ["bot.py"],
    f"snapshot record bot.py -n 1 {QUICK} --out": ["bot.py", "weights"],
    "snapshot check bot.snap -j 1 --junit": ["bot.snap", "helper.py"],
    f"tune bot.py -n 2 --trials 2 {QUICK} --out": ["bot.py"],
    "report run.db --html": ["run.db", "./sub/../run.db"],
    "export run.db --out": ["run.db"],
}


def invoke(words):
    return CliRunner().invoke(main, words.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def project(own_folder):
    write_bot(Path("bot.py"), BOT)
    files = {"helper.py": "X = 1", "weights": "1", "base.toml": 'extends = "commune"\nlives = 1'}
    files |= {"house.toml": 'extends = "base.toml"', "precious": "mine"}
    files["job.toml"] = 'strategies = ["bot.py"]\nvariants = ["house.toml"]\ngames = 2'
    for name, text in files.items():
        Path(name).write_text(text)
    Path("link.py").symlink_to("bot.py")
    Path("hard.py").hardlink_to("bot.py")
    Path("sub").mkdir()


def make_input_of(command):
    if "run.db" in command:
        run("job.toml", jobs=1, out="run.db")
    if "bot.snap" in command:
        assert invoke(f"snapshot record bot.py -n 1 {QUICK} --out bot.snap").exit_code == 0


@pytest.mark.parametrize("command", WRITERS)
def test_an_input_is_never_replaced_and_a_strangers_file_only_by_force(command):
    make_input_of(command)
    for target in [*WRITERS[command], "precious"]:
        before = Path(target).read_bytes()
        done = invoke(f"{command} {target}{' --force' * (target != 'precious')}")
        assert (done.exit_code, Path(target).read_bytes()) == (2, before), target
    assert "--force" in done.stderr
    assert invoke(f"{command} precious --force").exit_code in (0, 1)
    assert Path("precious").read_bytes() != b"mine"


@pytest.mark.parametrize("command", [one for one in WRITERS if one.endswith("--junit")])
def test_last_times_junit_file_is_written_again_with_times(command):
    make_input_of(command)
    for _ in range(2):
        assert invoke(f"{command} out/junit.xml").exit_code in (0, 1)
    cases = list(ElementTree.parse("out/junit.xml").iter("testcase"))
    assert cases
    assert all(float(case.get("time")) >= 0 for case in cases)


def test_an_output_is_checked_before_any_game_is_played():
    done = invoke("compare bot.py caller -j 1 --junit precious")
    assert (done.exit_code, done.stdout, Path(".commune").exists()) == (2, "", False)
    assert "a file of its own" in invoke("compare bot.py caller --out x --junit ./x").stderr


def test_an_old_run_stays_until_the_new_one_can_start(monkeypatch):
    monkeypatch.setattr(link, "CONNECT_SECONDS", 0.1)
    make_input_of("run.db")
    before = Path("run.db").read_bytes()
    job = {"strategies": ["caller"], "out": "run.db", "force": True}
    for mistake in [{"cluster": "typo"}, {"jobs": 0}, {"variants": ["holdme"]}]:
        with pytest.raises(InputError):
            run(**job, **mistake)
    with pytest.raises(JobError, match="no Dask scheduler"), socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # It never listens.
        run(**job, cluster=f"127.0.0.1:{ours.getsockname()[1]}")
    assert Path("run.db").read_bytes() == before


def test_a_link_and_a_mode_outlast_the_file_and_a_device_is_written_to():
    make_input_of("run.db")
    Path("page.html").touch(0o640)
    Path("latest.html").symlink_to("page.html")
    assert invoke("report run.db --html latest.html").exit_code == 0
    assert Path("latest.html").is_symlink()
    assert (Path("page.html").stat().st_mode & 0o777, Path("page.html").read_text()[:2]) == (
        0o640,
        "<!",
    )
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    commune("export", "run.db", "--out", "pipe")
    assert os.read(reader, 5) == b"game,"
    os.close(reader)


def test_a_comparisons_stored_run_ends_at_its_verdict_for_any_jobs():
    stored = []
    for jobs in (1, 2):
        verdict = commune_json("compare", "odds", "random", "-s", "honest", "-j", jobs)
        stored.append(commune_json("report") | {"timing": None})
        assert stored[-1]["games"] == verdict["games"]
    assert stored[0] == stored[1]


def test_the_reproduce_line_of_a_comparison_has_its_options():
    options = "--score place --move-timeout 7.0 --isolate"
    invoke(f"compare bot.py caller -n 2 -j 1 {options} --out duel.db")
    invoke("report duel.db --html duel.html")
    page = Path("duel.html").read_text()
    assert all(option in page for option in ("--score place", "--move-timeout 7.0", "--isolate"))


def test_one_of_anything_is_singular():
    text = invoke("run -s caller -n 1 -p 2 -v holdem --rule max_hands=1 --rule stack=10").stdout
    assert "1 game, 1 hand," in text
