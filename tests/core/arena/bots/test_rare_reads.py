"""A file counts even if the bot asks for it only later than any trial plays, by whatever means."""

import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from commune.core import InputError, JobError, run
from tests.cli.league.leagues import add, new
from tests.cli.running import commune, write_bot
from tests.core.arena.bots.projects import commit, write
from tests.core.arena.bots.test_changes import BOT, IN_C

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of such reads")

READING = {
    "python": "open(path).close()",
    "a C library": "self.read(path)",
    "a program": "os.system(f'cat {path} >/dev/null 2>&1')",
}
WAYS = READING | {
    "if it exists": "os.path.exists(path) and open(path).close()",
    "by a listing": "os.listdir(os.path.dirname(path))",
}
LATE = """
def hand_ended(self, summary):
    if summary.hand_number == 33:  # No trial gets so far.
        path = os.path.join(os.path.dirname(__file__), %r)
        try: %s
        except OSError: pass
"""
LONG = ("--rule", "lives=25")


def late_reader(way, path="../models/w", file="in/bot.py"):
    """The way is a name or a line of code."""
    write({"models/w": "1"})
    return write_bot(Path(file), IN_C + BOT % 0.1 + LATE % (str(path), WAYS.get(way, way)))


def play(*strategies, **options):
    return run(strategies=strategies, rules={"lives": 25}, games=2, jobs=1, **options)


@pytest.mark.parametrize("way", WAYS)
def test_a_revision_does_not_play_on_without_it(way):
    late_reader(way)
    commit({".gitignore": "models"})
    with pytest.raises(InputError, match=f"git does not hold models.* --share {Path.cwd()}/models"):
        play("in/bot.py@main", "odds")


@pytest.mark.parametrize("path", ["../../models/w", "{}/models/w"], ids=["relative", "absolute"])
def test_nor_with_todays_from_outside_the_repository_unless_that_is_lent(path):
    late_reader("a C library", path.format(Path.cwd()), "project/in/bot.py")
    commit({}, cwd="project")
    with pytest.raises(InputError, match=f"--share {Path.cwd()}/models/w"):
        play("project/in/bot.py@main", "odds")
    assert not play("project/in/bot.py@main", "odds", share=["models/w"]).faults


@pytest.mark.parametrize("way", ["python", "a C library"])
def test_nor_with_one_that_is_kept_in_memory(way):
    with tempfile.NamedTemporaryFile(dir="/dev/shm") as model:
        late_reader(way, model.name)
        commit({})
        with pytest.raises(InputError, match=f"--share {model.name}"):
            play("in/bot.py@main", "odds")
        assert not play("in/bot.py@main", "odds", share=[model.name]).faults


@pytest.mark.parametrize("way", WAYS)
def test_nor_does_a_leagues_copy_until_it_is_included(way):
    new("-s", late_reader(way), "-s", "odds", *LONG)
    error = commune("league", "play", "l.db", "-n", 2, "-j", 1, status=2).stderr
    assert "models" in error
    assert "was not copied" in error
    if way == "a C library":
        write({"in/entrant.toml": 'main = "bot.py"\ninclude = ["../models/w"]'})
        assert add("bot=in/entrant.toml") == [("bot", 2, "added")]
        commune("league", "play", "l.db", "-n", 2, "-j", 1)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_nor_does_a_bot_in_the_sandbox():
    with pytest.raises(InputError, match="needs models/w, which the sandbox does not show"):
        play(late_reader("a C library"), "odds", sandbox=True)


@pytest.mark.parametrize("way", list(READING)[1:])
def test_resume_notices_its_change_and_no_other(way):
    job = ["resume", "r.db", "-n", 4, "-j", 1]
    commune("run", "-s", late_reader(way), "-s", "odds", *LONG, "-n", 2, "-j", 1, "--out", "r.db")
    write({"models/w": "2"})
    assert "models/w" in commune(*job, status=2).stderr
    write({"models/w": "1", "models/other": ""})
    commune(*job)


