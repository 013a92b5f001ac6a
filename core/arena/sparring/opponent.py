"""A strategy in one seat, kept in a worker of its own for as long as a person takes to play."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import frozen

from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing import faults
from commune.core.arena.playing.blocks import seed_shared_generators
from commune.core.arena.playing.faults import STRIKE_KINDS, STRIKES, FaultKind
from commune.core.arena.playing.loader import load_player
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.worker import Death, Relay, Worker
from commune.core.game.engine import Engine, IllegalMove
from commune.core.inputs.errors import InputError

Json = dict[str, Any]


@frozen(kw_only=True)
class Slip:
    """A fault, for which the seat plays its most passive move."""

    kind: FaultKind
    message: str
    stack: str = ""


class Opponent:
    def __init__(self, plan: Plan, entrant: int, seat: int, relay: Relay) -> None:
        self._seating = partial(_Seat, plan, entrant, seat)
        self._worker = Worker(plan.limits, relay)
        self._hands_told = self._strikes = 0

    @property
    def is_benched(self) -> bool:
        return self._strikes >= STRIKES

    def decide(self, engine: Engine) -> str | Slip:
        """After a hang or a crash a new instance takes the seat, and hears every hand again."""
        seating = None if self._worker.is_running else self._seating
        news = range(0 if seating else self._hands_told, engine.hands)
        summaries = [engine.summary(hand).to_json() for hand in news]
        self._hands_told = engine.hands
        task = partial(_decide, seating, summaries, engine.decision, engine.view().to_json())
        answer = self._worker.call(task)
        if isinstance(answer, Death):
            answer = Slip(kind=answer.kind, message=answer.message, stack=answer.stack)
        if isinstance(answer, Slip) and answer.kind in STRIKE_KINDS:
            self._strikes += 1
            self.leave()
        return answer

    def leave(self) -> None:
        self._worker.stop()


class _Seat:
    """The worker's side. It gets views as JSON, so the engine never leaves the parent."""

    def __init__(self, plan: Plan, entrant: int, seat: int, watch: Watch) -> None:
        self._plan, self._entrant, self._seat, self._watch = plan, entrant, seat, watch
        self._variant = plan.settings[0].variant
        self._earlier: list[Any] = []
        self._heard = self._calls = 0
        self._bot: Any = None
        self._listens = False

    def decide(self, summaries: Sequence[Json], decision: int, data: Json) -> str | Slip:
        self._earlier += map(self._variant.summary_from_json, summaries)
        view = self._variant.view_from_json(data, tuple(self._earlier))
        try:
            if self._bot is None:
                self._sit()
            self._tell()
            self._begin_call()
            return self._text(getattr(self._bot, self._variant.decisions[decision])(view), view)
        except MemoryError:
            raise
        except BaseException as error:
            message, stack = faults.message_of(error), faults.own_traceback(error)
            return Slip(kind=faults.kind_of(error), message=message, stack=stack)

    def _sit(self) -> None:
        plan = self._plan
        deal, shared_seed = block_keys(plan.seed, self._variant, 0, plan.settings[0].players)
        self._watch.loading(self._seat, self._entrant)
        player = load_player(plan, self._entrant, self._watch)
        seed_shared_generators(shared_seed + self._seat)
        self._listens = player.listens
        self._begin_call()
        self._bot = player.sit(self._variant, self._seat, deal.seat_keys[self._seat])

    def _tell(self) -> None:
        while self._listens and self._heard < len(self._earlier):
            self._heard += 1
            self._begin_call()
            self._bot.hand_ended(self._earlier[self._heard - 1])

    def _begin_call(self) -> None:
        self._calls += 1
        self._watch.calling(self._calls, self._seat, self._entrant)

    def _text(self, move: object, view: Any) -> str:
        """Only text goes back to the parent, which must never unpickle a strategy's object."""
        with suppress(InputError):
            parsed = self._variant.parse_move(str(move)[: faults.LONGEST_MESSAGE], view)
            if parsed == move:
                return str(parsed)
        raise IllegalMove(f"{move!r:.80} is not a move here")


_seat: _Seat  # In a worker: made by its first task.


def _decide(
    seating: Callable[[Watch], _Seat] | None,
    summaries: list[Json],
    decision: int,
    view: Json,
    watch: Watch,
) -> str | Slip:
    global _seat
    if seating is not None:
        _seat = seating(watch)
    return _seat.decide(summaries, decision, view)
