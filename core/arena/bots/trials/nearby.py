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

OPENED = " opened"  # After a mark: some process opened the file while the bot played.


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


def files_to_watch(entrant: Entrant) -> set[Path]:
    """None for plain Python, whose reads are all known: an editor's would pass for the bot's."""
    files = {Path(name) for name in entrant.nearby or () if name not in UNKNOWN}
    is_native = entrant.source.starts_a_program or any(".so" in one.suffixes for one in files)
    return files if is_native else set()


def with_opened(entrant: Entrant, read: set[Path], written: set[Path]) -> Entrant:
    marks = dict(entrant.nearby or {})
    marks |= {str(one): _mark_of(one) + OPENED for one in read if not is_run(one)}
    marks |= {str(one): marks[str(one)].removesuffix(OPENED) for one in written}
    return evolve(entrant, nearby=marks)


def with_all_reads(entrant: Entrant, tables: Sequence[Table], limits: Limits) -> Entrant:
    """For a job that keeps only `reads`: with the files that a trial opens behind Python's back."""
    if entrant.nearby is None:
        return entrant
    trial = try_out(entrant, tables, limits)
    unseen = {str(one) for one in trial.opened or () if not is_run(one)} - trial.reads.keys()
    return evolve(entrant, reads=entrant.reads | hashed(dict.fromkeys(sorted(unseen), UNHASHED)))


def changed_nearby(entrant: Entrant) -> set[Path]:
    """The files of its home that have changed, come or gone, and that Python never saw it read."""
    if (marks := entrant.nearby) is None:
        return set()
    known = {Path(name): marks[name].removesuffix(OPENED) for name in marks if name not in UNKNOWN}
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
    # Nor can a read be seen of a file that is gone. A hidden one is most likely an editor's.
    gone = {
        one for one in changed if not (trial.is_repeatable or one.exists() or one.name[0] == ".")
    }
    in_play = {Path(name) for name, mark in (entrant.nearby or {}).items() if OPENED in mark}
    return sorted(gone | changed & (trial.files | in_play))


def changed_afar(entrant: Entrant, trial: Trial, since: float) -> list[Path]:
    """Files with no mark or hash go by their dates."""
    if entrant.nearby is None:
        return []
    unmarked = {str(one) for one in trial.opened or ()} - {*entrant.nearby, *entrant.reads}
    return sorted(one for one in map(Path, unmarked) if one.stat().st_mtime > since)
