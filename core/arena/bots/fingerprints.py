"""Tells whether a strategy is still the one that played: by its files, or by its play's version."""

import hashlib
import sys
from pathlib import Path

from commune.core.arena.bots.classes import file_of
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Kind, Source
from commune.core.arena.bots.neighbours import files_used_by, source_text
from commune.core.game.strategy import Strategy
from commune.core.inputs.errors import InputError, JobError

# A bundled strategy's moves are frozen, whatever becomes of its source. Its mark is any text that
# stays the same; the hashes are those that stored runs and studies already hold.
PLAY_VERSIONS = {
    "bluffer": "3682fe8048b3024a388a5d568659fe5db1553fa7be01ee3d07cd7354d37cc76e",
    "caller": "30d9fb286204e2d13618a2cf8328ec139cdd14015738b2bf75399e5ba3cc2960",
    "expert": "expert 1",
    "honest": "627e663593d4599bf8fdc2bfe7c793a32b3cfccecb4bbfc8ae496a579f5ae6e8",
    "maniac": "27d56cdb883fe0d913ee6a208992a2ea1021e0452544dfdda41754edc4ce8637",
    "odds": "af096de48098d1d648157547618308236bcab02fbd70084ecff9336f9399d371",
    "random": "cd02f35534bd68e3e0f3ea9516369b5466dddb98bf18fbe9a300c7f15e6bc52e",
    "rock": "d9b4ad8ed84c0cc41570f3f59369bc990b333f420750fbf27ce46601c3c0e0bf",
    "shark": "3844f3d9dc033faf0fb0ce1a4a86ea8dfc91d55e80145f290fffea8ebdde1ecb",
}


def file_fingerprint(source: Source) -> str:
    return _hash(files_used_by(file_of(source)))


def class_fingerprint(strategy: type[Strategy]) -> str:
    package, _, name = strategy.__module__.rpartition(".")
    if package == "commune.strategies" and name in PLAY_VERSIONS:
        return PLAY_VERSIONS[name]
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
