"""Weighs one line of advice, from the same blocks played without it and with it."""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from commune.core.arena.results.leaks import Proposal
from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.intervals.student import critical_value
from commune.core.ratings.luck.weights import ridge
from commune.core.ratings.results.finishes import Floats

NET, HANDS, LUCK = 0, 1, slice(2, None)  # The columns of a block's row.
ONE_ERROR = 0.32  # The miss rate of an interval that reaches one standard error.
CONVINCING = 2.5  # About the standard errors that the last stage asks of a gain.
GUESS_COUNTS = 1 / 3  # The most that a proposal's inexact estimate counts for, beside play.


class Paired(NamedTuple):
    before: Floats
    after: Floats

    def luck_weights(self) -> Floats:
        """Where the advice changes a hand, the cards that then come decide much of its gain."""
        change = self.after - self.before
        return ridge(change[:, LUCK], change[:, NET], np.arange(len(change)))

    def gain(self, weights: Floats, miss_rate: float) -> Estimate:
        """The rise in net per hand. Luck averages zero, so weights from other blocks add no bias.

        Only the blocks that came out differently tell of its spread, so they give the freedom.
        """
        rates, influences = [], []
        for rows in self:
            nets, hands = rows[:, NET] - rows[:, LUCK] @ weights, rows[:, HANDS]
            rates.append(float(nets.sum() / hands.sum()))
            influences.append((nets - rates[-1] * hands) / hands.sum())
        changed = int((self.before != self.after)[:, : LUCK.start].any(axis=1).sum())
        gain, blocks = rates[1] - rates[0], len(self.before)
        if changed < 2:
            return Estimate(gain, None, None)
        variance = np.square(influences[1] - influences[0]).sum() * blocks / (blocks - 1)
        reach = critical_value(changed - 1, miss_rate) * math.sqrt(variance)
        return Estimate(gain, gain - reach, gain + reach)

    def promise(self, proposal: Proposal, final_blocks: float) -> float:
        """The likely gain, times the chance that so many fresh blocks confirm it.

        A rare leak shows little in a short stage, so the run's own hands count too.
        """
        played, blocks = self.gain(self.luck_weights(), ONE_ERROR), len(self.before)
        trust = proposal.blocks / (proposal.blocks + blocks)
        trust = trust if proposal.is_exact else min(trust, GUESS_COUNTS)
        gain = trust * proposal.gain + (1 - trust) * played.value
        if played.low is None:
            return gain / 2
        error = (played.value - played.low) * math.sqrt(blocks / final_blocks)
        doubt = math.hypot(error, (played.value - played.low) * math.sqrt(1 - trust))
        return gain * NormalDist().cdf((gain - CONVINCING * error) / doubt) if doubt else gain
