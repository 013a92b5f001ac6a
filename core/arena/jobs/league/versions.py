"""Makes the copy of a strategy that a league keeps, and says whether it is a new version."""

import json
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.cache.copies import hash_of, manifest_of
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.entrants import Entrant, Version
from commune.core.arena.bots.files.inventory import code_of, files_of
from commune.core.arena.bots.sources.commands import words_of
from commune.core.arena.bots.sources.entries import LIVE_CLASSES, Kind, Source, module_source
from commune.core.arena.bots.tracing.reads import changed_files, file_hash
from commune.core.arena.bots.trials.proofs import prove, proved_copy, require_whole
from commune.core.arena.bots.trials.trial import has_changed, try_out
from commune.core.arena.planning.plan import Plan
from commune.core.arena.runfile.reader import StoredRun
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.paths import local_path


def as_version(entrant: Entrant, plan: Plan) -> Entrant:
    """The entrant as it plays from a copy of its files, which is now in the cache."""
    if entrant.source.is_bundled:
        return evolve(entrant, version=Version(identity=_identity(entrant, [])))
    if entrant.sent:  # It is a copy already.
        contents = list(manifest_of(str(entrant.source.copy)).files.items())
        return evolve(entrant, version=Version(identity=_identity(entrant, contents)))
    if entrant.source.revision is not None:
        prove([entrant], plan.tables, plan.limits)
    with located(entrant.label):
        source = checked_out(module_source(entrant.source))
        _check_source(source)
        entrant = evolve(entrant, source=source)
        if source.copy is None:
            manifest, used, moves = proved_copy(entrant, plan.tables, plan.limits)
            copy = manifest.keep()
        else:  # It has been built.
            trial = require_whole(entrant, plan.tables, plan.limits)
            files, copy = files_of(source, trial.files), source.copy
            used = [*files.used, *(files.spare if trial.opened is None else ())]
            moves = trial.moves if trial.is_repeatable else ""
    version = Version(identity=_identity(entrant, _marks(source, used)), moves=moves)
    source = evolve(source, copy=copy, checkout=None)
    return evolve(entrant, source=source, reads={}, nearby=None, version=version)


def _check_source(source: Source) -> None:
    if (source.location, source.class_name) in LIVE_CLASSES:
        raise InputError("a league keeps a copy of each strategy, so enter it by its file.")
    if source.kind is not Kind.EXEC and not code_of(source):
        raise InputError("it has no files of its own, so a league cannot keep a copy of it.")
    words = words_of(source.location) if source.kind is Kind.EXEC else []
    for path in [one for one in code_of(source) if str(one) in words]:
        raise InputError(
            f"its command names {path}, so it would not play from the league's copy. "
            "Give a path from the working folder."
        )


def _identity(entrant: Entrant, files: list[tuple[str, str]]) -> str:
    source = entrant.source
    name = "" if source.kind is Kind.FILE else source.location
    play = entrant.fingerprint if source.is_bundled else ""
    parts = [name, source.class_name, play, entrant.parameters, sorted(files)]
    return hash_of(json.dumps(parts, sort_keys=True).encode())


def _marks(source: Source, used: Sequence[Path]) -> list[tuple[str, str]]:
    """The same wherever the strategy's folder is, and whatever its own file is called."""

    def name(path: Path) -> str:
        homes = [one for one in (used[0].parent, source.working_folder) if one in path.parents]
        return Path(os.path.relpath(path, homes[0])).as_posix() if homes else path.name

    return [("" if path == used[0] else name(path), file_hash(path)) for path in used]


def following(entrant: Entrant, run: StoredRun) -> Entrant:
    """Sets a version beside the last of its label, if their trials read the same files.

    It is new if the last one's games would now differ. Otherwise those games hold for both, and
    the version goes on with today's copy, since a later game may read what none has read yet.
    """
    plan, version = run.plan, entrant.version
    before = next((one for one in plan.entrants if one.label == entrant.label), None)
    last = before and before.version
    if not (version and before and last and last.identity.startswith(version.identity)):
        return entrant
    if entrant.sent or not (entrant.source.copy and before.source.copy):
        return entrant
    run.fetch_copies([before])
    source, reads = checked_out(entrant.source), _moved_reads(before, entrant.source)
    play = partial(try_out, entrant, plan.tables, plan.limits)
    agrees = version.moves.startswith(last.moves) or last.moves.startswith(version.moves)
    if changed_files({str(source.then(Path(name))): reads[name] for name in reads}) or (
        not agrees and has_changed(last.moves, play(), play)
    ):
        return evolve(
            entrant, version=evolve(version, identity=f"{version.identity} {last.number}")
        )
    entrant = evolve(entrant, reads=reads, version=evolve(version, identity=last.identity))
    is_noted = bool(manifest_of(str(before.source.copy)).times)  # Older games noted no reads.
    if is_noted and _data_of(entrant.source) != _data_of(before.source):
        return entrant
    return evolve(entrant, source=evolve(entrant.source, copy=before.source.copy))


def _moved_reads(before: Entrant, source: Source) -> dict[str, str]:
    """What the league's games have seen it read, by the paths of a bot that may have moved."""
    top, old = local_path(manifest_of(str(before.source.copy)).top), _folder_of(before.source)

    def moved(path: Path) -> str:
        if not path.is_relative_to(top):
            return str(path)
        return os.path.normpath(_folder_of(source) / os.path.relpath(path, old))

    return {moved(Path(local_path(name))): mark for name, mark in before.reads.items()}


def _data_of(source: Source) -> dict[str, str]:
    """Its copy's files by their paths from its folder, apart from the code that is its identity."""
    manifest, source = manifest_of(str(source.copy)), checked_out(source)
    top, code = Path(local_path(manifest.top)), set(map(source.now, code_of(source)))
    files = {name: "" for name in manifest.left_out if not name.endswith(".py")} | manifest.files
    data = {top / name: files[name] for name in files if top / name not in code}
    return {os.path.relpath(path, _folder_of(source)): data[path] for path in data}


def _folder_of(source: Source) -> Path:
    own = Path(source.location).parent if source.kind is Kind.FILE else source.folder
    return Path(source.home or own or Path.cwd())
