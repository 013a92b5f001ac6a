"""Plays the blocks of an order, inside a worker."""

import random
import sys
import time
from array import array
from collections.abc import Callable

import cython

from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Block, Schedule
from commune.core.arena.playing.chunks import Chunk, Order, little_endian, pack_moves
from commune.core.arena.playing.faults import FaultKind, Foul, OnFault
from commune.core.arena.playing.loader import load_player
from commune.core.arena.playing.players import Player
from commune.core.arena.playing.referee import Referee, benching
from commune.core.arena.playing.scoresheet import Scoresheet
from commune.core.arena.playing.watch import IMPORT, Watch
from commune.core.inputs.errors import JobError

Players = dict[int, Player | BaseException]


class BlockPlayer:
    """Lives as long as its worker, and keeps the strategies loaded from order to order."""

    def __init__(self, plan: Plan, watch: Watch) -> None:
        self._plan = plan
        self._schedule = Schedule(plan)
        self._watch = watch
        self._loaded: Players = {}
        self._sitting_out = [
            {index for index in setting.field if not plan.entrants[index].plays(setting.variant)}
            for setting in plan.settings
        ]

    def play(self, order: Order) -> Chunk:
        started = time.perf_counter()
        plan, referee = self._plan, Referee(order.strikes, order.verdicts)
        sheets: dict[int, Scoresheet] = {}
        hashes, stop = array("Q"), order.stop
        moves: dict[int, bytes] = {}
        for block in self._schedule.blocks(order.start, order.stop):
            if block.setting not in sheets:
                games = self._schedule.games_of(block.setting, order.start, order.stop)
                sheet = Scoresheet(plan, block.setting, block.number, games, referee, self._watch)
                sheets[block.setting] = sheet
            hashes.append(self._play_block(block, sheets[block.setting], referee, moves))
            if referee.faults and plan.on_fault is OnFault.ABORT:
                stop = block.position + 1
                break
        return Chunk(
            start=order.start,
            stop=stop,
            hashes=little_endian(hashes),
            pieces=tuple(sheet.piece() for sheet in sheets.values()),
            faults=tuple(referee.faults),
            moves=moves,
            seconds=time.perf_counter() - started,
        )

    def _play_block(
        self, block: Block, sheet: Scoresheet, referee: Referee, moves: dict[int, bytes]
    ) -> int:
        plan, setting = self._plan, self._plan.settings[block.setting]
        deal, shared_seed = block_keys(plan.seed, setting.variant, block.number, setting.players)
        sheet.digest = 0
        game: cython.longlong
        number, sitting_out = block.number, self._sitting_out[block.setting]
        for game, lineup in enumerate(block.lineups, block.first_game):
            players = self._loaded
            if len(players) < len(plan.entrants) or referee.benched or referee.verdicts:
                players = self._players(game, lineup, referee)
            if sitting_out:
                absence = Foul(FaultKind.SAT_OUT, f"does not play {setting.variant.name}")
                players = players | dict.fromkeys(sitting_out, absence)
            # After loading, which may import NumPy or draw numbers. Rivals get the same numbers.
            if game == block.first_game or plan.duel:
                seed_shared_generators(shared_seed)
            known_faults = len(referee.faults)
            sheet.play(number, game, deal, lineup, players)
            # The first block is always kept, so that a report has games to show.
            if plan.record or number == 0 or len(referee.faults) > known_faults:
                moves[game] = pack_moves(sheet.table.moves)
        return sheet.digest

    def _players(self, game: int, lineup: tuple[int, ...], referee: Referee) -> Players:
        """Each entrant of the game, loaded, or the error that keeps it from playing."""
        players: Players = {}
        verdicts = referee.verdicts.get(game, [])
        for verdict in [verdict for verdict in verdicts if verdict.call == IMPORT]:
            verdicts.remove(verdict)
            players[lineup[verdict.seat]] = Foul(verdict.kind, verdict.message, verdict.stack)
        for seat, entrant in enumerate(lineup):
            if entrant in referee.benched:
                players[entrant] = benching()
            elif entrant not in players:
                players[entrant] = self._loaded.get(entrant) or self._load(game, seat, entrant)
        return players

    def _load(self, game: int, seat: int, entrant: int) -> Player | BaseException:
        self._watch.game(game)
        self._watch.loading(seat, entrant)
        try:
            self._loaded[entrant] = load_player(self._plan, entrant, self._watch)
        except (MemoryError, JobError):
            raise
        except BaseException as error:
            self._loaded[entrant] = error
        self._watch.returned()
        return self._loaded[entrant]


def seed_shared_generators(seed: int) -> None:
    """Many strategies draw from the global `random`, or from NumPy's."""
    random.seed(seed)
    if "numpy" in sys.modules:
        seed_numpy: Callable[[int], None] = sys.modules["numpy"].random.seed
        seed_numpy(seed & 0xFFFFFFFF)
