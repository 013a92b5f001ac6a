"""Deals batches of Commune and Liars Cards hands, and seats simple rivals in some of them."""

import random
from functools import cache

import numpy as np

from commune.core import load_variant
from commune.core.bluff.exploit.abstraction import Abstraction, Outlook
from commune.strategies.expert.network import Array
from commune.strategies.expert.pool.bidding import RANKS, WILD, Ladder
from commune.strategies.odds.pool import TIES, PoolOdds

TRUSTS = np.array([0, 0, 0, 0, 0.125, 0.25, 0.375, 0.5], np.float32)
GAMES = 2000  # Of coin tosses, to find how many cards the seats tend to hold.


@cache
def _game(variant: str) -> Abstraction:
    return Abstraction(load_variant(variant))


@cache
def _odds_by_fit(variant: str, size: int, unseen: int) -> Array:
    outlook = Outlook(_game(variant), _game(variant).hands(size), unseen)
    odds: Array = outlook.odds[outlook.grades].astype(np.float32)
    return odds


class Table:
    """One variant with so many seats still in."""

    def __init__(self, variant: str, seats: int) -> None:
        self.variant, self.seats, self.ladder = variant, seats, Ladder(load_variant(variant))
        self.deck = np.array(
            [self.ladder.count([card]).argmax() for card in self.ladder.rules.deck]
        )
        rng = random.Random(seats)
        self.sizes = np.array([sizes for _ in range(GAMES) for sizes in self._game_sizes(rng)])
        self._steps = _steps(self.ladder.needs)

    def _game_sizes(self, rng: random.Random) -> list[list[int]]:
        """The cards held in each hand at this table size, from the opener on."""
        rules, found = self.ladder.rules, []
        lives = [rules.starting_lives] * (self.seats + rng.choice([0, 0, 0, 1, 2]))
        while len(lives) >= self.seats:
            if len(lives) == self.seats:
                found.append([rules.cards_with(left) for left in lives])
            loser = rng.randrange(len(lives))
            lives[loser] -= 1
            opener = loser if rules.opener == "loser" else 1
            lives = [left for left in lives[opener:] + lives[:opener] if left]
        return found

    def truths(self, pool: Array) -> Array:
        """By hand and bid, given the pool's counts by rank and hand."""
        missing = self.ladder.needs.sum(axis=0) - _steps(pool[:RANKS]).T @ self._steps
        truths: Array = missing <= pool[WILD][:, None]
        return truths

    def odds(self, counts: Array, size: int, unseen: int) -> Array:
        """Of every bid, for one hand."""
        hands = _game(self.variant).hands(size)
        fits = hands.fits[:, hands.index(counts.astype(np.int32))]
        odds: Array = _odds_by_fit(self.variant, size, unseen)[fits]
        return odds


def _steps(counts: Array) -> Array:
    """A row for each rank's first card, its second and so on, so that a product counts matches."""
    steps = counts > np.arange(4, dtype=np.float32)[:, None, None]
    return steps.reshape(4 * RANKS, -1).astype(np.float32)


class Deals:
    """Arrays by seat and hand, unless they say otherwise.

    In some hands a seat is told a chance, `trust`, that its rivals are simple: they play as `odds`
    does, under any settings. Heads-up, a rival that is not simple is told that chance too, and
    learns to take advantage of it. So the trusting seat gains from simple play only as far as
    that is safe.
    """

    def __init__(self, table: Table, hands: int, rng: np.random.Generator) -> None:
        self.sizes = table.sizes[rng.integers(len(table.sizes), size=hands)].T
        self.counts = self._dealt(table, rng)  # By seat, rank and hand.
        self.truths = table.truths(self.counts.sum(axis=0))  # By hand and bid.
        chance = rng.choice(TRUSTS, hands)
        trusts = np.arange(table.seats)[:, None] == rng.integers(table.seats, size=hands)
        self.is_simple = ~trusts & (rng.random(self.sizes.shape) < chance)
        trusts |= table.seats > 2
        self.trust, self.trusted = chance * trusts, chance * ~trusts
        self._seat_simple_rivals(table, rng)

    def _dealt(self, table: Table, rng: np.random.Generator) -> Array:
        seats, hands = self.sizes.shape
        cards = table.deck[rng.random((hands, len(table.deck)), np.float32).argsort(axis=1)]
        counts = np.zeros((seats, RANKS + 1, hands), np.float32)
        for seat, card in np.ndindex(seats, self.sizes.max()):
            counts[seat, cards[:, card * seats + seat], np.arange(hands)] += card < self.sizes[seat]
        return counts

    def _seat_simple_rivals(self, table: Table, rng: np.random.Generator) -> None:
        places, pools = np.argwhere(self.is_simple).tolist(), self.sizes.sum(axis=0).tolist()
        self._rows = np.cumsum(self.is_simple).reshape(self.sizes.shape) - 1
        self._odds = np.zeros((len(places), len(table.ladder.bids) + 1), np.float32)
        for row, (seat, hand) in enumerate(places):
            size = int(self.sizes[seat, hand])
            self._odds[row] = table.odds(self.counts[seat, :, hand], size, pools[hand] - size)
        is_varied = rng.random(len(places)) < 0.4
        self._jumps = ~is_varied | (rng.random(len(places)) < 0.5)
        self._doubt = PoolOdds.doubt + is_varied * rng.uniform(0, 0.6, len(places))

    def simple_moves(self, seat: int, hands: Array, last: Array) -> tuple[Array, Array]:
        """Whether the simple rivals in those hands challenge, and what they would bid if not."""
        rows = self._rows[seat, hands]
        odds, places = self._odds[rows], np.arange(self._odds.shape[1])
        urge = (1 - odds[np.arange(len(rows)), last]) * (1 - PoolOdds.trust) + self._doubt[rows]
        odds[places <= last[:, None]] = odds[:, -1] = -1
        best = odds.max(axis=1)
        ties = np.cumsum(odds == best[:, None], axis=1, dtype=np.int16)
        wanted = np.where(self._jumps[rows], np.minimum(ties[:, -1], TIES), 1)
        return urge > best, (ties >= wanted[:, None]).argmax(axis=1)
