"""Seats strategies against a learner at the tables of `vector_env`, in the learner's process."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.loader import Loader
from commune.core.arena.bots.seats.generators import (
    generator_state,
    restore_generators,
    seed_generators,
)
from commune.core.arena.bots.seats.seat import Bot
from commune.core.arena.bots.sources.entries import Kind, read_entry
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.faults import Fault, FaultError, fault_of
from commune.core.arena.jobs.calls import StrategyFault
from commune.core.arena.options import Limits
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.table.open_game import OpenGame
from commune.core.cards.deal import Deal
from commune.core.game.engine import Engine
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, located

MAX_PROGRAMS = 64  # A program plays one game at a time, so each seat needs a process.


class Opponents:
    """A table's games put the learner in each seat, and then move the opponents on by one."""

    def __init__(self, given: object, variant: Variant, tables: int, players: int) -> None:
        with located("opponents"):
            self._entrants = _entrants(given, variant, players)
            if any(map(_is_a_program, self._entrants)) and tables * (players - 1) > MAX_PROGRAMS:
                raise InputError(
                    f"a program needs a process for each seat, and at most {MAX_PROGRAMS} are "
                    f"started. Give tables={MAX_PROGRAMS // (players - 1)} or fewer."
                )
        self._tables = [OpenGame(variant, players) for _ in range(tables)]
        self._turns = list(range(tables))
        self._decisions = range(len(variant.decisions))
        self._draws_globally = not all(one.source.is_bundled for one in self._entrants)
        self._generators = generator_state()
        self._loader = Loader(self._entrants, Limits(), [variant])
        with self._own_generators():
            self._bots = [self._load(index) for index in range(len(self._entrants))]
        self.reset(secrets.randbits(64))

    def _load(self, index: int) -> Bot:
        if isinstance(bot := self._loader.load(index), Fault):
            self._loader.close()
            raise StrategyFault(self._text(index, "as it was loaded", bot), None)
        return bot

    def reset(self, seed: int | None) -> None:
        if seed is not None:
            with self._own_generators():
                seed_generators(seed)
            self._turns = list(range(len(self._tables)))

    @contextmanager
    def playing(self) -> Iterator[None]:
        try:
            if self._draws_globally:
                with self._own_generators():
                    yield
            else:
                yield
        finally:
            HEARTBEAT.returned()

    @contextmanager
    def _own_generators(self) -> Iterator[None]:
        """Strategies may draw from the global ones, which the learner's code may be using too."""
        learners = generator_state()
        restore_generators(self._generators)
        try:
            yield
        finally:
            self._generators = generator_state()
            restore_generators(learners)

    def sit(self, table: int, engine: Engine, deal: Deal) -> int:
        first, learner = divmod(self._turns[table], engine.seats)
        self._turns[table] += 1
        places = [(seat - learner) % engine.seats for seat in range(engine.seats)]
        bots = [self._bots[(first + at - 1) % len(self._bots)] if at else None for at in places]
        try:
            self._tables[table].sit(
                engine, deal, bots, [() if at else self._decisions for at in places]
            )
        except (Exception, SystemExit, FaultError) as error:
            raise self._blame(table, error) from error
        return learner

    def play(self, table: int) -> None:
        try:
            self._tables[table].play_on()
        except (Exception, SystemExit, FaultError) as error:
            raise self._blame(table, error) from error

    def _blame(self, table: int, error: BaseException) -> StrategyFault:
        at = HEARTBEAT.position()
        where = f"in seat {at.seat} of table {table}"
        return StrategyFault(self._text(at.entrant, where, fault_of(error)), None)

    def _text(self, entrant: int, where: str, fault: Fault) -> str:
        label = self._entrants[entrant].label
        return f"the opponent {label}, {where}: {fault.kind.value}: {fault.message}"

    def close(self) -> None:
        with self.playing():
            for table in self._tables:
                with suppress(FaultError):
                    table.leave()
        self._loader.close()


def _entrants(given: object, variant: Variant, players: int) -> list[Entrant]:
    listed = [given] if isinstance(given, str | Path | type | Mapping) else given
    if not (isinstance(listed, Sequence) and listed):
        raise InputError('expected a list of strategies, such as ["odds"], or None for self-play.')
    entrants = probe([read_entry(one, Path.cwd()) for one in listed], Limits(), strict=True)
    for entrant in entrants:
        entrant.require_fit(variant, players)
        if not entrant.plays(variant):
            raise InputError(
                f"{entrant.label} does not play {variant.name}, which needs the methods "
                f"{', '.join(variant.decisions)}."
            )
    return entrants


def _is_a_program(entrant: Entrant) -> bool:
    return entrant.source.kind is Kind.EXEC or entrant.source.dialect == "pokerbots"
