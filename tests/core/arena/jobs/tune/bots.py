"""A strategy whose best parameters are known, and short searches on it."""

from pathlib import Path

from commune.core.arena.jobs.tune.search import Tuning, tuning_config

# It plays sensibly with a chance of `care`, and otherwise makes the top bid, which loses.
CARELESS = """\
from typing import Annotated
from commune.core import CHALLENGE, Range, Strategy

class Bot(Strategy):
    care: Annotated[float, Range(0, 1)] = 0.2
    idle: Annotated[int, Range(0, 9)] = 3

    def bid(self, view):
        if view.min_bid is None:
            return CHALLENGE
        if self.rng.random() >= self.care:
            return view.legal_bids[-1]
        return view.best_held if view.last_bid is None else CHALLENGE
"""


def tuning(text="bot.py", source=CARELESS, field=(), search=None, **options):
    Path("bot.py").write_text(source)
    config = tuning_config(text, field, {"games": 60, "jobs": 1, **options})
    return Tuning(config, **{"trials": 6, **(search or {})})


def tuned(*arguments, jobs=1, **options):
    return tuning(*arguments, jobs=jobs, **options).play()
