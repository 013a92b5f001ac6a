"""Self-play: a policy that sees one seat's view, and a critic that also sees the rivals' cards.

The critic values every move, and the policy climbs those values. A pull towards an even choice
makes self-play settle near an equilibrium, where it would otherwise circle round one.
"""

from typing import NamedTuple

import numpy as np

from commune.strategies.champion.betting import (
    BET,
    DECLARING,
    FOLDING,
    GOES_HIGH,
    GOES_LOW,
    IS_IN,
    MOVES,
    PAID,
    RAISING,
    Situation,
    Spots,
    size_up,
)
from commune.strategies.expert.network import Array
from training.champion.deals import SEATS, Stock
from training.champion.network import Network
from training.champion.tables import Room
from training.learner import draw, softmax

STRENGTHS = [0, 3, 6, 1, 2]  # Of the cards' numbers: the share against each range; high; low.
SECRETS = 3 * len(STRENGTHS) + 6
# Some seats play a hand carelessly, so that all learn to answer what good play never does.
CARELESS = 0.08
TRUST = 0.7  # In what the hand went on to win, against the critic's word for it.
FLOOR = 0.05  # Of the temperature: a second pull, which lets no move's chance sink out of reach.
# The temperature is a part of the pot, but a smaller part of a greater one. Otherwise a seat
# calls all-ins so loosely that the best play against it is to shove.
SMALL_POT, COOLING = 3, 0.45
BATCH = 3072


class Decisions(NamedTuple):
    """Each array has a row for each decision. Values are chips from now on, as a part of `pot`."""

    inputs: Array
    secrets: Array
    legal: Array
    chances: Array
    move: Array
    chance_taken: Array  # With which the move was drawn, careless or not.
    added: Array  # By move: what it raises by, as a part of the pot.
    pot: Array
    depth: Array  # As a part of the pot: what more can be lost.
    bet: Array  # As a part of the pot, at most 1: one and a half bets of a limit game.
    heat: Array  # The part of the temperature that applies.
    paid: Array
    player: Array  # Tells the table and the seat.


def play(room: Room, stock: Stock, policy: Network, rng: np.random.Generator) -> list[Decisions]:
    """Plays each table's hand to its end, and gives the decisions turn by turn."""
    players = len(room.playing) * SEATS
    care = np.where(rng.random(players) < CARELESS, rng.random(players), 1).astype(np.float32)
    turns = []
    while len((asked := room.ask())[1]):
        spots, rows = asked
        each, player = np.arange(len(rows)), room.playing * SEATS + spots.seat
        now = size_up(spots, stock.cards[rows[each, spots.seat]])
        scores = policy.activate(now.inputs)[-1]
        chances, _ = softmax(scores, now.legal)
        taken, _ = softmax(scores * care[player, None], now.legal)
        moves = draw(taken, rng)
        me = spots.seats[each, spots.seat]
        called = me[:, BET] + spots.to_call
        added = np.zeros((len(rows), MOVES), np.float32)
        added[:, RAISING:DECLARING] = np.maximum(now.totals - called[:, None], 0) / now.pot[:, None]
        # Sizes stray a little from the menu's, and a careless seat's stray far.
        stray = np.exp(rng.standard_normal(len(rows)) * (1.1 - care[player]))
        stray[moves == DECLARING - 1] = 1
        totals = np.rint(called + added[each, moves] * now.pot * stray).astype(np.int64)
        room.play(spots, moves, np.clip(totals, spots.least, now.totals[:, -1]))
        limit = np.where(spots.limit > 0, spots.limit, np.inf)
        turns.append(
            Decisions(
                *(now.inputs, _secrets(spots, now, rows, stock), now.legal, chances),
                *(moves, taken[each, moves], added, now.pot),
                np.minimum(now.depth, 6 * limit) / now.pot,
                np.minimum(1.5 * limit / now.pot, 1),
                (SMALL_POT * spots.unit / now.pot) ** COOLING,
                *(me[:, PAID], player),
            )
        )
    return turns


