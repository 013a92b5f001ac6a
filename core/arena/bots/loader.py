"""Loads a job's entrants on demand: into this process, or each into processes of its own."""

from collections.abc import Sequence

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import ready_to_play
from commune.core.arena.bots.local.classes import local_bot
from commune.core.arena.bots.local.fingerprints import refuse_if_edited
from commune.core.arena.bots.remote.bots import ProgramBot, RemoteBot
from commune.core.arena.bots.remote.hosted import HostedBot, Hosts
from commune.core.arena.bots.seats.seat import Bot
from commune.core.arena.bots.tracing.importer import forget_files
from commune.core.arena.bots.tracing.reads import READS
from commune.core.arena.faults import Fault, fault_of
from commune.core.arena.options import Limits
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.streams import PRINTS
from commune.core.game.strategies.corrections import CORRECTIONS
from commune.core.game.variant import Variant
from commune.core.inputs.errors import JobError


class Loader:
    def __init__(
        self, entrants: Sequence[Entrant], limits: Limits, variants: Sequence[Variant] = ()
    ) -> None:
        self._entrants, self._limits, variants = entrants, limits, list(set(variants))
        self.hosts = Hosts(limits, variants)
        self._loaded: dict[tuple[int, bool], Bot | Fault] = {}
        self.users_here: set[int] = set()  # The entrants in this process that are not our own.
        forget_files()
        READS.forget()
        CORRECTIONS.entrant = lambda: HEARTBEAT.position().entrant
        PRINTS.begin([entrant.label for entrant in entrants])
        for variant in variants:
            variant.prepare()

    def load(self, index: int, *, apart: bool = False) -> Bot | Fault:
        """The bot, or the fault that keeps it from playing."""
        entrant = self._entrants[index]
        apart = apart or self._limits.keeps_apart or entrant.source.is_program
        if (index, apart) not in self._loaded:
            refuse_if_edited(entrant)
            entrant = evolve(entrant, source=ready_to_play(entrant.source, self._limits))
            if apart and not (entrant.source.is_program or self._limits.sandbox):
                _ = self.hosts.clean  # What starts in an entrant's turn is taken to be its own.
            HEARTBEAT.loading(index)
            try:
                self._loaded[index, apart] = self._new_bot(index, entrant, apart)
            except (MemoryError, JobError):
                raise
            except BaseException as error:
                self._loaded[index, apart] = evolve(fault_of(error), entrant=index)
            HEARTBEAT.returned()
        return self._loaded[index, apart]

    def _new_bot(self, index: int, entrant: Entrant, apart: bool) -> Bot:
        if entrant.source.is_program:
            return ProgramBot(index, entrant, self._limits)
        if apart:
            return HostedBot(index, entrant, self._limits, self.hosts)
        if not entrant.source.is_bundled:
            self.users_here.add(index)
        return local_bot(index, entrant.source, entrant.arguments)

    def close(self) -> None:
        """A worker need not call this, since its children end with it."""
        for bot in self._loaded.values():
            if isinstance(bot, RemoteBot):
                bot.close()
        self.hosts.close()
