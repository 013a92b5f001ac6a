"""Has one bot make some seeded decisions, to learn how it plays and what it reads."""

import hashlib
import sys
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from importlib import import_module
from pathlib import Path

from attrs import evolve, field, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import ready_to_play
from commune.core.arena.bots.loader import Loader
from commune.core.arena.bots.local.classes import local_bot
from commune.core.arena.bots.remote.moves import move_text
from commune.core.arena.bots.seats.generators import seed_generators
from commune.core.arena.bots.seats.seat import Bot, Seat
from commune.core.arena.bots.sources.entries import Kind, Source
from commune.core.arena.bots.tracing.reads import READS, files_in
from commune.core.arena.bots.trials.opened import traced
from commune.core.arena.faults import Fault, fault_of
from commune.core.arena.options import Limits
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.system import starts_by_fork
from commune.core.cards.deal import Deal
from commune.core.cards.stream import keys_in
from commune.core.game.engine import GAME_OVER
from commune.core.game.variant import Variant
from commune.core.inputs.errors import JobError
from commune.core.variants import built_in_variants, installed_variants

Table = tuple[Variant, int]  # With its number of players.
DECISIONS, ROUNDS, SECONDS = 200, 50, 1.0  # Any of them ends a trial. A round is a game a table.
FEW_DECISIONS = 6
LONGEST_GAME = 32  # In the bot's decisions.
REPEATED_ROUNDS = 4
FAULT = "fault: "
# One sees hands to their end, and the other tries everything.
RIVALS = [
    Source(kind=Kind.NAME, location=one.lower(), class_name=one) for one in ("Caller", "Random")
]


class Length(Enum):
    BRIEF = auto()  # Enough to tell whether it repeats itself.
    USUAL = auto()  # As brief, for a bot that does not, since its moves may be paid for.
    FULL = auto()


@frozen(kw_only=True)
class Trial:
    moves: str = ""  # A short hash of each.
    is_repeatable: bool = False
    fault: Fault | None = None  # The first.
    fault_at: int = 0  # How much of `moves` came before it.
    reads: dict[str, str] = field(factory=dict)  # As Python saw them.
    opened: frozenset[Path] | None = None  # By whatever means, if that can be told.
    missed: frozenset[Path] = frozenset()  # What its copy or its sandbox did not have.

    @property
    def files(self) -> set[Path]:
        return {*files_in(self.reads), *(self.opened or ())}

    def is_broken_beside(self, original: "Trial") -> bool:
        """A slow original may have been cut short of a fault that is the bot's own."""
        return bool(self.fault) and not original.fault and self.fault_at < len(original.moves)

    def agrees_with(self, moves: str) -> bool:
        """A slow bot's trial is cut short."""
        return self.moves.startswith(moves) or moves.startswith(self.moves)


def usual_tables(entrant: Entrant) -> list[Table]:
    """One for each set of decisions that it makes."""
    variants = [one for one in [*built_in_variants(), *installed_variants()] if entrant.plays(one)]
    kinds = {one.decisions: one for one in reversed(variants)}
    return [(one, one.table_for(2)) for one in kinds.values()]


def try_out(
    entrant: Entrant, tables: Sequence[Table], limits: Limits, *, length: Length = Length.USUAL
) -> Trial:
    source = ready_to_play(entrant.source, limits)
    tables = [one for one in dict.fromkeys(tables) if entrant.plays(one[0])]
    _prepare_for_forks(tables)
    play = partial(_play, evolve(entrant, source=source), tables, limits, length)
    outcome, own = traced(source, limits, play)
    trial = Trial(fault=outcome) if isinstance(outcome, Fault) else outcome
    reads = trial.reads if source.copy else entrant.reads | trial.reads
    if own is None:
        return evolve(trial, reads=reads)
    opened, missed = frozenset(files_in(own.reads)), frozenset(own.missed)
    return evolve(trial, reads=reads, opened=opened - missed, missed=missed)


