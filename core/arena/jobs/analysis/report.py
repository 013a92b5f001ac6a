"""What `report` reads from a run file. None of it runs a strategy's code."""

from commune.core.arena.planning.planner import read_anchor
from commune.core.arena.results.columns import rated_finishes
from commune.core.arena.results.excluding_entrants import RunWithout
from commune.core.arena.results.games.notable import Notable, notable_games
from commune.core.arena.results.recipe import recipe_for, starters
from commune.core.arena.results.records import Result
from commune.core.arena.results.summary import rating_options, summarise
from commune.core.arena.runfile.reader import StoredRun

__all__ = [
    "Notable",
    "RunWithout",
    "notable_games",
    "rated_finishes",
    "rating_options",
    "read_anchor",
    "recipe_for",
    "standings",
    "starters",
]


def standings(run: StoredRun, *, all_versions: bool = False) -> Result:
    if isinstance(run, RunWithout):
        return run.result(all_versions=all_versions)
    return summarise(run, all_versions=all_versions)
