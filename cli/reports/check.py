"""What an examination of strategies found."""

import textwrap
from collections.abc import Iterator

from commune.cli.junit import Case
from commune.cli.output import Format, Part, Table, Verbatim
from commune.cli.reports.verdicts import counted, show_verdict
from commune.cli.tables import WIDTH
from commune.core.arena.jobs.check.findings import Checked, CheckResult, Problem

MAX_PER_STRATEGY = 8
GIVEN_UP = "not examined, after a hang, a crash or a slow decision"


def show_check(result: CheckResult, form: Format) -> None:
    show_verdict(form, result.to_json(), list(map(_row, result.strategies)), check_parts(result))


def check_parts(result: CheckResult) -> Iterator[Part]:
    if len(result.strategies) == 1:
        yield from _alone(result.strategies[0])
    else:
        faulty = sum(bool(one.problems) for one in result.strategies)
        total = len(result.strategies)
        yield f"{result.verdict.upper()}: problems in {faulty or 'none'} of {total} strategies."
        yield Table(rows=list(map(_row, result.strategies)), wrapped="problems")
    for examined in result.strategies:
        for problem in examined.problems[:MAX_PER_STRATEGY]:
            yield Verbatim(_problem_text(examined, problem))
        if more := len(examined.problems[MAX_PER_STRATEGY:]):
            yield f"{examined.strategy} has {more} more: --format json lists them all."
        if examined.skipped:
            yield f"{examined.strategy}: {counted(len(examined.skipped), 'variant')} {GIVEN_UP}."
        yield from examined.notices


def _alone(examined: Checked) -> Iterator[Part]:
    found = counted(len(examined.problems), "problem") if examined.problems else "no problems"
    yield f"{examined.verdict.upper()}: {examined.strategy} has {found}."
    covered = examined.variants.values()
    if sizes := [players for coverage in covered for players in coverage.players]:
        seats = " to ".join(map(str, sorted({min(sizes), max(sizes)})))
        spots = ", ".join(dict.fromkeys(spot for coverage in covered for spot in coverage.spots))
        yield (
            f"It made {counted(examined.decisions, 'decision')} in "
            f"{counted(len(covered), 'variant')}, at tables of {seats}."
            + (f" Awkward spots: {spots}." if spots else "")
        )


def _row(examined: Checked) -> dict[str, object]:
    return {
        "strategy": examined.strategy,
        "verdict": examined.verdict,
        "variants": len(examined.variants),
        "decisions": examined.decisions,
        "problems": ", ".join(dict.fromkeys(problem.kind for problem in examined.problems)),
    }


def _problem_text(examined: Checked, problem: Problem) -> str:
    heading = f"{examined.strategy}: {problem.kind}"
    heading += f" in {problem.method}()" if problem.method else ""
    if problem.variants:
        spots = "".join(f", {spot}" for spot in problem.spots)
        heading += f" ({problem.variants[0]}, {problem.players} players{spots})"
    details = [problem.traceback, problem.saw]
    if problem.message not in problem.traceback:
        details.insert(0, problem.message if "\n" in problem.message else _filled(problem.message))
    if problem.variants[1:]:
        details.append(_filled(f"Also in {', '.join(problem.variants[1:])}."))
    return heading + "\n" + textwrap.indent("\n".join(filter(None, details)), "  ")


def _filled(text: str) -> str:
    return textwrap.fill(text, WIDTH - 2, break_on_hyphens=False, break_long_words=False)


def check_cases(result: CheckResult) -> Iterator[Case]:
    for examined in result.strategies:
        group = examined.strategy
        for name in examined.variants or [problem.kind for problem in examined.problems]:
            problems = [one for one in examined.problems if name in (one.variants or [name])]
            yield Case(
                group=group,
                name=name,
                outcome="failure" if problems else "passed",
                message=", ".join(dict.fromkeys(problem.kind for problem in problems)),
                details="\n\n".join(_problem_text(examined, problem) for problem in problems),
            )
        for name in examined.skipped:
            yield Case(group=group, name=name, outcome="skipped", message=GIVEN_UP)