def test_resume_notices_one_that_was_not_there_when_the_bot_asked():
    bot = late_reader("if it exists", "../models/new")
    commune("run", "-s", bot, "-s", "odds", *LONG, "-n", 2, "-j", 1, "--out", "r.db")
    write({"models/new": ""})
    assert "models/new" in commune("resume", "r.db", "-n", 4, "-j", 1, status=2).stderr


@pytest.mark.parametrize("way", ["a C library", "if it exists"])
def test_so_does_a_league(way):
    new("-s", late_reader(way, "new"), "-s", "odds", *LONG)
    commune("league", "play", "l.db", "-n", 2, "-j", 1)
    write({"in/other": ""})
    assert add("in/bot.py") == [("bot", 1, "unchanged")]
    write({"in/new": "1"})
    assert add("in/bot.py") == [("bot", 2, "added")]


def test_a_league_notices_its_change_at_an_absolute_path(tmp_path_factory):
    (model := tmp_path_factory.mktemp("store") / "latest").write_text("1")
    new("-s", late_reader("a program", model), "-s", "odds", *LONG)
    commune("league", "play", "l.db", "-n", 2, "-j", 1)
    model.write_text("2")
    assert "latest" in commune("league", "play", "l.db", "-n", 2, status=2).stderr
    assert add("in/bot.py") == [("bot", 2, "added")]


@pytest.mark.parametrize("isolate", [False, True])
def test_a_rivals_read_is_not_taken_for_the_revisions(isolate):
    write_bot(Path("old.py"), BOT % 0.2)
    commit({".gitignore": "models"})
    rivals = [late_reader("a program", file="a.py", path="models/w"), late_reader("a C library")]
    assert not play("old.py@main", *rivals, players=2, isolate=isolate).faults


def test_what_a_program_writes_is_no_change_however_it_replaces_the_file():
    save = "os.system('cat in/state >/dev/null; date +%N >in/draft; mv in/draft in/state')"
    write({"in/state": ""})
    bot = write_bot(Path("in/bot.py"), BOT % f"0.1 + 0 * {save}")
    assert "has changed" not in commune("run", "-s", bot, "-n", 2, "-j", 1, "--out", "r.db").stderr
    commune("resume", "r.db", "-n", 4, "-j", 1)


def test_a_far_file_counts_though_it_is_opened_for_writing_too_as_a_database_is(tmp_path_factory):
    (book := tmp_path_factory.mktemp("store") / "book").write_text("1")
    bot = write_bot(Path("bot.py"), BOT % f"0.1 + 0 * os.system(': <> {book}')")
    commune("run", "-s", bot, "-n", 2, "-j", 1, "--out", "r.db")
    book.write_text("2")
    assert str(book) in commune("resume", "r.db", "-n", 4, "-j", 1, status=2).stderr


@pytest.mark.parametrize("name", ["latest/w", ".cache/w"])
def test_a_league_stops_for_a_file_of_the_home_that_has_no_stand_in(name):
    write({"in/v1/w": "1", "in/.cache/w": "1"})
    Path("in/latest").symlink_to("v1")
    new("-s", late_reader("a C library", name), "-s", "odds", *LONG)
    assert f"{name} was not copied" in commune("league", "play", "l.db", "-n", 2, status=2).stderr


def test_a_helper_program_counts_as_a_file_that_is_read():
    late_reader("os.access(path, os.X_OK) and os.system(path)", "solver", "in/asks.py")
    late_reader("__import__('subprocess').run([path])", "solver")
    commit({".gitignore": "solver", "in/solver": "#!/bin/sh"})
    Path("in/solver").chmod(0o755)
    with pytest.raises(InputError, match="git does not hold in/solver"):
        play("in/bot.py@main", "odds")
    new("-s", "in/asks.py", "-s", "odds", *LONG)
    assert "solver was not copied" in commune("league", "play", "l.db", "-n", 2, status=2).stderr


