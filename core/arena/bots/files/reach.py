"""Says why a copy or a revision must not play on, once it has asked for some file."""

import sys
from collections import Counter
from collections.abc import Set
from itertools import islice
from pathlib import Path

from commune.core.arena.bots.cache.copies import LEFT_OUT
from commune.core.arena.bots.cache.lending import is_unlent
from commune.core.arena.bots.cache.revisions import not_in_git
from commune.core.arena.bots.files.collecting import MOST_LEFT_OUT
from commune.core.arena.bots.files.inventory import NEVER_LISTED, home_of, is_hidden, listed
from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.inputs.paths import command_line

SAMPLE = 20  # Of a folder's files.


def why_barred(source: Source, path: Path, since: float) -> str | None:
    """A file that is newer than `since` may have been made by the bot itself."""
    checkout = source.checkout
    assert checkout is not None
    if source.then(path) != path and not is_library(path) and str(path) not in checkout.outside:
        return (
            f"{path} is in the working tree, so it may have changed since. Find files from "
            "__file__ or from the working folder"
        )
    for gap in map(str, [path, *path.parents]) if checkout.gaps else ():
        if reason := checkout.gaps.get(gap):
            return f"{path.relative_to(checkout.copy)} {reason}"
    if not path.exists():
        return why_missed(source, path)
    is_foreign = _is_past(source) and is_unlent(source, path) and path.stat().st_ctime < since
    return _unheld(source, path) if is_foreign else None


def why_missed(source: Source, path: Path) -> str | None:
    """For a file or folder that is not in the copy. Today's bot may have found it."""
    if (today := source.original_of(path)) == path or not (files := _files_at(today)):
        return None
    if _is_past(source):
        return _unheld(source, today) if unheld(source, files) == files else None
    # What the listing of its home shows has a stand-in, unless it is newer than the copy.
    assert source.checkout is not None
    is_whole = len(source.checkout.gaps) < MOST_LEFT_OUT
    is_new = is_whole and today in listed(source.now(home_of(source)))
    return None if is_new else f"{today} {LEFT_OUT}"


def incidental(source: Source, missed: Set[Path]) -> set[Path]:
    """Those that its tools may have asked for: folders, and settings in one folder after another.

    Only its moves can tell whether it needs them.
    """
    home, tries = source.now(home_of(source)), Counter(one.name for one in missed)

    def is_incidental(path: Path) -> bool:
        is_repeated = tries[path.name] > 1 or (home / path.name).exists()
        if is_hidden(path, home):
            return path.is_dir() or is_repeated or home.is_relative_to(path.parent)
        return path.is_dir() or (is_repeated and path.parent in home.parents)

    return {one for one in missed if is_incidental(source.original_of(one))}


def unheld(revision: Source, paths: set[Path]) -> set[Path]:
    """Those of today's files that git does not hold, and that have not been lent."""
    files = [one for one in paths if one.is_file()]
    lacking = [one for one in files if not revision.then(one).exists()]
    beyond = {one for one in files if is_unlent(revision, one)}
    return beyond | (not_in_git(revision, lacking) if lacking else set())


def _files_at(path: Path) -> set[Path]:
    """Python looks into the folders on its path whatever is imported."""
    if path.is_dir() and not (NEVER_LISTED.fullmatch(path.name) or str(path) in sys.path):
        return set(islice(filter(Path.is_file, listed(path)), SAMPLE))
    return {path} if path.is_file() else set()


def _is_past(source: Source) -> bool:
    return source.copy is None and source.revision is not None


def _unheld(source: Source, path: Path) -> str:
    name = path.relative_to(source.repository) if source.repository in path.parents else path
    return f"git does not hold {name}. Commit it, or lend it by --share {command_line(str(path))}"
