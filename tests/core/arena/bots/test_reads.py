"""A strategy is also the files that it reads."""

from pathlib import Path

import pytest

from tests.cli.running import commune, write_bot

PLAY = "return view.min_bid if view.last_bid is None else CHALLENGE"
BODIES = {
    "at import": (f"WEIGHT = open('data/w.txt').read()\ndef bid(self, view): {PLAY}", "w.txt"),
    "in play": (f"def bid(self, view): open('data/w.txt').read(); {PLAY}", "w.txt"),
    "through sys.path": (
        f"def bid(self, view): sys.path.append('data'); import helper; {PLAY}",
        "helper.py",
    ),
}


@pytest.fixture(autouse=True)
def data(own_folder):
    Path("data").mkdir()
    for name in ("w.txt", "helper.py"):
        Path("data", name).write_text("1")


@pytest.mark.parametrize("isolate", [[], ["--isolate"]], ids=["shared", "isolated"])
@pytest.mark.parametrize("when", BODIES)
def test_resume_names_a_changed_file_and_goes_on_once_it_is_back(when, isolate):
    body, name = BODIES[when]
    commune("run", "-s", write_bot(Path("bots/bot.py"), body), "-n", 1, "-j", 1, *isolate)
    Path("data", name).write_text("2")
    assert f"data/{name}" in commune("resume", "-n", 2, status=2).stderr
    Path("data", name).write_text("1")
    commune("resume", "-n", 2, "-j", 1)


def test_a_log_is_no_change_even_if_the_strategy_reads_it_back():
    logs = "print(view.seat, file=open('log', 'a'), flush=True); open('log').read()"
    commune("run", "-s", write_bot(Path("bot.py"), f"def bid(self, view): {logs}; {PLAY}"), "-n", 1)
    Path("log").write_text("cleared")
    assert "has changed" not in commune("resume", "-n", 2, "-j", 1).stderr


def test_a_file_that_was_looked_for_and_has_since_appeared_is_a_change():
    body = f"try: open('settings')\nexcept OSError: pass\ndef bid(self, view): {PLAY}"
    commune("run", "-s", write_bot(Path("bot.py"), body), "-n", 1)
    Path("settings").touch()
    assert "settings" in commune("resume", "-n", 2, status=2).stderr


def test_a_study_does_not_go_on_with_other_data():
    body = f"shy: bool = False\n{BODIES['in play'][0]}"
    job = ["tune", write_bot(Path("bot.py"), body), "-n", 2, "-j", 1, "--trials"]
    commune(*job, 2)
    Path("data/w.txt").write_text("2")
    assert "changed since the study began: data/w.txt" in commune(*job, 4, status=2).stderr


def test_a_strategy_may_read_thousands_of_files():
    for number in range(4000):
        Path("data", f"{number:0240}").touch()
    body = "for name in os.listdir('data'): open(f'data/{name}').close()\n"
    body += f"def bid(self, view): {PLAY}"
    commune("run", "-s", write_bot(Path("bot.py"), body), "-n", 1, "-j", 1)
    Path("data", f"{3999:0240}").write_text("new")
    commune("resume", "-n", 2, status=2)


def run_with(line):
    bot = write_bot(Path("bot.py"), f"import glob, pathlib\n{line}\ndef bid(self, view): {PLAY}")
    commune("run", "-s", bot, "-n", 1, "-j", 1, "--out", "data/run.db")


def resume(status=0):
    return commune("resume", "data/run.db", "-n", 2, "-j", 1, status=status).stderr


def test_a_link_that_leads_to_other_data_is_a_change():
    Path("latest").symlink_to("data/w.txt")
    run_with("open('latest').read()")
    Path("data/new.txt").write_text("2")
    Path("latest").unlink()
    Path("latest").symlink_to("data/new.txt")
    assert "latest" in resume(status=2)


@pytest.mark.parametrize(("use", "status"), [("read()", 2), ("write('0')", 0)])
def test_a_file_opened_for_update_is_data_unless_it_is_written(use, status):
    run_with(f"with open('data/w.txt', 'r+') as file: file.{use}")
    Path("data/w.txt").write_text("2")
    assert ("w.txt" in resume(status)) == bool(status)


@pytest.mark.parametrize("search", ["glob.glob('data/*')", "list(pathlib.Path('data').glob('*'))"])
def test_a_new_match_for_a_glob_is_a_change_but_the_run_and_a_log_are_not(search):
    run_with(search)
    Path("data/x.txt").touch()
    assert "data/*" in resume(status=2)
    Path("data/x.txt").rename("data/x.log")
    assert "has changed" not in resume()


def test_a_glob_that_matches_what_the_strategy_writes_is_no_change():
    run_with("glob.glob('data/*.txt'); open(f'data/{time.time_ns()}.txt', 'w').close()")
    assert "has changed" not in resume()


def test_a_rival_that_leaves_no_open_files_does_not_make_a_source_look_changed():
    limit = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (3, 3))"
    rival = write_bot(Path("rival.py"), f"def bid(self, view): {limit}; {PLAY}")
    bot = write_bot(Path("bot.py"), BODIES["in play"][0])
    done = commune("run", "-s", bot, "-s", rival, "-n", 100, "-j", 1)
    assert "has changed" not in done.stderr
