"""Bots whose moves come from another process, and among them programs that speak the protocol."""

from functools import partial

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.remote.programs import greeted
from commune.core.arena.bots.remote.protocol import new_game
from commune.core.arena.bots.remote.remote_strategy import RemoteStrategy
from commune.core.arena.bots.seats.seat import Bot
from commune.core.arena.faults import FaultError, FaultKind
from commune.core.arena.options import Limits
from commune.core.arena.process.peer import Message, Peer
from commune.core.cards.stream import Key
from commune.core.game.variant import Variant


class RemoteBot(Bot):
    """A process plays one seat at a time, and under `isolate` only one game."""

    def __init__(self, index: int, limits: Limits) -> None:
        super().__init__(index, is_remote=True)
        self._limits = limits
        self._idle: list[Peer] = []
        self._busy: set[Peer] = set()

    def start_peer(self) -> Peer:
        raise NotImplementedError

    def strategy_in(self, peer: Peer, variant: Variant) -> RemoteStrategy:
        raise NotImplementedError

    def game_message(self, variant: Variant, seat: int, key: Key) -> Message:
        return new_game(variant, seat, key)

    def new_strategy(self, variant: Variant, seat: int, key: Key) -> object:
        game = self.game_message(variant, seat, key)
        if self._idle:
            try:
                return self._begin(self._idle.pop(), variant, game)
            except FaultError as error:  # An earlier game may be to blame: try a fresh process.
                if not self.retries(error.fault.kind):
                    raise
        return self._begin(self.start_peer(), variant, game)

    def retries(self, kind: FaultKind) -> bool:
        return kind not in (FaultKind.TIMEOUT, FaultKind.OUT_OF_TIME)

    def _begin(self, peer: Peer, variant: Variant, game: Message) -> object:
        strategy = self.strategy_in(peer, variant)
        try:
            peer.begin_game()
            strategy.call(game)
        except FaultError:
            peer.close()
            raise
        self._busy.add(peer)
        strategy.leave = partial(self.release, peer)
        return strategy

    def release(self, peer: Peer) -> None:
        self._busy.discard(peer)
        if self._limits.isolate:
            peer.close()
        elif peer.child.is_open:
            self._idle.append(peer)

    def close(self) -> None:
        for peer in [*self._idle, *self._busy]:
            peer.close()


class ProgramBot(RemoteBot):
    def __init__(self, index: int, entrant: Entrant, limits: Limits) -> None:
        super().__init__(index, limits)
        self._greeted = partial(greeted, entrant.source, entrant.parameters, limits)
        first, self._greeting = self._greeted()
        self._idle.append(first)

    def start_peer(self) -> Peer:
        return self._greeted()[0]

    def strategy_in(self, peer: Peer, variant: Variant) -> RemoteStrategy:
        return RemoteStrategy(
            peer, variant, self._greeting.decisions, listens=self._greeting.summaries
        )
