"""Has each game of a block played in a different process, so that no process sees a deal twice.

A strategy that remembers cards, in a class attribute or a program's memory, would otherwise know
its rival's hand when the seats rotate. So a worker plays nothing itself. It keeps a child, a
*lane*, for each game of a deal, and gives each in turn its game of every block of an order.
"""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import partial
from itertools import takewhile
from operator import methodcaller
from time import perf_counter
from typing import Any

from attrs import evolve

from commune.core.arena.faults import Fault, FaultError
from commune.core.arena.options import OnFault
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Block, Schedule
from commune.core.arena.process.sharing import has_threads, shared_with_forks
from commune.core.arena.process.streams import PRINTS
from commune.core.arena.process.system import starts_by_fork
from commune.core.arena.process.worker import PENDING, Worker, wait_for
from commune.core.arena.runner.lane_control import first_to_differ, watched_lane
from commune.core.arena.table.blocks import FRESH, BlockPlayer, Played, Turn
from commune.core.arena.table.chunks import Chunk, Order, little_endian
from commune.core.arena.table.lane_merging import Stretch, merged

# A sweep plays a deal in every setting. The lanes past this many last only for one turn.
MAX_LASTING = 48
# A lane's turn costs about 2 ms, and more on a busy machine. Orders grow until that is this share
# of their time, but no longer than this.
TURNS_SHARE, MOST_SECONDS = 0.01, 1.5
RESTARTS_SHARE = 0.1  # Of an order's time, that may go on starting lanes again.
CONTROL = -1  # The lane that plays a few games again, to see whether they come out the same.


class Refusal(Enum):
    CANNOT_SHARE = "the strategies that this worker has loaded would not work in its forks"


def needs_lanes(plan: Plan) -> bool:
    """Bundled strategies remember nothing, and `isolate` gives every game new processes."""
    return not (plan.limits.isolate or all(one.source.is_bundled for one in plan.entrants))


