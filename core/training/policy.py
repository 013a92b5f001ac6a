"""Enters a policy that was trained in the environment as a strategy."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from random import Random
from typing import TYPE_CHECKING, Any, SupportsIndex

from commune.core.families import family_of
from commune.core.game.engine import IllegalMove
from commune.core.game.strategies.strategy import Strategy
from commune.core.game.text.words import brief
from commune.core.game.variant import Variant

if TYPE_CHECKING:  # `from commune.core import *` brings this module, but must not bring NumPy.
    import numpy as np
    from numpy.typing import NDArray

    from commune.core.game.tools.encoding import Encoding, Mask, Observation

    Actions = Sequence[SupportsIndex] | NDArray[np.integer]


@lru_cache(maxsize=64)
def encoding_of(variant: Variant) -> Encoding:
    return family_of(variant).encoding(variant)


def _encoding_for(view: Any) -> Encoding:
    rules = view.rules  # In a mixed game, those of the game in play.
    return encoding_of(getattr(rules, "whole", rules))


class Policy(Strategy):
    """A strategy that sees what an agent of `env()` sees. Define `act`, `act_batch` or both."""

    rngs: Sequence[Random]  # In `act_batch`: for each row, the `rng` of its own seat.

    def __init_subclass__(cls, **keywords: Any) -> None:
        """NumPy loads with the policy: once for all its lanes, and on no move's clock."""
        import_module("numpy")
        super().__init_subclass__(**keywords)

    def act(self, observation: Observation, action_mask: Mask) -> SupportsIndex:
        """An action that the mask allows."""
        return self._ask([self.rng], observation[None], action_mask[None])[0]

    def act_batch(self, observations: Observation, action_masks: Mask) -> Actions:
        """An action for each row. Each is from another deal, so keep nothing about one game."""
        raise NotImplementedError("a Policy defines act(self, observation, action_mask).")

    def _decide(self, view: Any) -> object:
        encoding = _encoding_for(view)
        observation, mask = encoding.encode(view)
        return encoding.move(view, self.act(observation, mask.copy()), mask)

    bid = respond = draw = claim = bet = declare = discard = _decide

    def _ask(
        self, rngs: Sequence[Random], observations: Observation, masks: Mask
    ) -> list[SupportsIndex]:
        object.__setattr__(self, "rngs", rngs)  # The class may be frozen.
        answer: Any = self.act_batch(observations, masks)
        actions = answer.tolist() if hasattr(answer, "tolist") else answer  # A tensor has it too.
        if not isinstance(actions, Sequence) or len(actions) != len(rngs):
            raise IllegalMove(
                f"act_batch must give one action for each of its {len(rngs)} rows, "
                f"not {brief(actions)}."
            )
        return list(actions)

    # The arena plays in batches through these three, and need not import this module.

    @classmethod
    def _batched_decisions(cls, variant: Variant) -> frozenset[int]:
        """A subclass that gives a decision or `act` new code is not passed over."""
        maker = next(one for one in cls.__mro__ if vars(one).keys() & {"act", "act_batch"})
        if maker is Policy or "act_batch" not in vars(maker):
            return frozenset()
        methods = [getattr(cls, name, None) for name in variant.decisions]
        return frozenset(kind for kind, method in enumerate(methods) if method is Policy._decide)

    def _own_rng(self, _: None) -> Random:
        """What stands in for an instance passes on only methods of one argument."""
        return self.rng

    def _decide_batch(self, batch: tuple[Sequence[Any], Sequence[Random]]) -> list[object]:
        from commune.core.game.tools.encoding import Rows

        views, rngs = batch
        encoding = _encoding_for(views[0])
        rows = Rows(encoding, len(views))
        for row, view in enumerate(views):
            encoding.write(view, rows, row)
        actions = self._ask(rngs, rows.observations, rows.masks.copy())
        return list(map(encoding.move, views, actions, rows.masks))
