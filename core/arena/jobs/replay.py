"""Gets stored games back move by move, playing them again where the moves were not kept."""

from contextlib import closing

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Kind
from commune.core.arena.bots.loader import Loader
from commune.core.arena.bots.probe import require_unchanged
from commune.core.arena.bots.seat import Bot
from commune.core.arena.faults import Fault as Fault
from commune.core.arena.faults import FaultKind
from commune.core.arena.options import Limits, OnFault
from commune.core.arena.planning.schedule import Block
from commune.core.arena.results.playback import Playback as Playback
from commune.core.arena.results.playback import Step as Step
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.runner.pool import LocalPool, play_alone
from commune.core.arena.table.chunks import Order, unpack_moves
from commune.core.inputs.errors import InputError


class Recall:
    """Finds games' moves: in the run file, or else by having the strategies play them again."""

    def __init__(self, run: StoredRun) -> None:
        self._run = run
        self._pool: LocalPool | None = None
        self._replayed: dict[int, bytes] = {}

    def close(self) -> None:
        if self._pool is not None:
            self._pool.close()

    def playback(self, game: int) -> Playback:
        run = self._run
        if not 1 <= game <= run.games:
            there = f"games 1 to {run.games:,}" if run.games else "no finished games"
            raise InputError(f"there is no game {game}: this run has {there}.")
        block = run.schedule.block_of(game)
        moves = run.moves(game)
        if moves is None:
            if game not in self._replayed:
                self._replayed = self._play_again(block)
            moves = unpack_moves(self._replayed[game])
        return Playback(run, block, game, moves)

    def _play_again(self, block: Block) -> dict[int, bytes]:
        run = self._run
        if self._pool is None:
            try:
                require_unchanged(run.plan.entrants, run.plan.limits)
            except InputError as error:
                hint = "A run made with --record replays without its strategies."
                raise InputError(f"this game's moves were not kept, and {error} {hint}") from None
            limits = run.plan.limits
            if limits.on_fault is OnFault.ABORT:
                limits = evolve(limits, on_fault=OnFault.FORFEIT)
            self._pool = LocalPool(evolve(run.plan, record=True, limits=limits), 1)
        at, strikes = block.position, dict(run.strikes(block.first_game))
        order = Order(start=at, stop=at + 1, batch=run.schedule.batch_at(at), strikes=strikes)
        chunk = play_alone(self._pool, order)
        if chunk.hashes != run.block_hash(at):
            raise InputError(
                "played again, this game's block came out differently, so a strategy is not "
                "repeatable. `commune check` finds out why, and --record keeps every move."
            )
        return chunk.moves


def recall(run: StoredRun) -> closing[Recall]:
    return closing(Recall(run))


def debug(run: StoredRun, games: Recall, game: int, number: int | None) -> None:
    """Stops at the start of move `number`, or without one at the game's first fault."""
    playback, raises = games.playback(game), False
    if number is None:
        if not playback.faults:
            raise InputError(f"game {game} has no fault. Name a move, as in --debug 12.")
        fault = playback.faults[0]
        number, seat = fault.step + 1, fault.seat
        raises = fault.kind in (FaultKind.EXCEPTION, FaultKind.EXIT)
    else:
        steps = [event for event in games.playback(game).events() if isinstance(event, Step)]
        if not 1 <= number <= len(steps):
            raise InputError(f"game {game} has moves 1 to {len(steps)}, not {number}.")
        seat = steps[number - 1].seat
    entrant = run.plan.entrants[playback.lineup[seat]]
    if entrant.source.kind is not Kind.EXEC:
        require_unchanged([entrant], evolve(run.plan.limits, isolate=False))
    playback.script.debug(seat, bot_to_debug(entrant), playback.moves[: number - 1], raises=raises)


def bot_to_debug(entrant: Entrant) -> Bot:
    """The one time that a strategy is imported into this process."""
    if entrant.source.kind is Kind.EXEC:
        raise InputError(f"{entrant.label} is another program, which this debugger cannot enter.")
    bot = Loader([entrant], Limits()).load(0)
    if isinstance(bot, Fault):
        raise InputError(f"{entrant.label} could not be imported:\n{bot.stack}")
    return bot
