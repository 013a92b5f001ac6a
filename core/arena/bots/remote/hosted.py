"""Python strategies in processes of their own.

There are three generations of processes. A clean one has loaded commune and the rules. Its fork
for each entrant imports that strategy. Their forks play the seats, and only these are ever shown
a card or a key. In a sandbox, the second generation is a new interpreter instead.
"""

import importlib
import json
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import own_paths
from commune.core.arena.bots.remote import host
from commune.core.arena.bots.remote.bots import RemoteBot
from commune.core.arena.bots.remote.programs import bare_environment
from commune.core.arena.bots.remote.remote_strategy import HostedStrategy
from commune.core.arena.bots.seats.generators import State, generator_state, restore_generators
from commune.core.arena.bots.sources.entries import Entry, Source
from commune.core.arena.bots.tracing.reads import READS
from commune.core.arena.faults import FaultError, FaultKind
from commune.core.arena.options import Limits
from commune.core.arena.process.forks import Template
from commune.core.arena.process.peer import Message, Peer
from commune.core.arena.process.sandbox import sandbox_words
from commune.core.arena.process.system import start_python, starts_by_fork
from commune.core.cards.stream import Key
from commune.core.game.strategies.corrections import CORRECTIONS
from commune.core.game.variant import Variant
from commune.core.inputs.errors import JobError
from commune.core.inputs.records import plain
from commune.core.variants import variant_to_json


@lru_cache(maxsize=256)
def _rules_text(variant: Variant) -> str:
    return json.dumps(variant_to_json(variant))


class Hosts:
    """Starts processes that hold no strategy yet."""

    def __init__(self, limits: Limits, variants: Sequence[Variant] = ()) -> None:
        self._limits, self._variants = limits, variants

    @cached_property
    def clean(self) -> Template:
        """To keep strategies apart later, ask for this before loading any here."""
        return Template(self._start)

    def fresh(self, source: Source) -> Peer:
        if self._limits.sandbox:
            return self._start(sandbox_words(own_paths(source), None, is_python=True))
        return self.clean.fork()

    def for_probe(self, source: Source) -> Peer:
        """A process that loads no strategy and seats none needs no clean one to fork from."""
        if self._limits.isolate or self._limits.sandbox or not starts_by_fork():
            return self.fresh(source)
        return self._start()

    def _start(self, sandbox: Sequence[str] = ()) -> Peer:
        """Under `isolate` it is a new interpreter, which knows nothing of the run but its rules."""
        environment = bare_environment() if self._limits.isolate else None
        peer = Peer(start_python(host.serve, environment, sandbox), self._limits)
        try:
            for variant in self._variants:
                peer.ask({"type": "prepare", "rules": _rules_text(variant)}, is_loading=True)
        except FaultError as error:  # No strategy's code has run in it.
            peer.close()
            raise JobError(f"a process for a strategy could not start: it {error}.") from None
        return peer

    def close(self) -> None:
        if "clean" in vars(self):
            self.clean.peer.close()


def ask_about(peer: Peer, question: str, entry: Entry, **more: object) -> Message:
    message = {"type": question, "entry": plain(entry), "memory_limit": peer.limits.memory_limit}
    return peer.ask(message | more, is_loading=True)


class HostedBot(RemoteBot):
    """Unless isolated, it shares the global generators with this process.

    So it plays there just what it would have played here.
    """

    def __init__(self, index: int, entrant: Entrant, limits: Limits, hosts: Hosts) -> None:
        super().__init__(index, limits)
        self._decisions = entrant.decisions
        self._entry = Entry(source=entrant.source, text="", parameters=entrant.arguments)
        self._runs_a_match = entrant.source.dialect == "pokerbots"  # A process for each game.
        self._generators: dict[Peer, State] = {}  # As each process has them.
        self._load = partial(self._loaded, partial(hosts.fresh, entrant.source))
        # Each with the seat that was last forked from it.
        self._templates: dict[Template, Peer | None] = {Template(self._load): None}

    def _loaded(self, start: Callable[[], Peer]) -> Peer:
        peer = start()
        try:
            answer = ask_about(peer, "load", self._entry)
        except FaultError:
            peer.close()
            raise
        if answer.get("uses_numpy") and not self._limits.isolate:
            importlib.import_module("numpy")
        self._listens = bool(answer.get("listens"))
        return peer

    def start_peer(self) -> Peer:
        """A sandbox holds one seat at a time."""
        free = (
            template
            for template, last in self._templates.items()
            if not (self._limits.sandbox and last and last.child.is_open)
        )
        template = next(free, None) or Template(self._load)
        peer = self._templates[template] = template.fork()
        return peer

    def strategy_in(self, peer: Peer, variant: Variant) -> HostedStrategy:
        return HostedStrategy(peer, variant, self._decisions, self._exchange, listens=self._listens)

    def game_message(self, variant: Variant, seat: int, key: Key) -> Message:
        return {"type": "game", "seat": seat, "key": str(key), "rules": _rules_text(variant)}

    def retries(self, kind: FaultKind) -> bool:
        """Its `__init__` must not run twice, since that may draw from the generators."""
        return False

    def _exchange(self, peer: Peer, message: Message, within: float | None) -> Message:
        if self._runs_a_match and message["type"] in ("game", "leave"):  # Off the game's clock.
            answer, peer.waited = peer.exchange(message, is_loading=True), 0.0
        elif self._limits.isolate:
            answer = peer.exchange(message, within=within)
        else:
            if (state := generator_state()) != self._generators.pop(peer, None):
                message = message | {"generators": state}
            answer = peer.exchange(message, within=within)
            if "generators" in answer:
                restore_generators(state := answer["generators"])
            self._generators[peer] = state
        if answer.get("corrections") == 1:
            CORRECTIONS.add()
        if "reads" in answer and isinstance(reads := answer["reads"], dict):
            READS.add(self.entrant, {path: str(reads[path]) for path in reads})
        return answer

    def release(self, peer: Peer) -> None:
        if peer.child.is_open and (self._runs_a_match or not self._limits.isolate):
            peer.checked(self._exchange(peer, {"type": "leave"}, None))
        super().release(peer)

    def close(self) -> None:
        super().close()
        for template in self._templates:
            template.peer.close()
