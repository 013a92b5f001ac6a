"""Simulated tournaments whose true ratings are known."""

import attrs
import numpy as np

from commune.core.ratings.finishes import Finishes, Luck
from commune.core.ratings.scale import ELO_PER_LOGIT


def tournament(rng, elos, *, seats, blocks, variant=0, seat_luck=0.0, repeats=0.0):
    """Duplicate blocks of rotations, in which every pair finishes exactly as its Elo predicts.

    A performance is a strength plus Gumbel noise. With chance `seat_luck` a block's noise belongs
    to the seats, as good cards do; with chance `repeats` it belongs to the strategies, so that
    all the block's games end alike. Otherwise its games are independent.
    """
    strengths = np.asarray(elos) / ELO_PER_LOGIT
    tables = rng.random((blocks, len(strengths))).argsort(axis=1)
    tables = np.tile(tables, seats)[:, :seats]  # copies fill the seats of a small field
    turns = (np.arange(seats)[:, None] + np.arange(seats)) % seats
    noise = rng.gumbel(size=(blocks, seats, seats))
    kind = rng.random((blocks, 1, 1))
    noise = np.where(kind < seat_luck, noise[:, :1], noise)
    noise = np.where(kind > 1 - repeats, noise[:, 0][:, turns], noise)
    strategies = tables[:, turns].reshape(-1, seats)
    performance = strengths[strategies] + noise.reshape(-1, seats)
    places = 1 + (performance[:, None, :] > performance[:, :, None]).sum(axis=2)
    chips = 100 * (performance - performance.mean(axis=1, keepdims=True))
    return Finishes(variant, np.repeat(np.arange(blocks), seats), strategies, places, chips)


def with_terms(rng, finishes, elos, *, blur):
    """Adds luck terms to a `tournament`: each seat's noise, blurred, and five that mean nothing."""
    strengths = np.asarray(elos)[finishes.strategies] / ELO_PER_LOGIT
    terms = rng.normal(size=(*strengths.shape, 6))
    noise = finishes.chips / 100 - strengths + strengths.mean(axis=1, keepdims=True)
    terms[:, :, 0] = (noise + blur * terms[:, :, 0]) / max(blur, 1)
    state, seats, cells = (np.zeros((len(terms), 0, *more), int) for more in ([], [2], [0]))
    return attrs.evolve(finishes, luck=Luck(terms, state, seats, state > 0, cells, cells / 1))
