"""Runs the command as a user would, in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from commune import core
from tests.cli import warm

COMMAND = [sys.executable, "-m", "commune.cli"]
# Not `*`, which would have each process that loads a bot import a dozen more modules.
BOT_NAMES = [name for name in core.__all__ if name not in core._IMPORTED_LATE]
IMPORT = f"from commune.core import {', '.join(BOT_NAMES)}"
HEADER = f"import os, sys, time\n{IMPORT}\n"
# What a command would otherwise import, by a word of it that tells.
LIBRARIES = {"tune": "optuna", "--cluster": "distributed"}
_RUNS = {}


def imports_for(words):
    return ("command", *(LIBRARIES[word] for word in LIBRARIES if word in words))


def launch(*arguments, real=False, **options):
    """Starts the command, and does not wait. One that is to be sent a signal should be `real`."""
    words = [*COMMAND, *map(str, arguments)]
    if real:
        return subprocess.Popen(words, **options)
    return warm.Popen(words, imports=imports_for(words), **options)


def commune(*arguments, status=0, env=None, loaded=(), **options):
    """Runs in the current folder, which every test has to itself, and checks the exit status.

    `loaded` names more libraries that are slow to import. It pays for itself by their third import.
    """
    words = [*COMMAND, *map(str, arguments)]
    imports = (*imports_for(words), *loaded)
    done = warm.run(words, env=os.environ | (env or {}), imports=imports, **options)
    assert done.returncode == status, f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def commune_json(*arguments, **options):
    return json.loads(commune(*arguments, "--format", "json", **options).stdout)


def shared_run(*arguments, out="run.db"):
    """The command's run file, played once for a module's tests, whose files must be alike."""
    key = os.environ["PYTEST_CURRENT_TEST"].partition("::")[0], arguments
    if key not in _RUNS:
        commune(*arguments, "--out", out)
        _RUNS[key] = Path(out).read_bytes()
    Path(out).write_bytes(_RUNS[key])
    return out


def write_bot(path, body):
    """A strategy file with one class, `Bot`, that has this body."""
    path.parent.mkdir(parents=True, exist_ok=True)
    indented = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    path.write_text(f"{HEADER}\nclass Bot(Strategy):\n{indented}\n")
    return path