def _secrets(spots: Spots, now: Situation, rows: Array, stock: Stock) -> Array:
    """The cards of the strongest rival and of the most threatening, and who is ahead so far."""
    each, seats = np.arange(len(rows)), spots.seats
    me, first = (each, spots.seat), (each, now.rivals[:, 0])
    is_rival = seats[:, :, IS_IN] > 0
    is_rival[me] = False
    strengths, made = stock.cards[rows[:, :, None], STRENGTHS], stock.made[rows]
    best = (strengths * is_rival[:, :, None]).max(axis=1)
    sides = seats[:, :, GOES_HIGH : GOES_LOW + 1]
    on_side = (sides >= sides.max(axis=2, keepdims=True)) & is_rival[:, :, None]
    leads = [made[me] - others for others in ((made * on_side).max(axis=1), made[first])]
    parts = [best, strengths[first], np.tanh(8 * (strengths[me] - best)), *map(np.sign, leads)]
    return np.concatenate([*parts, on_side.any(axis=1)], axis=1, dtype=np.float32)


def _spans(past: Decisions) -> Array:
    """The critic gives one value for staying in, and then how each move differs, in these units."""
    spans: Array = (past.added + past.bet[:, None] / 2).astype(np.float32)
    spans[:, DECLARING:] = 1
    return spans


def _values(outputs: Array, spans: Array) -> Array:
    values: Array = outputs[:, :1] + outputs * spans
    values[:, FOLDING] = 0
    return values


def learn(
    turns: list[Decisions],
    winnings: Array,
    networks: tuple[Network, Network],
    temperature: float,
    rate: float,
    rng: np.random.Generator,
) -> None:
    policy, critic = networks
    past = Decisions(*map(np.concatenate, zip(*turns, strict=True)))
    known, spans = np.concatenate([past.inputs, past.secrets], axis=1), _spans(past)
    blocks = np.array_split(known, len(known) // BATCH + 1)
    values = _values(np.concatenate([critic.activate(block)[-1] for block in blocks]), spans)
    each = np.arange(len(values))
    targets = _targets(past, values, [len(turn.move) for turn in turns], winnings.ravel())
    surprise = targets - values[each, past.move]
    values[each, past.move] += TRUST * surprise / past.chance_taken
    # Deep stacks make small pots swing widely, and those would drown the rest.
    weights = ((1 + past.depth) ** -0.35).astype(np.float32)
    even = _even_choice(past.legal)
    for batch in np.array_split(rng.permutation(len(values)), len(values) // BATCH + 1):
        moves, rows = past.move[batch], np.arange(len(batch))
        seen = critic.activate(known[batch])
        error = targets[batch] - _values(seen[-1], spans[batch])[rows, moves]
        error *= (weights[batch] / (1 + past.added[batch, moves])) ** 2 * (moves != FOLDING)
        slopes = np.zeros_like(seen[-1])
        slopes[rows, moves], slopes[:, 0] = error * spans[batch, moves], error
        critic.learn(seen, slopes, rate)

        seen = policy.activate(past.inputs[batch])
        chances, _ = softmax(seen[-1], past.legal[batch])
        pull = (temperature * past.heat[batch, None]).astype(np.float32)
        gains = values[batch] - pull * np.log((chances + 1e-9) / (even[batch] + 1e-9))
        # A move that has grown much likelier since it was drawn must not swing the step.
        gains *= np.minimum(chances, 3 * past.chances[batch])
        slopes = gains - chances * gains.sum(axis=1, keepdims=True)
        slopes += FLOOR * pull * (even[batch] - chances)
        policy.learn(seen, slopes * weights[batch, None], rate)


def _targets(past: Decisions, values: Array, lengths: list[int], winnings: Array) -> Array:
    """What each move turned out to be worth, working back from the end as Retrace does."""
    each = np.arange(len(values))
    expected = (past.chances * values).sum(axis=1)
    trust = TRUST * np.minimum(past.chances[each, past.move] / past.chance_taken, 1)
    foreseen, targets = values[each, past.move], np.zeros(len(values))
    later = winnings.copy()  # By player: the net result that its next decision points to.
    for turn in reversed(np.split(each, np.cumsum(lengths)[:-1])):
        player, pot, paid = past.player[turn], past.pot[turn], past.paid[turn]
        targets[turn] = (later[player] + paid) / pot
        later[player] = (
            expected[turn] + trust[turn] * (targets[turn] - foreseen[turn])
        ) * pot - paid
    return targets


def _even_choice(legal: Array) -> Array:
    """All the raises together count as one move."""
    even = legal.astype(np.float32)
    raises = even[:, RAISING:DECLARING]
    raises /= np.maximum(raises.sum(axis=1, keepdims=True), 1)
    even /= even.sum(axis=1, keepdims=True)
    return even
