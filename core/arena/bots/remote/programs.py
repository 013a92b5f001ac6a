"""Starts the command of an `exec:` strategy, or of a build."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from commune.core.arena.bots.files.inventory import own_paths
from commune.core.arena.bots.remote.protocol import Greeting, hello, read_greeting
from commune.core.arena.bots.sources.commands import command_of, files_named_by, words_of
from commune.core.arena.bots.sources.entries import Source
from commune.core.arena.faults import printable
from commune.core.arena.options import Limits
from commune.core.arena.process.peer import Peer
from commune.core.arena.process.sandbox import runtime_in, sandbox_words
from commune.core.arena.process.system import start_program
from commune.core.inputs.errors import InputError

BUILD_SECONDS, LAST_OUTPUT_BYTES = 300, 2000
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
        peer = Peer(start_program(command_of(source), source.folder, environment, sandbox), limits)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be run: {error}") from None
    try:
        return peer, read_greeting(peer.ask(hello(parameters), is_loading=True))
    except BaseException:
        peer.close()
        raise


def _needed_by(source: Source) -> list[Path]:
    """Its own files, and the installation of an interpreter that is found on the PATH."""
    own = [*own_paths(source), *files_named_by(source)]
    found = [shutil.which(word) for word in words_of(source.location) if "/" not in word]
    places = {place for one in filter(None, found) for place in (Path(one), Path(one).resolve())}
    homes = [place.parents[1] for place in places if place.parent.name == "bin"]
    return [*own, *places, *(part for home in homes for part in runtime_in(home))]


def run_to_end(
    command: str,
    folder: Path,
    environment: Mapping[str, str] | None,
    sandbox: Sequence[str],
    seconds: float,
) -> str | None:
    """Runs a build, and says how it failed if it did."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [*sandbox, "/bin/sh", "-c", command] if sandbox else command,
            shell=not sandbox,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
        try:
            status = process.wait(seconds or None)
        except subprocess.TimeoutExpired:
            return f"did not end in {seconds:g} s. --load-timeout allows longer."
        finally:
            if process.poll() is None:
                _kill_tree(process.pid)
                process.wait()
        output.seek(max(output.seek(0, os.SEEK_END) - LAST_OUTPUT_BYTES, 0))
        text = printable(output.read().decode(errors="replace"))
    return f"failed with status {status}:\n{text}".rstrip() if status else None


def _kill_tree(pid: int) -> None:
    import psutil  # Slow to import, and seldom needed.

    top = psutil.Process(pid)
    for process in [top, *top.children(recursive=True)]:
        with suppress(psutil.Error):
            process.kill()
