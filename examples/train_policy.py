"""Trains a Commune policy with NumPy alone, and enters it in a tournament.

python train_policy.py
commune run -s train_policy.py -s random -s honest
"""

import argparse
from functools import cache

import numpy as np

from commune.core import Policy, env, run

VARIANT = "commune"
LEARNING_RATE = 0.1


def chances(weights, observation, action_mask):
    """A linear softmax over the legal actions. All-zero weights play at random."""
    scores = np.where(action_mask, observation @ weights, -np.inf)
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()


def learn_from_a_game(game, weights, rng):
    """REINFORCE in self-play: the winner's moves become likelier, and the loser's less so."""
    moves = {agent: [] for agent in game.possible_agents}
    game.reset()
    for agent in game.agent_iter():
        seen, reward, is_over, _, _ = game.last()
        if is_over:
            for observation, gradient in moves[agent]:
                lit = np.flatnonzero(observation)  # Most inputs are zero, and change nothing.
                weights[lit] += LEARNING_RATE * reward * np.outer(observation[lit], gradient)
            game.step(None)
        else:
            policy = chances(weights, seen["observation"], seen["action_mask"])
            action = rng.choice(len(policy), p=policy)
            gradient = -policy
            gradient[action] += 1
            moves[agent].append((seen["observation"], gradient))
            game.step(action)


def train(games, seed):
    game, rng = env(VARIANT, players=2), np.random.default_rng(seed)
    game.reset(seed=seed)
    inputs = game.observation_space("seat_0")["observation"].shape[0]
    weights = np.zeros((inputs, game.action_space("seat_0").n))
    for _ in range(games):
        learn_from_a_game(game, weights, rng)
    return weights


class Trained(Policy):
    """Plays Commune from the weights that this file saves."""

    weights: str = "policy.npy"

    def act(self, observation, action_mask):
        policy = chances(load(self.weights), observation, action_mask)
        return self.rng.choices(range(len(policy)), policy.tolist())[0]


load = cache(np.load)  # A new instance plays each game, so the file is read once, out here.


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=2000, help="how many to learn from")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    np.save(Trained.weights, train(asked.games, asked.seed))
    field = [{"source": __file__, "label": "trained"}, "random", "honest"]
    for row in run(variants=[VARIANT], strategies=field, players=2, games=600).leaderboard:
        print(f"{row.strategy:<8} Elo {row.elo:4.0f}, from {row.elo_low:.0f} to {row.elo_high:.0f}")


if __name__ == "__main__":
    main()
