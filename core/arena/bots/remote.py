"""Bots whose moves come from another process, over the protocol.

A Python strategy has three generations of processes. A clean one has loaded commune and the rules.
Its fork for each entrant imports that strategy. Their forks play the seats, and only these are
ever shown a card or a key.
"""

import importlib
import json
from collections.abc import Callable, Sequence
from functools import partial

from commune.core.arena.bots import host
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Entry
from commune.core.arena.bots.generators import State, generator_state, restore_generators
from commune.core.arena.bots.moves import LONGEST_MOVE
from commune.core.arena.bots.programs import bare_environment, greeted
from commune.core.arena.bots.protocol import new_game
from commune.core.arena.bots.reads import READS
from commune.core.arena.bots.seat import Bot
from commune.core.arena.faults import FaultError, FaultKind, fault_error, printable
from commune.core.arena.options import Limits
from commune.core.arena.process.forks import Template
from commune.core.arena.process.launcher import start_python
from commune.core.arena.process.peer import Message, Peer
from commune.core.cards.stream import Key
from commune.core.game.notes import NOTEPAD
from commune.core.game.strategy import Strategy
from commune.core.game.variant import Variant
from commune.core.game.views import Summary, View
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import plain
from commune.core.variants import variant_to_json


def clean_host(limits: Limits, variants: Sequence[Variant] = ()) -> Peer:
    """Under `isolate` it is a new interpreter, which knows nothing of the run but its rules."""
    peer = Peer(start_python(host.serve, bare_environment() if limits.isolate else None), limits)
    for variant in variants:
        peer.ask({"type": "prepare", "rules": variant_to_json(variant)}, is_loading=True)
    return peer


def ask_about(peer: Peer, question: str, entry: Entry, **more: object) -> Message:
    message = {"type": question, "entry": plain(entry), "memory_limit": peer.limits.memory_limit}
    return peer.ask(message | more, is_loading=True)


class RemoteBot(Bot):
    """A process plays one seat at a time, and under `isolate` only one game."""

    def __init__(
        self, index: int, limits: Limits, decisions: Sequence[str], *, listens: bool
    ) -> None:
        super().__init__(index, listens=listens, is_remote=True)
        self.decisions, self._limits = decisions, limits
        self._idle: list[Peer] = []
        self._busy: set[Peer] = set()

    def start_peer(self) -> Peer:
        raise NotImplementedError

    def ask(self, peer: Peer, message: Message) -> Message:
        return peer.ask(message)

    def new_strategy(self, variant: Variant, seat: int, key: Key) -> object:
        game = new_game(variant, seat, key)
        if self._idle:
            try:
                return self._begin(self._idle.pop(), variant, game)
            except FaultError as error:  # An earlier game may be to blame: try a fresh process.
                if not self.retries(error.fault.kind):
                    raise
        return self._begin(self.start_peer(), variant, game)

    def retries(self, kind: FaultKind) -> bool:
        return kind is not FaultKind.TIMEOUT

    def _begin(self, peer: Peer, variant: Variant, game: Message) -> object:
        try:
            peer.begin_game()
            self.ask(peer, game)
        except FaultError:
            peer.close()
            raise
        self._busy.add(peer)
        return _RemoteStrategy(self, peer, variant)

    def release(self, peer: Peer) -> None:
        self._busy.discard(peer)
        if self._limits.isolate:
            peer.close()
        elif peer.child.is_open:
            self._idle.append(peer)

    def close(self) -> None:
        for peer in [*self._idle, *self._busy]:
            peer.close()


class _RemoteStrategy:
    """Stands in for an instance. Decisions that the bot leaves out are made as Strategy would."""

    def __init__(self, bot: RemoteBot, peer: Peer, variant: Variant) -> None:
        self._ask, self._variant = partial(bot.ask, peer), variant
        self.leave = partial(bot.release, peer)
        for name in variant.decisions:
            is_own = name in bot.decisions
            setattr(
                self, name, partial(self._decide, name) if is_own else getattr(Strategy(), name)
            )

    def _decide(self, decision: str, view: View) -> object:
        answer = self._ask({"type": "decide", "decision": decision, "view": view.to_json()})
        if (note := answer.get("note")) is not None:
            NOTEPAD.write(view, note if isinstance(note, dict) else {"note": note})
        if isinstance(move := answer.get("move"), str):
            try:
                return self._variant.parse_move(move[:LONGEST_MOVE], view)
            except InputError:
                problem = f"{json.dumps(move):.80} is not a legal move"
        else:
            problem = f'{json.dumps(answer):.80} has no "move" as text'
        legal = self._variant.legal_moves_text(view)
        raise fault_error(FaultKind.ILLEGAL_MOVE, printable(f"{problem}. Legal: {legal}"))

    def hand_ended(self, summary: Summary) -> None:
        self._ask({"type": "hand_ended", "summary": summary.to_json()})


class ProgramBot(RemoteBot):
    def __init__(self, index: int, entrant: Entrant, limits: Limits) -> None:
        self._greeted = partial(greeted, entrant.source, entrant.parameters, limits)
        first, greeting = self._greeted()
        super().__init__(index, limits, greeting.decisions, listens=greeting.summaries)
        self._idle.append(first)

    def start_peer(self) -> Peer:
        return self._greeted()[0]


class HostedBot(RemoteBot):
    """A Python strategy. Unless isolated, it shares the global generators with this process.

    So it plays there just what it would have played here.
    """

    def __init__(
        self, index: int, entrant: Entrant, limits: Limits, fork_clean: Callable[[], Peer]
    ) -> None:
        # It needs each summary, for `view.earlier_hands`.
        super().__init__(index, limits, entrant.decisions, listens=True)
        self._entry = Entry(source=entrant.source, text="", parameters=entrant.parameters)
        self._generators: dict[Peer, State] = {}  # As each process has them.
        self._template = Template(lambda: self._loaded(fork_clean()))

    def _loaded(self, peer: Peer) -> Peer:
        try:
            if ask_about(peer, "load", self._entry).get("uses_numpy") and not self._limits.isolate:
                importlib.import_module("numpy")
        except FaultError:
            peer.close()
            raise
        return peer

    def start_peer(self) -> Peer:
        return self._template.fork()

    def retries(self, kind: FaultKind) -> bool:
        """Its `__init__` must not run twice, since that may draw from the generators."""
        return False

    def ask(self, peer: Peer, message: Message) -> Message:
        if NOTEPAD.is_open():
            message = message | {"notes": True}
        if self._limits.isolate:
            return self._noting_reads(peer, peer.exchange(message))
        if (state := generator_state()) != self._generators.pop(peer, None):
            message = message | {"generators": state}
        answer = peer.exchange(message)
        if "generators" in answer:
            restore_generators(state := answer["generators"])
        self._generators[peer] = state
        return self._noting_reads(peer, answer)

    def _noting_reads(self, peer: Peer, answer: Message) -> Message:
        if isinstance(reads := answer.get("reads"), dict):
            READS.add(self.entrant, {path: str(reads[path]) for path in reads})
        return peer.checked(answer)

    def release(self, peer: Peer) -> None:
        if peer.child.is_open and not self._limits.isolate:
            self.ask(peer, {"type": "leave"})
        super().release(peer)

    def close(self) -> None:
        super().close()
        self._template.peer.close()
