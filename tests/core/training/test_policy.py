import re
import sys
from pathlib import Path

import numpy as np

from commune.core import Policy, env, run
from tests.cli import warm

EXAMPLE = Path(__file__).parents[3] / "examples/train_policy.py"


class Masked(Policy):
    def act(self, observation, action_mask):
        return self.rng.choice(np.flatnonzero(action_mask))


class Unmasked(Policy):
    def act(self, observation, action_mask):
        action_mask[:] = 1
        return 0


def test_a_policy_that_keeps_to_its_mask_plays_every_variant_without_a_fault():
    rules = {"max_hands": 4}
    result = run(variants=["all"], strategies=[Masked, "random"], games=2, rules=rules, jobs=1)
    assert len(result.variants) == 19
    assert result.faults == ()


def test_an_action_outside_the_mask_is_an_illegal_move():
    (fault,) = run(strategies=[Unmasked, "random"], games=2, jobs=1).faults
    assert (fault.strategy, fault.kind) == ("Unmasked", "illegal move")
    assert "action 0" in fault.message


def test_a_policy_sees_at_the_table_what_it_saw_in_training():
    class Recorder(Policy):
        def act(self, observation, action_mask):
            self.seen = {"observation": observation, "action_mask": action_mask}
            return 1

    game, policy = env("holdem", players=4), Recorder()
    game.reset(seed=0)
    assert str(policy.bet(game.view)) == "call"
    np.testing.assert_equal(policy.seen, game.last()[0])


def test_the_example_learns_and_enters_a_tournament():
    """Untrained it plays as `random` does, and so would win half of those games."""
    command = [sys.executable, EXAMPLE, "--steps", "100"]
    (done := warm.run(command)).check_returncode()
    assert float(re.search(r"against random: wins (.*)%", done.stdout)[1]) > 80
