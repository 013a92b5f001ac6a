"""Asks Optuna which values to try next."""

import warnings
from collections.abc import Sequence
from typing import Any

from commune.core.arena.jobs.tune.space import Dimension
from commune.core.arena.jobs.tune.study import Trial, Values
from commune.core.inputs.errors import missing_extra

FAULTY = -1.0  # What the sampler hears of a trial that faulted: below any score, so it steers away.


def require_optuna() -> Any:
    try:
        import optuna
    except ImportError:
        raise missing_extra("commune tune", "tune") from None
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    return optuna


def propose(
    space: Sequence[Dimension], trials: Sequence[Trial], seed: int, count: int
) -> list[Values]:
    """Depends on its arguments alone, so a resumed search goes on as an unbroken one would."""
    optuna = require_optuna()
    distributions = {one.name: _distribution(optuna.distributions, one) for one in space}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
        sampler = optuna.samplers.TPESampler(seed=seed % 2**32, multivariate=True)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.add_trials(
        optuna.trial.create_trial(
            params=trial.values,
            distributions=distributions,
            value=FAULTY if trial.score is None else trial.score,
        )
        for trial in trials
        if all(one.holds(trial.values[one.name]) for one in space)  # The start may lie outside.
    )
    asked = [study.ask(distributions).params for _ in range(count)]
    return [{one.name: one.rounded(values[one.name]) for one in space} for values in asked]


def _distribution(distributions: Any, dimension: Dimension) -> Any:
    if dimension.kind == "choice":
        return distributions.CategoricalDistribution(dimension.choices)
    if dimension.kind == "integer":
        return distributions.IntDistribution(dimension.low, dimension.high)
    return distributions.FloatDistribution(dimension.low, dimension.high)
