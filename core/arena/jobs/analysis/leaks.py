"""Finds the situations in a stored run in which another move gains most."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from attrs import frozen

from commune.core.arena.jobs.analysis.recall import Recall, recall
from commune.core.arena.jobs.playing import Progress
from commune.core.arena.jobs.trying_advice import Trial, pace_of, plan_trial, room_for_lines
from commune.core.arena.planning.plan import Setting
from commune.core.arena.planning.schedule import Block
from commune.core.arena.results.leaks import Leak as Leak
from commune.core.arena.results.leaks import LeakLedger, Ledgers, review_blocks
from commune.core.arena.results.records import Result
from commune.core.arena.results.selection import (
    blocks_of,
    games_in,
    label_in,
    settings_of,
    supported,
)
from commune.core.arena.runfile.reader import StoredRun
from commune.core.families import family_of
from commune.core.game.tools.review import Advice, ReviewTerms
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between
from commune.core.ratings.intervals.scale import Estimate

DEFAULT_LEAK_GAMES = 5000
MAX_BUDGET = 10_000_000
REPORT_DECISIONS = 300_000  # That a report looks through, over all its variants.
TOO_FEW = (
    "Where the run is too short or its strategies too slow, no advice is tried. "
    "--budget sets how many games to play for that."
)
FAULTY = 'Not judged in {1}, since it led to faults: "{0.situation}; {0.doing}".'


@frozen(kw_only=True)
class Searched:
    """What was looked through in one variant."""

    games: int
    hands: int
    situations: int
    tried: int  # Lines of advice, by play. With none, only the exact ones are given.
    trial_games: int
    unit: str
    assumes: str


class Tried(NamedTuple):
    lines: int
    games: int
    confirmed: dict[Advice, Estimate]


@frozen(kw_only=True)
class Leaks:
    strategy: str
    leaks: tuple[Leak, ...]  # Costliest first.
    variants: dict[str, Searched]
    notices: tuple[str, ...]


def find_leaks(
    run: StoredRun,
    given: str,
    variants: Sequence[str],
    games: int,
    jobs: int | None,
    progress: Progress = lambda *_: None,
    budget: int | None = None,
) -> Leaks:
    """Proposed by the strategy's first `games` of each variant, and tried in `budget` more."""
    require_between("budget", budget or 0, 0, MAX_BUDGET)
    label, wanted, notices = _wanted(run, given, variants, games)
    paces = {index: pace_of(run, index) for index in wanted}
    budgets = {
        index: paces[index].default_budget(count, len(wanted)) if budget is None else budget
        for index, count in wanted.items()
    }
    done, planned = sum(wanted.values()), sum(wanted.values()) + sum(budgets.values())

    def advance(more: int) -> None:
        nonlocal done
        done += more
        progress(done, planned)

    with recall(run, jobs) as stored:
        ledgers = _read(
            run, stored, label, wanted, notices, lambda read, _: progress(read, planned)
        )
    tried: dict[int, Tried] = {}
    for (index, _), ledger in sorted(ledgers.items()) if budget != 0 else ():
        setting = run.plan.settings[index]
        if not (room := room_for_lines(budgets[index], setting.players)):
            notices.append(TOO_FEW)
        elif family_of(setting.variant).supports("follow") and (lines := ledger.proposals(room)):
            try:
                plan = plan_trial(run, label, blocks_of(run, {index: wanted[index]}, label), lines)
                trial = Trial(plan, lines, paces[index], jobs, advance)
                confirmed = trial.confirmed(budgets[index])
            except InputError as error:
                notices.append(f"No advice was tried in {setting.name}: {error}")
                continue
            tried[index] = Tried(len(lines), trial.games, confirmed)
            notices += [FAULTY.format(one, setting.name) for one in trial.faulty]
    return _leaks(run, label, ledgers, tried, list(dict.fromkeys(notices)))


