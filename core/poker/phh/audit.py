"""Checks every hand in some PHH files, and keeps count."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import Factory, define

from commune.core.inputs.errors import InputError
from commune.core.poker.phh.history import Skipped, read_history, read_tables
from commune.core.poker.phh.replay import check_history

SUFFIXES = (".phh", ".phhs")


@define
class Audit:
    """Each of `hands` was matched, was skipped, or has a problem. So may a whole file."""

    hands: int = 0
    matched: int = 0
    without_result: int = 0  # Of those matched: the moves are legal, but no stacks are recorded.
    skipped: Counter[str] = Factory(Counter)
    problems: list[str] = Factory(list)

    def check_file(self, path: Path) -> None:
        try:
            for name, table in read_tables(path):
                self.check_table(table, f"{path}: hand {name[:40]}")
        except InputError as error:
            self.problems.append(str(error))

    def check_table(self, table: dict[str, Any] | InputError, where: str) -> None:
        self.hands += 1
        try:
            if isinstance(table, InputError):
                raise table
            history = read_history(table)
            check_history(history)
        except Skipped as kind:
            self.skipped[str(kind)] += 1
        except InputError as error:
            self.problems.append(f"{where}: {error}")
        else:
            self.matched += 1
            self.without_result += history.finishing_stacks is None


def audit_files(paths: Iterable[Path]) -> Audit:
    """Audits files, and the PHH files in folders and their subfolders."""
    audit = Audit()
    for file in [file for path in paths for file in _files(path)]:
        audit.check_file(file)
    return audit


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder.")
    if not path.is_dir():
        return [path]
    named = (file for file in path.rglob("[!.]*") if file.suffix.lower() in SUFFIXES)
    files = sorted(file for file in named if file.is_file())
    if not files:
        raise InputError(f"{path}: holds no {' or '.join(SUFFIXES)} files.")
    return files
