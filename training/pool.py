"""Plays a batch of Commune or Liars Cards hands against itself, and finds the policy's gradient.

No challenge is played out: its result is known, so it is counted at its chance, and the bidding
goes on under a lower weight. Each move is valued by the chance that its maker loses the hand.
"""

import numpy as np

from commune.strategies.expert.network import Array, Layers
from commune.strategies.expert.pool.bidding import KINDS, OUTPUTS, RANKS, SECOND_OUTPUT, Bidding
from training.learner import Learner, draw, fresh_layers, logistic, softmax, towards
from training.pool_deals import Deals, Table

WIDTH = 48
SEATS_PER_BATCH = 1280
FEWEST_HANDS = 6  # A turn with fewer hands left is not worth playing.
CURIOSITY = 0.06  # The share of the leads that are drawn from a much flatter policy.


def first_layers(rng: np.random.Generator) -> Layers:
    table = Table("commune", 2)
    deals = Deals(table, 1, rng)
    bidding, counts = Bidding(table.ladder, deals.sizes), deals.counts[0]
    setting = bidding.setting(counts, deals.trust[0], deals.trusted[0])
    return fresh_layers(rng, bidding.items(counts).shape[-1], setting.shape[-1], OUTPUTS, WIDTH)


class Turn:
    """One seat's move in each of the hands that are still being played."""

    def __init__(self, learner: Learner, deals: Deals, bidding: Bidding, hands: Array) -> None:
        self._learner, self._deals, self._ladder = learner, deals, bidding.ladder
        self._hands, self._cases = hands, np.arange(len(hands))
        seat, last = self._seat, self._last = bidding.seat, bidding.recent[0]
        counts = deals.counts[seat][:, hands]
        self._items = bidding.items(counts)
        self._setting = bidding.setting(
            counts, deals.trust[seat, hands], deals.trusted[seat, hands]
        )
        self._seen = learner.activate(self._items, self._setting)
        self._is_true = deals.truths[hands, last]
        highest = deals.truths.shape[1] - 2 - deals.truths[hands, -2::-1].argmax(axis=1)
        # The estimate of a raise's risk may use what the seat cannot see, since no move does.
        self._estimate = 1 + self._is_true + 2 * (highest > last)
        self._risk = 0.5 + self._seen.verdicts[self._cases, self._estimate]

    def play(self, weights: Array, rng: np.random.Generator) -> tuple[Array, Array, Array]:
        """The cases that go on, with their bids and their new weights."""
        deals, last = self._deals, self._last
        bids = self._raises(rng)
        self._challenge = logistic(self._seen.verdicts[:, 0])
        simple = np.flatnonzero(deals.is_simple[self._seat, self._hands])
        moves = deals.simple_moves(self._seat, self._hands[simple], last[simple])
        self._challenge[simple], bids[simple], self._ratio[simple] = *moves, 1
        self._challenge[last < 0] = 0
        self._challenge[last == len(self._ladder.bids) - 1] = 1
        self._weights = weights.copy()
        self._weights[simple] = 0
        raising = 1 - self._challenge
        self._followed = np.clip(1.5 * raising, 0.04, 1)
        goes_on = (rng.random(len(last)) < self._followed) & (last < len(self._ladder.bids) - 1)
        goes_on[simple] &= raising[simple] > 0
        self._on = on = np.flatnonzero(goes_on & (goes_on.sum() >= FEWEST_HANDS))
        # Moves that the policy would hardly make keep some weight, so that it learns the replies.
        reach = np.maximum(raising, 0.01) / self._followed * np.maximum(self._ratio, 0.3)
        return on, bids[on], (weights * reach)[on]

    def _raises(self, rng: np.random.Generator) -> Array:
        ladder, scores, last = self._ladder, self._seen.scores, self._last[:, None]
        by_lead = scores[..., :KINDS].transpose(1, 0, 2).reshape(len(last), -1)
        self._leading, self._lead_entropy = softmax(by_lead, ladder.tops > last)
        flat = np.sqrt(np.sqrt(self._leading))
        flat *= CURIOSITY / (flat.sum(axis=1, keepdims=True) + 1e-20)
        tried = (1 - CURIOSITY) * self._leading + flat
        self._leads = draw(tried, rng)
        chosen = self._cases, self._leads
        self._ratio = self._leading[chosen] / (tried[chosen] + 1e-20)
        self._outputs = SECOND_OUTPUT[self._leads % KINDS]
        bids = ladder.by_lead[self._leads]
        by_second = scores[:, self._cases, self._outputs].T
        self._seconding, self._second_entropy = softmax(by_second, bids > last)
        self._seconds = draw(self._seconding, rng)
        places: Array = bids[self._cases, self._seconds]
        return places

    def review(self, later: Array, temperature: float) -> Array:
        """Learns from each seat's chance of losing after this turn, and returns it from before."""
        seat, seats = self._seat, len(later)
        raised = np.tile((1 - self._risk) / (seats - 1), (seats, 1))
        raised[seat] = self._risk
        surprise = np.zeros_like(raised)
        surprise[:, self._on] = (later - raised[:, self._on]) / self._followed[self._on]
        raised += surprise * self._ratio
        self._learn(-surprise[seat] * self._followed, raised[seat] - self._is_true, temperature)
        losing: Array = raised * (1 - self._challenge)
        losing[seat] += self._challenge * self._is_true
        losing[seat - 1] += self._challenge * ~self._is_true
        return losing

    def _learn(self, raise_gain: Array, challenge_gain: Array, temperature: float) -> None:
        cases, weights, seen = self._cases, self._weights, self._seen
        # Between no correction for curiosity and the full one, so that a rare move can recover.
        gain = weights * raise_gain * np.sqrt(self._ratio)
        warmth = (temperature * weights * self._followed).astype(np.float32)[:, None]
        leads = towards(self._leads, self._leading, gain) + warmth * self._lead_entropy
        seconds = towards(self._seconds, self._seconding, gain) + warmth * self._second_entropy
        scores, verdicts = np.zeros_like(seen.scores), np.zeros_like(seen.verdicts)
        scores[..., :KINDS] = leads.reshape(-1, RANKS, KINDS).transpose(1, 0, 2)
        scores[:, cases, self._outputs] = seconds.T
        doubt = self._challenge * (1 - self._challenge)
        verdicts[:, 0] = weights * doubt * (challenge_gain - temperature * seen.verdicts[:, 0])
        verdicts[cases, self._estimate] = -0.5 * weights * raise_gain * self._ratio
        self._learner.learn(self._items, self._setting, seen, scores, verdicts)


def play_batch(
    learner: Learner, table: Table, temperature: float, rng: np.random.Generator
) -> Array:
    """Adds to the learner's slopes. Returns each seat's chance of losing, by hand."""
    hands = np.arange(SEATS_PER_BATCH // table.seats)
    deals = Deals(table, len(hands), rng)
    bidding, weights, turns = Bidding(table.ladder, deals.sizes), np.ones(len(hands)), []
    while len(hands):
        turns.append(Turn(learner, deals, bidding, hands))
        on, bids, weights = turns[-1].play(weights, rng)
        hands = hands[on]
        bidding.keep(on)
        bidding.add(bids)
    losing = np.zeros((table.seats, 0), np.float32)
    for turn in reversed(turns):
        losing = turn.review(losing, temperature * 2 / table.seats)
    return losing
