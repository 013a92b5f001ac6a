"""Turns entries into entrants, trying each import in a child process first."""

import inspect
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.loading import classes
from commune.core.arena.loading.entrants import Entrant, with_labels
from commune.core.arena.loading.entries import Entry, Kind, Source
from commune.core.arena.loading.names import proper_name
from commune.core.arena.loading.revisions import commit_of
from commune.core.arena.playing.faults import own_traceback
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.limits import Limits
from commune.core.arena.pool.worker import Death, Worker
from commune.core.game.strategy import Strategy, checked_parameters, parameters_of
from commune.core.inputs.errors import InputError, located, unknown
from commune.core.inputs.records import plain
from commune.core.variants import decision_names

MOST_STRATEGIES = 2000
MOST_FILES = 20_000
NOT_ENTRANTS = ("test_*.py", "*_test.py", "conftest.py", "setup.py", ".*")
NOT_SEARCHED = ("__pycache__", "__MACOSX", "node_modules", "site-packages")


def admit(entries: Sequence[Entry], limits: Limits, *, strict: bool = False) -> list[Entrant]:
    """The entrants, in the order given. In a folder, one that fails to load carries its error."""
    entrants: list[Entrant] = []
    _check_count(len(entries))
    with Worker(limits) as worker:
        for entry in entries:
            if entry.source.kind is Kind.FOLDER:
                with located(entry.text):
                    entrants += _admit_folder(entry, worker, strict)
            else:
                entrants.append(_admit_one(entry, worker))
            _check_count(len(entrants))
    return with_labels(entrants)


def _check_count(strategies: int) -> None:
    if strategies > MOST_STRATEGIES:
        raise InputError(f"a run takes at most {MOST_STRATEGIES:,} strategies.")


def _admit_one(entry: Entry, worker: Worker) -> Entrant:
    source = entry.source
    if source.kind is Kind.NAME:
        source = evolve(source, location=_proper_name(source.location))
    with located(entry.text):
        if source.revision is not None:
            source = evolve(source, revision=commit_of(Path(source.location), source.revision))
        elif source.kind is Kind.FILE:
            _check_exists(Path(source.location))
        found = _examine(evolve(entry, source=source), worker)
        if not found:
            raise InputError(
                "holds no strategy: a subclass of commune.core.Strategy that defines one of "
                f"{', '.join(decision_names())}. `commune new FILE` writes one."
            )
        if len(found) > 1:
            choices = ", ".join(f"{entry.text}:{one.source.class_name}" for one in found)
            raise InputError(f"holds {len(found)} strategies. Name one of: {choices}.")
    return evolve(found[0], label=entry.label or "")


def _proper_name(name: str) -> str:
    try:
        return proper_name(name)
    except InputError:
        if os.path.isfile(f"{name}.py"):  # noqa: PTH113 (Path.is_file raises on a long name)
            raise unknown("strategy", name, [f"{name}.py"]) from None
        raise


def _check_exists(path: Path) -> None:
    if not path.is_file():
        raise unknown("file", path.name, [file.name for file in path.parent.glob("*.py")])


def _admit_folder(entry: Entry, worker: Worker, strict: bool) -> list[Entrant]:
    entrants: list[Entrant] = []
    folder = Path(entry.source.location)
    for path in list(_python_files(folder)):
        source = Source(kind=Kind.FILE, location=str(path))
        try:
            entrants += _examine(evolve(entry, source=source), worker)
        except InputError as error:
            if strict:
                raise InputError(f"{path.relative_to(folder)}: {error}") from None
            entrants.append(Entrant(label="", source=source, error=str(error)))
        _check_count(len(entrants))
    if not entrants:
        raise InputError("no file in this folder holds a strategy.")
    if entry.label:
        return [evolve(one, label=f"{entry.label}/{one.label}") for one in with_labels(entrants)]
    return entrants


def _python_files(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        raise InputError("there is no such folder.")
    seen = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if _is_searched(Path(parent, name)))
        seen += len(names) + 1
        if seen > MOST_FILES:
            raise InputError(f"a folder of strategies may hold at most {MOST_FILES:,} files.")
        for path in sorted(Path(parent, name) for name in names):
            if path.suffix.lower() == ".py" and not any(map(path.match, NOT_ENTRANTS)):
                yield path


def _is_searched(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in NOT_SEARCHED
    return not hidden and not (folder / "pyvenv.cfg").exists()


def _examine(entry: Entry, worker: Worker) -> list[Entrant]:
    outcome = worker.call(partial(_examine_here, entry))
    if isinstance(outcome, Death):
        raise InputError(f"could not be imported: {outcome.message}\n{outcome.stack}".rstrip())
    if isinstance(outcome, str):
        raise InputError(outcome)
    return outcome


def _examine_here(entry: Entry, watch: Watch) -> list[Entrant] | str:
    watch.loading(0, 0)
    try:
        found = classes.strategies_in(entry.source)
        return [_describe(entry, name, strategy) for name, strategy in found.items()]
    except InputError as error:
        return str(error)
    except BaseException as error:
        return f"could not be imported:\n{own_traceback(error)}"


def _describe(entry: Entry, class_name: str, strategy: type[Strategy]) -> Entrant:
    declared = parameters_of(strategy).values()
    return Entrant(
        label="",
        source=evolve(entry.source, class_name=class_name),
        parameters=plain(checked_parameters(strategy, entry.parameters)),
        defaults={one.name: plain(one.default) for one in declared},
        ranges={one.name: (one.range.low, one.range.high) for one in declared if one.range},
        decisions=classes.decisions_of(strategy),
        about=inspect.cleandoc(strategy.__doc__ or "").partition("\n")[0],
        source_hash=classes.source_hash(classes.source_files(entry.source, strategy)),
    )


def readmit(entrants: Sequence[Entrant], limits: Limits) -> None:
    """Checks that a stored run's entrants still load, from the code that they had then."""
    changed = []
    with Worker(limits) as worker:
        for entrant in entrants:
            if entrant.error is None:
                entry = Entry(source=entrant.source, text=entrant.label)
                if _admit_one(entry, worker).source_hash != entrant.source_hash:
                    changed.append(f"{entrant.label} ({entrant.source.location})")
    if changed:
        raise InputError(
            f"the source has changed since the run began: {', '.join(changed)}. "
            "Put it back as it was, or start a new run."
        )
