"""Plays a trained network under the rules that it learnt, and as `shark` does under any others."""

from functools import cache
from typing import Annotated, Any

import numpy as np
from attrs import evolve

from commune.core import CHALLENGE, BidView, Range, load_variant, preloaded
from commune.strategies.expert.network import Network, challenges, pick
from commune.strategies.expert.pool.bidding import KINDS, SECOND_OUTPUT, Bidding, Ladder
from commune.strategies.shark.pool import PoolShark

# The most seats still in that it was trained for.
TRAINED = {"commune": 6, "liars-cards": 3, "liars-five-first": 3, "liars-twos-wild": 3}


@cache
def _trained_as(rules: Any) -> str | None:
    """The variant that has those very rules, whatever they are called."""
    for name in TRAINED:
        known = load_variant(name)
        if evolve(rules, name=name, title=known.title, max_players=known.max_players) == known:
            return name
    return None


class PoolExpert(PoolShark):
    # How far it counts on a rival's playing by the bare odds. More gains from those who do, and
    # lays it open to those who do not.
    naivety: Annotated[float, Range(0, 0.5)] = 0.25
    liars_naivety: Annotated[float, Range(0, 0.5)] = 0.5  # The same, in Liars Cards.

    @preloaded
    def _pool_network(self) -> Network:
        return Network("pool")

    @preloaded
    def _ladders(self) -> dict[str, Ladder]:
        return {name: Ladder(load_variant(name)) for name in TRAINED}

    def bid(self, view: BidView) -> object:
        counts, name = view.card_counts, _trained_as(view.rules)
        sizes = [size for size in counts[view.opener :] + counts[: view.opener] if size]
        if name is None or len(sizes) > TRAINED[name]:
            return super().bid(view)
        ladder = self._ladders[name]
        places = [ladder.places.get(turn.move, -1) for turn in view.history]  # type: ignore[arg-type]
        if -1 in places or view.last_bid is ladder.bids[-1]:  # It never names a suit.
            return super().bid(view)
        bidding = Bidding(ladder, np.array(sizes)[:, None])
        for place in places:
            bidding.add(np.array([place]))
        own, last = ladder.count(view.hand)[:, None], bidding.recent[0, 0]
        naivety = self.naivety if name == "commune" else self.liars_naivety
        setting = bidding.setting(own, np.array([naivety]), np.zeros(1))
        scores, challenge = self._pool_network.judge(bidding.items(own), setting)
        if places and challenges(challenge, self.rng):
            return CHALLENGE
        leads = np.flatnonzero(ladder.tops > last)
        lead = leads[pick(scores[:, :KINDS].ravel()[leads], self.rng)]
        seconds = np.flatnonzero(ladder.by_lead[lead] > last)
        second = seconds[pick(scores[seconds, SECOND_OUTPUT[lead % KINDS]], self.rng)]
        return ladder.bids[ladder.by_lead[lead, second]]
