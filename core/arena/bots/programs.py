"""Starts the command of an `exec:` strategy, and says which files and variables are its own."""

import hashlib
import os
import shlex
import shutil
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from commune.core.arena.bots.entries import Source
from commune.core.arena.bots.protocol import Greeting, hello, read_greeting
from commune.core.arena.options import Limits
from commune.core.arena.process.peer import Peer
from commune.core.arena.process.sandbox import runtime_in, sandbox_words
from commune.core.arena.process.system import start_program
from commune.core.inputs.errors import InputError

# What programs need to start. Any other variable could hold the seed, or name the run or a rival.
HARMLESS_VARIABLES = (
    *("PATH", "HOME", "USER", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_CACHE_HOME"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "*_NUM_THREADS", "CUDA_VISIBLE_DEVICES"),
    *("PYTHONHOME", "PYTHONHASHSEED", "PYTHONUTF8", "JAVA_HOME", "DOTNET_ROOT"),
    *("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "*APPDATA"),
)


def bare_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if any(fnmatchcase(name, pattern) for pattern in HARMLESS_VARIABLES)
    }


def greeted(
    source: Source, parameters: Mapping[str, object], limits: Limits
) -> tuple[Peer, Greeting]:
    environment = bare_environment() if limits.isolate else None
    sandbox = sandbox_words(_needed_by(source), source.folder) if limits.sandbox else ()
    try:
        peer = Peer(start_program(source.location, source.folder, environment, sandbox), limits)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be run: {error}") from None
    try:
        return peer, read_greeting(peer.ask(hello(parameters), is_loading=True))
    except BaseException:
        peer.close()
        raise


def _needed_by(source: Source) -> list[Path]:
    """Its own files, and the installation of an interpreter that is found on the PATH."""
    own = [Path(source.checkout.copy)] if source.checkout else files_named_by(source)
    found = [shutil.which(word) for word in words_of(source.location) if "/" not in word]
    places = {place for one in filter(None, found) for place in (Path(one), Path(one).resolve())}
    homes = [place.parents[1] for place in places if place.parent.name == "bin"]
    return [*own, *places, *(part for home in homes for part in runtime_in(home))]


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


def files_hash(source: Source) -> str:
    digest = hashlib.sha256()
    for path in files_named_by(source):
        with suppress(PermissionError), path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
