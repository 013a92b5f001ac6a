"""Plans a run, which with `from_run` is a next stage: the best of another, on new deals."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from commune.core.arena.bots.sources.entries import Entry
from commune.core.arena.options import Config, Limits
from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.keys import RANDOM_SEED, read_seed, stage_seed
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.planner import plan_run
from commune.core.arena.results.records import Result
from commune.core.arena.runfile.reader import open_run
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.records import plain


def plan_tournament(source: str | Path | None, options: Mapping[str, Any]) -> tuple[Config, Plan]:
    asked = read_config(source, options)
    if (path := asked.selection.from_run) is None:
        return asked, _plan(asked)
    from commune.core.arena.results.summary import summarise  # It needs NumPy.

    with open_run(Path(path)) as run:
        before, result = run.plan, summarise(run)
        with located(path):
            labels, notices = _cut(result, asked.selection.top or 0)
        best = [before.entrants[before.labels.index(label)] for label in labels]
        run.fetch_copies(best)
    entries = tuple(
        Entry(source=one.source, text=one.label, label=one.label, parameters=one.parameters)
        for one in best
    )
    if options.get("strategies") or not options.get("from_run"):  # Else the first stage's config.
        entries += asked.selection.strategies
    asked = read_config(source, options, defaults=_inherited(before, len(entries)))
    seed = asked.selection.seed
    if seed is None or read_seed(seed) == before.seed:
        seed = RANDOM_SEED if before.secret_seed else stage_seed(before.seed, "next")
    asked = evolve(asked, selection=evolve(asked.selection, strategies=entries, seed=seed))
    plan = _plan(asked)
    now = {one.label: one.fingerprint for one in plan.entrants}
    edited = [one for one in best if not one.source.is_fixed and now[one.label] != one.fingerprint]
    notices += [f"{one.label} has changed since {path}, and plays as it is now." for one in edited]
    return asked, evolve(plan, notices=(*notices, *plan.notices))


def _plan(asked: Config) -> Plan:
    if asked.selection.entrants is None:
        return plan_run(asked)
    from commune.core.arena.jobs.admission import plan_contest  # Other runs need not wait.

    return plan_contest(asked)


def _cut(result: Result, top: int) -> tuple[list[str], list[str]]:
    """The labels that go through, and any doubts about that."""
    rated = [row for row in result.leaderboard if row.elo is not None]
    if result.sweep or len({row.group for row in rated}) > 1:
        raise InputError("it has no one ranking to take the best from.")
    if top > len(rated):
        raise InputError(f"it rates {len(rated)} strategies, so there is no top {top}.")
    labels = [row.strategy for row in rated]
    notices = [] if result.complete else ["Warning: the stage before this one has not finished."]
    if (pair := tuple(labels[top - 1 : top + 1])) in result.not_told_apart:
        notices.append(
            f"Warning: the cut falls between {pair[0]} and {pair[1]}, which were not told apart."
        )
    return labels[:top], notices


def _inherited(plan: Plan, strategies: int) -> dict[str, object]:
    own, usual = plain(plan.limits), plain(Limits())
    options: dict[str, object] = {key: own[key] for key in own if own[key] != usual[key]}
    options |= {"score": plan.scoring.score, "variants": [one.variant for one in plan.settings]}
    if len(sizes := {setting.players for setting in plan.settings}) == 1:
        options["players"] = min(sizes.pop(), strategies)
    return options
