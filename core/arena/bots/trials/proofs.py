"""Proves by play that a copy, a revision or a sandbox leaves a bot all that it needs."""

import os
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from commune.core.arena.bots.cache import copies
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.collecting import copy_of, fits, in_its_surroundings
from commune.core.arena.bots.files.entrant_toml import included
from commune.core.arena.bots.files.inventory import (
    CODE,
    MOST_SPARE,
    code_of,
    files_of,
    home_of,
    is_hidden,
    is_run,
    own_paths,
)
from commune.core.arena.bots.files.reach import incidental, unheld, why_barred, why_missed
from commune.core.arena.bots.local.revision_context import REFUSED, refusal
from commune.core.arena.bots.remote.programs import bare_environment
from commune.core.arena.bots.sources.entries import SETTINGS_FILE, Entry, Kind, Source
from commune.core.arena.bots.tracing.installed import Tools, is_library
from commune.core.arena.bots.tracing.reads import VARIABLE, Reads, file_hash, files_in
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.bots.trials.trial import Length, Table, Trial, has_changed, try_out
from commune.core.arena.faults import Fault
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.paths import command_line

ADVICE = (
    f"Find its files from __file__ or the working folder, and name them in an {SETTINGS_FILE} "
    'beside it, as in include = ["../models/*.pt"]'
)
REVISION_ADVICE = "Keep its files in the repository, and find them by relative paths, not by date"
# How the variables begin that shells and Pythons set, and that libraries ask for.
TOOLS_VARIABLES = ("XDG_", "PWD", "OLDPWD", "PYTHON", "VIRTUAL_ENV", "CONDA_")


class Proved(NamedTuple):
    manifest: copies.Manifest
    used: list[Path]  # The files that make it what it is, main file first.
    moves: str  # Those of its trial, if it repeats them.


def prove(
    entrants: Sequence[Entrant],
    tables: Sequence[Table],
    limits: Limits,
    *,
    is_guarded: bool = False,
) -> None:
    """Refuses those that would play without some of their files. Most need no trial.

    One is saved if the games begin at once, under a `Guard`.
    """
    for entrant in [one for one in entrants if not (one.error or one.source.is_bundled)]:
        source = entrant.source
        with located(entrant.label):
            if limits.isolate and not entrant.sent:
                refuse_withheld_paths(entrant.reads)
            is_past = source.revision is not None and (source.copy is None or source.home)
            if is_past and is_library(source.repository):
                raise InputError(
                    f"{source.repository} is among the system's files, so a revision could play "
                    "with today's unseen. Clone the repository into a folder of your own."
                )
            if is_past and (today := _today(entrant, entrants, limits)):
                _prove_revision(source, today, tables, limits)
            is_built = source.copy is not None and source.home is not None and not entrant.sent
            if is_built or (is_past and source.starts_a_program):
                require_whole(entrant, tables, limits)
            elif is_past and not is_guarded:
                _try_within(entrant, partial(try_out, entrant, tables, limits, length=Length.BRIEF))
            elif limits.sandbox and not source.is_fixed:
                _prove_sandbox(entrant, tables, limits)


def proved_copy(
    entrant: Entrant,
    tables: Sequence[Table],
    limits: Limits,
    original: Trial | None = None,
    without: Collection[Path] = (),
    advice: str = ADVICE,
    *,
    keeps_times: bool = True,
) -> Proved:
    """A file outside its home is copied, unless the bot turns out to read it where it is."""
    source = checked_out(entrant.source)
    if limits.sandbox and not source.is_fixed:
        _prove_sandbox(entrant, tables, limits)
    play = partial(try_out, entrant, tables, limits)
    original = original or play()
    require_no_refusal(original.fault)
    files = files_of(source, original.files)
    outside = [
        one for one in files.used if not source.now(one).is_relative_to(source.now(files.home))
    ]
    far = {one for one in outside if is_hidden(one, files.home) and "node_modules" not in one.parts}
    far = far.difference(included(files.home))
    far |= {one for one in outside if one.anchor != files.home.anchor}
    far |= {one for one in outside if one.stat().st_size > copies.MAX_BYTES}
    far |= set() if fits(set(files.used) - far) else set(outside)
    taken = [one for one in [*files.used, *files.spare] if one not in far and one not in without]
    pins = {str(one): file_hash(one) for one in outside if source.now(one) == one}
    manifest = evolve(copy_of(source, files, taken, without=without), outside=pins)
    if not keeps_times:  # In the opposite order, so that a bot that goes by them shows it.
        ends = min(manifest.times.values(), default=0) + max(manifest.times.values(), default=0)
        manifest = evolve(manifest, times={one: ends - at for one, at in manifest.times.items()})
    copy = evolve(entrant, source=evolve(source, copy=manifest.keep(), checkout=None))
    play_copy = partial(try_out, copy, tables, limits)
    trial = play_copy()
    copies.tidy(str(copy.source.copy))
    require_no_refusal(trial.fault)
    _refuse_strays(trial.files & set(files.used).difference(outside), advice)
    _require_same(checked_out(copy.source), original, trial, play, play_copy, "its copy", advice)
    pinned = {name: pins[name] for name in pins if Path(name) in trial.files}
    lost = [one for one in far & original.files if str(one) not in pinned]
    if lost and not original.is_repeatable:
        raise InputError(f"its copy does not find {names(lost)}. {advice}.")
    used = list(files.used)
    if original.opened is None and not original.is_repeatable:
        used += files.spare  # Neither play nor the system can tell which of them it reads.
    taken = [one for one in taken if str(one) not in pinned]
    manifest = evolve(copy_of(source, files, taken, without=without), outside=pinned)
    is_steady = original.is_repeatable and trial.agrees_with(original.moves)
    return Proved(manifest, used, original.moves if is_steady else "")


