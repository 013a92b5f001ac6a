"""Finds the submissions in a folder or an archive, and unwraps each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from commune.core.arena.bots.intake.archives import files_in_archive, is_archive
from commune.core.arena.bots.intake.submitted_files import (
    LITTER,
    File,
    Files,
    by_child,
    check_size,
    file_at,
    files_in_folder,
    without_links,
)
from commune.core.arena.bots.sources.entries import LONGEST_LABEL, POKERBOTS_FILE, is_settings
from commune.core.arena.faults import printable
from commune.core.inputs.errors import InputError

EXTENSION = re.compile(r"(?<=.)(\.py|\.tar)?\.[A-Za-z]\w*$|\.7z$", re.IGNORECASE)
MOST_ARCHIVES_DEEP = 2

Child = Path | File | Files


def describes_a_bot(name: str) -> bool:
    return is_settings(name) or name == POKERBOTS_FILE


def submissions_in(path: Path) -> dict[str, Callable[[], Files]]:
    """By label, what gives each one's files, or raises InputError."""
    children = _children(path)
    if not children:
        raise InputError("it holds no submissions.")
    stems = {name: _stem(name, child) for name, child in children.items()}
    uses, found = Counter(stems.values()), dict[str, Callable[[], Files]]()
    for name in sorted(children, key=lambda name: (stems[name].casefold(), name)):
        label = plain = stems[name] if uses[stems[name]] == 1 else _label(name)
        while label in found:
            label = f"{plain}#{len(found)}"
        found[label] = partial(_files_of, name, children[name])
    return found


def _children(path: Path) -> dict[str, Child]:
    """A bot's own file, or a folder or archive with its settings on top, is a single submission."""
    if not path.exists():
        raise InputError("there is no such folder or archive.")
    if path.is_dir() and not any(describes_a_bot(one.name) for one in path.iterdir()):
        return {one.name: one for one in path.iterdir() if not LITTER.fullmatch(one.name)}
    if path.is_dir() or path.resolve().suffix.lower() == ".py":
        return {path.resolve().name: path}
    if not is_archive(path.name):
        raise InputError(
            "--entrants takes a folder of submissions, a zip or tar of them, or one bot's folder "
            "or .py file. To enter bots from a list, give each with -s, or put them in a config."
        )
    file_at(path)
    children = by_child(files_in_archive(path.name, path))
    while len(children) == 1 and isinstance(only := next(iter(children.values())), dict) and only:
        children = by_child(only)
    return {path.name: path} if any(map(describes_a_bot, children)) else dict(children)


def _label(name: str) -> str:
    text = printable(unicodedata.normalize("NFC", name)).replace("\n", " ").strip()
    return text[:LONGEST_LABEL] or "_"


def _stem(name: str, child: Child) -> str:
    is_folder = isinstance(child, dict) or (isinstance(child, Path) and child.is_dir())
    return _label(name if is_folder else EXTENSION.sub("", name))


def _files_of(name: str, child: Child) -> Files:
    if isinstance(child, Path):
        child = files_in_folder(child) if child.is_dir() else file_at(child)
    files = _unwrapped(child if isinstance(child, dict) else {name: child})
    for _ in range(MOST_ARCHIVES_DEEP):
        if len(files) == 1 and is_archive(only := next(iter(files))):
            files = _unwrapped(files_in_archive(only, files[only]))
    return files


def _unwrapped(files: Files) -> Files:
    """Without any folders that only wrap it. A package's own folder stays."""
    files = without_links({name: files[name] for name in files if not name.endswith("/")})
    check_size(files)
    while len(children := by_child(files)) == 1:
        (only,) = children.values()
        if not isinstance(only, dict) or (
            "__init__.py" in only and not any(map(is_settings, only))
        ):
            break
        files = only
    return files
