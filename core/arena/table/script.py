"""Steps through one game: by moves given as text, or by asking the strategies seated in it.

Replays, snapshots, checks, the debugger and a person's game all go through here.
"""

import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from attrs import evolve

from commune.core.arena.bots.local.revision_context import call_through
from commune.core.arena.bots.remote.moves import move_text
from commune.core.arena.bots.seats.generators import seed_generators
from commune.core.arena.bots.seats.seat import Bot, Seat
from commune.core.arena.faults import Fault, FaultError, fault_of
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.table.table import FORFEIT
from commune.core.cards.deal import Deal
from commune.core.game.engine import IllegalMove
from commune.core.game.variant import Variant
from commune.core.game.views import Summary, View
from commune.core.inputs.errors import InputError


def forfeiter(move: str) -> int | None:
    word, _, seat = move.partition(" ")
    return int(seat) if word == FORFEIT and seat.isdecimal() else None


def situation(variant: Variant, view: View) -> str:
    """What a seat saw, and what it could do."""
    return f"{view}\nLegal: {variant.legal_moves_text(view)}"


class Game:
    """Whatever calls a strategy raises FaultError for its fault."""

    def __init__(
        self, variant: Variant, players: int, deal: Deal, shared_seed: int, number: int = 0
    ) -> None:
        self.variant, self.number = variant, number
        self.engine = variant.start(players, deal, variant.new_tally(players))
        self.step = 0  # How many moves and forfeits it has seen.
        self.seats: dict[int, Seat] = {}
        self._deal, self.shared_seed = deal, shared_seed
        self._told: dict[int | None, int] = {None: 0}  # Hands, by seat, and for the caller.

    def ended_hands(self, seat: int | None = None) -> Iterator[Summary]:
        """Those that the caller, or that seat, has not yet been given."""
        while (hand := self._told[seat]) < self.engine.hands:
            self._told[seat] = hand + 1
            yield self.engine.summary(hand) if seat is None else self.engine.summary_for(hand, seat)

    def play(self, text: str) -> str:
        """Gives the move as we spell it, or raises InputError and changes nothing."""
        move = self.variant.parse_move(text, self.engine.view())
        try:
            self.apply(move)
        except IllegalMove as error:
            raise InputError(str(error).replace(repr(move), f'"{move}"', 1)) from None
        return str(move)

    def follow(self, text: str) -> None:
        """Plays a stored step, which may be a forfeit."""
        if (seat := forfeiter(text)) is None:
            self.play(text)
        else:
            self.engine.forfeit(seat)
            self.step += 1

    def apply(self, move: object) -> None:
        self.engine.apply(move)
        self.step += 1

    def sit(self, seat: int, bot: Bot | Fault) -> None:
        """An instance that comes late has every earlier hand still to hear of."""
        if isinstance(bot, Fault):
            raise FaultError(evolve(bot, game=self.number, step=self.step, seat=seat))
        taken, self._told[seat] = Seat(self.variant, seat), 0
        with self._calling(taken, 0):
            taken.sit(bot, self._deal.seat_keys[seat])
        self.seats[seat] = taken

    def leave(self, seats: Iterable[int] | None = None) -> None:
        for seat in [self.seats.pop(one) for one in list(seats or self.seats) if one in self.seats]:
            with suppress(FaultError), self._calling(seat, 0):
                seat.leave()

    def tell(self, seat: int) -> None:
        """Has a seat hear of the hands that have ended, up to the one that put it out."""
        taken = self.seats[seat]
        for summary in self.ended_hands(seat) if taken.listens else ():
            with self._calling(taken, 2 * self.step):
                taken.hear(summary)
        if not self.engine.is_in(seat):
            self._told[seat] = 2**62

    def consult(self, enter: Callable[..., object] | None = None) -> object:
        """What the strategy to move returns, unplayed. `enter` makes the call, for a debugger."""
        seat, decision = self.seats[self.engine.actor], self.engine.decision
        if enter is not None:
            self.seed_for(2 * self.step + 1)
            return enter(seat.methods[decision], self.engine.view())
        with self._calling(seat, 2 * self.step + 1):
            return seat.decide(decision, self.engine.view())

    def decide(self) -> str:
        """Plays the move of the strategy whose turn it is, and gives it as text."""
        seat, view = self.seats[self.engine.actor], self.engine.view()
        with self._calling(seat, 2 * self.step + 1):
            move = seat.decide(self.engine.decision, view)
            text = move_text(self.variant, move, view)
            self.apply(move)
        return text

    def seed_for(self, call: int) -> None:
        """As in a tournament, the global generators are seeded once, when seats are taken."""
        if call == 0:
            seed_generators(self.shared_seed)

    @contextmanager
    def _calling(self, seat: Seat, call: int) -> Iterator[None]:
        self.seed_for(call)
        HEARTBEAT.game(self.number, self.step)
        try:
            yield
        except MemoryError:
            raise
        except BaseException as error:
            if seat.is_remote and not isinstance(error, FaultError | IllegalMove):
                raise  # It is this process's own, such as a person's Ctrl-C.
            fault = evolve(fault_of(error), game=self.number, step=self.step)
            HEARTBEAT.returned()
            raise FaultError(evolve(fault, seat=seat.number, entrant=seat.entrant)) from error
        HEARTBEAT.returned()

    def debug(self, seat: int, bot: Bot, moves: Iterable[str], *, raises: bool) -> None:
        """Opens pdb in the strategy's call after those moves, or where that call `raises`.

        It makes its earlier decisions again, so that its state and `rng` are as they were.
        """
        import pdb  # Slow to import, and seldom needed.

        moves = list(moves)
        enter: Callable[..., object] = _call
        if not raises:
            enter = partial(call_through, pdb.Pdb().runcall)
        try:
            if not moves and self.engine.actor != seat:  # So the fault was in `__init__`.
                enter(bot.new_strategy, self.variant, seat, self._deal.seat_keys[seat])
                return
            self.sit(seat, bot)
            for text in moves:
                if self.engine.actor == seat and forfeiter(text) is None:
                    with suppress(FaultError):  # As then, when a passive move was played.
                        self.consult()
                self.follow(text)
                self.tell(seat)
            if self.engine.actor == seat:
                self.consult(enter)
        except (Exception, SystemExit, FaultError) as error:
            cause = error.__cause__ or error if isinstance(error, FaultError) else error
            traceback.print_exception(cause)
            pdb.post_mortem(cause.__traceback__)


def _call(method: Callable[..., object], *arguments: object) -> object:
    return method(*arguments)
