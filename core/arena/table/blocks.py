"""Plays the blocks of an order, inside a worker, or one game of each inside a lane."""

import time
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import cython

from commune.core.arena.bots.loader import Loader
from commune.core.arena.bots.seats.generators import seed_generators
from commune.core.arena.bots.seats.seat import Bot
from commune.core.arena.bots.tracing.reads import READS
from commune.core.arena.faults import Fault, FaultKind
from commune.core.arena.measures.measurer import Measurer
from commune.core.arena.options import OnFault
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import BASELINE, Plan
from commune.core.arena.planning.schedule import Block, Schedule
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.streams import PRINTS
from commune.core.arena.table.carried_state import CarriedState
from commune.core.arena.table.chunks import Chunk, KeptGame, Order, little_endian, pack_moves
from commune.core.arena.table.durations import merged
from commune.core.arena.table.handover import Drawn, Generators
from commune.core.arena.table.lockstep_windows import LockstepWindows, PlayedAhead
from commune.core.arena.table.move_override import as_advised
from commune.core.arena.table.referee import Referee, benching
from commune.core.arena.table.scoresheet import Scoresheet
from commune.core.families import family_of
from commune.core.game.strategies.corrections import CORRECTIONS
from commune.core.game.tools.measure import FinishedGame

Handover = tuple[int, Drawn | None]  # From one game of a block to the next: the digest so far too.
FRESH: Handover = (0, None)


class Turn(NamedTuple):
    """A lane's part of an order."""

    games: list[tuple[Any, ...]]  # The fields of Blocks of one game each: quicker to send.
    handovers: list[Handover]  # For each.
    watched: frozenset[int]  # The games whose moves are wanted.
    is_control: bool = False


class Played(NamedTuple):
    """What came of a turn."""

    chunk: Chunk
    handovers: list[Handover]
    watched: dict[int, list[str]]  # Of games without a fault, if a strategy may have learnt.


