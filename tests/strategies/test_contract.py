import pytest

from commune.core import run
from commune.core.arena.bots.sources.names import bundled


@pytest.mark.parametrize("name", bundled())
@pytest.mark.parametrize("players", [2, 8])
def test_a_bundled_strategy_plays_every_variant_without_a_fault(name, players):
    job = {"variants": ["all"], "rules": {"max_hands": 4}, "games": 1, "jobs": 1}
    result = run(strategies=[name], players=players, **job)
    assert (len(result.variants), result.faults, result.notices) == (19, (), ())
