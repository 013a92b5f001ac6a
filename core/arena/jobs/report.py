"""What `report` reads from a run file. None of it runs a strategy's code."""

from commune.core.arena.planning.planner import read_anchor
from commune.core.arena.results.columns import rated_finishes
from commune.core.arena.results.notable import Notable, notable_games
from commune.core.arena.results.recipe import recipe_for, starters
from commune.core.arena.results.selection import label_in
from commune.core.arena.results.summary import rating_options, summarise

__all__ = [
    "Notable",
    "label_in",
    "notable_games",
    "rated_finishes",
    "rating_options",
    "read_anchor",
    "recipe_for",
    "starters",
    "summarise",
]
