"""One strategy in one seat, for jobs that step through a game themselves, inside a worker."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import frozen

from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing import faults
from commune.core.arena.playing.loader import load_player
from commune.core.arena.playing.players import Player
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.worker import Death
from commune.core.cards.deal import Deal
from commune.core.families import family_of
from commune.core.game.engine import Engine
from commune.core.game.variant import Variant

_loaded: dict[str, Player] = {}  # Lasts as long as the worker.


@frozen(kw_only=True)
class Mishap:
    """A fault, in a form that can be sent to the parent."""

    entrant: int
    kind: faults.FaultKind
    message: str
    cause: str = ""
    stack: str = ""

    @property
    def is_fatal(self) -> bool:
        """A hang or a crash: too costly to sit through again and again."""
        return self.kind in faults.STRIKE_KINDS

    @classmethod
    def of_death(cls, death: Death) -> "Mishap":
        entrant = death.position.entrant
        return cls(entrant=entrant, kind=death.kind, message=death.message, stack=death.stack)


class Faulted(Exception):
    def __init__(self, mishap: Mishap) -> None:
        super().__init__(mishap.message)
        self.mishap = mishap


@contextmanager
def _charged_to(entrant: int, watch: Watch) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except BaseException as error:
        mishap = Mishap(
            entrant=entrant,
            kind=faults.kind_of(error),
            message=faults.message_of(error),
            cause=faults.cause_of(error),
            stack=faults.own_traceback(error),
        )
        watch.returned()
        raise Faulted(mishap) from None
    watch.returned()


def player_of(plan: Plan, entrant: int, watch: Watch) -> Player:
    """Loads the entrant once for the worker. Raises Faulted if that fails."""
    key = repr(plan.entrants[entrant])
    if key not in _loaded:
        watch.loading(0, entrant)
        with _charged_to(entrant, watch):
            _loaded[key] = load_player(plan, entrant, watch)
    return _loaded[key]


class Seat:
    """Every method raises Faulted for a fault. `step` is how many moves the game has seen."""

    def __init__(
        self, plan: Plan, entrant: int, variant: Variant, number: int, deal: Deal, watch: Watch
    ) -> None:
        self._entrant, self._variant, self._number, self._watch = entrant, variant, number, watch
        self._hands_told = 0
        player = player_of(plan, entrant, watch)
        self._listens, self._is_remote = player.listens, player.is_remote
        with self._turn(0):
            self._bot = player.sit(variant, number, deal.seat_keys[number])

    def leave(self) -> None:
        """Once the game is over, frees any process that the seat holds."""
        if self._is_remote:
            self._bot.leave()

    def _turn(self, step: int) -> Any:
        self._watch.calling(step, self._number, self._entrant)
        return _charged_to(self._entrant, self._watch)

    def hear(self, engine: Engine, step: int) -> None:
        """Tells the strategy of the hands that have ended since it last heard."""
        while self._listens and self._hands_told < engine.hands:
            summary = engine.summary(self._hands_told)
            self._hands_told += 1
            with self._turn(step):
                self._bot.hand_ended(summary)
        self._listens = self._listens and engine.is_in(self._number)

    def method(self, engine: Engine) -> Any:
        return getattr(self._bot, self._variant.decisions[engine.decision])

    def choose(self, engine: Engine, step: int) -> object:
        view = engine.view()
        with self._turn(step):
            return self.method(engine)(view)

    def play(self, engine: Engine, step: int) -> str:
        """Has the strategy make its move, and gives that as text."""
        view = engine.view()
        with self._turn(step):
            move = self.method(engine)(view)
            engine.apply(move)
            return move_text(move, view)


def move_text(move: object, view: Any) -> str:
    """With nothing to call, a fold and a call are one move, and so have one text."""
    return family_of(view.rules).recorded(str(move), view)


def situation(variant: Variant, view: Any) -> str:
    """What a seat saw, and what it could do."""
    return f"{view}\nLegal: {variant.legal_moves_text(view)}"
