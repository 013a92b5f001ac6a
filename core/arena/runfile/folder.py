"""The folder in which runs are kept when the user names no file."""

import os
import time
from itertools import count
from pathlib import Path

from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import replacing

FOLDER = Path(".commune")
SUFFIX = ".db"


def make_folder() -> None:
    FOLDER.mkdir(exist_ok=True)
    if not (FOLDER / ".gitignore").exists():
        (FOLDER / ".gitignore").write_text("*\n")


def new_run_path() -> Path:
    """A name of this process's own, already there as an empty file. OSError if there is none."""
    make_folder()
    stamp = time.strftime("%Y%m%d-%H%M%S")
    for copy in count(1):
        path = FOLDER / f"{stamp}{'' if copy == 1 else f'-{copy}'}{SUFFIX}"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path
    raise AssertionError


def remember(path: Path) -> None:
    """Makes this the latest run, wherever it is kept."""
    make_folder()
    with replacing(FOLDER / "latest") as draft:
        draft.write_bytes(os.fsencode(path))


def latest_run() -> Path:
    try:
        return Path(os.fsdecode((FOLDER / "latest").read_bytes()))
    except OSError:
        raise InputError("no run has been kept in this folder. Name a run file.") from None
