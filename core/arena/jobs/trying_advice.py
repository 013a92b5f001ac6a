"""Tries advice by play: the strategy as it is, and as each line would have it, on the same deals.

Each stage has fresh deals. The first two choose among the lines, and only the last measures them,
so that choosing cannot flatter a gain.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from random import Random
from typing import NamedTuple

import numpy as np
from attrs import evolve

from commune.core.arena.bots.trials.probe import require_unchanged
from commune.core.arena.faults import Fault
from commune.core.arena.options import OnFault, Scoring
from commune.core.arena.planning.keys import stage_seed
from commune.core.arena.planning.plan import Batch, Lineup, Plan
from commune.core.arena.planning.schedule import Block, Schedule
from commune.core.arena.process.worker import Worker, unexplained
from commune.core.arena.results.columns import stored_games
from commune.core.arena.results.games.playback import Playback
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.runner.pool import LocalPool, Player
from commune.core.arena.runner.scheduler import Steps
from commune.core.arena.table.chunks import Order, unpack_moves
from commune.core.game.tools.review import Advice
from commune.core.inputs.errors import InputError
from commune.core.ratings.intervals.scale import MISS_RATE, Estimate
from commune.core.ratings.intervals.student import critical_value
from commune.core.ratings.results.finishes import Floats

SHARES = (0.3, 0.25, 0.45)  # Of the budget, by stage.
MOST_LINES = (24, 8, 4)
LEAST_BLOCKS = 30  # For each line in the first stage.
# The default budget is the least of these. The last two are shared among the variants.
TIMES_THE_RUN, DECISIONS, THINKING_SECONDS = 40, 3_000_000, 300
TASK_SECONDS, OWN_SECONDS = 1.0, 1e-5  # The latter is about what a decision costs us.
MAX_TABLES = 2000
MAX_STRIKES = 3
MOST_FAULTY = 0.05  # The share of a line's blocks that may be left out for a fault.
AS_IT_IS = 0  # The setting without advice. Each line has one after it.


class Pace(NamedTuple):
    """Of one game of a stored setting."""

    decisions: float
    seconds: float  # Of thinking.

    def default_budget(self, games_read: int, variants: int) -> int:
        room = min(DECISIONS / self.decisions, THINKING_SECONDS / self.seconds) / variants
        return min(TIMES_THE_RUN * games_read, int(room))


def pace_of(run: StoredRun, setting: int) -> Pace:
    games = decisions = nanoseconds = 0
    for piece in stored_games(run, setting):
        games += len(piece.entrants)
        decisions += int(piece.column("decisions").sum())
        nanoseconds += int(piece.column("thinking", -1, 2)[:, 0].sum())
    return Pace(max(decisions, 1) / max(games, 1), max(nanoseconds, 1) / 1e9 / max(games, 1))


def room_for_lines(budget: int, players: int) -> int:
    return min(MOST_LINES[0], max(0, int(SHARES[0] * budget / players) // LEAST_BLOCKS - 1))


def plan_trial(
    run: StoredRun, label: str, blocks: Iterable[Block], lines: Sequence[Advice]
) -> Plan:
    """At the tables of those blocks, of one setting. InputError says why it cannot be played."""
    plan, sound = run.plan, [one for one in blocks if not any(map(run.faults_in, one.games))]
    if not sound:
        raise InputError("every block of the run had a fault.")
    setting, entrants = plan.settings[sound[0].setting], list(plan.entrants)
    own = next(one for one in setting.field if entrants[one].label == label)
    seated = [next(table for table in one.lineups if own in table) for one in sound]
    # Where it met itself, only one seat follows the advice.
    tables = [_with_twin(table, own, len(entrants)) for table in seated]
    tables = Random(0).sample(tables, min(len(tables), MAX_TABLES))
    field = tuple(sorted({one for table in tables for one in table}))
    entrants += [entrants[own]] * (len(entrants) in field)
    run.fetch_copies(entrants[one] for one in field)
    require_unchanged([entrants[one] for one in field], plan.limits)
    advised = [{}, *({own: line} for line in lines)]
    return Plan(
        entrants=tuple(entrants),
        settings=tuple(evolve(setting, field=field, advice=one) for one in advised),
        batches=(Batch(stop=2**40, tables=(tuple(tables),) * len(advised)),),
        seed=stage_seed(plan.seed, "advice"),
        limits=evolve(plan.limits, on_fault=OnFault.FORFEIT),
        scoring=Scoring(adjust_luck=False),
        record=True,
        folder=plan.folder,
    )


def _with_twin(table: Lineup, own: int, twin: int) -> Lineup:
    first = table.index(own)
    return tuple(twin if one == own and at != first else one for at, one in enumerate(table))


class Trial:
    """Gains are per hand. Blocks in which anybody had a fault are left out of a comparison."""

    def __init__(
        self, plan: Plan, pace: Pace, jobs: int | None, advance: Callable[[int], None]
    ) -> None:
        self._plan, self._jobs, self._advance = plan, jobs, advance
        self._schedule, self._players = Schedule(plan), plan.settings[0].players
        self._lines = {
            at: line for at, one in enumerate(plan.settings) for line in one.advice.values()
        }
        self._block_seconds = self._players * (pace.seconds + OWN_SECONDS * pace.decisions)
        self._next_block = self._strikes = 0
        self.games = 0
        self.faulty: list[Advice] = []  # The lines that could not be judged.

    def confirmed(self, budget: int) -> dict[Advice, Estimate]:
        """At most one line on a topic, each with its whole interval a gain."""
        with closing(LocalPool(self._plan, self._jobs)) as pool:
            left, seen = list(self._lines), list[dict[int, Floats]]()
            for share, most in zip(SHARES[:-1], MOST_LINES[1:], strict=True):
                seen.append(self._play(pool, left, share * budget))
                played = {
                    at: np.concatenate([stage[at] for stage in seen]) for at in (AS_IT_IS, *left)
                }
                left = self._likeliest(played, per_topic=len(SHARES) - len(seen))[:most]
                if not left:
                    return {}
            gains = self._gains(self._play(pool, left, SHARES[-1] * budget), MISS_RATE / len(left))
        return {self._lines[at]: gain for at, gain in gains.items() if (gain.low or 0) > 0}

    def _likeliest(self, played: dict[int, Floats], per_topic: int) -> list[int]:
        """The surest first, of those that seem to gain."""
        gains, kept = self._gains(played, 0.3), list[int]()
        for at in sorted(gains, key=lambda at: -(gains[at].low or 0)):
            alike = [one for one in kept if self._lines[one].topic == self._lines[at].topic]
            is_new = all(gains[one] != gains[at] for one in alike)
            if gains[at].value > 0 and is_new and len(alike) < per_topic:
                kept.append(at)
        return kept

    def _gains(self, played: dict[int, Floats], miss_rate: float) -> dict[int, Estimate]:
        gains = {}
        for at in sorted(played.keys() - {AS_IT_IS}):
            is_sound = ~np.isnan(played[AS_IT_IS] + played[at]).any(axis=1)
            faulty = np.isnan(played[at]).any(axis=1).sum()
            if faulty - np.isnan(played[AS_IT_IS]).any(axis=1).sum() > MOST_FAULTY * is_sound.size:
                self.faulty.append(self._lines[at])
            elif is_sound.any():
                gains[at] = paired_gain(played[AS_IT_IS][is_sound], played[at][is_sound], miss_rate)
        return gains

    def _play(self, pool: LocalPool, lines: Sequence[int], games: float) -> dict[int, Floats]:
        """By setting, a row for each block: the strategy's net, and its hands."""
        settings = [AS_IT_IS, *lines]
        count = max(int(games / self._players / len(settings)), 1)
        blocks = iter(range(self._next_block, self._next_block + count))
        self._next_block += count
        size = max(1, int(TASK_SECONDS / self._block_seconds / len(settings)))
        stretches = iter(lambda: list(islice(blocks, size)), [])
        rows = []
        for part in pool.map(partial(self._task, pool, settings, one) for one in stretches):
            rows += part
            self.games += len(part) * self._players
            self._advance(len(part) * self._players)
            if self._strikes >= MAX_STRIKES:
                raise InputError("on the fresh deals, strategies kept hanging or crashing.")
        return {at: np.array([row[1:] for row in rows if row[0] == at], float) for at in settings}

    def _task(
        self, pool: LocalPool, settings: list[int], blocks: list[int], worker: Worker[Player]
    ) -> Steps[Player, list[tuple[int, float, float]]]:
        only = frozenset(self._schedule.position_of(at, one) for at in settings for one in blocks)
        order = Order(start=min(only), stop=max(only) + 1, batch=self._plan.batches[0], only=only)
        chunk = yield from pool.play_with_retries(order, worker)
        self._strikes += chunk.strikes().total()
        rows = yield partial(_nets, order, chunk.moves, {fault.game for fault in chunk.faults})
        if isinstance(rows, Fault):
            raise unexplained(rows)
        return list(rows)


