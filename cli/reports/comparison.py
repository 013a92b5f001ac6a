"""The verdict of a comparison, in words."""

from collections.abc import Iterator
from pathlib import Path

from commune.cli.junit import Case, Outcome
from commune.cli.output import Format, Part, Table, Verbatim, notice
from commune.cli.reports.faults import fault_parts
from commune.cli.reports.verdicts import plain_text, show_verdict
from commune.core.arena.jobs.compare import Comparison, VariantComparison
from commune.core.arena.jobs.terms import OVERALL
from commune.core.inputs.paths import command_line
from commune.core.inputs.records import plain
from commune.core.ratings.anytime import MAX_ELO

GAUGE_WIDTH = 31
OUTCOMES: dict[str, Outcome] = {
    "pass": "passed",
    "fail": "failure",
    "fault": "error",
    "undecided": "failure",
}


def gauge(position: float) -> str:
    """Where the test stands between its bounds, from -1 to 1."""
    at = round((position + 1) / 2 * (GAUGE_WIDTH - 1))
    return f"fail [{'-' * at}o{'-' * (GAUGE_WIDTH - 1 - at)}] pass"


def show_comparison(result: Comparison, path: Path | None, form: Format) -> None:
    data = result.to_json()
    rows = [{"variant": name, **plain(one)} for name, one in result.variants.items()]
    if len(rows) > 1:
        rows.append({key: data.get(key, OVERALL) for key in rows[0]})
    if result.warning and form in (Format.JSON, Format.CSV):
        notice(f"WARNING: {result.warning}")
    show_verdict(form, data, rows, comparison_parts(result, path))


def comparison_cases(
    result: Comparison, verdict: str, path: Path | None, seconds: float
) -> Iterator[Case]:
    """`verdict` is the one that the status follows. The variants take turns, so it has the time."""
    group = f"{result.candidate} against {result.baseline}"
    yield Case(
        group=group,
        name=OVERALL,
        outcome=OUTCOMES[verdict],
        message=headline(result),
        seconds=seconds,
        details=plain_text(comparison_parts(result, path)),
    )
    for name, one in result.variants.items() if len(result.variants) > 1 else ():
        outcome = "skipped" if one.verdict == "undecided" else OUTCOMES[one.verdict]
        text = f"{one.verdict}: Elo {elo_text(one)} after {one.games:,} games"
        yield Case(group=group, name=name, outcome=outcome, message=text, details=text)


def headline(result: Comparison) -> str:
    candidate, baseline = result.candidate, result.baseline
    faulty = {fault.strategy for fault in result.faults}
    culprits = " and ".join(one for one in (candidate, baseline) if one in faulty)
    return {
        "pass": f"PASS: {candidate} is {_above(result.elo0)} {baseline}.",
        "fail": f"FAIL: {candidate} is {_below(result.elo1)} {baseline}"
        + ("." if len(result.variants) == 1 else ", overall or in a variant."),
        "fault": f"FAULT: {culprits} committed a fault.",
        "undecided": f"UNDECIDED: about {result.games_needed or 0:,} more games would tell."
        if result.games
        else "UNDECIDED: no block was finished.",
    }[result.verdict]


def _above(elo: float) -> str:
    if elo < 0:
        return f"not {-elo:g} Elo worse than"
    return f"more than {elo:g} Elo better than" if elo else "better than"


def _below(elo: float) -> str:
    if elo > 0:
        return f"not {elo:g} Elo better than"
    return f"more than {-elo:g} Elo worse than" if elo else "worse than"


def elo_text(one: VariantComparison) -> str:
    return f"{one.elo:+.1f} [{_end(one.elo_low)}, {_end(one.elo_high)}]"


def _end(elo: float | None) -> str:
    return "any" if elo is None or abs(elo) >= MAX_ELO else f"{elo:+.1f}"


def comparison_parts(result: Comparison, path: Path | None) -> Iterator[Part]:
    yield headline(result)
    if result.warning:
        yield f"WARNING: {result.warning}"
    if result.verdict != "fault" and result.games:
        yield from _figures(result)
    if result.verdict == "fail" and path is not None:
        command = command_line("commune", "leaks", str(path), result.candidate)
        yield Verbatim(f"To see where it loses: {command}")
    yield from fault_parts(result.faults, path)


def _figures(result: Comparison) -> Iterator[Part]:
    adjusted = ", adjusted for luck" if result.adjust_luck else ""
    yield (
        f"Elo {elo_text(result)} at 95% after {result.games:,} games{adjusted}; "
        f"the bounds were [{result.elo0:g}, {result.elo1:g}]."
    )
    if len(result.variants) > 1:
        yield Table(
            rows=[
                {
                    "variant": name,
                    "verdict": one.verdict,
                    "games": one.games,
                    "Elo [95%]": elo_text(one),
                    "saving": one.duplicate_saving and f"{one.duplicate_saving:.2f}",
                }
                for name, one in result.variants.items()
            ]
        )
    if result.duplicate_saving is not None:
        yield f"Independent deals would have needed {result.duplicate_saving:.2f} times the games."
    else:
        yield "The blocks' scores did not vary, so duplicate dealing left no luck to measure."
