"""The betting so far and the moves on offer, as numbers.

Everything here takes many decisions at once, so that training and play share it. It keeps to
sums, ratios and roots, which round alike on every machine.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from commune.core import BOTH, HIGH, LOW, BetView, DeclareView
from commune.strategies.expert.network import Array

# The moves: fold, call, a raise for each of SIZES, the greatest raise, and the declares.
SIZES = np.array([0, 0.33, 0.6, 1, 1.75])  # Of the pot after a call.
FOLDING, CALLING, RAISING = 0, 1, 2
DECLARING = RAISING + len(SIZES) + 1
DECLARES = (HIGH, LOW, BOTH)
MOVES = DECLARING + len(DECLARES)
NEARLY = 0.7  # A raise that adds more than this part of the greatest is not offered beside it.

# The columns of a seat. ORDER counts from the button's left, and DEAD is a part of its hole.
IS_IN, ORDER, DEAD, GOES_HIGH, GOES_LOW, STACK, BET, PAID, DEEDS = range(9)
# From DEEDS on come its checks, calls, raises and the raises' sizes: for this round, for each of
# the last two, and for all before those.
AGES, KINDS = 4, 4
COLUMNS = DEEDS + AGES * KINDS
GRAIN = 32  # A size is a whole number of these parts of the pot that it makes.
DEED_SCALES = np.tile(np.array([1, 0.7, 0.7, 2 / GRAIN], np.float32), AGES)
THREATS = np.outer([4, 3, 2, 1], [-1, 4, 16, 1]).astype(np.float32).ravel()
SHOWN_RIVALS = 2  # The most threatening are described one by one, and all of them in sum.


class Spots(NamedTuple):
    """Each array has a row for each decision. At a declare, the three prices are 0."""

    seats: Array  # By seat and column.
    seat: Array
    is_declare: Array
    to_call: Array
    least: Array  # The totals that a raise may name, or 0.
    most: Array
    unit: Array  # The big blind, or else the ante.
    limit: Array  # The most that a raise adds in a late round, or 0 for pot limit, or -1 for none.


class Situation(NamedTuple):
    inputs: Array
    legal: Array  # By move.
    totals: Array  # By size of raise.
    pot: Array  # What the seat can win, if it calls.
    depth: Array  # What it can still lose after that.
    rivals: Array  # The seats, the most threatening first and those that are out last.


def deeds(chips: Array, is_raise: Array, pot: Array) -> Array:
    """By action and kind, given the chips that it added to the pot."""
    size = np.floor(GRAIN * chips / (chips + pot))
    return np.array([chips == 0, (chips > 0) & ~is_raise, is_raise, size * is_raise]).T


def limit_of(view: BetView | DeclareView) -> int:
    return view.stakes.late_max_bet or -(view.rules.limit.value == "none")


def spot_of(view: BetView | DeclareView) -> Spots:
    count, hole, live, button = view.seats, view.rules.hole, view.in_hand, view.button
    seats, declares = np.zeros((count, COLUMNS), np.float32), view.declares
    columns: list[Sequence[float]] = [
        [seat in live for seat in range(count)],
        [(seat - button - 1) % count for seat in range(count)],
        [len(cards) / hole for cards in view.dead_cards],
        [side is HIGH or side is BOTH for side in declares],
        [side is LOW or side is BOTH for side in declares],
        view.stacks,
        view.bets,
        [before - now for before, now in zip(view.starting_stacks, view.stacks, strict=True)],
    ]
    seats[:, :DEEDS] = np.array(columns).T
    pot, moves = 0, []
    for round, seat, kind, chips, _ in view.history:
        if kind in ("check", "call", "bet", "raise"):
            age = min(view.round - round, AGES - 1)
            moves.append((seat, DEEDS + age * KINDS, chips, kind in ("bet", "raise"), pot))
        pot += chips
    if moves:
        who, column, added, raised, pots = np.array(moves).T
        places = who[:, None], column[:, None] + np.arange(KINDS)
        np.add.at(seats, places, deeds(added, raised > 0, pots).astype(np.float32))
    prices, is_declare = (0, 0, 0), np.array([isinstance(view, DeclareView)])
    if isinstance(view, BetView):
        prices = (view.to_call, view.min_raise_to or 0, view.max_raise_to or 0)
    numbers = np.array([[*prices, view.stakes.unit, limit_of(view)]]).T
    return Spots(seats[None], np.array([view.seat]), is_declare, *numbers)


def size_up(spots: Spots, cards: Array) -> Situation:
    """`cards` has a row from `describe_cards` for each decision."""
    seats, rows = spots.seats, np.arange(len(spots.seat))
    me = seats[rows, spots.seat]
    is_rival = seats[:, :, IS_IN].copy()
    is_rival[rows, spots.seat] = 0
    chips = seats[:, :, STACK] + seats[:, :, BET]
    reach = np.minimum(me[:, STACK] + me[:, BET], (chips * is_rival).max(axis=1))
    called = me[:, BET] + spots.to_call
    at_stake = np.minimum(seats[:, :, PAID], (me[:, PAID] + me[:, STACK])[:, None])
    pot = at_stake.sum(axis=1, dtype=np.float64) + spots.to_call
    depth = np.maximum(reach - called, 0)

    is_later = seats[:, :, ORDER] > me[:, ORDER, None]
    same_side = (seats[:, :, GOES_HIGH:STACK] * me[:, None, GOES_HIGH:STACK]).sum(axis=2)
    threat = seats[:, :, DEEDS:] @ THREATS + 1000 * same_side + seats[:, :, ORDER] / 32
    rivals = np.argsort(np.where(is_rival, -threat, np.inf), axis=1, kind="stable")
    marks = np.stack([is_rival, is_later, seats[:, :, STACK] == 0], axis=2)
    shown = np.concatenate([spots.seat[:, None], rivals[:, :SHOWN_RIVALS]], axis=1)
    each = _describe_seats(seats[rows[:, None], shown], marks[rows[:, None], shown], reach, pot)
    each[:, 1:] *= each[:, 1:, :1]

    totals, legal = _menu(spots, called, reach, pot)
    inputs = [
        cards,
        _describe_prices(spots, called, pot, depth),
        _describe_field(seats, marks, is_rival),
        each.reshape(len(rows), -1),
    ]
    return Situation(np.concatenate(inputs, axis=1), legal, totals, pot, depth, rivals)


def _describe_seats(seats: Array, marks: Array, reach: Array, pot: Array) -> Array:
    pot = pot.astype(np.float32)[:, None]
    behind = np.maximum(np.minimum(seats[:, :, STACK], reach[:, None] - seats[:, :, BET]), 0)
    chips = [behind / (behind + pot), *[np.minimum(seats[:, :, at] / pot, 1) for at in (BET, PAID)]]
    done = np.minimum(seats[:, :, DEEDS:] * DEED_SCALES, 3)
    return np.concatenate([marks, seats[:, :, DEAD:STACK], np.stack(chips, axis=2), done], axis=2)


def _describe_field(seats: Array, marks: Array, is_rival: Array) -> Array:
    """All the rivals together. Past the largest table of training, more make no difference."""
    parts = [marks, seats[:, :, GOES_HIGH:STACK], seats[:, :, DEEDS : DEEDS + 2 * KINDS]]
    sums = (is_rival[:, None, :] @ np.concatenate(parts, axis=2))[:, 0]
    sums[:, -2 * KINDS :] *= DEED_SCALES[: 2 * KINDS]
    counts = [sums[:, :1] == np.arange(1, 4), sums[:, 1:2] == np.arange(2)]
    is_duel = (seats[:, :, STACK] + seats[:, :, PAID] > 0).sum(axis=1, keepdims=True) == 2
    return np.concatenate([np.minimum(sums, 7) / 3, *counts, is_duel], axis=1)


def _describe_prices(spots: Spots, called: Array, pot: Array, depth: Array) -> Array:
    price, unit, limit = spots.to_call / pot, spots.unit, np.maximum(spots.limit, 0)
    room = np.maximum(spots.most - called, 0)
    prices = [
        np.ones(len(pot)),
        spots.is_declare,
        price > 0,
        2 * price,
        np.sqrt(2 * price),
        np.maximum(10 * price - 4, 0),
        *[depth / (depth + times * pot) for times in (1, 5, 30)],
        *[pot / (pot + times * unit) for times in (3, 12, 60)],
        room > 0,
        room / (room + pot),
        spots.limit < 0,
        spots.limit == 0,
        np.sqrt(limit / (limit + pot)),
        (spots.least == spots.most) & (room > 0),
    ]
    return np.array(prices, np.float32).T


def _menu(spots: Spots, called: Array, reach: Array, pot: Array) -> tuple[Array, Array]:
    least, called = spots.least[:, None], called[:, None]
    most = np.clip(np.ceil(reach).astype(np.int64), spots.least, spots.most)[:, None]
    totals = np.clip(np.rint(called + SIZES * pot[:, None]).astype(np.int64), least, most)
    may_raise, is_bet = most > 0, ~spots.is_declare[:, None]
    is_apart = ((totals > least) | (SIZES == 0)) & (totals - called < NEARLY * (most - called))
    legal = [spots.to_call[:, None] > 0, is_bet, is_apart & may_raise, may_raise, *[~is_bet] * 3]
    return np.concatenate([totals, most], axis=1), np.concatenate(legal, axis=1)
