"""Notices changes in files that a run has not noted: new ones, or any that it could not see."""

import hashlib
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.inventory import (
    MOST_SPARE,
    MOST_SPARE_BYTES,
    SMALL_FILE,
    files_of,
    is_run,
    listed,
)
from commune.core.arena.bots.tracing.reads import ABSENT, UNKNOWN
from commune.core.arena.bots.trials.trial import Trial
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


def changed_nearby(entrant: Entrant) -> set[Path]:
    """The files of its home that have changed, come or gone, and that Python never saw it read."""
    if (marks := entrant.nearby) is None:
        return set()
    known = {Path(name): marks[name] for name in marks if name not in UNKNOWN}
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


def changes_read(entrant: Entrant, changed: set[Path], trial: Trial) -> list[Path]:
    """Of those, the ones that count. Where nothing else can tell, that is all of them."""
    if trial.opened is None and not trial.is_repeatable:
        return sorted(changed)
    return sorted(changed & trial.files)


def changed_afar(entrant: Entrant, trial: Trial, since: float) -> list[Path]:
    """Files with no mark or hash go by their dates."""
    if entrant.nearby is None:
        return []
    unmarked = {str(one) for one in trial.opened or ()} - {*entrant.nearby, *entrant.reads}
    return sorted(one for one in map(Path, unmarked) if one.stat().st_mtime > since)
