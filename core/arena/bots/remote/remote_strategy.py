"""What a seat calls in place of a strategy in another process. It keeps the seat's clock."""

import json
from collections.abc import Callable, Sequence
from functools import partial

from commune.core.arena.bots.remote.moves import LONGEST_MOVE
from commune.core.arena.faults import FaultError, FaultKind, fault_error, out_of_time, printable
from commune.core.arena.process.peer import Message, Peer
from commune.core.game.strategies.notes import NOTEPAD
from commune.core.game.strategies.strategy import Strategy
from commune.core.game.variant import Variant
from commune.core.game.views import Summary, View
from commune.core.inputs.errors import InputError

# A Python process says how long its strategy took. It could lie, so at most so many seconds of
# each wait are put down to the messages.
ALLOWANCE = 0.005


class RemoteStrategy:
    """Speaks the protocol. Decisions that the bot leaves out are made as Strategy would."""

    leave: Callable[[], object]

    def __init__(
        self, peer: Peer, variant: Variant, decisions: Sequence[str], *, listens: bool
    ) -> None:
        self.peer, self.listens, self._variant = peer, listens, variant
        self._bank = peer.limits.bank
        self._left = None if self._bank is None else self._bank.start
        self._took = 0.0  # Seconds, for the last call.
        for name in variant.decisions:
            is_own = name in decisions
            method = partial(self._decide, name) if is_own else partial(self._default, name)
            setattr(self, name, method)

    def take_time(self) -> int:
        return int(self._took * 1e9)

    def call(self, message: Message) -> Message:
        """On the seat's clock."""
        peer, left, answer = self.peer, self._left, {}
        try:
            answer = self._exchange(message, None if left is None else max(left, 0) + ALLOWANCE)
        finally:
            said = answer.get("took") if peer.child.is_python else None
            self._took = peer.waited
            if type(said) is int and 0 <= said < peer.waited * 1e9:
                self._took = max(said / 1e9, peer.waited - ALLOWANCE)
        if left is not None:
            self._left = left - self._took
            if self._left < 0:
                raise FaultError(out_of_time())
        return answer if answer.get("error") is None else peer.checked(answer)

    def _exchange(self, message: Message, within: float | None) -> Message:
        return self.peer.exchange(message, within=within)

    def _default(self, decision: str, view: View) -> object:
        self._took = 0.0
        return getattr(Strategy(), decision)(view)

    def _question(self, decision: str, view: View) -> Message:
        clock = {} if self._left is None else {"time_left": round(self._left, 6)}
        return {"type": "decide", "decision": decision, "view": view.to_json() | clock}

    def _decide(self, decision: str, view: View) -> object:
        answer = self.call(self._question(decision, view))
        if self._bank is not None and self._left is not None:
            self._left += self._bank.increment
        if (note := answer.get("note")) is not None:
            NOTEPAD.write(view, note if isinstance(note, dict) else {"note": note})
        return self._move_in(answer, view)

    def _move_in(self, answer: Message, view: View) -> object:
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
        self.call({"type": "hand_ended", "summary": summary.to_json()})


class HostedStrategy(RemoteStrategy):
    """Its peer is our own host, so views and moves go by the variant's codec."""

    def __init__(
        self,
        peer: Peer,
        variant: Variant,
        decisions: Sequence[str],
        exchange: Callable[[Peer, Message, float | None], Message],
        *,
        listens: bool,
    ) -> None:
        self._codec = variant.codec()
        super().__init__(peer, variant, decisions, listens=listens or self._codec.needs_summaries)
        self._exchange = partial(exchange, peer)  # type: ignore[method-assign]

    def _question(self, decision: str, view: View) -> Message:
        asked = decision, self._codec.pack(view), self._left, NOTEPAD.is_open()
        return {"type": "decide", "asked": asked}

    def _move_in(self, answer: Message, view: View) -> object:
        code = answer.get("code")
        move = self._codec.move_of(code) if type(code) is int and code >= 0 else None
        return super()._move_in(answer, view) if move is None else move
