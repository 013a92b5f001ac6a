"""Replay PHH hand histories through the poker engine."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from commune.cli.output import Format, Part, Table, Verbatim, format_option, notice, show
from commune.core.poker.phh import Audit, audit_files

MAX_PROBLEMS_SHOWN = 50


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@format_option
def command(files: tuple[Path, ...], form: Format) -> None:
    """Replay PHH hand histories, checking every move and the finishing stacks.

    FILES are .phh or .phhs files, or folders of them. Games other than Hold'em and Omaha are
    skipped. The exit status is 1 if any hand is wrong or malformed.

    \b
    Example:
      commune audit hands.phhs
    """
    audit = audit_files(files)
    counts = {
        "hands": audit.hands,
        "matched": audit.matched,
        "skipped": audit.skipped.total(),
        "failed": len(audit.problems),
    }
    details = {
        "without_result": audit.without_result,
        "skipped_games": dict(audit.skipped),
        "problems": audit.problems,
    }
    if form is Format.CSV:
        for problem in audit.problems:
            notice(problem)
    show(form, counts | details, [counts], [*_remarks(audit), Table(rows=[counts])])
    sys.exit(1 if audit.problems else 0)


def _remarks(audit: Audit) -> Iterator[Part]:
    yield from map(Verbatim, audit.problems[:MAX_PROBLEMS_SHOWN])
    if (more := len(audit.problems) - MAX_PROBLEMS_SHOWN) > 0:
        yield f"And {more:,} more; --format json lists them all."
    if audit.skipped:
        yield Table(rows=[{"skipped": kind, "hands": n} for kind, n in audit.skipped.most_common()])
    if audit.without_result:
        yield f"Hands without finishing_stacks, checked only for legality: {audit.without_result:,}"
