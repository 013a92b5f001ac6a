import re
from pathlib import Path

import pytest

from commune.core import InputError, run
from tests.cli.contest.submissions import PROGRAM, bot, write


def play(first, games=2, **options):
    write(".", {"bot.py": bot(first=first, imports="import time")})
    return run(strategies=["bot.py", "caller"], games=games, jobs=1, **options)


def test_there_is_no_clock_without_a_bank():
    assert not play("assert view.time_left is None").faults


def test_the_bank_runs_down_and_each_decision_adds_to_it():
    first = """self.n = getattr(self, 'n', -1) + 1
        before = view.time_left
        time.sleep(0.01)
        assert 500 + 1000 * self.n - 100 < view.time_left < before < 500 + 1000 * self.n"""
    assert not play(first, time_bank="500+1000").faults


@pytest.mark.parametrize("on_fault", ["forfeit", "fallback"])
def test_running_out_costs_that_game_and_is_no_strike(on_fault):
    result = play("time.sleep(60)", games=6, time_bank=0.2, on_fault=on_fault)
    assert [(one.kind, one.games) for one in result.faults] == [("out of time", 6)]
    row = next(row for row in result.leaderboard if row.strategy == "bot")
    assert (row.status, row.faults) == ("played", 6)
    assert (row.win_share == 0) == (on_fault == "forfeit")
    assert result.timing["bot"].max >= 0.19


@pytest.mark.parametrize("end", ["time.sleep(60)", "os._exit(1)"])
def test_prints_keep_their_game_once_a_process_has_ended(capfd, end):
    ending = bot(first=f"print('last words'); {end}", imports="import os, time")
    write(".", {"ending.py": ending, "talker.py": bot(first="print('hello')")})
    entrants = ["ending.py", "talker.py", "caller"]
    run(strategies=entrants, games=3, jobs=1, time_bank=1, strikes=0, isolate=True)
    labels = re.findall(r"\[(ending|talker)(, game \d)?\] ", capfd.readouterr().err)
    assert {name for name, game in labels if game} == {"ending", "talker"}
    assert [name for name, game in labels if not game] == []


def test_a_program_is_told_its_time():
    write(".", {"bot.sh": PROGRAM.replace("  case", '  echo "$line" >> heard\n  case')})
    run(strategies=["exec:sh bot.sh", "caller"], games=2, jobs=1, time_bank="90+1")
    assert '"time_left":8' in Path("heard").read_text()


@pytest.mark.parametrize(("strikes", "crashes"), [(1, 1), (0, 6)])
def test_strikes_are_an_option(strikes, crashes):
    result = play("import os; os._exit(1)", games=6, strikes=strikes)
    assert (result.faults[0].kind, result.faults[0].games) == ("crash", crashes)


def test_loading_has_its_own_timeout():
    write(".", {"slow.py": bot(imports="import time; time.sleep(60)")})
    with pytest.raises(InputError, match=r"within 0\.5 s"):
        run(strategies=["slow.py", "caller"], load_timeout=0.5)


@pytest.mark.parametrize("text", ["ten", "0", "10+", "-1+1", "1+2+3", "nan"])
def test_a_bank_that_cannot_be_read_is_refused(text):
    with pytest.raises(InputError, match="SECONDS"):
        run(strategies=["caller"], time_bank=text)


def test_one_long_decision_among_thousands_is_not_missed():
    first = "Bot.n = getattr(Bot, 'n', 0) + 1; Bot.n == 3001 and time.sleep(0.1)"
    timing = play(first, games=2000).timing["bot"]
    assert timing.max > 0.08
    assert timing.p99 < timing.max
