"""Players whose moves come from another process."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.playing.faults import FaultKind, Foul
from commune.core.arena.playing.players import Player
from commune.core.arena.remote.hosts import Host, Template, clean_fork
from commune.core.arena.remote.peer import Clock, Peer
from commune.core.arena.remote.programs import Program
from commune.core.arena.remote.protocol import Message
from commune.core.cards.stream import Key
from commune.core.game.strategy import Strategy
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import plain
from commune.core.variants import variant_to_json


class RemoteSeat:
    """Stands in for a strategy's instance, with a method for each of the variant's decisions."""

    def __init__(
        self, peer: Peer, variant: Variant, decisions: Sequence[str], leave: Callable[[], None]
    ) -> None:
        """Of the variant's decisions, those not among `decisions` are made as Strategy would."""
        self._peer, self._variant = peer, variant
        self.leave = leave
        for name in variant.decisions:
            method = partial(self._decide, name) if name in decisions else getattr(Strategy(), name)
            setattr(self, name, method)

    def _decide(self, decision: str, view: Any) -> object:
        answer = self._peer.ask({"type": "decide", "decision": decision, "view": view.to_json()})
        if isinstance(move := answer.get("move"), str):
            try:
                return self._variant.parse_move(move[:200], view)
            except InputError:
                problem = f"{json.dumps(move):.80} is not a legal move"
        else:
            problem = f'{json.dumps(answer):.80} has no "move" as text'
        legal = self._variant.legal_moves_text(view)
        raise Foul(FaultKind.ILLEGAL_MOVE, f"{problem}. Legal: {legal}")

    def hand_ended(self, summary: Any) -> None:
        self._peer.ask({"type": "hand_ended", "summary": summary.to_json()})


def _game(variant: Variant, seat: int, key: Key) -> Message:
    return {"type": "game", "seat": seat, "key": str(key), "rules": variant_to_json(variant)}


def _begin(peer: Peer, game: Message) -> Peer:
    try:
        peer.begin_game(game)
    except Foul:
        peer.close()
        raise
    return peer


class ProgramPlayer(Player):
    """An `exec:` strategy. A process plays one seat at a time, and if isolated only one game."""

    def __init__(self, entrant: Entrant, clock: Clock, *, isolate: bool) -> None:
        self._entrant, self._isolate = entrant, isolate
        self._new_program = partial(Program, entrant.source, clock, isolate=isolate)
        first = self._new_program()
        self._greeting = first.greet(entrant.parameters)
        self._idle: list[Peer] = [first]
        super().__init__(self._greeting.summaries, True)

    def sit(self, variant: Any, seat: int, key: Key) -> RemoteSeat:
        peer = self._seated(_game(variant, seat, key))
        return RemoteSeat(peer, variant, self._greeting.decisions, partial(self._release, peer))

    def _seated(self, game: Message) -> Peer:
        if self._idle:
            try:
                return _begin(self._idle.pop(), game)
            except Foul as foul:  # An earlier game may be to blame, so try a fresh process.
                if foul.kind is FaultKind.TIMEOUT:
                    raise
        program = self._new_program()
        program.greet(self._entrant.parameters)
        return _begin(program, game)

    def _release(self, peer: Peer) -> None:
        if self._isolate:
            peer.close()
        elif peer.is_open:
            self._idle.append(peer)


class IsolatedPlayer(Player):
    """A Python strategy with a new process for each seat of each game."""

    def __init__(self, entrant: Entrant, clock: Clock, variants: Sequence[Variant]) -> None:
        super().__init__(True, True)  # It needs each summary for `view.earlier_hands`.
        self._template = Template(clock, partial(_loaded, entrant, clock, variants))

    def sit(self, variant: Any, seat: int, key: Key) -> RemoteSeat:
        peer = _begin(self._template.fork(), _game(variant, seat, key))
        return RemoteSeat(peer, variant, variant.decisions, peer.close)


def _loaded(entrant: Entrant, clock: Clock, variants: Sequence[Variant]) -> Host:
    own = Entrant(label="", source=entrant.source, parameters=entrant.parameters)
    load = {"type": "load", "entrant": plain(own), "memory_limit": clock.limits.memory_limit}
    host = clean_fork(clock, variants)
    try:
        host.ask(load, is_starting=True)
    except Foul:
        host.close()
        raise
    return host
