"""Chooses the games that are played in lockstep, for a policy that decides in batches.

They are one game from each block of a window in one setting, so no two share a deal. That
only finds the moves: the Table then plays and scores them like any others. Any fault ends the
worker, and the window's games are played one at a time in the next, where faults are proved.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from attrs import evolve

from commune.core.arena.bots.seats.generators import seed_generators
from commune.core.arena.bots.seats.seat import Bot, LocalBot
from commune.core.arena.faults import Fault, FaultError, fault_of
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Block, Schedule
from commune.core.arena.planning.windows import window_at
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.table.chunks import Order
from commune.core.arena.table.lockstep import IN_LOCKSTEP, LockstepGame, play_in_lockstep
from commune.core.cards.stream import Key
from commune.core.game.variant import Variant


class PlayedAhead(Bot):
    """Stands in for every seat of a game that was played ahead, as if for another process."""

    def __init__(self, game: LockstepGame) -> None:
        super().__init__(0, is_remote=True)
        self.moves, self.notes = game.moves, game.notes
        self._next_move = partial(next, iter(game.moves))  # It is given the view, as a default.
        self.take_time = iter(game.times).__next__

    def new_strategy(self, variant: Variant, seat: int, key: Key) -> object:
        vars(self).update(dict.fromkeys(variant.decisions, self._next_move))
        return self

    def leave(self) -> None:
        """There is no process to release."""


def batched_decisions(bot: Bot | Fault | None, variant: Variant) -> frozenset[int]:
    """The kinds of decision that it makes in batches, which only a Policy can."""
    strategy = bot.strategy_class() if isinstance(bot, LocalBot) else None
    ask: Any = getattr(strategy, "_batched_decisions", None)
    return frozenset(ask(variant) if ask else ())


class LockstepWindows:
    """Lives as long as its lane. A window may be cut into several orders, and is played once."""

    def __init__(self, plan: Plan, schedule: Schedule, load: Callable[[int], Bot | Fault]) -> None:
        self._plan, self._schedule, self._load = plan, schedule, load
        # By setting: the latest window, and those of its games that are yet to be taken.
        self._latest: dict[int, tuple[range, dict[int, PlayedAhead]]] = {}

    def take(
        self, order: Order, games: Iterable[Block], loaded: Sequence[Mapping[int, Bot | Fault]]
    ) -> dict[int, PlayedAhead]:
        """By number, those of a lane's games played ahead. `loaded` has each setting's bots."""
        plan, taken = self._plan, dict[int, PlayedAhead]()
        if any(setting.advice for setting in plan.settings):  # A batch's moves escape overriding.
            return taken
        policies = [
            {one for one, bot in bots.items() if batched_decisions(bot, setting.variant)}
            for setting, bots in zip(plan.settings, loaded, strict=True)
        ]
        for game in games if any(policies) else ():
            is_known = order.known and game.first_game in order.known and game.number
            if policies[game.setting].isdisjoint(game.lineups[0]) or (is_known and not plan.record):
                continue
            window = window_at(game.position, len(plan.settings), order.batch)
            if self._latest.get(game.setting, (None,))[0] != window:
                self._latest[game.setting] = window, self._play_window(order, game, window)
            if ahead := self._latest[game.setting][1].pop(game.first_game, None):
                taken[game.first_game] = ahead
        return taken

    def _play_window(self, order: Order, asked: Block, window: range) -> dict[int, PlayedAhead]:
        every = self._schedule.blocks(window.start, window.stop, order.batch)
        blocks = [block for block in every if block.setting == asked.setting]
        if any(game in block.games for game in order.one_at_a_time for block in blocks):
            return {}
        turn = asked.first_game - self._schedule.game_number(asked.setting, asked.number)
        HEARTBEAT.game(asked.first_game, IN_LOCKSTEP)
        try:
            play_in_lockstep(games := self._seat(order, blocks, turn))
        except MemoryError:
            raise
        except BaseException as error:
            at = HEARTBEAT.position()
            fault = evolve(fault_of(error), game=at.game, step=IN_LOCKSTEP, entrant=at.entrant)
            raise FaultError(fault) from None
        HEARTBEAT.returned()
        HEARTBEAT.game(0, 0)
        return {game.number: PlayedAhead(game) for game in games}

    def _seat(self, order: Order, blocks: Sequence[Block], turn: int) -> list[LockstepGame]:
        """Seats the games that have a policy, and nobody who needs a process for each game."""
        plan, setting = self._plan, self._plan.settings[blocks[0].setting]
        variant, benched = setting.variant, plan.limits.benched(order.strikes)
        bots, left = dict[int, Bot](), dict[int, frozenset[int]]()
        for one in sorted({one for block in blocks for one in block.lineups[turn]} - benched):
            entrant = plan.entrants[one]
            if entrant.source.is_program or entrant.source.dialect or not entrant.plays(variant):
                continue
            if isinstance(bot := self._load(one), Bot):
                bots[one], left[one] = bot, batched_decisions(bot, variant)
        games, tally = list[LockstepGame](), variant.new_tally(1)
        for block in blocks:
            lineup = block.lineups[turn]
            if bots.keys() >= set(lineup) and any(map(left.get, lineup)):
                deal, seed = block_keys(plan.seed, variant, block.number, setting.players)
                if not games:
                    seed_generators(seed)
                keeps_notes = plan.record or plan.league or block.number == 0
                games.append(LockstepGame(variant, block.first_game + turn, lineup, keeps_notes))
                HEARTBEAT.game(games[-1].number, IN_LOCKSTEP)
                engine = variant.start(setting.players, deal, tally)
                games[-1].sit(
                    engine, deal, [bots[one] for one in lineup], [left[one] for one in lineup]
                )
        return games
