"""What a seat's cards are worth in this round, and what kind of game it is, as numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from typing import Any

from commune.core import BetView, Card, DeclareView

# The opponent's best fractions of holes to play against, each with its trials. Against any hole
# all good hands look alike, so the narrow ones tell them apart.
RANGES = ((0.3, 150), (0.07, 80))
TRIALS = 400
TWO_CARD_TRIALS = 1600  # They cost a tenth as much.
DISCARD_COST = 2  # A trial is dearer where every seat has yet to choose its discard.
LEAN_TRIALS = 60
STRAIGHTS = [{14 if rank == 1 else rank for rank in range(low, low + 5)} for low in range(1, 11)]


def describe_cards(view: BetView | DeclareView) -> list[float]:
    dead, rules = view.dead_cards, view.rules
    rival = min(view.opponents, key=lambda seat: len(dead[seat]))
    hand, board, to_play = view.hand, view.board, rules.rounds - 1 - view.round
    category = min(view.best_hand.category, 8)
    return [
        *_strengths(view, rival),
        view.leans_high(rival, LEAN_TRIALS) - 0.5 if rules.has_declare else 0,
        *[category == each for each in range(9)],
        *_texture(_natural(hand), _natural(board)),
        *[min(to_play, 4) == each for each in range(5)],
        view.round == 0,
        (rules.centre_size - len(board)) / 5,
        len(dead[view.seat]) / rules.hole,
        len(dead[rival]) / rules.hole,
        *_kind_of_game(rules),
    ]


def _strengths(view: BetView | DeclareView, rival: int) -> list[float]:
    """The share, the high and the low against each range come first."""
    trials = TWO_CARD_TRIALS if view.rules.hole == 2 else TRIALS
    cost = DISCARD_COST if any(view.rules.discards[view.round :]) else 1
    wide = view.chances(trials // cost, opponents=[rival])
    good, best = (view.chances(n // cost, opponents=[rival], ranges=top) for top, n in RANGES)
    sides = [side for one in (wide, good, best) for side in (one.share, one.high, one.low)]
    near_the_top = [sqrt(max(1 - side, 0)) for side in sides[:4]]
    return [*sides, wide.scoop, good.scoop, best.scoop, *near_the_top, sqrt(best.share)]


def _natural(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if not card.is_joker]


def _texture(hand: Sequence[Card], board: Sequence[Card]) -> list[float]:
    """What equity leaves out: which hands the board allows, and which the hole draws to."""
    mine, theirs = (
        sorted([c.rank for c in cards] + [0, 0], reverse=True) for cards in (hand, board)
    )
    held, shown = Counter([c.suit for c in hand]), Counter([c.suit for c in board])
    ranks, suited = set(theirs) - {0}, max(shown.values(), default=0)
    before = [card.rank for card in board[:-1]]
    return [
        *[rank / 14 for rank in mine[:2] + theirs[:2]],
        mine[0] == 14,
        (len(hand) - len({card.rank for card in hand})) / 2,
        max(held.values(), default=0) > 1,
        min(len(board) - len(ranks), 3) / 2,
        suited / 4,
        suited > 2,
        _connection(ranks) / 4,
        sum(rank <= 8 or rank == 14 for rank in ranks) / 4,
        bool(before) and board[-1].rank > max(before),
        bool(before) and board[-1].rank in before,
        bool(before) and shown[board[-1].suit] > 2,
        max([shown[suit] + min(count, 2) for suit, count in held.items()], default=0) == 4,
        max([card.rank for card in hand if shown[card.suit] == suited > 1], default=0) / 14,
        _connection(ranks.union(mine)) / 4,
        bool(ranks) and theirs[0] in mine,
        bool(ranks) and mine[0] > theirs[0],
    ]


def _connection(ranks: set[int]) -> int:
    return max([len(straight & ranks) for straight in STRAIGHTS])


def _kind_of_game(rules: Any) -> list[float]:
    """By its parts and not its name, so that a house variant is played like its neighbours."""
    split, wild = rules.split.value, rules.wild.value
    return [
        rules.hole == 2,
        min(rules.hole, 6) / 5,
        rules.combine.value == "two-and-three",
        rules.deck.value == "short",
        *[split == kind for kind in ("low", "points", "lines")],
        *[wild == kind for kind in ("lowest", "last")],
        bool(rules.wild_ranks or rules.jokers),
        rules.has_declare,
        bool(rules.qualifier),
        rules.gaguine,
        rules.layout.value == "good-evil",
        sqrt(min(len(rules.lines), 8) / 8),
    ]
