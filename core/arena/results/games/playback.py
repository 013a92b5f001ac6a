"""Steps an engine through a stored game's moves."""

import json
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from commune.core.arena.faults import Fault
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Block
from commune.core.arena.runfile.rows import Damaged
from commune.core.arena.table.chunks import NOTE_MARK
from commune.core.arena.table.script import Game, forfeiter
from commune.core.arena.table.table import FORFEIT
from commune.core.families import family_of
from commune.core.game.engine import IllegalMove
from commune.core.game.strategies.notes import Value
from commune.core.game.tools.luck import LuckMeter
from commune.core.game.tools.measure import FinishedGame
from commune.core.game.tools.review import Decision, Holding, Review
from commune.core.game.variant import Variant
from commune.core.game.views import Summary, View
from commune.core.inputs.errors import InputError

MAX_KNOWN_MOVES = 10_000


class Step(NamedTuple):
    """A move or a forfeit that is about to happen. The engine still stands before it."""

    number: int  # From 1.
    seat: int
    text: str
    decision: str | None  # The strategy's method. For a forfeit it is None, as are the next two.
    view: View | None
    move: object
    note: dict[str, Value] | None
    faults: tuple[Fault, ...]  # Those that led to this step.


class PlayedHand(NamedTuple):
    number: int
    steps: list[Step]
    summary: Summary


class Playback:
    """One game of a run, from its first deal. It can be stepped through once."""

    def __init__(
        self, plan: Plan, block: Block, game: int, lines: Sequence[str], faults: Sequence[Fault]
    ) -> None:
        """`lines` are the moves as they are stored, each with any note."""
        self.game, self.block, self.faults = game, block, faults
        self.setting = setting = plan.settings[block.setting]
        self.family = family_of(setting.variant)
        self.lineup = block.lineups[game - block.first_game]
        self.entrants = [plan.entrants[entrant] for entrant in self.lineup]
        self.labels = [entrant.label for entrant in self.entrants]
        self._lines, self.moves = lines, list(lines)
        if NOTE_MARK in "".join(lines):
            self.moves = [line.partition(NOTE_MARK)[0] for line in lines]
        keys = block_keys(plan.seed, setting.variant, block.number, setting.players)
        self.script = Game(setting.variant, setting.players, *keys)
        self.engine, self._deal = self.script.engine, keys[0]
        self._played: list[object] = []  # By `finish`.
        self._may_note: Container[int | None] = range(setting.players)

    def keep_words_of(self, seat: int | None) -> None:
        """Drops the notes of every other seat, and all but the kind of its faults."""
        self._may_note = {seat}
        self.faults = [
            one if one.seat == seat else evolve(one, message=one.kind.value, stack="", cause="")
            for one in self.faults
        ]

    def events(self) -> Iterator[Step | Summary]:
        """Each step, and each hand's summary as it ends."""
        script = self.script
        for index, text in enumerate(self.moves):
            yield from script.ended_hands()
            try:
                yield (step := self._step(index, text))
                if step.view is None:
                    script.follow(text)
                else:
                    script.apply(step.move)
            except (IllegalMove, InputError, ValueError) as error:
                raise self._damage(index, error) from None
        yield from script.ended_hands()

    def _step(self, index: int, text: str) -> Step:
        engine, variant = self.engine, self.setting.variant
        faults = tuple(one for one in self.faults if one.step == index) if self.faults else ()
        noted = self._lines[index][len(text) + len(NOTE_MARK) :]
        note = json.loads(noted) if noted and engine.actor in self._may_note else None
        if (leaver := forfeiter(text)) is not None:
            return Step(index + 1, leaver, FORFEIT, None, None, None, note, faults)
        view, decision = engine.view(), variant.decisions[engine.decision]
        move = variant.parse_move(text, view)
        return Step(index + 1, engine.actor, text, decision, view, move, note, faults)

    def hands(self) -> Iterator[PlayedHand]:
        steps: list[Step] = []
        number = 0
        for event in self.events():
            if isinstance(event, Step):
                steps.append(event)
            else:
                yield PlayedHand(number, steps, event)
                steps, number = [], number + 1

    def holdings(self, hand: int) -> Sequence[Holding]:
        return self.family.holdings(self.setting.variant, self.engine, hand)

    def review(self, hand: PlayedHand) -> Review | None:
        """None for a hand with no decision, or with a fault, which says nothing of its play."""
        if not hand.steps or any(step.view is None or step.faults for step in hand.steps):
            return None
        decisions = [Decision(step.view, step.move) for step in hand.steps]
        return self.family.review(self.setting.variant, self.engine, hand.number, decisions)

    def finish(self) -> None:
        """Plays every move at once, with no steps or summaries."""
        engine, variant, played = self.engine, self.setting.variant, self._played
        known = _plain_moves(variant)
        try:
            for text in self.moves:
                if (move := known.get(text)) is not None:
                    engine.apply(move)
                elif (leaver := forfeiter(move := text)) is not None:
                    engine.forfeit(leaver)
                else:
                    engine.apply(move := variant.parse_move(text, engine.view()))
                    if self.family.has_plain_moves and len(known) < MAX_KNOWN_MOVES:
                        known[text] = move
                played.append(move)
        except (IllegalMove, InputError, ValueError) as error:
            raise self._damage(len(self._played), error) from None

    def finished(self) -> FinishedGame:
        """The whole game, as a measure sees it."""
        self.finish()
        variant, labels, hands = self.setting.variant, tuple(self.labels), self.family.open_hands
        return FinishedGame(variant, labels, self.engine, self._deal, self._played, hands)

    def luck_terms(self, meter: LuckMeter, seat: int) -> list[float]:
        """Of a game that `finish` has played."""
        size = meter.terms_per_seat
        return meter.terms(self.engine, self._played)[seat * size : (seat + 1) * size]

    def _damage(self, index: int, error: Exception) -> Damaged:
        return Damaged(f"move {index + 1} of game {self.game} is illegal: {error}")


@lru_cache(maxsize=256)
def _plain_moves(variant: Variant) -> dict[str, object]:
    """Those that have been read, by their text."""
    return {}
