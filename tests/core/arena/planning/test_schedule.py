from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from commune.core import load_variant
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Batch, Plan, Setting
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.planning.seating import Seating
from commune.core.arena.process.resources import default_jobs

HOLDEM = load_variant("holdem")
SIZES = st.lists(st.tuples(st.integers(1, 9), st.integers(2, 7)), min_size=1, max_size=4)


def schedule(sizes, games, duel=False):
    made = [
        Setting(name=str(at), variant=HOLDEM, players=seats, field=tuple(range(strategies)))
        for at, (strategies, seats) in enumerate(sizes)
    ]
    return Schedule(
        Plan(entrants=(), settings=tuple(made), batches=(Batch(stop=games),), duel=duel)
    )


def every_block(one):
    return list(one.blocks(0, one.stop))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(SIZES, st.integers(1, 40))
def test_a_run_is_whole_blocks_and_the_start_of_every_longer_run(sizes, games):
    short = schedule(sizes, games)
    blocks = every_block(short)
    assert blocks == every_block(schedule(sizes, games + 17))[: len(blocks)]
    for index, size in enumerate(short.sizes):
        played = sum(len(block.lineups) for block in blocks if block.setting == index)
        assert games <= played < games + size
    numbers = [block.first_game + at for block in blocks for at in range(len(block.lineups))]
    assert numbers == list(range(1, short.games_before(short.stop) + 1))
    for block in reversed(blocks):
        assert len(set(block.lineups)) == len(block.lineups)
        assert short.block_of(block.first_game + len(block.lineups) - 1) == block
        for seat in zip(*block.lineups, strict=True):  # Everyone gets every seat's cards alike.
            assert set(seat) == set(block.lineups[0])


@pytest.mark.parametrize(
    ("strategies", "seats"), [(3, 2), (4, 4), (7, 3), (10, 6), (2, 5), (40, 6)]
)
def test_every_first_stretch_is_nearly_balanced(strategies, seats):
    seating = Seating(strategies, seats)
    played, met, beside = Counter(), Counter(), Counter()
    pairs = list(combinations(range(strategies), 2))
    for block in range(700):
        table = seating.table(block)
        played.update(table)
        met.update(combinations(sorted(set(table)), 2))
        beside.update(zip(table, table[1:] + table[:1], strict=True))
        counts = [played[one] for one in range(strategies)]
        assert max(counts) - min(counts) <= 1
    for counts in ([met[pair] for pair in pairs], [beside[pair] for pair in pairs]):
        # Tables drawn at random would spread by about five standard deviations.
        assert max(counts) - min(counts) <= 3 * (sum(counts) / len(counts)) ** 0.5


def test_a_far_block_is_reached_without_the_ones_between():
    huge = schedule([(200, 6)], 10**9)
    assert len(set(huge.block_of(10**9).lineups[0])) == 6


def test_rivals_take_each_seat_against_the_same_opponents():
    for block in every_block(schedule([(5, 3)], 30, duel=True)):
        ours, theirs = block.lineups[::2], block.lineups[1::2]
        assert sorted(lineup.index(0) for lineup in ours) == [0, 1, 2]
        assert [tuple(one or 1 for one in lineup) for lineup in ours] == theirs


def test_a_seats_key_does_not_depend_on_the_table_size():
    small, large = block_keys(7, HOLDEM, 3, 2)[0], block_keys(7, HOLDEM, 3, 9)[0]
    assert list(map(str, small.seat_keys)) == list(map(str, large.seat_keys[:2]))
    assert len(set(map(str, large.seat_keys))) == 9


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "50000 100000"},
        {"cpu/cpu.cfs_quota_us": "1000", "cpu/cpu.cfs_period_us": "1000"},
    ],
)
def test_a_containers_quota_limits_the_default_jobs(tmp_path, monkeypatch, files):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(48), raising=False)
    assert default_jobs(tmp_path) == 48
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert default_jobs(tmp_path) == 1
