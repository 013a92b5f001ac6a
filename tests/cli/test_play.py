import os
import pty
import re
import subprocess

from tests.cli.running import COMMAND, commune, write_bot


def play(*arguments, typed, **options):
    return commune("play", *arguments, input="".join(f"{line}\n" for line in typed), **options)


def test_slips_and_hints_ask_again_and_a_spoken_bid_is_played():
    typed = ["thre kings", "challenge", "hint", "help", "Three Kings", "quit", "five aces"]
    shown = play("-s", "odds", "--seed", 3, typed=typed).stdout
    assert shown.count("Try again") == 2
    own = re.search(r"\(you\) +(.)", shown)[1]
    assert f"high {own} (100.0%)" in shown
    assert re.search(r"\(odds\) +\?\?", shown)
    assert "Seat 0's trips K is false" in shown and "five aces" not in shown
    assert max(map(len, shown.splitlines())) <= 80


def test_a_fresh_deal_can_be_played_again_from_its_printed_seed():
    options = ["-v", "bingo", "-s", "random"]
    first, second = (play(*options, typed=["call"] * 3).stdout for _ in range(2))
    seed = re.search(r"--seed (\d+)\n$", first)[1]
    assert first != second
    assert play(*options, "--seed", seed, typed=["call"] * 3).stdout == first


def test_a_game_ends_with_the_places_despite_a_broken_strategy(tmp_path):
    write_bot(tmp_path / "bot.py", "def bet(self, view):\n    return 1 / 0")
    options = ["-v", "holdem", "-s", "bot.py", "--rule", "mode=cash", "--rule", "hands=2"]
    done = play(*options, "--seed", 1, typed=["raise 40"] * 2)
    assert "faulted, and plays passively this time: ZeroDivisionError" in done.stdout
    assert done.stderr.count("Traceback") == 1
    assert "You win\n  1. seat 0 (you), +30 chips\n  2. seat 1 (bot), -30 chips" in done.stdout


def test_the_game_stops_when_the_person_is_out():
    shown = play("--seed", 1, typed=["five aces"] * 3).stdout
    assert "You are out\nStill in: seat 1" in shown


def test_ctrl_d_leaves_a_real_terminal_cleanly():
    ours, theirs = pty.openpty()
    with subprocess.Popen([*COMMAND, "play"], stdin=theirs, stdout=theirs, stderr=theirs) as game:
        shown = b""
        while not shown.endswith(b"> "):
            shown += os.read(ours, 4096)
        os.write(ours, b"\x04")
        assert game.wait(60) == 0
    assert b"You left the table." in os.read(ours, 4096)
    for end in (ours, theirs):
        os.close(end)


def test_a_seat_that_is_not_there_is_refused():
    assert "seat" in play("--seat", 4, typed=[], status=2).stderr
