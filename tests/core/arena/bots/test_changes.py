"""A change that alters play is noticed however the bot reads it, and no other change is."""

import os
import sys
from pathlib import Path

import pytest

from tests.cli.league.leagues import add, new, play, write
from tests.cli.running import commune, write_bot

BOT = """
def __init__(self): self.doubt = float(%s)
def bid(self, view):
    if view.min_bid is None or (view.last_bid and view.odds(view.last_bid) < self.doubt):
        return CHALLENGE
    return view.likeliest_raises()[0]
"""
# Python's own hooks see nothing of this.
IN_C = """
import ctypes
def read(self, name, c=ctypes.CDLL(None), room=ctypes.create_string_buffer(9)):
    descriptor = c.open(name.encode(), 0)
    size = c.read(descriptor, room, 9)
    c.close(descriptor)
    return room.raw[:size] if size > 0 else 0.8
"""
NEWEST = "open(max(os.scandir('in/models'), key=os.path.getmtime)).read()"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads through Linux's C library")


def bot(expression):
    return write_bot(Path("in/bot.py"), IN_C + BOT % expression)


def resume(status):
    return commune("resume", "r.db", "-n", 40, "-j", 1, status=status).stderr


@pytest.mark.parametrize("noise", ["", " + os.urandom(1)[0] / 256"], ids=["steady", "random"])
def test_resume_notices_data_that_only_a_c_library_reads(noise):
    write("in/w", "0.1")
    write("in/notes", "")
    commune("run", "-s", bot(f"float(self.read('in/w')){noise}"), "-n", 8, "-j", 1, "--out", "r.db")
    write("in/w", "0.11")
    assert "in/w" in resume(2)
    write("in/w", "0.1")
    write("in/notes", "unrelated")
    resume(0)


def test_a_study_notices_it_too():
    write("in/w", "0.1")
    file = write_bot(Path("in/bot.py"), IN_C + "shy: bool = False" + BOT % "self.read('in/w')")
    job = ["tune", file, "-n", 2, "-j", 1, "--trials", 2]
    commune(*job)
    write("in/w", "0.11")
    assert "in/w" in commune(*job, status=2).stderr


def test_resume_notices_a_variable_by_playing_stored_blocks_again(monkeypatch):
    commune("run", "-s", bot("os.getenv('DOUBT', 0.1)"), "-n", 8, "-j", 1, "--out", "r.db")
    monkeypatch.setenv("DOUBT", "0.9")
    assert "bot has changed" in resume(2)


def test_a_league_keeps_the_newest_of_many_checkpoints_and_no_other_large_file():
    for age, (name, doubt) in enumerate({"b": "0.1", "c": "2", "a": "2"}.items()):
        write(f"in/models/{name}", doubt)
        os.utime(f"in/models/{name}", (1000 - age, 1000 - age))
    with Path("in/games.bin").open("wb") as file:
        file.truncate(2**30)
    new("-s", bot(NEWEST), "-s", "odds")
    write("in/notes", "unrelated")
    assert add("in/bot.py") == [("bot", 1, "unchanged")]
    write("in/models/d", "2")
    assert play(20)["variants"]["commune"]["stats"]["strategies"]["bot"]["challenge_rate"] < 0.5
    assert add("in/bot.py") == [("bot", 2, "added")]
    assert Path("l.db").stat().st_size < 2**20


RARELY = {"python": "open({!r}).read()", "c": "self.read({!r})"}
LATE = """
def hand_ended(self, summary):
    if summary.hand_number == 33:  # No trial gets so far.
        print("read", float(%s or 0))
"""


def league_of_a_late_reader(way, name):
    body = IN_C + BOT % 0.1 + LATE % RARELY[way].format(name)
    new("-s", write_bot(Path("in/bot.py"), body), "-s", "odds", "--rule", "lives=25")


def play_late(status=0):
    return commune("league", "play", "l.db", "-n", 2, "-j", 1, status=status).stderr


@pytest.mark.parametrize("way", RARELY)
def test_a_version_goes_on_with_data_that_was_retrained_before_any_game_read_it(way):
    write("in/rare", "1")
    league_of_a_late_reader(way, "in/rare")
    write("in/rare", "2")
    assert add("in/bot.py") == [("bot", 1, "unchanged")]
    assert "read 2.0" in play_late()
    write("in/notes", "unrelated")
    assert add("in/bot.py") == [("bot", 1, "unchanged")]
    write("in/rare", "3")
    assert add("in/bot.py") == [("bot", 2, "added")]
    assert add("in/bot.py") == [("bot", 2, "unchanged")]


def test_a_league_notices_a_file_elsewhere_that_only_its_games_have_read(tmp_path_factory):
    (model := tmp_path_factory.mktemp("store") / "latest").write_text("0.1")
    league_of_a_late_reader("python", str(model))
    play_late()
    model.write_text("0.2")
    assert "latest" in play_late(status=2)
    assert add("in/bot.py") == [("bot", 2, "added")]


def test_a_league_stops_when_a_c_library_opens_a_file_that_was_not_copied():
    write("in/.rare", "0.1")
    league_of_a_late_reader("c", "in/.rare")
    assert "in/.rare was not copied" in play_late(status=2)


@pytest.mark.parametrize("reading", ["open({!r}).read()", "self.read({!r})"], ids=["python", "c"])
def test_a_league_notices_a_model_at_an_absolute_path(reading, tmp_path_factory):
    model = tmp_path_factory.mktemp("store") / "latest"
    model.write_text("0.1")
    new("-s", bot(reading.format(str(model))), "-s", "odds")
    model.write_text("0.9")
    assert "bot has changed" in commune("league", "play", "l.db", "-n", 2, status=2).stderr
    assert add("in/bot.py") == [("bot", 2, "added")]
    assert add("in/bot.py") == [("bot", 2, "unchanged")]
    play(2)


def test_a_bot_that_does_not_repeat_itself_pays_for_few_decisions_to_join(tmp_path_factory):
    bill = tmp_path_factory.mktemp("service") / "bill"
    paid = f"open({str(bill)!r}, 'a').write('.')"
    choice = "__import__('secrets').choice(view.legal_moves)"
    body = f"def bid(self, view): {paid}; return {choice}"
    new("-s", write_bot(Path("bot.py"), body))
    assert len(bill.read_text()) < 40
