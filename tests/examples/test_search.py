import runpy
from pathlib import Path

import pytest

from commune.core import run

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.usefixtures("no_coverage")
def test_regret_matching_finds_the_openers_value():
    assert runpy.run_path(EXAMPLES / "regret.py")["solve"]() == pytest.approx(0.485, abs=0.005)


def test_the_tree_search_beats_honest_in_commune_and_plays_holdem():
    field = [f"{EXAMPLES / 'tree_search.py'},deals=60", "honest"]
    assert run(strategies=field, games=100, jobs=1).leaderboard[0].strategy == "tree_search"
    assert not run(
        strategies=field, variants=["holdem"], rules={"max_hands": 9}, games=2, jobs=1
    ).faults


@pytest.mark.parametrize("name", ["regret.py", "tree_search.py"])
def test_each_is_under_eighty_lines(name):
    assert len((EXAMPLES / name).read_text().splitlines()) < 80
