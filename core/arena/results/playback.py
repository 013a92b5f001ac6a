"""Steps an engine through a stored game's moves."""

from collections.abc import Iterator

from attrs import frozen

from commune.core.arena.faults import Fault
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.schedule import Block
from commune.core.arena.runfile.reader import StoredRun
from commune.core.arena.runfile.rows import Damaged
from commune.core.arena.table.script import Game, forfeiter
from commune.core.arena.table.table import FORFEIT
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
        keys = block_keys(run.plan.seed, setting.variant, block.number, setting.players)
        self.script = Game(setting.variant, setting.players, *keys)
        self.engine = self.script.engine

    def events(self) -> Iterator[Step | Summary]:
        """Each step, and each hand's summary as it ends."""
        engine, decisions = self.engine, self.setting.variant.decisions
        for index, text in enumerate(self.moves):
            yield from self.script.ended_hands()
            leaver = forfeiter(text)
            yield Step(
                number=index + 1,
                seat=engine.actor if leaver is None else leaver,
                text=text if leaver is None else FORFEIT,
                decision=decisions[engine.decision] if leaver is None else None,
                faults=tuple(fault for fault in self.faults if fault.step == index),
            )
            try:
                self.script.follow(text)
            except InputError as error:
                raise Damaged(f"move {index + 1} of game {self.game} is illegal: {error}") from None
        yield from self.script.ended_hands()

    def finish(self) -> None:
        for _ in self.events():
            pass
