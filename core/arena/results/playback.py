"""Gets a stored game's moves back, and steps an engine through them."""

from collections.abc import Iterator
from contextlib import closing

from attrs import evolve, frozen

from commune.core.arena.loading.admission import readmit
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.schedule import Block
from commune.core.arena.playing.chunks import Order, unpack_moves
from commune.core.arena.playing.faults import Fault, OnFault
from commune.core.arena.playing.table import FORFEIT
from commune.core.arena.pool.local import LocalPool
from commune.core.arena.storage.reader import Damaged, StoredRun
from commune.core.game.engine import IllegalMove
from commune.core.game.views import Summary
from commune.core.inputs.errors import InputError


@frozen(kw_only=True)
class Step:
    """A move or a forfeit that is about to happen. The engine still stands before it."""

    number: int  # From 1.
    seat: int
    text: str
    decision: str | None  # The strategy's method; None for a forfeit.
    faults: tuple[Fault, ...]  # Those that led to this step.


class Playback:
    """One game of a run, from its first deal."""

    def __init__(self, run: StoredRun, block: Block, game: int, moves: list[str]) -> None:
        self.game, self.block, self.moves = game, block, moves
        self.setting = setting = run.plan.settings[block.setting]
        self.lineup = block.lineups[game - block.first_game]
        self.labels = [run.plan.entrants[entrant].label for entrant in self.lineup]
        self.faults = run.faults_in(game)
        self.deal, _ = block_keys(run.plan.seed, setting.variant, block.number, setting.players)
        tally = setting.variant.new_tally(setting.players)
        self.engine = setting.variant.start(setting.players, self.deal, tally)

    def events(self) -> Iterator[Step | Summary]:
        """Each step, and each hand's summary as it ends."""
        engine, variant, told = self.engine, self.setting.variant, 0
        for index, text in enumerate(self.moves):
            yield from map(engine.summary, range(told, told := engine.hands))
            faults = tuple(fault for fault in self.faults if fault.step == index)
            word, _, seat = text.partition(" ")
            if word == FORFEIT:
                yield Step(
                    number=index + 1, seat=int(seat), text=word, decision=None, faults=faults
                )
                engine.forfeit(int(seat))
                continue
            decision = variant.decisions[engine.decision]
            yield Step(
                number=index + 1, seat=engine.actor, text=text, decision=decision, faults=faults
            )
            try:
                engine.apply(variant.parse_move(text, engine.view()))
            except (IllegalMove, InputError) as error:
                raise Damaged(f"move {index + 1} of game {self.game} is illegal: {error}") from None
        yield from map(engine.summary, range(told, engine.hands))

    def finish(self) -> None:
        for _ in self.events():
            pass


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
                readmit(run.plan.entrants, run.plan.limits, isolate=run.plan.isolate)
            except InputError as error:
                hint = "A run made with --record replays without its strategies."
                raise InputError(f"this game's moves were not kept, and {error} {hint}") from None
            on_fault = OnFault.FORFEIT if run.plan.on_fault is OnFault.ABORT else run.plan.on_fault
            self._pool = LocalPool(evolve(run.plan, record=True, on_fault=on_fault), 1)
        strikes = dict(run.strikes(block.first_game))
        self._pool.submit(Order(start=block.position, stop=block.position + 1, strikes=strikes))
        while not (chunks := self._pool.finished()):
            pass
        if chunks[0].hashes != run.block_hash(block.position):
            raise InputError(
                "played again, this game's block came out differently, so a strategy is not "
                "repeatable. `commune check` finds out why, and --record keeps every move."
            )
        return chunks[0].moves


def recall(run: StoredRun) -> closing[Recall]:
    return closing(Recall(run))
