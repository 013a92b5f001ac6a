"""Turns entries into entrants, trying each in a child: this process never imports a user's code."""

import hashlib
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

from attrs import evolve

from commune.core.arena.bots.cache.lending import reads_today
from commune.core.arena.bots.cache.revisions import checked_out, refuse_revision_of_command
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import home_of, is_among, protect_files
from commune.core.arena.bots.labels import with_labels
from commune.core.arena.bots.local.classes import decisions_of
from commune.core.arena.bots.local.description import JOBS_STARTED, describe_bundled
from commune.core.arena.bots.remote.hosted import Hosts, ask_about
from commune.core.arena.bots.remote.programs import greeted
from commune.core.arena.bots.sources.commands import files_hash, files_named_by
from commune.core.arena.bots.sources.entries import (
    Entry,
    Kind,
    Source,
    module_source,
    require_importable,
)
from commune.core.arena.bots.sources.folders import candidate_files, is_named_like_a_test
from commune.core.arena.bots.sources.names import proper_name
from commune.core.arena.bots.sources.scan import Content
from commune.core.arena.bots.tracing.importer import files_used_by
from commune.core.arena.bots.tracing.reads import changed_files, files_in, hashed
from commune.core.arena.bots.trials.building import described
from commune.core.arena.bots.trials.nearby import marks_of
from commune.core.arena.bots.trials.trial import Trial, try_out, usual_tables
from commune.core.arena.faults import FaultError, FaultKind, printable
from commune.core.arena.options import Limits
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.peer import Peer
from commune.core.arena.process.sandbox import require_sandbox
from commune.core.arena.process.streams import RELAY
from commune.core.families import decision_names
from commune.core.game.strategies.strategy import Strategy
from commune.core.inputs.errors import InputError, located, unknown
from commune.core.inputs.outputs import note_claim, note_input
from commune.core.inputs.records import build, convert, plain

MAX_STRATEGIES = 2000


class Prober:
    """The files of a folder share a process, for speed. Under `isolate` no two imports do."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._hosts = Hosts(limits)
        self._shared: Peer | None = None
        if limits.sandbox:
            require_sandbox()
        RELAY.begin_job()
        decision_names()  # Found once, here: each fork would spend 40 ms on it.

    def close(self) -> None:
        if self._shared:
            self._shared.close()
        self._hosts.close()

    def entrants_in(self, entry: Entry, *, is_in_folder: bool = False) -> list[Entrant]:
        if entry.source.is_bundled:
            return describe_bundled(entry)
        entry = evolve(entry, source=described(entry.source, self._limits))
        is_program = entry.source.is_program
        try:
            return [self._program(entry)] if is_program else self._classes(entry, is_in_folder)
        except FaultError as error:
            what = "did not answer hello" if is_program else "could not be imported"
            what = "could not be built" if entry.source.dialect == "pokerbots" else what
            more = ". --load-timeout allows longer." * (error.fault.kind is FaultKind.TIMEOUT)
            raise InputError(f"{what}: {error}{more}\n{error.fault.stack}".rstrip()) from None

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

    def _classes(self, entry: Entry, is_in_folder: bool) -> list[Entrant]:
        if self._limits.isolate:
            require_importable(entry.source, "isolate")
        is_shared = is_in_folder and not self._limits.isolate
        if is_shared and not (self._shared and self._shared.child.is_open):
            self._shared = self._hosts.for_probe(entry.source)
        peer = self._shared if self._shared and is_shared else self._hosts.for_probe(entry.source)
        try:
            peer.begin_game()
            found = ask_about(peer, "probe", entry, is_in_folder=is_in_folder).get("found")
        finally:
            if not is_shared:
                peer.close()
        if isinstance(found, str):
            if is_shared:  # A failed import may have spoilt the process for the next file.
                peer.close()
                self._shared = None
            raise InputError(printable(found))
        entrants = [build(Entrant, one) for one in convert(found, tuple[dict[str, Any], ...])]
        # The strategy could have written this answer, so it has no say in its label or its source.
        return [
            evolve(
                one,
                label="",
                source=evolve(entry.source, class_name=one.source.class_name),
                reads=hashed(one.reads),
                fingerprint=files_hash(entry.source)
                if entry.source.kind is Kind.EXEC
                else one.fingerprint,
            )
            for one in entrants
        ]


def probe(
    entries: Sequence[Entry], limits: Limits, *, strict: bool = False, taken: Sequence[Entrant] = ()
) -> list[Entrant]:
    """The entrants, in the order given, after those already `taken`.

    In a folder, one that fails to load carries its error.
    """
    entrants = list(taken)
    check_count(len(entries))
    _note_nested_job(entries)
    with closing(Prober(limits)) as prober:
        for entry in entries:
            if entry.source.kind is Kind.FOLDER:
                with located(entry.text):
                    entrants += _probe_folder(entry, prober, strict)
            else:
                entrants.append(_probe_one(entry, prober))
            check_count(len(entrants))
    for entrant in entrants:
        for path in _files_of(entrant):
            note_input(path, f"a strategy's file, read by {Path(entrant.source.location).name}")
    entrants = _with_nearby_files(with_labels(entrants))
    protect_files(entrants)
    note_claim(partial(_reader_of, [one for one in entrants if one.nearby is not None], limits, {}))
    return entrants


def _with_nearby_files(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Other entrants' files are not among them."""
    marks = cache(partial(marks_of, apart_from={Path(one.source.location) for one in entrants}))
    return [
        one
        if one.error or one.source.is_fixed or one.source.is_bundled
        else evolve(one, nearby=marks(home_of(one.source)))
        for one in entrants
    ]


