"""What `report` and `export` read from a run file. None of it runs a strategy's code."""

from commune.core.arena.results.columns import stored_finishes
from commune.core.arena.results.export import column_names, seat_rows
from commune.core.arena.results.notable import Notable, notable_games
from commune.core.arena.results.recipe import recipe_for, starters
from commune.core.arena.results.summary import rating_options, summarise

__all__ = [
    "Notable",
    "column_names",
    "notable_games",
    "rating_options",
    "recipe_for",
    "seat_rows",
    "starters",
    "stored_finishes",
    "summarise",
]
