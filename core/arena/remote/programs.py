"""Starts a command as a peer, and says which files and which environment are its own."""

import hashlib
import os
import resource
import shlex
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from commune.core.arena.loading.entries import Source
from commune.core.arena.remote import protocol
from commune.core.arena.remote.peer import LAST_WORDS_SECONDS, Clock, Peer
from commune.core.arena.remote.protocol import Greeting
from commune.core.arena.remote.tether import HAS_OWN_GROUP, close_all, new_tether, tie
from commune.core.inputs.errors import InputError

MAX_OPEN_FILES = 10_240  # A worker holds a few for each entrant.

# What programs need to start. Any other variable could hold the seed, or name the run or a rival.
HARMLESS_VARIABLES = (
    *("PATH", "HOME", "USER", "LANG", "LC_*", "TZ", "TMPDIR", "XDG_CACHE_HOME"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "*_NUM_THREADS", "CUDA_VISIBLE_DEVICES"),
    *("PYTHONHOME", "PYTHONHASHSEED", "PYTHONUTF8", "JAVA_HOME", "DOTNET_ROOT"),
)


def bare_environment() -> dict[str, str]:
    return {
        name: value
        for name, value in os.environ.items()
        if any(fnmatchcase(name, pattern) for pattern in HARMLESS_VARIABLES)
    }


def launch(
    arguments: Sequence[str], tether: Sequence[int], **options: Any
) -> subprocess.Popen[bytes]:
    """The new process shares no memory with this one, and only its three standard streams."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(MAX_OPEN_FILES, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return subprocess.Popen(arguments, preexec_fn=partial(tie, tether), **options)


def status_of(process: subprocess.Popen[bytes]) -> int | None:
    with suppress(subprocess.TimeoutExpired):
        process.wait(LAST_WORDS_SECONDS)
    return process.returncode


def kill(process: subprocess.Popen[bytes]) -> None:
    if HAS_OWN_GROUP and process.returncode is None:  # A local strategy's fork may hold the tether.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


class Program(Peer):
    """The command of an `exec:` strategy, run by the shell."""

    def __init__(self, source: Source, clock: Clock, *, isolate: bool) -> None:
        (stdin, requests), (answers, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        tether = new_tether()
        try:
            self._process = launch(
                ["/bin/sh", "-c", source.location],
                tether,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=source.folder,
                env=bare_environment() if isolate else None,
            )
        except (OSError, ValueError) as error:
            close_all([requests, answers, errors, *tether])
            raise InputError(f"cannot be run: {error}") from None
        finally:
            close_all([stdin, stdout, stderr])
        super().__init__(clock, requests, answers, errors, tether)

    def greet(self, parameters: Mapping[str, Any]) -> Greeting:
        try:
            return protocol.read_greeting(self.ask(protocol.hello(parameters), is_starting=True))
        except BaseException:
            self.close()
            raise

    def _status(self) -> int | None:
        return status_of(self._process)

    def _kill(self) -> None:
        kill(self._process)


def words_of(command: str) -> list[str]:
    """The command's words, but for the files that its output is sent to."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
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
