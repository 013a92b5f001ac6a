"""Checks every hand in some PHH files, and keeps count."""

from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from attrs import Factory, define

from commune.core.inputs.errors import InputError, located
from commune.core.inputs.files import decode, read_bytes
from commune.core.poker.phh.history import Skipped, read_history
from commune.core.poker.phh.replay import Replay
from commune.core.poker.phh.results import DEFAULT_MAX_RAKE, rake_of
from commune.core.poker.phh.tables import Table, holds_hands, split_hands

SUFFIXES = (".phh", ".phhs")
MEGABYTES = 256
NOT_PHH = (
    "this is not PHH. Convert a poker site's own text or an ACPC log with PokerKit: read it with "
    "HandHistory.from_pokerstars, from_acpc_protocol or their like, and write it with dump_all."
)


@define
class Audit:
    """Each of `hands` was matched, was skipped, or has a problem. So may a whole file."""

    max_rake: float = DEFAULT_MAX_RAKE
    hands: int = 0
    matched: int = 0
    without_result: int = 0  # Of those matched: legal, but with no stacks or winnings recorded.
    unfinished: int = 0  # Of those matched: legal as far as they go.
    raked: int = 0  # Of those matched.
    rake: Decimal = Decimal(0)
    skipped: Counter[str] = Factory(Counter)
    problems: list[str] = Factory(list)
    refused: list[str] = Factory(list)  # Files that cannot be read, or are something else.

    def check_file(self, path: Path) -> None:
        try:
            text = self._text(path)
        except InputError as error:
            self.refused.append(str(error))
            return
        for name, table in split_hands(text):
            self.check_table(table, f"{path}: hand {name[:40]}")

    def _text(self, path: Path) -> str:
        """A file with PHH's name that is empty or garbled is a problem, and gives no text."""
        data = read_bytes(path, megabytes=MEGABYTES)
        try:
            with located(path):
                text = decode(data)
                if not text.strip():
                    raise InputError("the file is empty.")
        except InputError as error:
            if path.suffix.lower() not in SUFFIXES:
                raise InputError(f"{error} Or else {NOT_PHH}") from None
            self.problems.append(str(error))
            return ""
        if not holds_hands(text):
            raise InputError(f"{path}: {NOT_PHH}")
        return text

    def check_table(self, table: Table | InputError, where: str) -> None:
        self.hands += 1
        try:
            if isinstance(table, InputError):
                raise table
            history = read_history(table)
            outcome = Replay(history).play()
            rake = rake_of(history, outcome, self.max_rake)
        except Skipped as kind:
            self.skipped[str(kind)] += 1
        except InputError as error:
            self.problems.append(f"{where}: {error}")
        else:
            self.matched += 1
            self.without_result += history.finishing_stacks is None and history.winnings is None
            self.unfinished += outcome.awaited is not None
            self.raked += rake > 0
            self.rake += rake


def audit_files(paths: Iterable[Path], max_rake: float = DEFAULT_MAX_RAKE) -> Audit:
    """Audits files, and the PHH files in folders and their subfolders."""
    audit = Audit(max_rake=max_rake)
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
