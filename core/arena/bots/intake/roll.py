"""Makes an entrant of each submission, and calls the roll."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

from attrs import evolve, frozen

from commune.core.arena.bots import copies
from commune.core.arena.bots.entrants import Entrant, Submission
from commune.core.arena.bots.entries import Kind, Source
from commune.core.arena.bots.intake.choosing import Chooser
from commune.core.arena.bots.intake.packing import Files
from commune.core.arena.bots.intake.submissions import submissions_in
from commune.core.arena.bots.probe import Prober, check_count
from commune.core.arena.faults import printable
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError, located

IMPORT_ROOTS = ("src", "lib")
PAPERWORK = re.compile(r"(^|/)(readme|licen[cs]e)[^/]*$|\.(md|pdf|docx?)$", re.IGNORECASE)


@frozen(kw_only=True)
class Called:
    """A row of the roll call."""

    label: str
    status: Literal["ready", "refused"]
    reason: str | None
    same_as: str | None  # Another whose files are the same, whatever their names.


def take_in(path: str, limits: Limits, *, strict: bool = False) -> list[Entrant]:
    """One that is refused carries the reason as its error."""
    entrants, home = [], Path(path).resolve()
    with closing(Prober(limits)) as prober, located(path):
        try:
            found = submissions_in(Path(path))
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}.") from None
        check_count(len(found))
        for label, files in found.items():
            entrants.append(entrant := _entrant(home, label, files, prober))
            if strict and entrant.error:
                raise InputError(f"{label} is refused: {entrant.error}")
    return entrants


def _entrant(home: Path, label: str, read: Callable[[], Files], prober: Prober) -> Entrant:
    top, submission = home / label, Submission(home=str(home))
    try:
        if not (files := read()):
            raise InputError("it is empty.")
        contents = {name: copies.keep(file.read()) for name, file in files.items()}
        submission = evolve(submission, likeness=_likeness(contents))
        manifest = copies.Manifest(
            top=str(top),
            folder=".",
            roots=IMPORT_ROOTS,
            files=contents,
            programs=tuple(name for name in files if files[name].is_program),
            left_out=(),
        )
        copies.tidy(key := manifest.keep())
        found = Chooser(prober, top, key, files).entrant()
    except (InputError, OSError) as error:
        reason = f"it cannot be read: {error.strerror}." if isinstance(error, OSError) else error
        source = Source(kind=Kind.FILE, location=str(top))
        return Entrant(label=label, source=source, error=printable(str(reason)), sent=submission)
    source = evolve(found.source, checkout=None)
    return evolve(found, label=label, source=source, reads={}, sent=submission)


def _likeness(contents: Mapping[str, str]) -> str:
    """Names, line ends and paperwork make no difference."""
    own = [key for name, key in contents.items() if not PAPERWORK.search(name)]
    texts = (copies.content_of(key).replace(b"\r\n", b"\n") for key in own or contents.values())
    return copies.hash_of(" ".join(sorted(map(copies.hash_of, texts))).encode())


def roll_call(entrants: Sequence[Entrant]) -> tuple[Called, ...]:
    """Of those that came as submissions."""
    sent = {one.label: (one, one.sent) for one in entrants if one.sent and one.is_active}
    labels, alike = sorted(sent, key=str.casefold), defaultdict(list)
    for label in labels:
        if likeness := sent[label][1].likeness:
            alike[likeness].append(label)
    return tuple(
        Called(
            label=label,
            status="refused" if sent[label][0].error else "ready",
            reason=sent[label][0].error,
            same_as=next((one for one in alike[sent[label][1].likeness] if one != label), None),
        )
        for label in labels
    )
