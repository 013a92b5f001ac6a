"""Solves heads-up Commune with one card each, by regret matching.

A player goes by its card's rank and the last bid. Run it to see the opener's chance of winning.
"""

import random

import numpy as np
from numpy.typing import NDArray

from commune.core import CHALLENGE, load_variant, make_view

ITERATIONS = 600
EXPLORATION = 0.1
Array = NDArray[np.float64]


def tabulate() -> tuple[Array, Array]:
    """By the two players' ranks: the chance of that deal, and for each bid whether it is true."""
    rules, rng = load_variant("commune"), random.Random(0)
    bids = [bid for bid in rules.bids if bid.category.name in ("HIGH", "PAIR")]  # No more can hold.
    chances, truths = np.zeros((13, 13)), np.zeros((len(bids), 13, 13))
    for first in rules.deck:
        view = make_view("commune", str(first), players=2)
        for second in view.unseen_cards:
            a, b = (0 if rules.is_wild(card) else card.rank - 2 for card in (first, second))
            chances[a, b] += 1
            dealt = view.sample_state(rng, hands={1 - view.seat: [second]})
            for place, bid in enumerate(bids):
                state = dealt.copy()
                state.apply(bid)
                state.apply(CHALLENGE)
                truths[place, a, b] = state.returns[view.seat] == 0
    return chances / chances.sum(), truths


def evaluate(policy: Array, truths: Array) -> tuple[Array, Array]:
    """The mover's chance of winning at each node, by its rank and the other's, and by move.

    Node 0 is the opening and node n follows the nth bid. Move 0 challenges, and n makes that bid.
    """
    nodes = len(truths) + 1
    values, by_move = np.zeros((2, nodes, 13, 13)), np.zeros((2, nodes, nodes, 13, 13))
    for node in reversed(range(nodes)):
        for player in range(2):
            by_move[player, node, 0] = 1 - truths[node - 1]
            by_move[player, node, 1:] = 1 - values[1 - player, 1:].transpose(0, 2, 1)
            values[player, node] = (policy[player, node, :, :, None] * by_move[player, node]).sum(0)
    return values, by_move


def solve() -> float:
    chances, truths = tabulate()
    nodes = len(truths) + 1
    legal = np.triu(np.ones((nodes, nodes)), 1)[None, :, :, None].repeat(2, 0).repeat(13, 3)
    legal[:, 1:, 0] = 1
    uniform = legal / legal.sum(2, keepdims=True)
    regrets, average, policy = 0 * legal, 1e-12 * legal, uniform.copy()
    for step in range(ITERATIONS):
        me, (values, by_move) = step % 2, evaluate(policy, truths)
        played = policy.copy()
        played[me] += EXPLORATION * (uniform[me] - policy[me])
        reach = np.zeros((2, nodes, 13, 13))
        reach[0, 0] = chances
        for node, player in np.ndindex(nodes, 2):
            onward = played[player, node, 1:, :, None] * reach[player, node]
            reach[1 - player, 1:] += onward.transpose(0, 2, 1)
        gains = ((by_move[me] - values[me, :, None]) * reach[me, :, None]).sum(3)
        regrets[me] = np.maximum(regrets[me] + gains, 0) * legal[me]
        weights = regrets[me] + 1e-15 * legal[me]
        policy[me] = weights / weights.sum(1, keepdims=True)
        average[me] += step**2 * policy[me] * reach[me].sum(2)[:, None]
    values, _ = evaluate(average / average.sum(2, keepdims=True), truths)
    return float((values[0, 0] * chances).sum())


if __name__ == "__main__":
    print(f"The opener wins {solve():.3f} of the time.")
