"""A submission's files as they came, read on demand, and the limits on them."""

import os
import posixpath
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from commune.core.arena.bots.cache.copies import MAX_FILES, MAX_MEGABYTES
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import note_input

LITTER = re.compile(
    r"__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|\._.*"
    r"|\.(DS_Store|git|commune|idea|vscode|ipynb_checkpoints|\w+_cache)"
)
VIRTUAL_ENVIRONMENT = "pyvenv.cfg"
PAPERWORK = re.compile(
    r"(^|/)((readme|licen[cs]e)[^/]*|requirements[^/]*\.txt|\.git\w+)$|\.(md|pdf|docx?)$",
    re.IGNORECASE,
)


class File(NamedTuple):
    size: int
    read: Callable[[], bytes]
    is_program: bool = False
    link: str | None = None  # Where it points, if it is a link.
    time: int = 0  # When it was last changed, in nanoseconds. A bot may load its newest model.


Files = dict[str, File]  # By their paths within, as POSIX writes them.


def file_at(path: Path) -> File:
    details = path.stat()
    if not stat.S_ISREG(details.st_mode):
        raise InputError(f"{path.name} is not an ordinary file.")
    note_input(path, "a submission")
    is_program = bool(details.st_mode & stat.S_IXUSR)
    return File(details.st_size, path.read_bytes, is_program, time=details.st_mtime_ns)


def files_in_folder(folder: Path) -> Files:
    files: Files = {}
    for path in _paths_below(folder):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            link = os.path.relpath(os.path.realpath(path), path.parent.resolve())
            files[name] = File(0, bytes, link=Path(link).as_posix())
        else:
            files[name] = file_at(path)
        if len(files) > MAX_FILES:
            break
    return files


def _paths_below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if LITTER.fullmatch(path.name) or (path / VIRTUAL_ENVIRONMENT).is_file():
            continue
        yield from _paths_below(path) if path.is_dir() and not path.is_symlink() else [path]


def check_size(files: Mapping[str, File]) -> None:
    if len(files) > MAX_FILES:
        raise InputError(f"it has over {MAX_FILES:,} files. Leave out what the bot does not need.")
    if (megabytes := sum(one.size for one in files.values()) / MEGABYTE) > MAX_MEGABYTES:
        raise InputError(
            f"its files come to {megabytes:,.0f} MB, and the limit is {MAX_MEGABYTES} MB."
        )


def without_links(files: Files) -> Files:
    """A link to one of the files becomes that file. Any other could reach a rival's."""
    plain: Files = {}
    for name, file in files.items():
        if file.link is not None:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), file.link))
            if target not in files or files[target].link is not None:
                raise InputError(f"{name} is a link to a folder, or to a file outside.")
            file = files[target]
        plain[name] = file
    return plain


def by_child(files: Files) -> dict[str, File | Files]:
    children: dict[str, File | Files] = {}
    for name, file in files.items():
        child, is_folder, rest = name.partition("/")
        inside = children.setdefault(child, {} if is_folder else file)
        if bool(is_folder) != isinstance(inside, dict):
            raise InputError(f"the archive has both a file and a folder named {child!r:.80}.")
        if isinstance(inside, dict) and rest:
            inside[rest] = file
    return children
