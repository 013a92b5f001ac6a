"""Finds the files in a folder that can hold strategies."""

import os
from collections.abc import Iterator
from pathlib import Path

from commune.core.arena.bots.sources.scan import Content, Script
from commune.core.arena.bots.tracing.importer import source_text
from commune.core.inputs.errors import InputError

MAX_FILES = 20_000
CODE_SUFFIXES = (".py", ".py.txt", ".ipynb")
NOT_ENTRANTS = ("test_*.py", "*_test.py", "conftest.py", "setup.py")
NOT_SEARCHED = ("__pycache__", "__MACOSX", "node_modules", "site-packages")


def candidate_files(folder: Path) -> Iterator[tuple[Path, Content]]:
    """A test may define strategies for its own use. A file that is only named like one may not."""
    read: dict[Path, Script] = {}
    found = {path: _content_of(path, folder, read) for path in list(_code_files(folder))}
    homes = {path.parent for path in found if found[path] in (Content.PERHAPS, Content.STRATEGY)}
    for path, content in found.items():
        is_own_entry = path.parent == folder and path.suffix != ".ipynb"
        is_draft = content is Content.MISPLACED and not is_own_entry and path.parent in homes
        if content is not Content.NOTHING and not is_draft:
            yield path, content


def _content_of(path: Path, folder: Path, read: dict[Path, Script]) -> Content:
    if path.suffix.lower() != ".py":
        return Content.MISPLACED if _mentions_strategy(path) else Content.NOTHING
    script = read.get(path) or Script(path, read)
    is_apart = "tests" in path.relative_to(folder).parts
    is_entry = script.content is Content.STRATEGY and not (script.has_tests or is_apart)
    is_test = path.name == "conftest.py" or (is_named_like_a_test(path) and not is_entry)
    return Content.NOTHING if is_test else script.content


def _mentions_strategy(path: Path) -> bool:
    try:
        return "(Strategy)" in source_text(path)
    except InputError:
        return False


def is_named_like_a_test(path: Path) -> bool:
    return any(map(path.match, NOT_ENTRANTS))


def _code_files(folder: Path) -> Iterator[Path]:
    if not folder.is_dir():
        raise InputError("there is no such folder.")

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.")

    seen, visited = 0, {folder.resolve()}
    for parent, subfolders, names in os.walk(folder, onerror=refuse, followlinks=True):
        inner = {Path(parent, name).resolve(): name for name in sorted(subfolders, reverse=True)}
        new = [name for real, name in inner.items() if real not in visited]
        subfolders[:] = sorted(name for name in new if is_searched(Path(parent, name)))
        visited |= inner.keys()
        seen += len(names) + 1
        if seen > MAX_FILES:
            raise InputError(f"a folder of strategies may hold at most {MAX_FILES:,} files.")
        for name in sorted(names):
            if name.lower().endswith(CODE_SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def is_searched(folder: Path) -> bool:
    hidden = folder.name.startswith(".") or folder.name in NOT_SEARCHED
    return not hidden and not (folder / "pyvenv.cfg").exists()
