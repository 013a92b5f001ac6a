"""Makes a league, and adds and retires its entrants."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from commune.core.arena.bots.belongings import protect_files
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.intake.roll import Called, roll_call, take_in
from commune.core.arena.bots.probe import probe
from commune.core.arena.jobs.league.copying import as_version
from commune.core.arena.options import Config, Selection
from commune.core.arena.planning.league import Change as Change
from commune.core.arena.planning.league import check_joining, joined, plan_league, retired
from commune.core.arena.planning.plan import Plan
from commune.core.arena.runfile.reader import StoredRun, open_run
from commune.core.arena.runfile.writer import RunWriter, check_run_output, create_run, reopen_run
from commune.core.inputs.errors import InputError

Notice = Callable[[str], object]


@frozen(kw_only=True)
class Outcome:
    """What a command did to one entrant."""

    strategy: str
    version: int
    change: Change
    source: str

    @classmethod
    def of(cls, entrant: Entrant, change: Change) -> "Outcome":
        assert entrant.version is not None
        number = entrant.version.number
        return cls(strategy=entrant.name, version=number, change=change, source=entrant.text())


class Joined(NamedTuple):
    outcomes: list[Outcome]
    entrants: tuple[Called, ...]  # The roll call of any submissions.


def new_league(path: Path, config: Config, notice: Notice) -> Joined:
    """The config's strategies and submissions are its first entrants."""
    plan, notices = plan_league(config)
    check_run_output(path, overwrite=config.execution.force, advice="")
    for message in notices:
        notice(message)
    plan, done = _with_all(plan, _versions(plan, config.selection, notice))
    with create_run(path, plan, overwrite=config.execution.force):
        return done


def add_to_league(path: Path, asked: Selection, notice: Notice) -> Joined:
    """All of its strategies or none. They are tried before any wait, so a mistake shows at once."""
    with open_run(path) as run:
        plan = _league_plan(run)
    versions = _versions(_fit_for(plan, asked), asked, notice)
    if _fit_for(plan, asked) != plan:
        notice("From now on the league isolates its strategies, as it does for all submissions.")
    with open_league(path, notice) as writer:
        plan, done = _with_all(_fit_for(writer.stored().plan, asked), versions)
        change_plan(writer, plan)
    return done


def _fit_for(plan: Plan, asked: Selection) -> Plan:
    return evolve(plan, limits=evolve(plan.limits, isolate=True)) if asked.entrants else plan


def retire(path: Path, label: str, notice: Notice) -> Outcome:
    with open_league(path, notice) as writer:
        plan, index = retired(writer.stored().plan, label)
        change_plan(writer, plan)
    return Outcome.of(plan.entrants[index], Change.RETIRED)


@contextmanager
def open_league(path: Path, notice: Notice) -> Iterator[RunWriter]:
    with open_run(path) as run:
        _league_plan(run)
    message = f"Waiting for another process to finish with {path}."
    with reopen_run(path, on_wait=lambda: notice(message)) as writer:
        yield writer


def change_plan(writer: RunWriter, plan: Plan) -> None:
    """The unplayed rest of a round was chosen for the league as it was, so it is dropped."""
    run = writer.stored()
    if plan != run.plan:
        writer.set_plan(plan.with_games(run.stop // len(plan.settings)) if plan.batches else plan)


def _league_plan(run: StoredRun) -> Plan:
    if not run.plan.league:
        raise InputError(f"{run.path}: a run, not a league. `commune league new` makes one.")
    return run.plan


def _versions(plan: Plan, asked: Selection, notice: Notice) -> list[Entrant]:
    """A submission that is refused is among them, with its error."""
    taken = take_in(asked.entrants, plan.limits, strict=asked.strict) if asked.entrants else []
    entrants = probe(asked.strategies, plan.limits, strict=True, taken=taken)
    protect_files(entrants)
    return [one if one.error else _version(plan, one, asked.strict, notice) for one in entrants]


def _version(plan: Plan, entrant: Entrant, strict: bool, notice: Notice) -> Entrant:
    try:
        check_joining(plan, entrant)
    except InputError as error:
        if strict or not entrant.sent:
            raise
        return evolve(entrant, error=str(error))
    if absences := [one.name for one in plan.settings if not entrant.plays(one.variant)]:
        notice(f"{entrant.label} sits out {', '.join(absences)}: it lacks their methods.")
    for message in entrant.guard_notices():
        notice(message)
    return as_version(entrant, plan.limits)


def _with_all(plan: Plan, versions: Sequence[Entrant]) -> tuple[Plan, Joined]:
    outcomes = []
    for entrant in [one for one in versions if not one.error]:
        plan, change = joined(plan, entrant)
        stored = plan.entrants[plan.labels.index(entrant.label)]
        outcomes.append(Outcome.of(evolve(entrant, version=stored.version), change))
    return plan, Joined(outcomes, roll_call(versions))
