"""A stored run from Python: its result, its leaks, and its games as pandas frames."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from commune.core.arena.jobs.analysis.export import Columns, column_names, read_tables
from commune.core.arena.jobs.analysis.leaks import DEFAULT_LEAK_GAMES, Leaks, find_leaks
from commune.core.arena.options import Selection
from commune.core.arena.results.records import Result
from commune.core.arena.results.summary import summarise
from commune.core.arena.runfile import reader
from commune.core.inputs.errors import missing_extra


class Run:
    """It holds no file open. Leaks, hands and decisions need the moves: if `record` did not keep
    them, the strategies play again.
    """

    def __init__(self, path: Path, jobs: int | None) -> None:
        self.path, self._jobs = path, jobs

    def __repr__(self) -> str:
        return f"open_run({str(self.path)!r})"

    @cached_property
    def result(self) -> Result:
        """What `commune report` shows."""
        with reader.open_run(self.path) as run:
            return summarise(run)

    def leaks(
        self,
        label: str,
        *,
        variants: str | Sequence[str] = (),
        games: int = DEFAULT_LEAK_GAMES,
        budget: int | None = None,
    ) -> Leaks:
        """What `commune leaks` shows, from the first `games` of each variant."""
        names = [variants] if isinstance(variants, str) else variants
        with reader.open_run(self.path) as run:
            games = Selection(games=games).games or 0
            return find_leaks(run, label, names, games, self._jobs, budget=budget)

    def games(self) -> Any:
        """A DataFrame with a row for each seat of each game."""
        return self._frame("game")

    def hands(self) -> Any:
        """A DataFrame with a row for each seat of each hand."""
        return self._frame("hand")

    def decisions(self) -> Any:
        """A DataFrame with a row for each decision."""
        return self._frame("decision")

    def _frame(self, per: str) -> Any:
        if find_spec("pandas") is None:
            raise missing_extra(f"{per}s()", "data")
        with reader.open_run(self.path) as run:
            whole: Columns = {name: [] for name in column_names(run.plan, per)}
            for table in read_tables(run, per, dict, self._jobs, None, warnings.warn):
                for name, column in table.items():
                    whole[name] += column
        import pandas

        return pandas.DataFrame(whole)
