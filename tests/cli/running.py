"""Runs the command as a user would, in a process of its own."""

import json
import os
import subprocess
import sys
import textwrap

from commune import core
from tests.cli import warm

COMMAND = [sys.executable, "-m", "commune.cli"]
# Not `*`, which would have each process that loads a bot import NumPy and the whole arena.
BOT_NAMES = [name for name in core.__all__ if name not in core._IMPORTED_LATE]
IMPORT = f"from commune.core import {', '.join(BOT_NAMES)}"
HEADER = f"import os, sys, time\n{IMPORT}\n"


def commune(*arguments, status=0, env=None, cold=False, **options):
    """Runs in the current folder, which every test has to itself, and checks the exit status."""
    words, environment = list(map(str, arguments)), os.environ | (env or {})
    if not cold and warm.can_fork(environment) and options.keys() <= {"cwd", "input"}:
        done = warm.run(words, env=environment, **options)
    else:
        command = [*COMMAND, *words]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == status, f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def commune_json(*arguments, **options):
    return json.loads(commune(*arguments, "--format", "json", **options).stdout)


def write_bot(path, body):
    """A strategy file with one class, `Bot`, that has this body."""
    path.parent.mkdir(parents=True, exist_ok=True)
    indented = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    path.write_text(f"{HEADER}\nclass Bot(Strategy):\n{indented}\n")
    return path
