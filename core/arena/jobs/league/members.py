"""Makes a league, and adds and retires its entrants."""

import zlib
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import protect_files
from commune.core.arena.bots.intake.roll import SubmissionStatus, roll_call
from commune.core.arena.bots.intake.taking import take_in
from commune.core.arena.bots.labels import is_same_entry
from commune.core.arena.bots.sources.entries import lent
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.jobs.admission import Table, admit
from commune.core.arena.jobs.league.versions import as_version, following
from commune.core.arena.options import Config, Execution, Selection
from commune.core.arena.planning.league import Change as Change
from commune.core.arena.planning.league import check_joining, joined, plan_league, retired
from commune.core.arena.planning.plan import Plan
from commune.core.arena.runfile.reader import StoredRun, open_run
from commune.core.arena.runfile.rows import Damaged
from commune.core.arena.runfile.writer import RunWriter, check_run_output, create_run, reopen_run
from commune.core.arena.table.chunks import COLUMNS
from commune.core.inputs.errors import InputError, loosely

Notice = Callable[[str], object]
UPLOAD_MARK = " (upload)"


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
    entrants: tuple[SubmissionStatus, ...]  # The roll call of any submissions.


def new_league(path: Path, config: Config, notice: Notice) -> Joined:
    """The config's strategies and submissions are its first entrants."""
    plan, notices = plan_league(config)
    check_run_output(path, overwrite=config.execution.force, advice="")
    for message in notices:
        notice(message)
    plan, done = _with_all(plan, _versions(plan, config.selection, notice), config.selection)
    with create_run(path, plan, overwrite=config.execution.force):
        return done


def add_to_league(path: Path, asked: Selection, notice: Notice) -> Joined:
    """All of its strategies or none. They are tried before any wait, so a mistake shows at once."""
    with open_run(path) as run:
        plan = _league_plan(run)
    versions = _versions(_fit_for(plan, asked), asked, notice)
    with open_league(path, notice) as writer:
        before = writer.stored().plan
        versions = [one if one.error else following(one, writer.stored()) for one in versions]
        plan, done = _with_all(_fit_for(before, asked), versions, asked)
        change_plan(writer, plan)
    if plan.limits != before.limits:
        notice("From now on the league isolates its strategies, as it does for all submissions.")
    return done


def _fit_for(plan: Plan, asked: Selection) -> Plan:
    return evolve(plan, limits=evolve(plan.limits, isolate=True)) if asked.entrants else plan


def retire(path: Path, label: str, notice: Notice) -> list[Outcome]:
    """It also forgets a refused upload, which may be all that there is of the label."""
    with open_league(path, notice) as writer:
        plan, outcomes = writer.stored().plan, []
        if label in plan.labels or label not in plan.refusals:
            plan, index = retired(plan, label)
            outcomes.append(Outcome.of(plan.entrants[index], Change.RETIRED))
            label = plan.entrants[index].label
        else:
            notice(f"The refusal of {label} is forgotten.")
        refusals = {who: reason for who, reason in plan.refusals.items() if who != label}
        change_plan(writer, evolve(plan, refusals=refusals))
    return outcomes


@contextmanager
def open_league(path: Path, notice: Notice) -> Iterator[RunWriter]:
    with open_run(path) as run:
        _league_plan(run)
        _require_whole(run)
    message = f"Waiting for another process to finish with {path}."
    with reopen_run(path, on_wait=lambda: notice(message)) as writer:
        yield writer


def _require_whole(run: StoredRun) -> None:
    """Reads every row that the standings rest on, without the cost of rating them."""
    sizes = (len(zlib.decompress(piece.hands)) for piece in run.pieces())
    if sum(sizes) != run.games * array(COLUMNS["hands"]).itemsize:
        raise Damaged("some of its games are missing")
    run.fault_groups(run.games)
    run.durations()
    run.corrections()


def change_plan(writer: RunWriter, plan: Plan) -> None:
    """The unplayed rest of a round was chosen for the league as it was, so it is dropped."""
    run = writer.stored()
    if evolve(plan, refusals=run.plan.refusals) != run.plan:
        writer.set_plan(plan.with_games(run.stop // len(plan.settings)) if plan.batches else plan)
    elif plan != run.plan:
        writer.set_plan(plan, settled=run.is_settled)


def _league_plan(run: StoredRun) -> Plan:
    if not run.plan.league:
        raise InputError(f"{run.path}: a run, not a league. `commune league new` makes one.")
    return run.plan


def _versions(plan: Plan, asked: Selection, notice: Notice) -> list[Entrant]:
    """A submission that is refused is among them, with its error."""
    entrants = probe(lent(asked.strategies, asked.share), plan.limits, strict=True)
    if asked.entrants:
        is_alone = len(plan.settings) == 1
        tables = [Table(one.variant, one.players, is_alone) for one in plan.settings]
        config = Config(selection=asked, limits=plan.limits, execution=Execution())
        entrants[:0] = admit(take_in(asked.entrants, plan.limits), tables, config)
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
    return as_version(entrant, plan)


def _with_all(plan: Plan, versions: Sequence[Entrant], asked: Selection) -> tuple[Plan, Joined]:
    outcomes, refusals, roll = [], dict(plan.refusals), []
    named = [one for one in versions if not one.sent]
    for entrant in versions:
        remembered_as = entrant.label
        if holder := _holder(plan, entrant, named, asked):
            entrant = _refused_for(holder, entrant, asked)
            remembered_as += UPLOAD_MARK  # Or its author would get the holder's feedback.
        if entrant.error:
            refusals[remembered_as] = entrant.error
        else:
            refusals.pop(entrant.label, None)
            plan, change = joined(plan, entrant)
            stored = plan.entrants[plan.labels.index(entrant.label)]
            outcomes.append(Outcome.of(evolve(entrant, version=stored.version), change))
        roll += [entrant] if entrant.sent else []
    playing = {one.label: one.plays for one in roll_call(plan.entrants)}
    statuses = tuple(evolve(one, plays=playing.get(one.label)) for one in roll_call(roll))
    return evolve(plan, refusals=refusals), Joined(outcomes, statuses)


def _holder(
    plan: Plan, entrant: Entrant, named: Sequence[Entrant], asked: Selection
) -> Entrant | None:
    """Somebody else's entry, which it would replace by a label that nobody gave it."""
    if not entrant.sent and any(
        entry.label and f"{entrant.label}/".startswith(f"{entry.label}/")
        for entry in asked.strategies
    ):
        return None
    for other in [*named, *plan.entrants] if entrant.sent else ():
        is_alike = loosely(other.name) == loosely(entrant.label)  # As an anchor is looked up.
        if is_alike and other.is_active and not is_same_entry(other, entrant):
            return other
    for other in plan.entrants:
        if other.label == entrant.label and not is_same_entry(other, entrant):
            assert other.version is not None
            is_unchanged = entrant.version and entrant.version.identity == other.version.identity
            is_alike = bool(entrant.sent) or entrant.source.copy == other.source.copy
            return None if is_unchanged and is_alike else other
    return None


def _refused_for(holder: Entrant, entrant: Entrant, asked: Selection) -> Entrant:
    taken = f'the label "{entrant.label}" belongs to'
    if not entrant.sent:
        raise InputError(
            f"{taken} {'a submission' if holder.sent else holder.text()}. Give this one another, "
            f'as in NAME={entrant.text()}, or begin it with "{entrant.label}=" to replace that.'
        )
    reason = f"{taken} another entry of this league. Hand it in under another name."
    if asked.strict:
        raise InputError(f"{entrant.label} is refused: {reason}")
    return evolve(entrant, error=reason)
