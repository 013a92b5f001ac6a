"""Makes the fresh strategy instance that plays one seat of one game."""

import inspect
from typing import Any

import cython

from commune.core.arena.loading.classes import load_class
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Kind
from commune.core.cards.stream import Key
from commune.core.game.rng import seat_random
from commune.core.game.strategy import Strategy, checked_parameters
from commune.core.inputs.errors import InputError

_allocate = cython.declare(object, object.__new__)
_assign: Any = object.__setattr__  # Works on a frozen class too.


class Player:
    """An entrant, loaded. `listens` says whether its instances want `hand_ended`.

    The instances of one that `is_remote` hold a process, so `leave()` them when the game is over.
    """

    def __init__(self, listens: cython.bint, is_remote: cython.bint = False) -> None:
        self.listens = listens
        self.is_remote = is_remote

    def sit(self, variant: Any, seat: cython.int, key: Key) -> Any:
        """An object with a method for each of the variant's decisions."""
        raise NotImplementedError


class LocalPlayer(Player):
    """A strategy that runs in this process."""

    def __init__(self, entrant: Entrant) -> None:
        if entrant.source.kind is Kind.EXEC:
            raise InputError(f"{entrant.label} is a program, and this needs a Python strategy.")
        strategy = load_class(entrant.source)
        super().__init__(strategy.hand_ended is not Strategy.hand_ended)
        self._strategy = strategy
        given = checked_parameters(strategy, entrant.parameters)
        self._parameters = tuple(given.items())
        self._has_init = strategy.__init__ is not Strategy.__init__
        # A dataclass takes its parameters as arguments, and would otherwise reset them.
        arguments = inspect.signature(strategy.__init__).parameters
        self._keywords = {name: given[name] for name in given if name in arguments}

    def sit(self, variant: Any, seat: cython.int, key: Key) -> Any:
        bot = _allocate(self._strategy)  # type: ignore[operator]
        _assign(bot, "rng", seat_random(key))
        for name, value in self._parameters:
            _assign(bot, name, value)
        if self._has_init:
            bot.__init__(**self._keywords)
        return bot
