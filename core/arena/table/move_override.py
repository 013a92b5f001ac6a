"""A strategy that follows one line of advice: it is asked as ever, and one move is overridden."""

from collections.abc import Callable
from functools import partial
from typing import Any

from commune.core.arena.bots.seats.seat import Bot
from commune.core.arena.faults import Fault
from commune.core.arena.planning.plan import Setting
from commune.core.cards.stream import Key
from commune.core.families import family_of
from commune.core.game.tools.review import Advice
from commune.core.game.variant import Variant
from commune.core.game.views import View


def as_advised(bot: Bot | Fault, setting: Setting) -> Bot | Fault:
    """The bot itself, unless the setting has advice for it."""
    advice = setting.advice.get(bot.entrant)
    return _AdvisedBot(bot, advice) if advice and isinstance(bot, Bot) else bot


class _AdvisedBot(Bot):
    def __init__(self, bot: Bot, advice: Advice) -> None:
        super().__init__(bot.entrant, listens=bot.listens, is_remote=bot.is_remote)
        self._bot, self._advice = bot, advice

    def new_strategy(self, variant: Variant, seat: int, key: Key) -> object:
        follow = partial(family_of(variant).follow, variant, self._advice)
        return _Advised(self._bot.new_strategy(variant, seat, key), variant, follow)


class _Advised:
    def __init__(
        self, strategy: object, variant: Variant, follow: Callable[[View, object], object]
    ) -> None:
        self._strategy = strategy
        for name in variant.decisions:
            setattr(self, name, partial(_decide, getattr(strategy, name), follow))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._strategy, name)


def _decide(
    method: Callable[[View], object], follow: Callable[[View, object], object], view: View
) -> object:
    return follow(view, method(view))
