"""The strategy of the stored samples that commits faults."""

import os

from commune.core import Strategy


class Clumsy(Strategy):
    def bid(self, view):
        luck = self.rng.random()
        if luck < 0.002:
            os._exit(1)
        if luck < 0.02:
            raise ValueError("dropped the cards")
        return None if luck < 0.03 else self.rng.choice(view.legal_moves)