def require_no_refusal(fault: Fault | None) -> None:
    """Of a read, by the guard on a revision or a copy, which has said what to do."""
    if fault and fault.message.startswith(REFUSED):
        raise InputError(fault.message)


def _require_same(
    source: Source,
    original: Trial,
    trial: Trial,
    play: Callable[[], Trial],
    again: Callable[[], Trial],
    what: str,
    advice: str = ADVICE,
) -> None:
    if sought := _sought(source, trial):
        advice = f"It looked in vain for {names(sought)}. {advice}"
    if trial.is_broken_beside(original) and again().fault is not None and play().fault is None:
        assert trial.fault is not None
        raise InputError(f"{what} cannot play: {trial.fault.message.rstrip('.')}. {advice}.")
    is_different = original.is_repeatable and has_changed(original.moves, trial, again)
    if is_different and play().agrees_with(original.moves):
        raise InputError(f"{what} makes other moves than it does, so it lacks something. {advice}.")


def _refuse_strays(paths: set[Path], advice: str) -> None:
    if paths:
        raise InputError(f"its copy still reads {names(paths)}, by an absolute path. {advice}.")


def names(paths: Iterable[Path]) -> str:
    here = Path.cwd()
    texts = sorted(str(one.relative_to(here) if one.is_relative_to(here) else one) for one in paths)
    return ", ".join(texts[:5]) + (f" and {len(texts) - 5:,} more" if texts[5:] else "")


def require_whole(entrant: Entrant, tables: Sequence[Table], limits: Limits) -> Trial:
    """For a build or a revision, which has no original: it must not reach beyond its copy."""
    source = checked_out(entrant.source)
    assert source.checkout is not None
    play = partial(try_out, entrant, tables, limits)
    trial = _try_within(entrant, play)
    own = [path for path in Path(source.checkout.copy).rglob("*") if path.is_file()]
    if limits.sandbox:
        require_shown(source, _sought(source, trial))
    elif Path(source.checkout.top).is_dir() and fits(own):
        with in_its_surroundings(source) as placed:
            play_there = partial(try_out, evolve(entrant, source=placed), tables, limits)
            advice = ADVICE if source.copy else REVISION_ADVICE
            _require_same(source, play_there(), trial, play_there, play, "its copy", advice)
    return trial


def _sought(source: Source, trial: Trial) -> set[Path]:
    return set(filter(Path.is_file, (source.original_of(one) for one in trial.missed)))


def _try_within(entrant: Entrant, play: Callable[[], Trial]) -> Trial:
    began, source, trial = time.time(), checked_out(entrant.source), play()
    require_no_refusal(trial.fault)
    is_strict = trial.fault is not None and source.copy is None  # What it missed may be why.
    excused = set() if is_strict else incidental(source, trial.missed)
    require_within(source, trial.opened or (), trial.missed - excused, began)
    return trial


def require_within(
    source: Source, read: Iterable[Path], missed: Iterable[Path], since: float
) -> None:
    """Python's reads are refused before they happen, and any others here, afterwards."""
    reasons = chain(
        (why_barred(source, one, since) for one in sorted(read) if one.exists()),
        (why_missed(source, one) for one in sorted(missed, reverse=True)),
    )
    if reason := next(filter(None, reasons), None):
        raise InputError(refusal(source, reason))


