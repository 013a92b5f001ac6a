"""Finds the files in a folder that may hold strategies."""

import os
from collections.abc import Iterator
from pathlib import Path

from commune.core.inputs.errors import InputError

MAX_FILES = 20_000
NOT_ENTRANTS = ("test_*.py", "*_test.py", "conftest.py", "setup.py", ".*")
NOT_SEARCHED = ("__pycache__", "__MACOSX", "node_modules", "site-packages")


def python_files(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        raise InputError("there is no such folder.")
    seen = 0
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if is_searched(Path(parent, name)))
        seen += len(names) + 1
        if seen > MAX_FILES:
            raise InputError(f"a folder of strategies may hold at most {MAX_FILES:,} files.")
        for path in sorted(Path(parent, name) for name in names):
            if path.suffix.lower() == ".py" and not any(map(path.match, NOT_ENTRANTS)):
                yield path


def is_searched(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in NOT_SEARCHED
    return not hidden and not (folder / "pyvenv.cfg").exists()