class Lanes:
    """Stands in for a worker's BlockPlayer."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._schedule = plan, Schedule(plan)
        self._player = BlockPlayer(plan) if starts_by_fork() else None  # It only loads.
        self._lanes: dict[int, Worker[BlockPlayer]] = {}
        self._seen_up_to = 0  # The position from which on no lane has seen a deal.
        self._restarting = 0.0  # Seconds, in this order.
        self._first: list[int] = []  # By setting, the lane of a block's first game.
        self._counts: Counter[str] = Counter()  # Of lanes, by the name that decides the deals.
        for setting, size in zip(plan.settings, self._schedule.sizes, strict=True):
            self._first.append(self._counts[setting.variant.name])
            self._counts[setting.variant.name] += size

    def close(self) -> None:
        while self._lanes:
            self._lanes.popitem()[1].stop()

    def play(self, order: Order) -> Chunk | Refusal:
        blocks = list(order.blocks(self._schedule))
        if order.start < self._seen_up_to:  # As after a benching, or to cut a chunk short.
            self.close()
        self._seen_up_to, self._restarting = order.stop, 0.0
        # Setting a strategy apart needs lanes that have imported none.
        if order.shares and not (order.apart or order.retrials) and not self._share(order, blocks):
            return Refusal.CANNOT_SHARE
        self._unrepeated: dict[int, int] = {}
        self._turns = 0.0  # Seconds that went on the lasting lanes' turns, apart from their games.
        stretches, stop = list[Stretch](), order.stop
        for some, stretch in self._stretches(order, blocks):
            stretches.append(stretch)
            if self._aborts(stretch.parts):
                stop = some[-1].position + 1
                break
        chunk = merged(order.start, stop, stretches)
        return evolve(
            chunk,
            prints=PRINTS.take() | chunk.prints,
            unrepeated=self._unrepeated,
            worthwhile_seconds=self._worthwhile_seconds(),
        )

    def _worthwhile_seconds(self) -> float:
        """A duel ends in the middle of an order, so there a long one wastes more than it saves."""
        turns = 0.0 if self.plan.duel else min(self._turns / TURNS_SHARE, MOST_SECONDS)
        return max(turns, self._restarting / RESTARTS_SHARE)

    def _share(self, order: Order, blocks: Sequence[Block]) -> bool:
        """Loads the strategies here, so that the lanes have one copy of a model between them."""
        if self._player is None or not (missing := self._player.unloaded(order, blocks)):
            return True
        self.close()
        before = shared_with_forks()
        self._player.load(order, missing)
        if shared_with_forks() - before:
            return False
        self._lane(0)
        return not has_threads()

    def _lane(self, number: int) -> Worker[BlockPlayer]:
        if number not in self._lanes:
            set_up = self._player.forked if self._player else partial(BlockPlayer, self.plan)
            self._lanes[number] = Worker(self.plan.limits, set_up)
        self._lanes[number].start()
        return self._lanes[number]

    def _stretches(
        self, order: Order, blocks: list[Block]
    ) -> Iterator[tuple[list[Block], Stretch]]:
        """Lanes run ahead of the schedule's order. So a block is played by itself if a fault is
        to be proved in it, or if it has one that benches a strategy or ends the run.
        """
        alone = {fault.game for fault in (*order.retrials, *order.rulings)}
        while blocks:
            together = list(takewhile(lambda one: alone.isdisjoint(one.games), blocks))
            some = together or blocks[:1]
            accused = {one.entrant for one in order.retrials if one.game in some[0].games}
            stretch = self._play_stretch(evolve(order, apart=order.apart | accused), some)
            if isinstance(stretch, set):
                alone.update(stretch)
                self.close()
                continue
            yield some, stretch
            blocks = blocks[len(some) :]
            for part in stretch.parts:
                order = order.after(part)

    def _play_stretch(self, order: Order, blocks: Sequence[Block]) -> Stretch | set[int]:
        """Or gives up, and names the games whose blocks must be played by themselves."""
        by_lane = self._by_lane(blocks)
        for lane in filter(MAX_LASTING.__gt__, by_lane):
            self._lane(lane)  # Where each is a new interpreter, they start side by side.
        handovers, parts = [FRESH] * len(blocks), list[Chunk]()
        watched, benched = self._watched(order, blocks), self.plan.limits.benched(order.strikes)
        control, moves = Turn([], [], watched, is_control=True), dict[int, list[str]]()
        for lane, games in sorted(by_lane.items()):
            turn = Turn(list(games.values()), [handovers[at] for at in games], watched)
            if isinstance(played := self._take_turn(lane, order, turn), Fault):
                raise FaultError(played)
            for at, handover in zip(games, played.handovers, strict=False):  # It may have aborted.
                if played.watched and (game := Block(*games[at])).first_game in played.watched:
                    control.games.append(game)
                    control.handovers.append(handovers[at])
                handovers[at] = handover
            parts.append(played.chunk)
            moves |= played.watched
            order, aborts = order.after(played.chunk), self._aborts(parts)
            if len(blocks) > 1 and (aborts or self.plan.limits.benched(order.strikes) != benched):
                return {
                    one.game for part in parts for one in part.faults if aborts or one.is_strike
                }
        if control.games:
            self._control(order, control, moves)
        hashes = little_endian(array("Q", [digest for digest, _ in handovers]))
        return Stretch(Counter(block.setting for block in blocks), hashes, parts)

    def _by_lane(self, blocks: Sequence[Block]) -> dict[int, dict[int, tuple[Any, ...]]]:
        """Each lane's games, by the index of their block."""
        by_lane: dict[int, dict[int, tuple[Any, ...]]] = defaultdict(dict)
        for at, (position, setting, number, first, lineups) in enumerate(blocks):
            lane = self._first[setting]
            for turn, lineup in enumerate(lineups):
                by_lane[lane + turn][at] = position, setting, number, first + turn, (lineup,)
        return by_lane

    def _control(self, order: Order, turn: Turn, moves: dict[int, list[str]]) -> None:
        """These games are not stored, so a fault in them counts for nothing."""
        again = self._take_turn(CONTROL, evolve(order, known=None), turn)
        if isinstance(again, Played):
            games = map(Block._make, turn.games)
            self._unrepeated |= first_to_differ(self.plan, games, moves, again.watched)

    def _watched(self, order: Order, blocks: Sequence[Block]) -> frozenset[int]:
        """The games for the control: at most one of any deal."""
        if not order.controls or order.retrials or order.only is not None:
            return frozenset()
        counts = [self._counts[setting.variant.name] for setting in self.plan.settings]
        return frozenset(
            block.first_game + turn
            for block in blocks
            if (lane := watched_lane(block.number, counts[block.setting])) is not None
            and 0 <= (turn := lane - self._first[block.setting]) < len(block.lineups)
        )

    def _aborts(self, parts: Sequence[Chunk]) -> bool:
        return self.plan.limits.on_fault is OnFault.ABORT and any(part.faults for part in parts)

    def _take_turn(self, number: int, order: Order, turn: Turn) -> Played | Fault:
        started, lane = perf_counter(), self._lane(number)
        if number == CONTROL:
            lane.show = len  # What these games print has been shown once.
        lane.send(methodcaller("play_turn", order, turn))
        while (outcome := lane.outcome(wait_for([lane]))) is PENDING:
            pass
        played: Played | Fault = outcome
        if number >= MAX_LASTING and isinstance(played, Played):
            lane.stop()
            self._restarting += perf_counter() - started - played.chunk.seconds
        elif number != CONTROL and isinstance(played, Played):
            self._turns += perf_counter() - started - played.chunk.seconds
        return played
