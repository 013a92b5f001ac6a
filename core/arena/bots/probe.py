"""Turns entries into entrants, trying each in a child: this process never imports a strategy."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve

from commune.core.arena.bots.classes import decisions_of
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Entry, Kind, Source, require_importable
from commune.core.arena.bots.folders import python_files
from commune.core.arena.bots.labels import with_labels
from commune.core.arena.bots.names import proper_name
from commune.core.arena.bots.neighbours import files_used_by
from commune.core.arena.bots.programs import files_hash, greeted
from commune.core.arena.bots.remote import ask_about, clean_host
from commune.core.arena.bots.revisions import commit_of
from commune.core.arena.faults import FaultError, printable
from commune.core.arena.options import Limits
from commune.core.arena.process.forks import Template
from commune.core.arena.process.streams import RELAY
from commune.core.families import decision_names
from commune.core.game.strategy import Strategy
from commune.core.inputs.errors import InputError, located, unknown
from commune.core.inputs.records import build, convert, plain

MAX_STRATEGIES = 2000


class _Prober:
    """Under `isolate`, no import runs in a process that has seen the seed or another entry."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._host: Template | None = None
        RELAY.begin_job()

    def close(self) -> None:
        if self._host is not None:
            self._host.peer.close()

    def entrants_in(self, entry: Entry) -> list[Entrant]:
        is_program = entry.source.kind is Kind.EXEC
        try:
            return [self._program(entry)] if is_program else self._classes(entry)
        except FaultError as error:
            what = "did not answer hello" if is_program else "could not be imported"
            raise InputError(f"{what}: {error}\n{error.fault.stack}".rstrip()) from None

    def _program(self, entry: Entry) -> Entrant:
        files = files_hash(entry.source)  # Before it can write to any of them.
        peer, greeting = greeted(entry.source, plain(entry.parameters), self._limits)
        peer.close()
        decisions = {*greeting.decisions, *decisions_of(Strategy)}
        return Entrant(
            label="",
            source=entry.source,
            parameters=plain(entry.parameters),
            decisions=tuple(name for name in decision_names() if name in decisions),
            about=greeting.about,
            fingerprint=hashlib.sha256(f"{files} {greeting.version!a}".encode()).hexdigest(),
        )

    def _classes(self, entry: Entry) -> list[Entrant]:
        if self._limits.isolate:
            require_importable(entry.source, "isolate")
        if self._host is None or not self._host.peer.child.is_open:
            self._host = Template(partial(clean_host, self._limits))
        if self._limits.isolate:
            with closing(self._host.fork()) as peer:
                found = ask_about(peer, "probe", entry).get("found")
        else:
            self._host.peer.begin_game()
            found = ask_about(self._host.peer, "probe", entry).get("found")
        if isinstance(found, str):
            raise InputError(printable(found))
        entrants = [build(Entrant, one) for one in convert(found, tuple[dict[str, Any], ...])]
        # The strategy could have written this answer, so it has no say in its label or its source.
        return [
            evolve(one, label="", source=evolve(entry.source, class_name=one.source.class_name))
            for one in entrants
        ]


def probe(entries: Sequence[Entry], limits: Limits, *, strict: bool = False) -> list[Entrant]:
    """The entrants, in the order given. In a folder, one that fails to load carries its error."""
    entrants: list[Entrant] = []
    _check_count(len(entries))
    with closing(_Prober(limits)) as prober:
        for entry in entries:
            if entry.source.kind is Kind.FOLDER:
                with located(entry.text):
                    entrants += _probe_folder(entry, prober, strict)
            else:
                entrants.append(_probe_one(entry, prober))
            _check_count(len(entrants))
    return with_labels(entrants)


def require_unchanged(entrants: Sequence[Entrant], limits: Limits) -> None:
    """Checks that a stored run's entrants still load, from the code that they had then."""
    changed = []
    with closing(_Prober(limits)) as prober:
        for entrant in [entrant for entrant in entrants if entrant.error is None]:
            entry = Entry(source=entrant.source, text=entrant.label)
            if entrant.source.kind is Kind.EXEC:  # It may not start without them.
                entry = evolve(entry, parameters=entrant.parameters)
            if _probe_one(entry, prober).fingerprint != entrant.fingerprint:
                changed.append(f"{entrant.label} ({entrant.source.location})")
    if changed:
        raise InputError(
            f"the source has changed since the run began: {', '.join(changed)}. "
            "Put it back as it was, or start a new run."
        )


def _check_count(strategies: int) -> None:
    if strategies > MAX_STRATEGIES:
        raise InputError(f"a run takes at most {MAX_STRATEGIES:,} strategies.")


def _probe_one(entry: Entry, prober: _Prober) -> Entrant:
    source = entry.source
    if source.kind is Kind.NAME:
        source = evolve(source, location=_proper_name(source.location))
    with located(entry.text):
        if source.revision is not None:
            source = evolve(source, revision=commit_of(Path(source.location), source.revision))
        elif source.kind is Kind.FILE:
            _check_exists(Path(source.location))
        found = prober.entrants_in(evolve(entry, source=source))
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


def _probe_folder(entry: Entry, prober: _Prober, strict: bool) -> list[Entrant]:
    entrants: list[Entrant] = []
    folder = Path(entry.source.location)
    for path in list(python_files(folder)):
        source = Source(kind=Kind.FILE, location=str(path))
        try:
            entrants += prober.entrants_in(evolve(entry, source=source))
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
