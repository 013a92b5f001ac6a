"""No process sees a deal twice, and the games are those that one process would have played."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from commune.core import run
from commune.core.arena.jobs.next_stage import plan_tournament
from commune.core.arena.runner import lanes, pool
from commune.core.arena.table.chunks import Order
from tests.cli.running import commune, write_bot

PLAY = "return view.min_bid if view.last_bid is None else CHALLENGE"
# A seat's generator has a key of its own in each deal, so its first number names seat and deal.
# Two games of one deal share them all.
WITNESS = """
def __init__(self):
    import traceback
    if any(frame.f_code.co_name == "try_out" for frame, _ in traceback.walk_stack(None)):
        return  # The trial of its files repeats deals of its own, which are never rated.
    with open({log!r}, "a") as log:
        print(os.getpid(), self.rng.random(), file=log)
def bid(self, view):
    {deed}
    {play}
"""
CASH = {"variants": ["holdem"], "rules": {"mode": "cash", "hands": 10}}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there are lanes forks")


def bot(name, body):
    return str(write_bot(Path(f"{name}.py"), body))


def witnesses(count, deed="pass"):
    body = WITNESS.format(log=str(Path("seen.log").resolve()), deed=deed, play=PLAY)
    return [bot(name, body) for name in "abc"[:count]]


def assert_no_deal_is_seen_twice(at_least):
    lines = Path("seen.log").read_text().splitlines()
    assert len(lines) >= at_least
    assert max(Counter(line.split()[1] for line in lines).values()) > 1  # Deals do come again.
    assert len(set(lines)) == len(lines)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"jobs": 2},
        {"time_bank": 600},
        {"sweep": {"players": [2, 3], "jokers": [0, 2]}},
        {"variants": ["commune", "liars-cards"]},
    ],
    ids=str,
)
def test_a_run_shows_no_process_a_deal_twice(options):
    assert not run(strategies=witnesses(3), **{"games": 12, "jobs": 1} | options).faults
    assert_no_deal_is_seen_twice(36)


def test_nor_does_a_sweep_with_more_lanes_than_last(monkeypatch):
    monkeypatch.setattr(lanes, "MAX_LASTING", 1)
    run(strategies=witnesses(2), games=8, jobs=1, sweep={"jokers": [0, 2]})
    assert_no_deal_is_seen_twice(32)


def test_nor_does_the_proof_of_a_fault():
    result = run(strategies=witnesses(2, "assert self.rng.random() > 0.02"), games=30, jobs=1)
    assert result.faults
    assert_no_deal_is_seen_twice(60)


def test_nor_does_a_comparison_against_a_field():
    a, b, c = witnesses(3)
    commune("compare", a, b, "-s", c, "-p", 2, "-n", 16, "-j", 1, status=4)
    assert_no_deal_is_seen_twice(32)


def test_nor_does_a_league():
    commune("league", "new", "l.db", *(word for one in witnesses(3) for word in ("-s", one)))
    Path("seen.log").write_text("")
    commune("league", "play", "l.db", "-n", 12, "-j", 1)
    assert_no_deal_is_seen_twice(24)


def test_nor_does_an_order_that_is_played_again():
    plan = plan_tournament(None, {"strategies": witnesses(2), "games": 4})[1]
    with closing(pool.LocalPool(plan, 1)) as local:
        order = Order(start=0, stop=4, batch=plan.batches[0])
        assert len({pool.play_alone(local, order).hashes for _ in "12"}) == 1
    assert_no_deal_is_seen_twice(16)


def test_nor_does_a_program():
    Path("p.sh").write_text(
        """read l; echo '{"protocol": 1, "decisions": ["bid"]}'
        while read l; do echo $$ >> pids.log; echo {}; done"""
    )
    run(strategies=["exec:sh p.sh", "caller"], games=2, jobs=1)
    assert len(set(Path("pids.log").read_text().split())) == 2


def test_remembering_a_rivals_cards_wins_nothing():
    peeker = """
    held = {}
    def hand_ended(self, summary):
        self.held[summary.hand_number, summary.seat] = summary.hand, tuple(summary.board)
    def bet(self, view):
        theirs, board = self.held.get((view.hand_number, 1 - view.seat), ((), None))
        if board == tuple(view.board) and view.max_raise_to:
            if rank_cards([*view.hand, *board]) > rank_cards([*theirs, *board]):
                return raise_to(view.max_raise_to)
        return CALL
    """
    job = {"games": 10, "jobs": 1, **CASH}
    peeked = run(strategies=[f"x={bot('peeker', peeker)}", "caller"], **job)
    bot("peeker", "def bet(self, view): return CALL")
    assert peeked.digest == run(strategies=["x=peeker.py", "caller"], **job).digest


DRAWS = {
    "nothing": "self.rng.random()",
    "random": "random.random()",
    "both of a pair": "random.gauss(0.5, 0.3)",
    "numpy": "numpy.random.normal(0.5, 0.3)",
    "now and then": "(random.random() if self.rng.random() < 0.1 else 0.5)",
    "a seed of its own": "(random.random(), random.seed(str(view.hand)))[0]",
}


@pytest.mark.parametrize("draw", DRAWS)
def test_lanes_give_the_result_of_one_process(draw, monkeypatch):
    body = f"""
    import numpy
    def bet(self, view):
        import numpy, random
        assert self.rng.random() > 0.002
        return CALL if {DRAWS[draw]} > 0.4 else FOLD
    """
    job = {"strategies": [bot("a", body), "random", "caller"], "games": 30, "jobs": 1, **CASH}
    job |= {"sweep": {"players": [2, 3]}, "adjust_luck": draw == "nothing"}
    in_lanes = run(**job).to_json()
    monkeypatch.setattr(pool, "needs_lanes", lambda _: False)
    alone = run(**job).to_json()
    for result in (in_lanes, alone):
        result.pop("timing")
    assert in_lanes == alone
    assert alone["faults"]


@pytest.mark.parametrize("on_fault", ["forfeit", "abort"])
def test_a_strike_in_a_later_lane_still_counts_in_the_order_of_the_games(on_fault, monkeypatch):
    crashes = f"def bid(self, view):\n    if self.rng.random() < 0.06: os._exit(1)\n    {PLAY}"
    job = {"strategies": [bot("a", crashes), "random"], "games": 12, "time_bank": 600}
    plan = plan_tournament(None, job | {"on_fault": on_fault, "seed": 5})[1]
    chunks = []
    for has_lanes in (True, False):
        monkeypatch.setattr(pool, "needs_lanes", lambda _, answer=has_lanes: answer)
        with closing(pool.LocalPool(plan, 1)) as local:
            chunk = pool.play_alone(local, Order(start=0, stop=12, batch=plan.batches[0]))
        chunks.append((chunk.stop, chunk.hashes, [(one.game, one.kind) for one in chunk.faults]))
    assert chunks[0] == chunks[1]
    assert chunks[0][2][0][0] % 2 == 0  # The first strike is in the second game of a block.
    assert chunks[0][0] < 12 if on_fault == "abort" else len(chunks[0][2]) > 3


LOADS = "@preloaded\ndef model(self):\n    open('loads.log', 'a').write('x')\n    {}\n"


def loads_in_play(body):
    plan = plan_tournament(None, {"strategies": [bot("a", body), "caller"], "games": 2})[1]
    Path("loads.log").write_text("")
    with closing(pool.LocalPool(plan, 1)) as local:
        assert not pool.play_alone(local, Order(start=0, stop=2, batch=plan.batches[0])).faults
    return len(Path("loads.log").read_text())


@on_linux
@pytest.mark.parametrize("model", ["[1]", "open('own.log', 'a')"])
def test_the_lanes_share_one_copy_of_a_model(model):
    assert loads_in_play(LOADS.format(f"return {model}") + f"def bid(self, view): {PLAY}") == 1


UNSHARABLE = {
    "thread": (
        "import concurrent.futures as f; (one := f.ThreadPoolExecutor(1)).submit(int).result()",
        "self.model.submit(int).result(5)",
    ),
    "open file": ("one = open('a.py', 'rb', 0)", "assert self.model.read(6) == b'import'"),
    "shared memory": (
        "import mmap; one = mmap.mmap(-1, 1)",
        "assert not self.model[0]; self.model[0] = 1",
    ),
}


@on_linux
@pytest.mark.parametrize("name", UNSHARABLE)
def test_a_model_that_no_fork_could_use_is_loaded_in_each_lane(name):
    load, use = UNSHARABLE[name]
    body = LOADS.format(f"{load}; return one") + f"def __init__(self): {use}\n"
    assert loads_in_play(f"{body}def bid(self, view): {PLAY}") == 3


def test_bundled_strategies_and_isolated_ones_need_no_lanes():
    def needs(**job):
        return lanes.needs_lanes(plan_tournament(None, job)[1])

    assert not needs(strategies=["odds", "random"])
    assert not needs(strategies=witnesses(1), isolate=True)