class BlockPlayer:
    """Lives as long as its process, and keeps the strategies loaded from order to order."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self._schedule = plan, Schedule(plan)
        self._loader = Loader(plan.entrants, plan.limits, [one.variant for one in plan.settings])
        self._always_remote = frozenset(
            index
            for index, entrant in enumerate(plan.entrants)
            if plan.limits.keeps_apart or entrant.source.is_program
        )
        self._measurer = Measurer(plan.measures)
        # By setting: the bots that are loaded, as they play when nobody is apart or benched.
        self._bots: list[dict[int, Bot | Fault]] = [{} for _ in plan.settings]
        self._carried = CarriedState()
        self._windows = LockstepWindows(plan, self._schedule, self._loader.load)

    def forked(self) -> "BlockPlayer":
        """Called in a lane that has inherited it."""
        PRINTS.begin([entrant.label for entrant in self.plan.entrants])
        return self

    def unloaded(self, order: Order, blocks: Iterable[Block]) -> dict[tuple[int, int], Block]:
        """By setting and entrant, the first block of each that is yet to be loaded here."""
        elsewhere = self._always_remote | order.apart | self.plan.limits.benched(order.strikes)
        wanted = [
            set(setting.field) - elsewhere - loaded.keys()
            for setting, loaded in zip(self.plan.settings, self._bots, strict=True)
        ]
        found: dict[tuple[int, int], Block] = {}
        for block in blocks if any(wanted) else ():
            for lineup in block.lineups[:2]:  # The rest are rotations of these.
                for entrant in filter(wanted[block.setting].__contains__, lineup):
                    found.setdefault((block.setting, entrant), block)
        return found

    def load(self, order: Order, unloaded: Mapping[tuple[int, int], Block]) -> None:
        if not unloaded:
            return
        self._carried.may_have_changed()  # It remembers that.
        referee, bots = Referee(order, self.plan.limits, self._loader.users_here), {}
        for (_, entrant), block in unloaded.items():
            HEARTBEAT.game(block.first_game, 0)
            bots[entrant] = self._bot(entrant, block, block.first_game, order, referee)
        users = [bots[one] for one in sorted(self._loader.users_here & bots.keys())]
        self._carried.add(bot for bot in users if isinstance(bot, Bot))
        HEARTBEAT.game(0, 0)
        Generators(0)  # NumPy loads its generators on first use: here, and not in each lane.

    def play(self, order: Order) -> Chunk:
        self._begin(order, None)
        return self._play(
            order,
            order.blocks(self._schedule),
            lambda setting: self._schedule.games_of(setting, order.start, order.stop),
        )

    def play_turn(self, order: Order, turn: Turn) -> Played:
        self._begin(order, turn)
        games = list(map(Block._make, turn.games))
        self.load(order, self.unloaded(order, games))  # Or it would count as time in play.
        chunk = self._play(order, games, Counter(game.setting for game in games).__getitem__)
        is_wanted = self._watched and (turn.is_control or self._may_have_learnt(order))
        watched = self._watched if is_wanted else {}
        texts = {game: list(map(str, moves)) for game, moves in watched.items()}
        return Played(chunk, self._handovers, texts)

    def _may_have_learnt(self, order: Order) -> bool:
        """What goes on in another process cannot be seen, nor behind an adapter, which is ours."""
        is_adapted = any(one.source.dialect for one in self.plan.entrants)
        is_hidden = bool(self._always_remote or order.apart or is_adapted)
        return is_hidden or self._carried.may_have_changed()

    def _begin(self, order: Order, turn: Turn | None) -> None:
        self._turn = turn
        self._handovers: list[Handover] = []
        self._watched: dict[int, list[object]] = {}
        if (order.apart or order.retrials) and not self.plan.limits.sandbox:
            _ = self._loader.hosts.clean

    def _play(self, order: Order, blocks: Iterable[Block], games: Callable[[int], int]) -> Chunk:
        """`games` says how many a setting has among them."""
        started, worked, plan = time.perf_counter(), time.process_time(), self.plan
        self._ahead: dict[int, PlayedAhead] = {}
        if self._turn is not None and not self._turn.is_control:
            self._ahead = self._windows.take(order, blocks, self._bots)
        referee = Referee(order, plan.limits, self._loader.users_here)
        sheets: dict[int, Scoresheet] = {}
        hashes, stop = array("Q"), order.stop
        moves: dict[int, bytes] = {}
        self._kept: dict[int, KeptGame] = {}
        self._move_hashes: dict[int, int] = {}
        for block in blocks:
            if block.setting not in sheets:
                sheets[block.setting] = Scoresheet(plan, block, games(block.setting), referee)
            hashes.append(self._play_block(block, sheets[block.setting], order, referee, moves))
            if referee.faults and plan.limits.on_fault is OnFault.ABORT:
                stop = block.position + 1
                break
        seconds, worked = time.perf_counter() - started, time.process_time() - worked
        return Chunk(
            start=order.start,
            stop=stop,
            hashes=little_endian(hashes),
            pieces=tuple(sheet.piece() for sheet in sheets.values()),
            faults=tuple(referee.faults),
            moves=moves,
            move_hashes=self._move_hashes,
            kept=self._kept,
            reads=READS.take(),
            durations=merged(sheet.stopwatch.durations() for sheet in sheets.values()),
            prints=PRINTS.take(),
            corrections=CORRECTIONS.take(),
            measured=self._measurer.take(),
            has_lockstep=bool(self._ahead),
            seconds=seconds,
            idle_seconds=0.0 if referee.remote else seconds - worked,
        )

    def _play_block(
        self,
        block: Block,
        sheet: Scoresheet,
        order: Order,
        referee: Referee,
        moves: dict[int, bytes],
    ) -> int:
        plan, setting = self.plan, self.plan.settings[block.setting]
        deal, shared_seed = block_keys(plan.seed, setting.variant, block.number, setting.players)
        apart, usual = order.apart, self._bots[block.setting]
        if order.retrials:
            apart |= {one.entrant for one in order.retrials if one.game in block.games}
        referee.remote = self._always_remote | apart if apart else self._always_remote
        is_loaded = len(usual) == len(setting.field)
        if plan.league:  # Some of its field never play again.
            is_loaded = usual.keys() >= set(block.lineups[0])
        is_usual = is_loaded and not (apart or order.rulings)
        first, number, turn = block.first_game, block.number, self._turn
        sheet.digest, drawn = FRESH if turn is None else turn.handovers[len(self._handovers)]
        # The first block is always kept, so that a report has games to show.
        sheet.table.keeps_notes = is_kept = plan.record or number == 0
        faults: list[Fault] = referee.faults
        is_duel, known = plan.duel, order.known
        ended = []  # For the measures, which wait until the generators are no longer needed.
        game: cython.longlong
        for game, lineup in enumerate(block.lineups, first):
            bots: Mapping[int, Bot | Fault] = usual
            ahead = self._ahead.get(game) if self._ahead else None
            if ahead and referee.benched and not referee.benched.isdisjoint(lineup):
                ahead = None
            if ahead:
                bots = dict.fromkeys(lineup, ahead)
            elif referee.benched or not is_usual:
                HEARTBEAT.game(game, 0)
                bots = {one: self._bot(one, block, game, order, referee) for one in lineup}
            # After loading, which may import NumPy or draw numbers. Rivals get the same numbers.
            if turn is not None and not is_duel:
                generators = Generators(shared_seed, drawn)
            elif game == first or is_duel:
                seed_generators(shared_seed)
            known_faults = len(faults)
            if known is None or BASELINE not in lineup or referee.benched:
                engine = sheet.play(number, game, deal, lineup, bots)
                if plan.measures:
                    ended.append((game, lineup, engine, sheet.table.moves))
            elif game in known and not is_kept:
                sheet.enter(number, lineup, known[game])
                self._move_hashes[game] = known[game][0]
                continue
            elif kept := sheet.play_to_keep(number, game, deal, lineup, bots):
                self._kept[game] = kept
            if is_duel:
                self._move_hashes[game] = sheet.table.digest
            if ahead:
                # A league's round can be cut short later, and would then be batched differently.
                if is_kept or plan.league:
                    moves[game] = pack_moves(ahead.moves, ahead.notes)
                continue
            if is_kept or len(faults) > known_faults:
                moves[game] = pack_moves(sheet.table.moves, sheet.table.notes)
            if turn is not None and game in turn.watched and len(faults) == known_faults:
                self._watched[game] = sheet.table.moves
        if turn is not None:
            self._handovers.append((sheet.digest, None if is_duel else generators.drawn()))
        for game, lineup, engine, played in ended:
            labels = tuple([plan.entrants[one].label for one in lineup])
            hands = family_of(setting.variant).open_hands
            finished = FinishedGame(setting.variant, labels, engine, deal, played, hands)
            self._measurer.add(finished, game, block.setting, number)
        return sheet.digest

    def _bot(
        self, entrant: int, block: Block, game: int, order: Order, referee: Referee
    ) -> Bot | Fault:
        """The entrant, loaded, or the fault that keeps it from playing."""
        setting = self.plan.settings[block.setting]
        variant, usual = setting.variant, self._bots[block.setting]
        if entrant not in usual and not self.plan.entrants[entrant].plays(variant):
            usual[entrant] = Fault(FaultKind.SAT_OUT, f"does not play {variant.name}")
        if isinstance(known := usual.get(entrant), Fault) and known.kind is FaultKind.SAT_OUT:
            return known
        if entrant in referee.benched:
            return benching(self.plan.limits)
        for ruling in order.rulings:
            if (ruling.game, ruling.entrant) == (game, entrant):
                return ruling
        if entrant in referee.remote and entrant not in self._always_remote:
            return as_advised(self._loader.load(entrant, apart=True), setting)
        return known or usual.setdefault(entrant, as_advised(self._loader.load(entrant), setting))
