"""Tries advice by play: the strategy as it is, and as each line would have it, on the same deals.

Each stage has fresh deals. The first two choose among the lines, and only the last measures them,
so that choosing cannot flatter a gain.
"""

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
from commune.core.arena.results.advice_gains import Paired
from commune.core.arena.results.columns import stored_games
from commune.core.arena.results.games.playback import Playback
from commune.core.arena.results.leaks import Proposal
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.runner.pool import LocalPool, Player
from commune.core.arena.runner.scheduler import Steps
from commune.core.arena.table.chunks import Order, unpack_moves
from commune.core.families import family_of
from commune.core.game.tools.review import Advice
from commune.core.inputs.errors import InputError
from commune.core.ratings.intervals.scale import MISS_RATE, Estimate
from commune.core.ratings.results.finishes import Floats

SHARES = (0.3, 0.25, 0.45)  # Of the budget, by stage.
MOST_LINES = (24, 10, 5)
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
    run: StoredRun, label: str, blocks: Iterable[Block], lines: Sequence[Proposal]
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
    advised = [{}, *({own: line.advice} for line in lines)]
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
        self,
        plan: Plan,
        lines: Sequence[Proposal],
        pace: Pace,
        jobs: int | None,
        advance: Callable[[int], None],
    ) -> None:
        self._plan, self._jobs, self._advance = plan, jobs, advance
        self._schedule, self._players = Schedule(plan), plan.settings[0].players
        self._lines = dict(enumerate(lines, AS_IT_IS + 1))
        self._block_seconds = self._players * (pace.seconds + OWN_SECONDS * pace.decisions)
        self._next_block = self._strikes = 0
        self.games = 0
        self.faulty: list[Advice] = []  # The lines that could not be judged.

    def confirmed(self, budget: int) -> dict[Advice, Estimate]:
        """At most one line on a topic, each with its whole interval a gain."""
        final_blocks = SHARES[-1] * budget / self._players / (MOST_LINES[-1] + 1)
        with closing(LocalPool(self._plan, self._jobs)) as pool:
            left, seen = list(self._lines), list[dict[int, Floats]]()
            for share, most in zip(SHARES[:-1], MOST_LINES[1:], strict=True):
                seen.append(self._play(pool, left, share * budget))
                so_far = self._paired(
                    {at: np.concatenate([stage[at] for stage in seen]) for at in (AS_IT_IS, *left)}
                )
                left = self._likeliest(so_far, final_blocks, len(SHARES) - len(seen))[:most]
                if not left:
                    return {}
            last = self._paired(self._play(pool, left, SHARES[-1] * budget))
        gains = {
            self._lines[at].advice: one.gain(so_far[at].luck_weights(), MISS_RATE / len(left))
            for at, one in last.items()
        }
        return {advice: gain for advice, gain in gains.items() if (gain.low or 0) > 0}

    def _likeliest(self, paired: dict[int, Paired], blocks: float, per_topic: int) -> list[int]:
        """The most promising first, of those that seem to gain."""
        promise = {at: one.promise(self._lines[at], blocks) for at, one in paired.items()}
        kept: list[int] = []
        for at in sorted(promise, key=lambda at: -promise[at]):
            topic = self._lines[at].advice.topic
            alike = [paired[one].after for one in kept if self._lines[one].advice.topic == topic]
            is_new = not any(np.array_equal(rows, paired[at].after) for rows in alike)
            if promise[at] > 0 and is_new and len(alike) < per_topic:
                kept.append(at)
        return kept

    def _paired(self, played: dict[int, Floats]) -> dict[int, Paired]:
        paired, is_faulty = {}, {at: np.isnan(rows[:, 0]) for at, rows in played.items()}
        for at in sorted(played.keys() - {AS_IT_IS}):
            is_sound = ~(is_faulty[AS_IT_IS] | is_faulty[at])
            if is_faulty[at].sum() - is_faulty[AS_IT_IS].sum() > MOST_FAULTY * is_sound.size:
                self.faulty.append(self._lines[at].advice)
            elif is_sound.any():
                paired[at] = Paired(played[AS_IT_IS][is_sound], played[at][is_sound])
        return paired

    def _play(self, pool: LocalPool, lines: Sequence[int], games: float) -> dict[int, Floats]:
        """By setting, a row for each block: the strategy's net, hands and luck terms."""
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
        return {at: np.array([row for one, row in rows if one == at]) for at in settings}

    def _task(
        self, pool: LocalPool, settings: list[int], blocks: list[int], worker: Worker[Player]
    ) -> Steps[Player, list[tuple[int, Floats]]]:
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
) -> list[tuple[int, Floats]]:
    """For each block: its setting, and the advised entrant's net, hands and luck terms."""
    plan, rows = player.plan, []
    (own,), variant = plan.settings[-1].advice, plan.settings[-1].variant
    meter = family_of(variant).luck_meter_if_any(variant)
    known: dict[tuple[int, int, bytes], list[float]] = {}  # Most advice changes few games.
    for block in order.blocks(Schedule(plan)):
        row = np.zeros(2 + (meter.terms_per_seat if meter else 0))
        if not faulty.isdisjoint(block.games):
            rows.append((block.setting, row + np.nan))
            continue
        for turn, game in enumerate(block.games):
            if (key := (block.number, turn, moves[game])) not in known:
                playback = Playback(plan, block, game, unpack_moves(moves[game]), ())
                nets = list(_nets_by_hand(playback, seat := playback.lineup.index(own)))
                luck = playback.luck_terms(meter, seat) if meter else []
                known[key] = [sum(nets), len(nets), *luck]
            row += known[key]
        rows.append((block.setting, row))
    return rows


def _nets_by_hand(playback: Playback, seat: int) -> Iterator[float]:
    playback.finish()
    family, variant, engine = playback.family, playback.setting.variant, playback.engine
    for hand in range(engine.hands):
        for holding in family.holdings(variant, engine, hand):
            if holding.seat == seat:
                yield holding.net / family.hand_unit(variant, engine, hand)
