"""What a sample of one variant's blocks teaches about the luck in any other block."""

import attrs
import numpy as np

from commune.core.ratings.luck.tables import STRATEGY_BITS, HandTables
from commune.core.ratings.luck.weights import Results, Weights
from commune.core.ratings.results.finishes import Finishes, Floats, Integers
from commune.core.ratings.results.pairings import pair_up

HOPELESS = 0.05  # A strategy that wins anything in a smaller share of its blocks.


class _Blocks:
    """Some blocks' results, beside the mean terms of each member's seats."""

    def __init__(self, finishes: Finishes, hand_term: Floats) -> None:
        assert finishes.luck is not None
        self.pairings = pairings = pair_up(finishes, int(finishes.strategies.max()) + 1)
        self.seats = pairings.by_member(np.ones(finishes.places.shape))
        by_term = [*finishes.luck.terms.transpose(2, 0, 1), hand_term]
        self._terms = np.stack([self._mean(term) for term in by_term], axis=2)
        self._chips = self._mean(finishes.chips.astype(np.float64))
        is_there = self.seats > 0
        self.members = np.nonzero(is_there)
        self.pairs = np.nonzero(np.triu(is_there[:, :, None] & is_there[:, None, :], 1))

    def _mean(self, per_seat: Floats) -> Floats:
        return self.pairings.by_member(per_seat) / np.maximum(self.seats, 1)

    def leave_out_the_hopeless(self) -> None:
        """A lead over one is the rival's luck alone, and half of it would blur a steady result."""
        members = self.pairings.members
        has_won = self.pairings.wins.sum(axis=2)[self.members] > 0
        blocks = np.bincount(members[self.members], minlength=members.max() + 1)
        won = np.bincount(members[self.members], has_won, minlength=len(blocks))
        has_hope = (won >= HOPELESS * blocks)[members]
        block, one, other = self.pairs
        if (kept := has_hope[block, one] & has_hope[block, other]).any():
            self.pairs = block[kept], one[kept], other[kept]

    def leads(self) -> Results:
        """For each two members, the first's wins less its losses, for each time that they met."""
        block, one, other = self.pairs
        wins, games = self.pairings.wins, self.pairings.finishes.block_lengths()[block]
        meetings = self.seats[block, one] * self.seats[block, other] / games
        return self._between(self.pairs, (wins[self.pairs] - wins[block, other, one]) / meetings)

    def duel(self) -> Results:
        """Strategy 0's mean chips less those of strategy 1. Both play in every block."""
        block = np.arange(len(self.seats))
        return self._between(
            (block, block * 0, block * 0 + 1), self._chips[:, 0] - self._chips[:, 1]
        )

    def _between(self, pairs: tuple[Integers, ...], values: Floats) -> Results:
        block, one, other = pairs
        members = self.pairings.members
        return Results(
            block=self.pairings.numbers[block],
            series=members[block, one] << STRATEGY_BITS | members[block, other],
            values=values,
            own=self._terms[block, one],
            rivals=self._terms[block, other],
            is_bounded=True,
        )

    def chips(self) -> Results:
        """Each member's chips for a seat."""
        sums = self._terms * self.seats[:, :, None]
        other_seats = np.maximum(self.seats.sum(axis=1, keepdims=True) - self.seats, 1)
        rivals = (sums.sum(axis=1, keepdims=True) - sums) / other_seats[:, :, None]
        return Results(
            block=self.pairings.numbers[self.members[0]],
            series=self.pairings.members[self.members],
            values=self._chips[self.members],
            own=self._terms[self.members],
            rivals=rivals[self.members],
            is_bounded=False,
        )


class RatingModel:
    """Of the luck in each pair's wins, and in each strategy's chips."""

    def __init__(self, sample: Finishes) -> None:
        self._tables = HandTables(sample)
        blocks = _Blocks(sample, self._tables.sample_term)
        blocks.leave_out_the_hopeless()
        self._leads = Weights(blocks.leads())
        self._chips = Weights(blocks.chips()) if sample.chips.any() else None

    def adjust(self, finishes: Finishes) -> Finishes:
        """The same games without their luck. None of them may share a deal with the sample."""
        blocks = _Blocks(finishes, self._tables.term(finishes))
        cells, width = blocks.pairings.cells, blocks.seats.shape[1]
        leads = np.zeros_like(blocks.pairings.wins)
        leads[blocks.pairs] = self._leads.luck(blocks.leads())
        # Half of a lead is a win gained, and half a loss saved.
        windfalls = (leads - leads.swapaxes(1, 2)).reshape(-1, width) / 2
        return attrs.evolve(
            finishes,
            chips=finishes.chips - self._chip_luck(blocks).ravel()[cells],
            luck=None,
            windfalls=windfalls[cells[:, :, None], cells[:, None, :] % width],
        )

    def _chip_luck(self, blocks: _Blocks) -> Floats:
        """[block, member]. It sums to zero, the wildest strategies taking most of any excess."""
        luck, variances = np.zeros((2, *blocks.seats.shape))
        if self._chips is not None:
            results = blocks.chips()
            luck[blocks.members] = self._chips.luck(results)
            variances[blocks.members] = self._chips.variances(results)
        excess, whole = ((blocks.seats * one).sum(axis=1)[:, None] for one in (luck, variances))
        balanced: Floats = luck - excess * variances / np.where(whole > 0, whole, 1)
        return balanced


class DuelModel:
    """Of the luck in strategy 0's lead over strategy 1, where `chips` holds each seat's score."""

    def __init__(self, sample: Finishes) -> None:
        self._tables = HandTables(sample)
        results = _Blocks(sample, self._tables.sample_term).duel()
        self._weights = Weights(results)
        self.largest_luck = float(np.abs(self._weights.luck(results)).max())

    def luck(self, finishes: Finishes) -> Floats:
        """By block."""
        return self._weights.luck(_Blocks(finishes, self._tables.term(finishes)).duel())
