"""Notices changes in the files near a bot, which a program or a C library may read unseen."""

import hashlib
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import (
    MOST_SPARE,
    MOST_SPARE_BYTES,
    SMALL_FILE,
    files_of,
    is_run,
    listed,
)
from commune.core.arena.bots.tracing.reads import ABSENT, UNHASHED, UNKNOWN, hashed
from commune.core.arena.bots.trials.trial import Table, Trial, try_out
from commune.core.arena.options import Limits
from commune.core.inputs.outputs import peeking


def marks_of(home: Path, apart_from: Collection[Path] = ()) -> dict[str, str]:
    """A quick mark of each file in a home, to tell later which of them have changed."""
    marks, room = dict[str, str](), MOST_SPARE_BYTES
    for path in listed(home):
        if len(marks) >= MOST_SPARE or room < 0:
            return marks | UNKNOWN
        with suppress(OSError):  # Files come and go.
            if path not in apart_from and path.is_file() and not is_run(path):
                room -= min(path.stat().st_size, SMALL_FILE)
                marks[str(path)] = _mark_of(path)
    return marks


def _mark_of(path: Path) -> str:
    """A large file is sampled."""
    try:
        size = path.stat().st_size
        digest, length = hashlib.sha256(b"%d" % size), size if size <= SMALL_FILE else 4096
        with peeking(path) as file:
            for start in range(0, size, max(length, size // 64, 1)):
                file.seek(start)
                digest.update(file.read(length))
    except OSError:
        return ABSENT
    return digest.hexdigest()[:16]


def with_all_reads(entrant: Entrant, tables: Sequence[Table], limits: Limits) -> Entrant:
    """For a job that keeps only `reads`: with the files that a trial opens behind Python's back."""
    if entrant.nearby is None:
        return entrant
    trial = try_out(entrant, tables, limits)
    unseen = {str(one) for one in trial.opened or ()} & entrant.nearby.keys() - trial.reads.keys()
    return evolve(entrant, reads=entrant.reads | hashed(dict.fromkeys(sorted(unseen), UNHASHED)))


def changed_nearby(entrant: Entrant) -> set[Path]:
    """The files of its home that have changed, come or gone, and that Python never saw it read."""
    if (marks := entrant.nearby) is None:
        return set()
    known = {Path(name): marks[name] for name in marks.keys() - UNKNOWN.keys()}
    changed = {path for path in known if is_run(path) or _mark_of(path) != known[path]}
    if known.keys() == set(map(Path, marks)):
        files = files_of(entrant.source)
        changed |= {*files.spare, *files.large, *files.used} - known.keys()
        changed |= {one for one in files.private if one.suffix != ".py"} - known.keys()
    changed = {one for one in changed if str(one) not in entrant.reads}
    return {one for one in changed if not (is_run(one) or _is_our_output(one))}


def _is_our_output(path: Path) -> bool:
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False


def changes_read(changed: set[Path], trial: Trial) -> list[Path]:
    """Of those, the ones that count. Where nothing else can tell, that is all of them."""
    if trial.opened is None and not trial.is_repeatable:
        return sorted(changed)
    # Nor can a read be seen of a file that is gone. A hidden one is most likely an editor's.
    gone = {
        one for one in changed if not (trial.is_repeatable or one.exists() or one.name[0] == ".")
    }
    return sorted(gone | changed & trial.files)
