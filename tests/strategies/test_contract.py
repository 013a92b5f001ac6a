import pytest

from commune.core import run
from commune.core.arena.bots.sources.names import bundled


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_strategy_plays_every_variant_without_a_fault(name):
    job = {"variants": ["all"], "rules": {"max_hands": 4}, "games": 1, "jobs": 1}
    result = run(strategies=[name], sweep={"players": [2, 8]}, **job)
    assert (len(result.variants), result.faults, result.notices) == (2 * 19, (), ())
