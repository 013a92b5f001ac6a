from pathlib import Path

import pytest
from hypothesis import HealthCheck, configuration, settings

# Its slow tables of Unicode would otherwise be made again in each test's empty folder.
configuration.set_hypothesis_home_dir(Path(__file__).parents[2] / ".hypothesis")
settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def short_trials(monkeypatch):
    """For bots that show all they do in their first games. It does not reach a command."""
    from commune.core.arena.bots.trials import trial

    monkeypatch.setattr(trial, "ROUNDS", trial.REPEATED_ROUNDS + 1)
