"""Copies each submission and loads its bot."""

import errno
import posixpath
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cache, partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.cache import copies
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.entrants import Entrant, Submission
from commune.core.arena.bots.intake.choosing import Chooser, Placings
from commune.core.arena.bots.intake.submissions import submissions_in
from commune.core.arena.bots.intake.submitted_files import PAPERWORK, Files
from commune.core.arena.bots.sources.entries import Kind, Source
from commune.core.arena.bots.trials.probe import Prober, check_count
from commune.core.arena.faults import printable
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError, JobError, located
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import cache_folder

IMPORT_ROOTS = ("src", "lib")
# The errors that a submission can cause. Any other, such as a full disk, is this machine's.
UNREADABLE = (errno.EACCES, errno.EPERM, errno.ENOENT, errno.ELOOP, errno.ENAMETOOLONG)
BAD_NAME = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.EISDIR, errno.EEXIST)


def take_in(path: str, limits: Limits) -> list[Placings]:
    """One that is refused has a single placing, which carries the reason as its error."""
    home = Path(path).resolve()
    with closing(Prober(limits)) as prober, located(path):
        with _ours_unless(UNREADABLE, "cannot be read"):
            found = submissions_in(Path(path))
        check_count(len(found))
        return [_placings(home, label, files, prober) for label, files in found.items()]


def _placings(home: Path, label: str, read: Callable[[], Files], prober: Prober) -> Placings:
    source = Source(kind=Kind.FILE, location=str(home / label))
    sent = Submission(home=str(home))
    try:
        with _ours_unless(UNREADABLE, "it cannot be read"):
            if not (files := read()):
                raise InputError("it is empty.")
            contents = {name: _kept(file.read()) for name, file in files.items()}
        sent = evolve(sent, likeness=_likeness(contents))
        copy_in = cache(partial(_copy, source, files, contents))
        placings = Chooser(prober, files, copy_in).placings()
    except InputError as error:
        return [[refused(Entrant(label=label, source=source, sent=sent), str(error))]]
    return [
        [
            evolve(one, label=label, source=evolve(one.source, checkout=None), reads={}, sent=sent)
            for one in group
        ]
        for group in placings
    ]


def _kept(content: bytes) -> str:
    try:
        return copies.keep(content)
    except (InputError, OSError) as error:
        raise _our_failure(error) from None


def _copy(whole: Source, files: Files, contents: dict[str, str], folder: str) -> Source:
    roots = (posixpath.normpath(f"{one}/{root}") for one in (".", folder) for root in IMPORT_ROOTS)
    manifest = copies.Manifest(
        top=whole.location,
        folder=folder,
        roots=tuple(dict.fromkeys(roots)),
        files=contents,
        programs=tuple(name for name in files if files[name].is_program),
        left_out=(),
        times={name: file.time for name, file in files.items()},
    )
    with _ours_unless(BAD_NAME, "one of its files cannot have its name here"):
        copies.tidy(key := manifest.keep())
        return checked_out(evolve(whole, copy=key))


@contextmanager
def _ours_unless(theirs: Sequence[int], what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in theirs:
            raise InputError(f"{what}: {error.strerror}.") from None
        raise _our_failure(error) from None


def _our_failure(error: Exception) -> JobError:
    return JobError(
        f"cannot take in the submissions: {str(error).rstrip('.')}. Nobody is refused for that. "
        "Their copies need room in the cache, which XDG_CACHE_HOME moves."
    )


def refused(entrant: Entrant, reason: str) -> Entrant:
    """A build or a bot may have failed for want of room, so there must be some."""
    assert entrant.sent is not None
    try:
        with tempfile.TemporaryFile(dir=cache_folder("copies")) as file:
            file.write(bytes(MEGABYTE))
    except (InputError, OSError) as error:
        raise _our_failure(error) from None
    source = Source(kind=Kind.FILE, location=str(Path(entrant.sent.home, entrant.label)))
    return Entrant(label=entrant.label, source=source, error=printable(reason), sent=entrant.sent)


def _likeness(contents: Mapping[str, str]) -> str:
    """Names, line ends and paperwork make no difference."""
    own = [key for name, key in contents.items() if not PAPERWORK.search(name)]
    texts = (copies.content_of(key).replace(b"\r\n", b"\n") for key in own or contents.values())
    return copies.hash_of(" ".join(sorted(map(copies.hash_of, texts))).encode())
