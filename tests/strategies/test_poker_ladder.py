"""The ladder benchmark marks a miss, and only a miss."""

import pytest
from click.testing import CliRunner

from benchmarks.ladder import Match, main

SHORT = ["-v", "holdem", "--upper", "shark", "--table", "heads-up", "-n", "40"]


def test_a_weak_strategy_in_the_place_of_shark_misses():
    result = CliRunner().invoke(main, [*SHORT, "--shark", "caller"])
    assert (result.exit_code, result.output.count("miss**")) == (1, 1)


def test_a_clear_win_is_no_miss():
    arguments = ["-v", "bingo", "--upper", "honest", "--table", "heads-up", "-n", "40"]
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, "miss**" in result.output) == (0, False)
    assert "| bingo" in result.output


@pytest.mark.parametrize(("variant", "target"), [("commune", 0.75), ("menteur", 0.58)])
def test_shark_has_a_higher_target_heads_up_than_at_four_seats(variant, target):
    assert Match("shark", "odds").target(variant) == target
    assert Match("shark", "odds", seats=4).target(variant) == 0.5
