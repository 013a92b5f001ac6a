"""A strategy may learn across games. The run is then not repeatable, and that is found out."""

from contextlib import closing
from pathlib import Path

import pytest

from commune.core.arena.jobs.next_stage import plan_tournament
from commune.core.arena.runner.pool import LocalPool, play_alone
from commune.core.arena.table.chunks import Order
from tests.cli.running import commune, commune_json

BOT = """
import functools, itertools, os
from commune.core import CHALLENGE, Strategy, preloaded
{top}
class Bot(Strategy):
    limit: int = 3
    seen = []
    @preloaded
    def model(self):
        return {{"games": 0}}
    def __init__(self, earlier=[]):
        open("games.log", "a").write("x")
        {counting}
    def bid(self, view):
        return CHALLENGE if view.last_bid and self.n > self.limit else view.min_bid or CHALLENGE
"""
# What a module has at its top, and how a game counts those before it.
LEARNERS = {
    "class attribute": ("", "self.seen.append(0); self.n = len(self.seen)"),
    "new class attribute": ("", "self.n = Bot.n = getattr(Bot, 'n', 0) + 1"),
    "global": ("N = 1000", "global N; N += 1; self.n = N - 1000"),
    "default argument": ("", "earlier.append(0); self.n = len(earlier)"),
    "preloaded": ("", "self.model['games'] += 1; self.n = self.model['games']"),
    "array": ("import numpy; W = numpy.zeros(2)", "W[0] += 1; self.n = W[0]"),
    "object": ("class M: n = 0\nm = M()", "m.n += 1; self.n = m.n"),
    "iterator": ("ids = itertools.count()", "self.n = next(ids)"),
    "late helper": ("", "import helper; helper.n += 1; self.n = helper.n"),
    "large": ("W = [0] * 10**6", "W[-1] += 1; self.n = W[-1]"),
}


def played(top, counting, **options):
    Path("helper.py").write_text("n = 0")
    Path("bot.py").write_text(BOT.format(top=top, counting=counting))
    plan = plan_tournament(None, {"strategies": ["honest", "bot.py"], "games": 40} | options)[1]
    Path("games.log").write_text("")
    with closing(LocalPool(plan, 1)) as pool:
        chunk = play_alone(pool, Order(start=0, stop=40, batch=plan.batches[0]))
    assert not chunk.faults
    return [plan.entrants[one].label for one in chunk.unrepeated]


@pytest.mark.parametrize("place", LEARNERS)
def test_a_learner_is_named_wherever_it_keeps_its_state(place):
    assert played(*LEARNERS[place]) == ["bot"]


def test_so_is_one_in_a_process_of_its_own():
    assert played(*LEARNERS["global"], time_bank=600) == ["bot"]


def test_a_cache_is_no_learning():
    assert played("square = functools.cache(lambda x: x * x)", "self.n = square(2)") == []


def test_a_strategy_that_keeps_nothing_plays_no_game_twice():
    assert played("import numpy; W = numpy.ones(9)", "self.n = W.sum()") == []
    assert len(Path("games.log").read_text()) == 40


NOTICE = "This run is not repeatable: bot made another move"


@pytest.fixture
def learner():
    top, counting = LEARNERS["global"]
    Path("bot.py").write_text(BOT.format(top=top, counting=counting))


def test_a_run_says_so_once_and_so_does_its_file(learner):
    job = ("run", "-s", "bot.py", "-s", "honest", "-n", 40, "-j", 1, "--out", "r.db")
    assert NOTICE in commune(*job).stdout
    (notice,) = commune_json("resume", "r.db", "-n", 100, "-j", 1)["notices"]
    assert notice.startswith(NOTICE)


def test_a_comparison_says_so(learner):
    job = ("compare", "bot.py", "honest", "-p", 2, "-n", 60, "-j", 1, "--alpha", 1e-30)
    assert NOTICE in commune(*job, "--beta", 1e-30, status=4).stdout


def test_a_league_says_so(learner):
    commune("league", "new", "l.db", "-s", "bot.py", "-s", "honest")
    assert NOTICE in commune("league", "play", "l.db", "-n", 200, "-j", 1).stdout
