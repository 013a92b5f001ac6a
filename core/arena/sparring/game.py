"""Seats a person among strategies, and plays the game as far as the person's next move."""

import secrets
from collections.abc import Iterator, Mapping
from itertools import cycle
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.planner import plan_run
from commune.core.arena.playing.faults import FaultKind
from commune.core.arena.pool.worker import Relay
from commune.core.arena.sparring.opponent import Opponent, Slip
from commune.core.game.engine import GAME_OVER, IllegalMove
from commune.core.game.variant import Variant
from commune.core.game.views import Summary
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between

DEFAULT_OPPONENTS = ("odds", "honest", "bluffer")
FRESH_SEEDS = 10**9  # Short enough to type again.
PERSON = "you"


@frozen(kw_only=True)
class Played:
    """A strategy's move, as the person learns it."""

    seat: int
    text: str
    view: Any  # What the seat knew, which is not for the person's eyes.
    slip: Slip | None
    is_benched: bool


def plan_sparring(variant: Variant, options: Mapping[str, Any]) -> Plan:
    """`options` are a config's. By default every strategy that fits gets one seat."""
    usual = {"strategies": DEFAULT_OPPONENTS, "seed": secrets.randbelow(FRESH_SEEDS)}
    given = {key: value for key, value in options.items() if value is not None}
    config = read_config(None, {**usual, **given, "variants": [variant]})
    plan = plan_run(config)
    setting = plan.settings[0]
    players = config.players or min(len(setting.field) + 1, variant.most_players)
    unseated = [plan.entrants[one].label for one in setting.field[players - 1 :]]
    crowded = [f"No seat is left for {', '.join(unseated)}."] if unseated else []
    return evolve(
        plan,
        settings=(evolve(setting, players=players),),
        notices=(*plan.notices, *(crowded if "strategies" in given else [])),
    )


class Sparring:
    """A strategy's fault costs it only that move, so that the person's game goes on."""

    def __init__(self, plan: Plan, seat: int) -> None:
        setting = plan.settings[0]
        require_between("seat", seat, 0, setting.players - 1)
        self.variant, self.seat = setting.variant, seat
        deal, _ = block_keys(plan.seed, self.variant, 0, setting.players)
        tally = self.variant.new_tally(setting.players)
        self.engine = self.variant.start(setting.players, deal, tally)
        others = [other for other in range(setting.players) if other != seat]
        entrants, relay = dict(zip(others, cycle(setting.field))), Relay()
        self._opponents = {at: Opponent(plan, entrants[at], at, relay) for at in others}
        self.labels = [plan.entrants[entrant].label for entrant in entrants.values()]
        self.labels.insert(seat, PERSON)
        self._hands_told = 0

    def close(self) -> None:
        for opponent in self._opponents.values():
            opponent.leave()

    @property
    def is_over(self) -> bool:
        """For the person, that is. The strategies do not play on alone."""
        return self.engine.actor == GAME_OVER or not self.engine.is_in(self.seat)

    def events(self) -> Iterator[Played | Summary]:
        """What happens before the person must move."""
        while True:
            while self._hands_told < self.engine.hands:
                self._hands_told += 1
                yield self.engine.summary(self._hands_told - 1)
            if self.is_over or self.engine.actor == self.seat:
                return
            yield self._opponent_moves()

    def move(self, text: str) -> None:
        """Plays the move that the text names, or raises InputError and changes nothing."""
        move = self.variant.parse_move(text, self.engine.view())
        try:
            self.engine.apply(move)
        except IllegalMove as error:
            raise InputError(str(error).replace(repr(move), f'"{move}"', 1)) from None

    def _opponent_moves(self) -> Played:
        seat, view, passive = self.engine.actor, self.engine.view(), str(self.engine.passive_move())
        opponent = self._opponents[seat]
        answer = passive if opponent.is_benched else opponent.decide(self.engine)
        if isinstance(answer, str):
            try:
                self.move(answer)
            except InputError as error:
                answer = Slip(kind=FaultKind.ILLEGAL_MOVE, message=str(error))
        text, slip = (answer, None) if isinstance(answer, str) else (passive, answer)
        if slip is not None:
            self.move(passive)
        public = self.variant.public_text(text)
        return Played(seat=seat, text=public, view=view, slip=slip, is_benched=opponent.is_benched)