def _prove_revision(
    source: Source, today: Entrant, tables: Sequence[Table], limits: Limits
) -> None:
    """The revision has no original, so today's bot must play the same with only what git holds."""
    trial = try_out(today, tables, limits)
    files, now = files_of(today.source, trial.files), today.source.now
    absent = unheld(
        source, set(map(now, [*files.used, *files.spare, *files.large, *files.private]))
    )
    _refuse_unheld(absent.intersection(map(now, files.used)))
    if today.source.copy is None and trial.fault is None and fits(files.used):
        with located("with only the files that git holds"):
            without = absent | _far_libraries(source, files.used)
            proved_copy(today, tables, limits, trial, without, REVISION_ADVICE, keeps_times=False)


def _far_libraries(revision: Source, used: Sequence[Path]) -> set[Path]:
    """They stay where they are, unless a copy would stand in for a folder that holds them."""
    lent = revision.checkout.outside if revision.checkout else ()
    own = [Path.cwd(), *(one for one in used if any(map(one.is_relative_to, lent)))]
    top = revision.repository
    top = Path(os.path.commonpath([top, *(one for one in own if one.anchor == top.anchor)]))
    return {one for one in used if top not in one.parents}


def require_held(revision: Entrant, other: Entrant) -> None:
    """After play, in which today's bot may have read more than in its trial."""
    if _is_today(other.source, revision.source) and other.source.copy is None:
        data = set(files_in(other.reads)).difference(code_of(other.source))
        with located(revision.label):
            _refuse_unheld(data and unheld(checked_out(revision.source), data))


def _refuse_unheld(paths: set[Path]) -> None:
    """A link is named in place of the file that it leads to, since sharing it lends both."""
    paths -= {one.resolve() for one in paths if one.resolve() != one}
    if paths:
        options = " ".join(f"--share {command_line(names([one]))}" for one in sorted(paths)[:5])
        raise InputError(
            f"the bot depends on {names(paths)}, which git does not hold. Commit it, or lend the "
            f"revision today's: {options}"
        )


def _today(entrant: Entrant, others: Sequence[Entrant], limits: Limits) -> Entrant | None:
    """None if it is gone from the working tree, or is broken there."""
    for other in others:
        if _is_today(other.source, entrant.source) and other.parameters == entrant.parameters:
            return other
    source = evolve(entrant.source, revision=None, copy=None, checkout=None, shared=())
    if source.home is not None:
        source = Source(kind=Kind.FILE, location=str(Path(source.home, SETTINGS_FILE)))
    try:
        return probe([Entry(source=source, text="", parameters=entrant.parameters)], limits)[0]
    except InputError:
        return None


def _is_today(source: Source, revision: Source) -> bool:
    is_same_bot = (source.home or source.location) == (revision.home or revision.location)
    return is_same_bot and source.revision is None and revision.revision is not None


def _prove_sandbox(entrant: Entrant, tables: Sequence[Table], limits: Limits) -> None:
    """It never runs outside a sandbox, so its original is one that is shown its whole home."""
    source, files = entrant.source, files_of(entrant.source)
    shown = set(own_paths(source))
    withheld = [one for one in [*files.large, *files.private] if one not in shown]
    play_boxed = partial(try_out, entrant, tables, limits)
    boxed = play_boxed()
    missed = boxed.missed - incidental(source, boxed.missed).difference(withheld)
    require_shown(source, set(files_in(boxed.reads)) - shown | missed)
    if withheld:
        wide = evolve(source, shown=tuple(map(str, [*shown, *withheld[:MOST_SPARE]])))
        play = partial(try_out, evolve(entrant, source=wide), tables, limits)
        require_shown(source, (original := play()).files.intersection(withheld))
        _require_same(source, original, boxed, play, play_boxed, "in the sandbox it")


def require_shown(source: Source, sought: Iterable[Path]) -> None:
    """A run file, or code outside its home, is what a cheat would look for."""
    home = source.now(home_of(source))
    files = [one for one in sought if one.is_file() and not is_run(one)]
    if needed := [one for one in files if home in one.parents or not CODE.match(one.name)]:
        raise InputError(
            f"it needs {names(needed)}, which the sandbox does not show, or not for writing. "
            f"{ADVICE}."
        )


def refuse_withheld_paths(reads: Reads) -> None:
    """Other variables may be secrets, which are no bot's business."""
    asked = {one[1:] for one in reads if reads[one] == VARIABLE}
    for name in sorted(asked.intersection(os.environ).difference(bare_environment())):
        value = os.path.expanduser(os.environ[name])  # noqa: PTH111
        if name.startswith(TOOLS_VARIABLES) or not os.path.exists(value):  # noqa: PTH110
            continue
        path = Path(value).resolve()
        if not (is_run(path) or is_library(path) or Tools((), [Path.cwd()]).have(path)):
            raise InputError(
                f"it looks for files by ${name}, which an isolated bot is not given. "
                f"Make that path a parameter, or unset {name}."
            )
