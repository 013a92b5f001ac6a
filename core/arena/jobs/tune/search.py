"""Tunes a strategy: a search on common seeds, a play-off, and a confirmation on fresh seeds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.jobs.tune import study as studies
from commune.core.arena.jobs.tune.matches import (
    TrialResult,
    gain_of,
    play_pair,
    point_value,
    with_values,
)
from commune.core.arena.jobs.tune.proposals import propose, require_optuna
from commune.core.arena.jobs.tune.space import search_space
from commune.core.arena.jobs.tune.study import Trial
from commune.core.arena.options import MAX_GAMES, Config
from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.keys import RANDOM_SEED, stage_seed
from commune.core.arena.planning.planner import plan_duel
from commune.core.arena.results.records import FORMAT, FaultReport
from commune.core.inputs.errors import located, loosely
from commune.core.inputs.outputs import begins_with, check_output
from commune.core.inputs.records import plain, require_between
from commune.core.ratings.intervals.scale import Estimate
from commune.core.variants import refuse_idle

DEFAULT_TRIALS = 40
MAX_TRIALS = 10_000
FINALISTS = 4
PLAYOFF_LENGTH = 2  # Times a trial's games, as is the next.
CONFIRMATION_LENGTH = 5

Progress = Callable[[str, int], object]  # The stage, and how many trials are done.


@frozen(kw_only=True)
class Tuned:
    """Scores and the gain come from the confirmation alone, and are None without one."""

    verdict: str  # "gain", "no gain", or "fault" if the start or the winner committed one.
    strategy: str  # The one to use: the winner if its gain is proven, and otherwise the start.
    start: str
    winner: str
    winning_trial: int
    score: float | None
    start_score: float | None
    gain: float | None
    gain_low: float | None
    gain_high: float | None
    point_value: float | None  # In cash: the big blinds per 100 hands in 0.01 of score.
    games: int  # Of the confirmation, for each of the two.
    searched: dict[str, str]
    trials: tuple[Trial, ...]
    faults: tuple[FaultReport, ...]
    notices: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        data = {"format": FORMAT, **plain(self)}
        for trial in data["trials"]:
            del trial["faults"]
        return data


def tuning_config(
    strategy: object, field: Sequence[object], options: Mapping[str, object]
) -> Config:
    """A duel of the strategy with itself, whose two places the trials will take."""
    config = read_config(None, {**options, "strategies": [strategy, *field]})
    entry, *opponents = config.selection.strategies
    entry.refuse_folder("tune")
    rivals = [evolve(entry, label=f"{entry.text} ({role})") for role in ("tuned", "start")]
    strategies = (*rivals, *(opponents or [entry]))
    return evolve(config, selection=evolve(config.selection, strategies=strategies))


class Tuning:
    def __init__(
        self,
        config: Config,
        *,
        parameters: Sequence[str] = (),
        trials: int = DEFAULT_TRIALS,
        confirm_games: int | None = None,
        any_score_will_do: bool = True,
    ) -> None:
        require_between("trials", trials, 2, MAX_TRIALS)
        if confirm_games is not None:
            require_between("confirm-games", confirm_games, 1, MAX_GAMES)
        require_optuna()
        self._rules = tuple(config.selection.rules)  # A stored study may have an idle one.
        asked = evolve(config.selection, stored_rules=self._rules)
        self.plan = plan = plan_duel(evolve(config, selection=asked))
        decisions = {name for setting in plan.settings for name in setting.variant.decisions}
        self._start = plan.entrants[0]
        self.space = search_space(self._start, parameters, decisions)
        self.study = studies.new_study(plan, self.space)
        self._trials, self._execution = trials, config.execution
        self._confirm_games = confirm_games or CONFIRMATION_LENGTH * plan.games
        self._any_seed_will_do = loosely(str(config.selection.seed)) == RANDOM_SEED
        self._open_keys = ["score"] if any_score_will_do else []
        self._path: Path | None = None

    def usual_path(self, folder: Path, *, afresh: bool) -> Path:
        """Named after the set-up, so that the same command finds it and a changed one does not."""
        found = None if afresh else studies.find_study(folder, self.study, self._open_keys)
        return found or folder / f"study-{self.study.fingerprint()}.json"

    def keep_in(self, path: Path | None, *, afresh: bool = False) -> None:
        """Goes on from the study in that file if there is one, and keeps every new trial there."""
        if path is not None and path.is_file() and not afresh:
            stored = studies.read_study(path)
            if self._any_seed_will_do and isinstance(seed := stored.setup.get("seed"), int):
                self.plan = evolve(self.plan, seed=seed)
            with located(path):
                wanted = studies.new_study(self.plan, self.space)
                studies.require_same_setup(stored, wanted, self._open_keys)
            scoring = evolve(self.plan.scoring, score=stored.setup["score"])
            self.plan = evolve(self.plan, scoring=scoring)
            self.study = stored
        else:
            refuse_idle(self._rules, [setting.variant for setting in self.plan.settings])
            if path is not None:
                check_output(path, force=afresh, is_ours=begins_with(path, studies.OPENING))
                studies.write_study(self.study, path)
        self._path = path

    def play(self, progress: Progress = lambda *_: None) -> Tuned:
        self._progress = progress
        while len(self.study.trials) < self._trials and not self._has_faulty_start():
            new = self._next_trials()  # First, since it notes the files that were read.
            self.study = evolve(self.study, trials=(*self.study.trials, *new))
            if self._path is not None:
                studies.write_study(self.study, self._path)
        trials = self.study.trials[: self._trials]
        winner, faults = (trials[0], []) if self._has_faulty_start() else self._play_off(trials)
        if winner.values == trials[0].values:
            return self._result(trials, trials[0], [], faults)
        # A longer search must not be confirmed on deals that a shorter one has already shown.
        pair = self._play(
            f"confirmation of {len(trials)}", [winner, trials[0]], self._confirm_games
        )
        return self._result(trials, winner, pair, [*faults, *pair[0].faults, *pair[1].faults])

    def _has_faulty_start(self) -> bool:
        return bool(self.study.trials) and self.study.trials[0].score is None

    def _next_trials(self) -> list[Trial]:
        """Trials go in twos, since a duel has two places."""
        done = self.study.trials
        values = [] if done else [{one.name: self._start.defaults[one.name] for one in self.space}]
        seed = stage_seed(self.plan.seed, f"proposal {len(done)}")
        values += propose(self.space, done, seed, 2 - len(values))
        pair = [
            Trial(number=at, values=one, score=None) for at, one in enumerate(values, len(done))
        ]
        twins = [next((old for old in done if old.values == new.values), None) for new in pair]
        if all(twins):
            return [
                evolve(new, score=old.score) for new, old in zip(pair, twins, strict=True) if old
            ]
        results = self._play("search", pair, self.plan.games)
        if self.study.clips_chips:  # Like its earlier trials. The later stages do count.
            results = [showing.clipped() for showing in results]
        self.study = self.study.with_reads(results[0].entrants)
        return [
            evolve(trial, score=showing.score, faults=showing.faults)
            for trial, showing in zip(pair, results, strict=True)
        ]

    def _play_off(self, trials: Sequence[Trial]) -> tuple[Trial, list[FaultReport]]:
        """The top score owes the most to luck, so the best few play again on other deals."""
        finalists = best_trials(trials, FINALISTS)
        if len(finalists) == 1:
            return finalists[0], []
        totals: dict[int, float] = {}
        faults: list[FaultReport] = []
        for at in range(0, len(finalists), 2):
            pair = [finalists[at], finalists[(at + 1) % len(finalists)]]
            results = self._play("play-off", pair, PLAYOFF_LENGTH * self.plan.games)
            for trial, showing in zip(pair, results, strict=True):
                faults += showing.faults
                if trial.score is not None and showing.score is not None:
                    totals.setdefault(trial.number, trial.score + PLAYOFF_LENGTH * showing.score)
        return trials[max(totals, key=totals.__getitem__, default=0)], faults

    def _play(self, stage: str, pair: Sequence[Trial], games: int) -> list[TrialResult]:
        plan = evolve(self.plan.with_games(2 * games), seed=stage_seed(self.plan.seed, stage))
        rivals = {f"trial {trial.number} ({self._text(trial)})": trial.values for trial in pair}
        done = min(len(self.study.trials), self._trials)
        return play_pair(
            plan, rivals, self._execution, lambda: self._progress(stage.split()[0], done)
        )

    def _text(self, trial: Trial) -> str:
        return with_values(self._start, trial.values).text()

    def _result(
        self,
        trials: tuple[Trial, ...],
        winner: Trial,
        confirmation: list[TrialResult],
        late_faults: list[FaultReport],
    ) -> Tuned:
        scores = [showing.score for showing in confirmation]
        is_faulty = self._has_faulty_start() or None in scores
        gain: Estimate | None = gain_of(*confirmation) if scores and not is_faulty else None
        is_proven = gain is not None and gain.low is not None and gain.low > 0
        return Tuned(
            verdict="fault" if is_faulty else "gain" if is_proven else "no gain",
            strategy=self._text(winner if is_proven else trials[0]),
            start=self._text(trials[0]),
            winner=self._text(winner),
            winning_trial=winner.number,
            score=scores[0] if gain else None,
            start_score=scores[1] if gain else None,
            gain=gain.value if gain else None,
            gain_low=gain.low if gain else None,
            gain_high=gain.high if gain else None,
            point_value=point_value(self.plan),
            games=confirmation[0].games if confirmation else 0,
            searched=self.study.setup["parameters"],
            trials=trials,
            faults=_once_each([*(f for trial in trials for f in trial.faults), *late_faults]),
            notices=confirmation[0].notices if confirmation else (),
        )


def best_trials(trials: Sequence[Trial], count: int) -> list[Trial]:
    """The highest scorers, no two with the same values. The earlier one wins a tie."""
    best: list[Trial] = []
    for trial in sorted(trials, key=lambda trial: -(trial.score or 0)):
        is_new = all(trial.values != other.values for other in best)
        if trial.score is not None and is_new and len(best) < count:
            best.append(trial)
    return best


def _once_each(faults: Iterable[FaultReport]) -> tuple[FaultReport, ...]:
    first: dict[tuple[str, str], FaultReport] = {}
    for fault in faults:
        first.setdefault((fault.strategy, fault.kind), fault)
    return tuple(first.values())