def _reader_of(
    entrants: Sequence[Entrant], limits: Limits, trials: dict[str, Trial], path: Path, is_ours: bool
) -> str | None:
    """Before they have played, only a trial tells if they read what an output would replace."""
    for entrant in [] if is_ours else entrants:
        if entrant.label not in trials:
            trials[entrant.label] = try_out(entrant, usual_tables(entrant), limits)
        if is_among(path, trials[entrant.label].files):
            return f"a strategy's file, read by {entrant.label}"
    return None


def _files_of(entrant: Entrant) -> list[Path]:
    if entrant.source.kind is Kind.EXEC:
        return files_named_by(entrant.source)
    own = [entrant.source.location] if entrant.source.kind is Kind.FILE else []
    return [*map(Path, own), *files_in(entrant.reads)]


def _note_nested_job(entries: Sequence[Entry]) -> None:
    """Run from the import of a strategy, a job that enters a file could do so for ever."""
    if HEARTBEAT.position().is_loading:
        JOBS_STARTED.append(True)
        loaded = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
        folders = {str(folder) for file in filter(None, loaded) for folder in Path(file).parents}
        if any(entry.source.location in loaded | folders for entry in entries):
            raise InputError(
                "it starts a tournament of itself whenever it is imported. "
                'Put that code under `if __name__ == "__main__":`.'
            )


def require_unchanged(entrants: Sequence[Entrant], limits: Limits) -> None:
    """Checks that a stored run's entrants still load, from the code that they had then."""
    changed = []
    with closing(Prober(limits)) as prober:
        for entrant in [entrant for entrant in entrants if entrant.error is None]:
            entry = Entry(source=entrant.source, text=entrant.label, parameters=entrant.parameters)
            files = _changed_files(entrant)
            now = _probe_one(entry, prober).fingerprint
            if files or (now != entrant.fingerprint and not entrant.source.is_fixed):
                changed.append(
                    f"{entrant.label} ({', '.join(files[:3]) or entrant.source.location})"
                )
    if changed:
        raise InputError(
            f"the source has changed since the run began: {', '.join(changed)}. "
            "Put it back as it was, or start a new run."
        )


def _changed_files(entrant: Entrant) -> list[str]:
    if not entrant.source.shared or entrant.source.copy:
        return [] if entrant.source.is_fixed else changed_files(entrant.reads)
    source = checked_out(entrant.source)
    return [str(source.now(Path(one))) for one in changed_files(reads_today(source, entrant.reads))]


def check_count(strategies: int) -> None:
    if strategies > MAX_STRATEGIES:
        raise InputError(f"a run takes at most {MAX_STRATEGIES:,} strategies.")


def _probe_one(entry: Entry, prober: Prober) -> Entrant:
    source = entry.source
    if source.kind is Kind.NAME:
        source = evolve(source, location=_proper_name(source.location))
    with located(entry.text):
        if source.kind is Kind.NAME and source.revision is not None:
            if source.is_bundled:
                raise InputError("a bundled strategy has no revisions: its moves never change.")
            entry = evolve(entry, label=entry.label or f"{source.location}@{source.revision}")
            source = module_source(source)
        if source.kind is Kind.EXEC and source.home is None and source.copy is None:
            refuse_revision_of_command(source)
        if source.is_fixed or source.home:
            source = checked_out(source)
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


def _probe_folder(entry: Entry, prober: Prober, strict: bool) -> list[Entrant]:
    entrants: list[Entrant] = []
    folder = Path(entry.source.location)
    candidates = dict(candidate_files(folder))
    for path in candidates:
        source = Source(kind=Kind.FILE, location=str(path))
        try:
            if candidates[path] is Content.MISPLACED:
                raise InputError(
                    "holds no class that can play. A strategy is a subclass of "
                    "commune.core.Strategy in a .py file, as `commune new FILE` writes."
                )
            if is_named_like_a_test(path):
                raise InputError(
                    "is named like a test or a set-up script. Rename it, or name it by -s."
                )
            entrants += prober.entrants_in(evolve(entry, source=source), is_in_folder=True)
        except InputError as error:
            entrants.append(Entrant(label="", source=source, error=str(error)))
        check_count(len(entrants))
    entrants = _without_helpers(entrants, candidates)
    for one in entrants:
        if strict and one.error is not None:
            raise InputError(f"{Path(one.source.location).relative_to(folder)}: {one.error}")
    if not entrants:
        raise InputError("no file in this folder holds a strategy.")
    if entry.label:
        return [evolve(one, label=f"{entry.label}/{one.label}") for one in with_labels(entrants)]
    return entrants


def _without_helpers(entrants: list[Entrant], contents: Mapping[Path, Content]) -> list[Entrant]:
    """A file that another imports need not load alone. If it is broken, its importer says so."""
    if all(one.error is None for one in entrants):
        return entrants
    files = [Path(one.source.location) for one in entrants]
    used = {file: set(files_used_by(file)) for file in files}
    read = {Path(path) for one in entrants if one.error is None for path in one.reads}
    helpers = read | {
        helper for file in files for helper in used[file] if file not in used.get(helper, {file})
    }
    return [
        one
        for one, file in zip(entrants, files, strict=True)
        if not (one.error and file in helpers and contents[file] is not Content.STRATEGY)
    ]
