import pytest

from commune.core.arena.bots.sources.names import bundled
from commune.core.arena.jobs.snapshot.recording import check, load_snapshot, snapshot_config
from commune.core.variants import built_in_variants, house_variants
from tests.seeds.pinned import snapshot_of


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_strategy_decides_as_recorded_in_every_variant(name):
    assert snapshot_of(name).exists(), "`make snapshots` records it"
    result = check(snapshot_config({"jobs": 1}), load_snapshot(snapshot_of(name)))
    assert not result.changes, "if the change is meant, run `make snapshots`"
    assert list(result.checked) == [one.name for one in (*built_in_variants(), *house_variants())]
    assert result.strategy == name