def leaks_in(
    run: StoredRun,
    stored: Recall,
    given: str,
    variants: Sequence[str],
    games: int,
    progress: Progress | None,
    among: Iterable[Block] | None = None,
) -> Leaks:
    """Only those that are exact without play."""
    label, wanted, notices = _wanted(run, given, variants, games)
    ledgers = _read(run, stored, label, wanted, notices, progress, among)
    return _leaks(run, label, ledgers, {}, notices)


def _wanted(
    run: StoredRun, given: str, variants: Sequence[str], games: int
) -> tuple[str, dict[int, int], list[str]]:
    """The label, the games to read by setting, and notices."""
    label = label_in(run.plan, given)
    settings, notices = supported(run.plan, settings_of(run.plan, label, variants), _terms)
    if not settings:
        raise InputError(" ".join(notices))
    return (
        label,
        {at: min(games, played) for at, played in games_in(run, settings).items()},
        notices,
    )


def _read(
    run: StoredRun,
    stored: Recall,
    label: str,
    wanted: Mapping[int, int],
    notices: list[str],
    progress: Progress | None,
    among: Iterable[Block] | None = None,
) -> Ledgers:
    """Adds to the notices."""
    ledgers, left_out = _review(run, stored, wanted, label, progress, among)
    if not ledgers:
        raise InputError(" ".join([f"{label} has no finished game in this run.", *left_out]))
    played = games_in(run, wanted)
    if cut := [
        wanted[at] for (at, _), one in ledgers.items() if wanted[at] <= one.games < played[at]
    ]:
        notices.append(f"Only the first {cut[0]:,} games of a variant were read. -n reads more.")
    notices += left_out
    return ledgers


def leaks_of_all(run: StoredRun, result: Result) -> list[Leaks]:
    """Each strategy's exact ones, in the leaderboard's order, from the games it has time for."""
    plan = run.plan
    played = [at for at, setting in enumerate(plan.settings) if setting.name in result.variants]
    settings, _ = supported(plan, played, _terms)
    boards = {index: result.variants[plan.settings[index].name] for index in settings}
    wanted = {
        index: REPORT_DECISIONS * board.games // (len(boards) * max(board.decisions, 1))
        for index, board in boards.items()
    }
    with recall(run, None) as stored:
        ledgers, left_out = _review(run, stored, wanted, None, None, None)
    found = [_leaks(run, row.label, ledgers, {}, left_out) for row in result.leaderboard]
    return [one for one in found if one.variants]


def _terms(setting: Setting) -> ReviewTerms:
    return family_of(setting.variant).review_terms(setting.variant)


def _review(
    run: StoredRun,
    stored: Recall,
    wanted: Mapping[int, int],
    label: str | None,
    progress: Progress | None,
    among: Iterable[Block] | None,
) -> tuple[Ledgers, list[str]]:
    ledgers: Ledgers = defaultdict(LeakLedger)
    blocks, reader = blocks_of(run, wanted, label, among), partial(review_blocks, label)
    for part in stored.read(blocks, reader, progress, sum(wanted.values())):
        for key, ledger in part.items():
            ledgers[key].add(ledger)
    return ledgers, stored.notices()


def _leaks(
    run: StoredRun, label: str, ledgers: Ledgers, tried: Mapping[int, Tried], notices: Sequence[str]
) -> Leaks:
    leaks, variants = [], {}
    for index, setting in enumerate(run.plan.settings):
        if (ledger := ledgers.get((index, label))) is not None:
            terms, trial = _terms(setting), tried.get(index) or Tried(0, 0, ledger.exact())
            leaks += [
                ledger.leak(advice, gain, setting.name, terms.unit, measured=index in tried)
                for advice, gain in trial.confirmed.items()
            ]
            variants[setting.name] = Searched(
                games=ledger.games,
                hands=ledger.search.exposure,
                situations=ledger.search.searched,
                tried=trial.lines,
                trial_games=trial.games,
                **terms._asdict(),
            )
    leaks.sort(key=lambda leak: -leak.gain)
    return Leaks(strategy=label, leaks=tuple(leaks), variants=variants, notices=tuple(notices))
