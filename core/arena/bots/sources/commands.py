"""Says which files a program's command names."""

import hashlib
import os
import shlex
from contextlib import suppress
from pathlib import Path

from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.inputs.paths import command_line


def words_of(command: str) -> list[str]:
    """The command's words, but for the files that its output is sent to."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    lexer.escape = lexer.escape.replace(os.sep, "")  # On Windows a backslash is part of a path.
    try:
        words = list(lexer)
    except ValueError:  # The shell will say what is wrong with it.
        return []
    return [word for before, word in zip(["", *words], words, strict=False) if ">" not in before]


def files_named_by(source: Source) -> list[Path]:
    """A program that is found on the PATH, such as an interpreter, is not among them."""
    files, folder, before = [], Path(source.folder or ""), ""
    for word in words_of(source.location):
        path = Path(os.path.normpath(folder / word))
        if before == "cd":
            folder = path
        elif os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a long name)
            files.append(path)
        before = word
    return files


def own_files_named_by(source: Source) -> list[Path]:
    """Without any interpreter that is named by its path."""

    def is_installed(path: Path) -> bool:
        is_far = not path.is_relative_to(source.folder or "")
        in_bin = path.parent.name in ("bin", "Scripts")
        return in_bin and (is_far or (path.parents[1] / "pyvenv.cfg").exists())

    return [one for one in files_named_by(source) if not (is_installed(one) or is_library(one))]


def command_of(source: Source) -> str:
    """A copy has no virtual environment, so its command names the original's."""
    first, space, rest = source.location.partition(" ")
    program = Path(source.folder or "", first)
    if source.checkout is None or "/" not in first or Path(first).anchor or os.path.exists(program):  # noqa: PTH110
        return source.location
    today = source.original_of(program)
    is_installed = os.path.isfile(today.parent.parent / "pyvenv.cfg")  # noqa: PTH113
    return f"{command_line(str(today))}{space}{rest}" if is_installed else source.location


def files_hash(source: Source) -> str:
    digest = hashlib.sha256()
    for path in files_named_by(source):
        with suppress(PermissionError), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
