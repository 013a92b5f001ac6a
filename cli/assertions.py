"""`check`, `snapshot check` and `compare` as tests, which fail with the command's own report."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import pytest

from commune.cli.output import Part
from commune.cli.reports.verdicts.check import check_parts
from commune.cli.reports.verdicts.comparison import comparison_parts
from commune.cli.reports.verdicts.snapshot import SnapshotReport, change_text, repeated_options
from commune.cli.reports.verdicts.verdicts import plain_text
from commune.core.arena.jobs.calls import compare
from commune.core.arena.jobs.check.checking import check
from commune.core.arena.jobs.compare_result import Comparison
from commune.core.arena.jobs.snapshot import recording
from commune.core.arena.jobs.snapshot.file import snapshot_text
from commune.core.arena.jobs.snapshot.recording import NotRecorded, load_snapshot
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import rewriting


class Assertions:
    """Paths are relative to the working folder. Options are the command's, as keywords."""

    def __init__(self, *, update: bool) -> None:
        self._update = update

    def check(self, strategy: object, **options: Any) -> None:
        """Fails if `commune check` finds a problem in the strategy, or in any in a folder."""
        with _failing_plainly():
            result = check([strategy], **options)
        _require(result.verdict == "pass", check_parts(result))

    def snapshot(self, path: str | Path, strategy: object = None, **options: Any) -> None:
        """Fails if a decision has changed, unless pytest was given --commune-update."""
        file = Path(path)
        with _failing_plainly():
            config, snapshot = recording.snapshot_config(options), load_snapshot(file, strategy)
            result = recording.check(config, snapshot)
            if self._update and result.verdict == "fail":
                text = snapshot_text(recording.update(config, snapshot, result), file)
                with rewriting(file) as draft:
                    draft.write(text)
                return
        repeated = repeated_options(snapshot.strategy if strategy else None, options)
        report = SnapshotReport(result=result, path=file, options=repeated)
        _require(result.verdict == "pass", report.parts())

    def compare(
        self,
        candidate: object,
        baseline: object,
        *,
        undecided: Literal["pass", "fail"] = "fail",
        **options: Any,
    ) -> Comparison:
        """Fails unless the candidate passes. The options are those of `commune.core.compare`."""
        with _failing_plainly():
            if undecided not in ("pass", "fail"):
                raise InputError(f'undecided is "pass" or "fail", not {undecided!r}.')
            result = compare(candidate, baseline, **options)
        verdict = undecided if result.verdict == "undecided" else result.verdict
        _require(verdict == "pass", comparison_parts(result, options.get("out")))
        return result


def _require(passed: bool, report: Iterable[Part]) -> None:
    if not passed:
        pytest.fail(plain_text(report), pytrace=False)


@contextmanager
def _failing_plainly() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.fail.Exception(f"Error: {error}", pytrace=False) from None
    except NotRecorded as error:
        message = f"Nothing was written: {error}\n\n{change_text(error.change)}"
        raise pytest.fail.Exception(message, pytrace=False) from None
