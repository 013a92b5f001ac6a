"""Information-set Monte Carlo tree search, for Commune, Liars Cards and Hold'em."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from commune import core
from commune.core import CALL, CHALLENGE, FOLD, BidView, State, Strategy, raise_to

DECK = core.load_variant("liars-cards").deck


def candidates(view: Any) -> list[object]:
    """A few sensible moves. They depend only on the view, as the keys of the tree do."""
    if isinstance(view, BidView):
        return [*[CHALLENGE] * bool(view.last_bid), *view.likeliest_raises(4)]
    moves: list[object] = [CALL, FOLD] if view.to_call else [CALL]
    if view.min_raise_to:
        total = max(view.bets) + (view.pot + view.to_call) // 2
        moves.append(raise_to(min(max(total, view.min_raise_to), view.max_raise_to)))
    return moves


class Node:
    """What one seat has tried in the states that it cannot tell apart."""

    def __init__(self, view: Any) -> None:
        self.moves = candidates(view)
        self.visits, self.totals = [0] * len(self.moves), [0.0] * len(self.moves)

    def choose(self) -> int:
        if 0 in self.visits:
            return self.visits.index(0)
        spread = math.log(sum(self.visits))
        bounds = [self.totals[at] / n + math.sqrt(spread / n) for at, n in enumerate(self.visits)]
        return bounds.index(max(bounds))


class TreeSearch(Strategy):
    """Samples a deal, walks down the tree, adds a node, and lets the cards decide the rest."""

    deals: int = 200

    def bid(self, view: BidView) -> object:
        belief = core.Belief(view, core.Habits(), self.rng)
        return self.search(lambda: belief.sample_state(self.rng), stake=1)

    def bet(self, view: core.BetView) -> object:
        """For Hold'em. Each raise of a rival's gives it one more hole to keep the best of."""
        rival, known = view.opponents[0], view.hand + view.board
        raises = sum(one.kind in ("bet", "raise") for one in view.history if one.seat == rival)
        deck = [card for card in DECK if card not in known]

        def sample() -> State:
            holes = [self.rng.sample(deck, 2) for _ in range(1 + raises)]
            best = max(holes, key=lambda hole: core.rank_cards([*hole, *view.board]))
            return view.sample_state(self.rng, hands={rival: best})

        return self.search(sample, stake=view.pot)

    def search(self, sample: Callable[[], State], stake: float) -> object:
        tree: dict[Hashable, Node] = {}
        for _ in range(self.deals):
            self.walk(sample(), tree, stake)
        root = tree[sample().key()]
        return root.moves[root.visits.index(max(root.visits))]

    def walk(self, state: State, tree: dict[Hashable, Node], stake: float) -> None:
        path, is_new = [], False
        while state.seat is not None and not is_new:
            if is_new := (key := state.key()) not in tree:
                tree[key] = Node(state.view())
            path.append((tree[key], choice := tree[key].choose(), state.seat))
            state.apply(tree[key].moves[choice])
        while state.seat is not None:  # The first candidate challenges or calls.
            state.apply(candidates(state.view())[0])
        for node, choice, seat in path:
            node.visits[choice] += 1
            node.totals[choice] += state.returns[seat] / stake