def test_a_new_checkpoint_among_those_that_a_program_has_listed_makes_a_new_version():
    write({"in/models/1.pt": "1"})
    new(
        "-s",
        late_reader("os.system(f'cat $(ls {path}/*.pt | tail -1)')", "models"),
        "-s",
        "odds",
        *LONG,
    )
    commune("league", "play", "l.db", "-n", 2, "-j", 1)
    write({"in/models/notes.md": ""})
    assert add("in/bot.py") == [("bot", 1, "unchanged")]
    write({"in/models/2.pt": "2"})
    assert add("in/bot.py") == [("bot", 2, "added")]


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
@pytest.mark.parametrize(
    ("use", "name"),
    [("open(os.path.expanduser('~/.shark/w'))", ".shark/w"), ("open(path, 'r+')", "in/w")],
    ids=["in the user's home", "for update"],
)
def test_the_sandbox_refuses_a_bot_that_cannot_have_its_file_there(use, name, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    write({name: "1"})
    with pytest.raises(InputError, match=f"needs {name}, which the sandbox does not show"):
        play(late_reader(use, "w"), "odds", sandbox=True)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_a_file_that_the_sandbox_only_shows_is_not_the_bots():
    write({"in/w": "1", "in/notes.txt": ""})
    bot = late_reader("a C library", "w")
    commune("run", "-s", bot, "-s", "odds", *LONG, "-n", 2, "-j", 1, "--sandbox", "--out", "r.db")
    write({"in/notes.txt": "unrelated"})
    commune("resume", "r.db", "-n", 4, "-j", 1)
    write({"in/w": "2"})
    assert "in/w" in commune("resume", "r.db", "-n", 6, status=2).stderr


@pytest.mark.parametrize("value", ["models/w", "models", "~/models", ".", ".."])
def test_an_isolated_bot_does_not_play_on_without_the_data_that_a_variable_names(
    value, monkeypatch
):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    monkeypatch.setenv("WEIGHTS", value)
    bot = late_reader("os.getenv('WEIGHTS')")
    with pytest.raises(InputError, match=r"bot: it looks for files by \$WEIGHTS"):
        play(bot, "odds", isolate=True)
    write_bot(bot, BOT % 0.1 + "at_import = os.getenv('WEIGHTS')")
    with pytest.raises(InputError, match=r"\$WEIGHTS"):
        play(bot, "odds", isolate=True)


def test_but_it_may_ask_for_a_secret_or_for_a_setting_of_its_tools(monkeypatch):
    values = {"KEY": "k" * 300, "EMPTY": "", "PWD": str(Path.cwd()), "SHELL": "/bin/sh"}
    values |= {"OLDPWD": "..", "CONDA_PREFIX": sys.prefix, "PYTHONSTARTUP": "models/w"}
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    bot = late_reader(f"assert not any(map(os.getenv, {list(values)}))")
    assert not play(bot, "odds", isolate=True).faults


def test_a_revision_makes_its_own_lock_and_its_databases_journal():
    use = "open(path, 'a+'); __import__('sqlite3').connect(path + '.db').execute('SELECT * FROM t')"
    late_reader(use, "book")
    with closing(sqlite3.connect("in/book.db")) as book:
        book.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x)")
    commit({})
    write({"in/book": "", "in/book.db-wal": "", "in/book.db-shm": "index"})
    assert not play("in/bot.py@main", "odds").faults


def test_a_run_stops_before_it_keeps_games_of_a_model_that_was_retrained_meanwhile():
    write({"w": "0.1"})
    bot = write_bot(Path("bot.py"), BOT % "open('w').read()")

    def retrain(played, _):
        if played:
            write({"w": "0.25"})

    with pytest.raises(JobError, match="w has changed since bot first read it"):
        run(strategies=[bot, "odds"], games=10**6, jobs=1, progress=retrain)
