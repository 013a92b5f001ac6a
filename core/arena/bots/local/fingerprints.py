"""Hashes a strategy's source, to tell whether it is still the one that played."""

import hashlib
import sys
from pathlib import Path

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.sources.entries import Kind, Source, file_of
from commune.core.arena.bots.sources.names import bundled
from commune.core.arena.bots.tracing.importer import files_used_by, source_text
from commune.core.game.strategies.strategy import Strategy
from commune.core.inputs.errors import InputError, JobError


def file_fingerprint(source: Source) -> str:
    return _hash(files_used_by(file_of(source)))


def class_fingerprint(strategy: type[Strategy]) -> str:
    """A bundled strategy's moves are frozen whatever becomes of its source, so its name will do."""
    if strategy.__module__ in bundled().values():
        return strategy.__module__
    files = set()
    for owner in strategy.__mro__:
        file = Path(getattr(sys.modules.get(owner.__module__), "__file__", None) or "")
        if file.suffix == ".py" and file.is_file() and not _is_library(owner):
            files |= set(file.parent.rglob("*.py")) if file.stem == "__init__" else {file}
    return _hash(sorted(files))


def _is_library(owner: type) -> bool:
    return owner is Strategy or owner.__module__.partition(".")[0] in sys.stdlib_module_names


def _hash(files: list[Path]) -> str:
    """The same however the files' lines end, and wherever their folder is."""
    digest = hashlib.sha256()
    for file in files:
        try:
            digest.update(source_text(file).encode() + b"\0")
        except InputError:
            continue  # A neighbour that cannot be read cannot have been imported.
    return digest.hexdigest()


def refuse_if_edited(entrant: Entrant) -> None:
    """A worker that starts late reads the files again, and must not mix two versions in a run."""
    source = entrant.source
    if (
        source.kind is Kind.FILE
        and not source.is_fixed
        and file_fingerprint(source) != entrant.fingerprint
        and not _is_out_of_reach(source)
    ):
        raise JobError(
            f"the source of {entrant.label} has changed since the job began. Put it back to go on."
        )


def _is_out_of_reach(source: Source) -> bool:
    """As when a rival has used up the open files. Its import will then fail, and say why."""
    try:
        for file in files_used_by(file_of(source)):
            file.open("rb").close()
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False
