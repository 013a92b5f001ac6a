"""Turns entries into entrants, trying each import in a child process first."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.loading.entrants import Entrant, with_labels
from commune.core.arena.loading.entries import Entry, Kind, Source
from commune.core.arena.loading.examination import examine, require_importable
from commune.core.arena.loading.names import proper_name
from commune.core.arena.loading.neighbours import files_used_by
from commune.core.arena.loading.revisions import commit_of
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.limits import Limits
from commune.core.arena.pool.worker import Death, Worker
from commune.core.families import decision_names
from commune.core.inputs.errors import InputError, located, unknown

MAX_STRATEGIES = 2000
MAX_FILES = 20_000
NOT_ENTRANTS = ("test_*.py", "*_test.py", "conftest.py", "setup.py", ".*")
NOT_SEARCHED = ("__pycache__", "__MACOSX", "node_modules", "site-packages")

Examine = Callable[[Entry], list[Entrant]]


def admit(
    entries: Sequence[Entry], limits: Limits, *, strict: bool = False, isolate: bool = False
) -> list[Entrant]:
    """The entrants, in the order given. In a folder, one that fails to load carries its error.

    With `isolate`, no import runs in a process that has seen the seed or another entry.
    """
    entrants: list[Entrant] = []
    _check_count(len(entries))
    with _examiner(limits, isolate) as examiner:
        for entry in entries:
            if entry.source.kind is Kind.FOLDER:
                with located(entry.text):
                    entrants += _admit_folder(entry, examiner, strict)
            else:
                entrants.append(_admit_one(entry, examiner))
            _check_count(len(entrants))
    return with_labels(entrants)


def _check_count(strategies: int) -> None:
    if strategies > MAX_STRATEGIES:
        raise InputError(f"a run takes at most {MAX_STRATEGIES:,} strategies.")


def _admit_one(entry: Entry, examiner: Examine) -> Entrant:
    source = entry.source
    if source.kind is Kind.NAME:
        source = evolve(source, location=_proper_name(source.location))
    with located(entry.text):
        if source.revision is not None:
            source = evolve(source, revision=commit_of(Path(source.location), source.revision))
        elif source.kind is Kind.FILE:
            _check_exists(Path(source.location))
        found = examiner(evolve(entry, source=source))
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
        with located(f"in {path.parent}"):
            raise unknown("file", path.name, [file.name for file in path.parent.glob("*.py")])


def _admit_folder(entry: Entry, examiner: Examine, strict: bool) -> list[Entrant]:
    entrants: list[Entrant] = []
    folder = Path(entry.source.location)
    for path in list(_python_files(folder)):
        source = Source(kind=Kind.FILE, location=str(path))
        try:
            entrants += examiner(evolve(entry, source=source))
        except InputError as error:
            entrants.append(Entrant(label="", source=source, error=str(error)))
        _check_count(len(entrants))
    entrants = _without_helpers(entrants)
    for one in entrants:
        if strict and one.error is not None:
            raise InputError(f"{Path(one.source.location).relative_to(folder)}: {one.error}")
    if not entrants:
        raise InputError("no file in this folder holds a strategy.")
    if entry.label:
        return [evolve(one, label=f"{entry.label}/{one.label}") for one in with_labels(entrants)]
    return entrants


def _without_helpers(entrants: list[Entrant]) -> list[Entrant]:
    """A file that another imports need not load alone. If it is broken, its importer says so."""
    if all(one.error is None for one in entrants):
        return entrants
    files = [Path(one.source.location) for one in entrants]
    used = {file: set(files_used_by(file)) for file in files}
    helpers = {
        helper for file in files for helper in used[file] if file not in used.get(helper, {file})
    }
    return [
        one
        for one, file in zip(entrants, files, strict=True)
        if not (one.error and file in helpers)
    ]


def _python_files(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        raise InputError("there is no such folder.")
    seen = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if is_searched(Path(parent, name)))
        seen += len(names) + 1
        if seen > MAX_FILES:
            raise InputError(f"a folder of strategies may hold at most {MAX_FILES:,} files.")
        for path in sorted(Path(parent, name) for name in names):
            if path.suffix.lower() == ".py" and not any(map(path.match, NOT_ENTRANTS)):
                yield path


def is_searched(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in NOT_SEARCHED
    return not hidden and not (folder / "pyvenv.cfg").exists()


@contextmanager
def _examiner(limits: Limits, isolate: bool) -> Iterator[Examine]:
    def examine_in_worker(entry: Entry) -> list[Entrant]:
        if isolate:
            require_importable(entry.source, "isolate")
        outcome = worker.call(partial(_examine_here, entry, limits, isolate))
        if isinstance(outcome, Death):
            raise InputError(f"could not be imported: {outcome.message}\n{outcome.stack}".rstrip())
        if isinstance(outcome, str):
            raise InputError(outcome)
        return outcome

    with Worker(limits) as worker:
        yield examine_in_worker


def _examine_here(entry: Entry, limits: Limits, isolate: bool, watch: Watch) -> list[Entrant] | str:
    watch.loading(0, 0)
    if entry.source.kind is not Kind.EXEC and not isolate:
        return examine(entry)

    from commune.core.arena.remote import examination, peer  # Most runs never need these.

    if entry.source.kind is Kind.EXEC:
        return examination.examine_program(entry, peer.Clock(limits, watch), isolate=isolate)
    return examination.examine_isolated(entry, peer.Clock(limits, watch))


def readmit(entrants: Sequence[Entrant], limits: Limits, *, isolate: bool = False) -> None:
    """Checks that a stored run's entrants still load, from the code that they had then."""
    changed = []
    with _examiner(limits, isolate) as examiner:
        for entrant in entrants:
            if entrant.error is None:
                entry = Entry(source=entrant.source, text=entrant.label)
                if entrant.source.kind is Kind.EXEC:  # It may not start without them.
                    entry = evolve(entry, parameters=entrant.parameters)
                if _admit_one(entry, examiner).source_hash != entrant.source_hash:
                    changed.append(f"{entrant.label} ({entrant.source.location})")
    if changed:
        raise InputError(
            f"the source has changed since the run began: {', '.join(changed)}. "
            "Put it back as it was, or start a new run."
        )