def _play(entrant: Entrant, tables: Sequence[Table], limits: Limits, length: Length) -> Trial:
    return _Player(entrant, tables, limits).play(length)


def _prepare_for_forks(tables: Sequence[Table]) -> None:
    """Once, here: each trial and worker would take longer over this than over a trial's games."""
    for variant, _ in tables if starts_by_fork() else ():
        variant.prepare()
        if "numpy" in sys.modules:
            import_module("numpy.random")


def has_changed(moves: str, now: Trial, again: Callable[[], Trial]) -> bool:
    """Whether it steadily makes other moves. Chance may have let it repeat itself once."""
    if not now.is_repeatable or now.agrees_with(moves):
        return False
    return all(again().agrees_with(now.moves) for _ in range(2))


class _Player:
    """The worker's side."""

    def __init__(self, entrant: Entrant, tables: Sequence[Table], limits: Limits) -> None:
        self._entrant, self._tables, self._limits = entrant, tables, limits
        self._rivals = [local_bot(1, one, {}) for one in RIVALS]
        self._fault: Fault | None = None

    def play(self, length: Length) -> Trial:
        loader = Loader([self._entrant], self._limits, [variant for variant, _ in self._tables])
        if isinstance(bot := loader.load(0), Fault):
            return Trial(fault=bot, reads=READS.take().get(0, {}))
        moves, is_repeatable, started = list[str](), True, time.perf_counter()
        for round_ in range(ROUNDS):
            for table in self._tables:
                moves += (game := self._game(bot, table, round_))
                if is_repeatable and round_ < REPEATED_ROUNDS:
                    is_repeatable = game == self._game(bot, table, round_)
            is_full = length is Length.FULL or (length is Length.USUAL and is_repeatable)
            enough = DECISIONS if is_full else FEW_DECISIONS
            if all(move.startswith(FAULT) for move in moves):  # More would show nothing.
                enough = FEW_DECISIONS
            if len(moves) >= enough or time.perf_counter() - started > SECONDS:
                break
        return Trial(
            moves="".join(f"{zlib.crc32(move.encode()) & 0xFFF:03x}" for move in moves),
            is_repeatable=is_repeatable,
            fault=self._fault,
            fault_at=3 * next((at for at, move in enumerate(moves) if move.startswith(FAULT)), 0),
            reads=READS.take().get(0, {}),
        )

    def _game(self, bot: Bot, table: Table, number: int) -> list[str]:
        moves: list[str] = []
        seat = Seat(table[0], number % table[1])
        try:
            try:
                for move in self._moves(bot, seat, table, number):
                    moves.append(move)
            finally:
                seat.leave()
        except (MemoryError, JobError):
            raise
        except BaseException as error:
            self._fault = self._fault or fault_of(error)
            moves.append(FAULT + fault_of(error).kind.value)
        HEARTBEAT.returned()
        return moves

    def _moves(self, bot: Bot, seat: Seat, table: Table, number: int) -> Iterator[str]:
        variant, players = table
        keys = keys_in(hashlib.shake_128(b"trial %d" % number).digest(16 * (2 + players)))
        engine = variant.start(players, Deal(keys[0], keys[2:]), variant.new_tally(players))
        rival = self._rivals[number % 3 % 2].new_strategy(variant, 0, keys[1])
        heard, left = 0, min(2 << number, LONGEST_GAME)
        seed_generators(keys[1].low)
        seat.sit(bot, keys[2 + seat.number])
        while left and engine.actor != GAME_OVER and engine.is_in(seat.number):
            view, decide = engine.view(), getattr(rival, variant.decisions[engine.decision], None)
            if engine.actor == seat.number:
                left, move = left - 1, seat.decide(engine.decision, view)
                yield move_text(variant, move, view)
            else:
                move = decide(view) if decide else engine.passive_move()
            engine.apply(move)
            for hand in range(heard, engine.hands) if seat.listens else ():
                seat.hear(engine.summary_for(hand, seat.number))
            heard = engine.hands
