"""The jobs that are called from Python: `run`, `compare` and `open_run`.

Each imports its job only when called, since a strategy with `from commune.core import *` imports
this module, and should not wait for the arena and NumPy in each of its processes.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from commune.core.inputs.outputs import guarding_inputs

if TYPE_CHECKING:
    from commune.core.arena.jobs.analysis.notebook import Run
    from commune.core.arena.jobs.compare_result import Comparison
    from commune.core.arena.results.records import Result


class StrategyFault(RuntimeError):
    """A strategy's fault stopped the job. `result` has what was played until then."""

    def __init__(self, message: str, result: Any) -> None:
        super().__init__(message)
        self.result = result


@guarding_inputs()
def run(
    config: str | Path | None = None,
    /,
    *,
    out: str | Path | None = None,
    force: bool = False,
    cluster: str | None = None,
    progress: Callable[[int, int], object] | None = None,
    **options: object,
) -> "Result":
    """Plays a tournament, as `commune run` does.

    `options` are the keys of a config file, and override those in `config`. A strategy may also
    be a class, and a variant a record. The run file is kept only if `out` names one. `progress`
    is called now and then with the games played and the games planned.
    """
    from commune.core.arena.jobs.next_stage import plan_tournament
    from commune.core.arena.jobs.playing import Ending, new_run
    from commune.core.arena.jobs.run import play_tournament, result_of

    options |= {"out": out, "force": force, "cluster": cluster}
    asked, plan = plan_tournament(config, options)
    with new_run(plan, asked.execution) as writer:
        ending = play_tournament(writer, asked.execution, progress)
        if ending is Ending.INTERRUPTED:
            raise KeyboardInterrupt
        result = result_of(writer)
    if ending is Ending.STOPPED:
        fault = next(fault for fault in result.faults if fault.games)
        raise StrategyFault(f"{fault.strategy}: {fault.message}\n{fault.traceback}", result)
    return result


@guarding_inputs()
def compare(
    candidate: object,
    baseline: object,
    *,
    field: object = (),
    better: bool = False,
    elo0: float | None = None,
    elo1: float | None = None,
    rate0: float | None = None,
    rate1: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    out: str | Path | None = None,
    force: bool = False,
    cluster: str | None = None,
    **options: object,
) -> "Comparison":
    """Tests a candidate against a baseline, as `commune compare` does.

    `field` holds the opponents, if they are not to play each other. `options` are those of `run`
    that say what is played and how: variants, players (one size or several), games (the cap),
    rules, seed, jobs, score, adjust_luck, share and the limits.
    """
    from commune.core.arena.jobs.compare import play_comparison, prepare
    from commune.core.arena.jobs.playing import Ending
    from commune.core.ratings.verdicts.bounds import read_bounds

    bounds = read_bounds(better, rate0, rate1, elo0=elo0, elo1=elo1, alpha=alpha, beta=beta)
    options |= {"out": out, "force": force, "cluster": cluster}
    plan, execution = prepare(candidate, baseline, field, bounds, options)
    result, _, ending = play_comparison(plan, execution, bounds, better=better)
    if ending is Ending.INTERRUPTED:
        raise KeyboardInterrupt
    return result


def open_run(path: str | Path | None = None, *, jobs: int | None = None) -> "Run":
    """A run file, by default the latest that was kept in this folder."""
    from commune.core.arena.jobs.analysis.notebook import Run
    from commune.core.arena.options import Execution
    from commune.core.arena.runfile import reader
    from commune.core.arena.runfile.folder import latest_run

    found = latest_run() if path is None else Path(path).expanduser()
    with reader.open_run(found):  # So that a wrong path is refused here.
        return Run(found.resolve(), Execution(jobs=jobs).jobs)