def _nets(
    order: Order, moves: dict[int, bytes], faulty: set[int], player: Player
) -> list[tuple[int, float, float]]:
    """For each block: its setting, and the advised entrant's net and hands."""
    plan, rows = player.plan, []
    (own,) = plan.settings[-1].advice
    known: dict[tuple[int, int, bytes], list[float]] = {}  # Most advice changes few games.
    for block in order.blocks(Schedule(plan)):
        if not faulty.isdisjoint(block.games):
            rows.append((block.setting, math.nan, math.nan))
            continue
        nets: list[float] = []
        for turn, game in enumerate(block.games):
            if (key := (block.number, turn, moves[game])) not in known:
                playback = Playback(plan, block, game, unpack_moves(moves[game]), ())
                known[key] = list(_nets_by_hand(playback, playback.lineup.index(own)))
            nets += known[key]
        rows.append((block.setting, sum(nets), len(nets)))
    return rows


def _nets_by_hand(playback: Playback, seat: int) -> Iterator[float]:
    playback.finish()
    family, variant, engine = playback.family, playback.setting.variant, playback.engine
    for hand in range(engine.hands):
        for holding in family.holdings(variant, engine, hand):
            if holding.seat == seat:
                yield holding.net / family.hand_unit(variant, engine, hand)


def paired_gain(before: Floats, after: Floats, miss_rate: float) -> Estimate:
    """The rise in net per hand, from the net and hands of the same blocks played two ways.

    Only the blocks that came out differently tell of its spread, so they give the freedom.
    """
    rates, influences = [], []
    for nets, hands in (before.T, after.T):
        rates.append(float(nets.sum() / hands.sum()))
        influences.append((nets - rates[-1] * hands) / hands.sum())
    gain, changed = rates[1] - rates[0], int((before != after).any(axis=1).sum())
    if changed < 2:
        return Estimate(gain, None, None)
    variance = np.square(influences[1] - influences[0]).sum() * len(before) / (len(before) - 1)
    reach = critical_value(changed - 1, miss_rate) * math.sqrt(variance)
    return Estimate(gain, gain - reach, gain + reach)
