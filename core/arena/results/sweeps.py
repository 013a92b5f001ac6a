"""A sweep's rows: each setting's measures, their intervals, and how they differ from the first."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from commune.core.arena.results.columns import stored_finishes
from commune.core.arena.results.sums import Sums
from commune.core.arena.storage.reader import StoredRun
from commune.core.ratings.jackknife import Folded, difference, interval
from commune.core.ratings.refits import folded_elos
from commune.core.ratings.scale import Estimate


def sweep_rows(
    run: StoredRun, sums: Sequence[Sums], rating_options: Mapping[str, Any]
) -> tuple[dict[str, Any], ...]:
    """A measure `m` has the columns m, m_low, m_high, m_diff, m_diff_low and m_diff_high."""
    rows = []
    firsts: dict[str, dict[str, Folded]] = {}
    for index, (setting, totals) in enumerate(zip(run.plan.settings, sums, strict=True)):
        if not totals.count("games"):
            continue
        elos = folded_elos(partial(stored_finishes, run, index), **rating_options)
        measures = {f"elo.{run.plan.labels[row]}": elo for row, elo in elos.items()}
        measures |= _folded_statistics(totals, run)
        first = firsts.setdefault(setting.variant.name, measures)
        row = {"variant": setting.variant.name, **setting.swept, "games": totals.count("games")}
        for name, measure in measures.items():
            row |= _columns(name, interval(measure))
            if name in first:
                row |= _columns(f"{name}_diff", difference(measure, first[name]))
        rows.append(row)
    return tuple(rows)


def _columns(name: str, estimate: Estimate) -> dict[str, float | None]:
    ends = {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    return {key: None if end is None else round(end, 6) for key, end in ends.items()}


def _folded_statistics(sums: Sums, run: StoredRun) -> dict[str, Folded]:
    def measures(without: int | None) -> dict[str, float]:
        seats, wins, chips = (sums.total(name, without) for name in ("seats", "wins", "chips"))
        played = {label: row for row, label in enumerate(run.plan.labels) if seats[row]}
        shares = {
            "win_share": {label: wins[row] / seats[row] for label, row in played.items()},
            "win_rate": {
                label: sums.win_rate(chips[row] / seats[row]) for label, row in played.items()
            },
        }
        return dict(_flattened((shares if len(played) > 1 else {}) | sums.statistics(without)))

    without = {fold: measures(fold) for fold in sums.folds_played()}
    return {
        name: Folded(whole, [without.get(fold, {}).get(name) for fold in range(run.plan.folds)])
        for name, whole in measures(None).items()
    }


def _flattened(statistics: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in statistics.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield f"{prefix}{name}", float(value)
