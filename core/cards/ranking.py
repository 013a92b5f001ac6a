# cython: binding=True, boundscheck=False, wraparound=False, cdivision=True
# cc: -O3
"""Constructs the best high hand, low hand or count of points from any cards and wilds.

A set of ranks is 13 bits, the two lowest. A set of cards is four of those, 16 bits apart, with
a joker above the aces of each of the first two.
A hand's value is its category, then the set of ranks that name it, then the set of kickers.
Sets compare as hands do, from the top down, and a missing kicker is below any card.
"""

from collections.abc import Iterable

import cython

from commune.core.cards.card import JOKERS, Card
from commune.core.inputs.errors import InputError

if not cython.compiled:  # Compiled, these are the C constants and arrays of ranking.pxd.
    HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT = range(5)
    FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH, FIVE = range(5, 10)
    ALL_RANKS = 0x1FFF
    SHORT_FLUSH = 0xDFFF  # In a short deck a flush is laid out as a full house of every rank.
    BEST_LOW = 0x40000000  # A low is this less its value, so that greater is better and 0 is none.

    # Each table is indexed by a set of ranks.
    COUNT = [0] * 8192
    TOP = [[0] * 8192 for _ in range(6)]  # TOP[n] keeps the n highest ranks.
    BOTTOM = [[0] * 8192 for _ in range(6)]
    STRAIGHT_TOP = [0] * 8192  # The top rank of the best straight, if any.
    SUITED_VALUE = [0] * 8192  # The flush or straight flush, if any, of one suit's ranks.

FIRST_JOKER = cython.declare(object, JOKERS[0])
SECOND_JOKER = cython.declare(object, JOKERS[1])


def rank_cards(cards: Iterable[Card]) -> int:
    """The value of the best high hand among any number of cards. Greater is better.

    Jokers are wild. Values are for comparing with each other, not for storing.
    """
    naturals: cython.ulonglong = 0
    jokers: cython.int = 0
    for card in cards:
        if card is FIRST_JOKER or card is SECOND_JOKER:
            jokers += 1
            continue
        bit: cython.ulonglong = single(card)
        if naturals & bit:
            raise InputError(f"the card {card} is given twice.")
        naturals |= bit
    if jokers > 2:
        raise InputError("a deck has at most two jokers.")
    return best_high(naturals, jokers)


def card_bit(code: cython.int) -> cython.ulonglong:
    """The set that holds just the card with that code."""
    one: cython.ulonglong = 1
    return one << (16 * (code & 3) + (code >> 2))


def single(card: object) -> cython.ulonglong:
    """The set that holds just that card, which may be anything that a user gave."""
    if not isinstance(card, Card):
        raise TypeError(f"expected a Card, not {card!r}. parse_cards() reads text.")
    known: Card = card
    return card_bit(known.code)


def card_set(cards: Iterable[Card]) -> cython.ulonglong:
    found: cython.ulonglong = 0
    for card in cards:
        found |= single(card)
    return found


def cards_of_ranks(ranks: cython.uint) -> cython.ulonglong:
    """All four cards of each rank."""
    cards: cython.ulonglong = ranks
    return cards | cards << 16 | cards << 32 | cards << 48


def suit_ranks(cards: cython.ulonglong, suit: cython.int) -> cython.uint:
    return cards >> 16 * suit & ALL_RANKS


def held(cards: cython.ulonglong, times: cython.int) -> cython.uint:
    """The ranks of which there are at least that many cards."""
    # Folding the set in half sets clubs against hearts, and diamonds against spades.
    either: cython.ulonglong = cards | cards >> 32
    both: cython.ulonglong = cards & cards >> 32
    if times == 1:
        return (either | either >> 16) & ALL_RANKS
    if times == 2:
        return (both | both >> 16 | either & either >> 16) & ALL_RANKS
    if times == 3:
        return (both & either >> 16 | either & both >> 16) & ALL_RANKS
    if times == 4:
        return both & both >> 16 & ALL_RANKS
    return ALL_RANKS if times < 1 else 0


def card_count(cards: cython.ulonglong) -> cython.int:
    count: cython.int = COUNT[suit_ranks(cards, 0)] + COUNT[suit_ranks(cards, 1)]
    count += (cards >> 13 & 1) + (cards >> 29 & 1)
    return count + COUNT[suit_ranks(cards, 2)] + COUNT[suit_ranks(cards, 3)]


def ace_low(ranks: cython.uint) -> cython.uint:
    """The same ranks with the ace as the lowest bit, and the king as the highest."""
    return (ranks << 1 | ranks >> 12) & ALL_RANKS


def straight_ranks(top: cython.uint) -> cython.uint:
    """The five ranks of the straight to that top rank."""
    return 0x100F if top == 8 else 2 * top - (top >> 4)  # The five-high one takes the ace.


def hand_value(category: cython.int, major: cython.uint, minor: cython.uint) -> cython.int:
    return category << 26 | major << 13 | minor


def category_of(value: cython.int) -> cython.int:
    return FLUSH if value >> 13 == SHORT_FLUSH else value >> 26


def natural_high(cards: cython.ulonglong) -> cython.int:
    """The best high hand without wilds. Only three of a rank, which is rare, takes a branch."""
    ranks: cython.uint = held(cards, 1)
    pairs: cython.uint = TOP[2][held(cards, 2)]
    category: cython.int = COUNT[pairs]  # High card, pair and two pair are 0, 1 and 2.
    grouped: cython.int = hand_value(category, pairs, TOP[5 - 2 * category][ranks ^ pairs])
    if held(cards, 3):
        grouped = _trips_or_better(cards)
    top: cython.uint = STRAIGHT_TOP[ranks]
    return max(
        grouped,
        hand_value(STRAIGHT, top, 0) * (top != 0),
        SUITED_VALUE[suit_ranks(cards, 0)],
        SUITED_VALUE[suit_ranks(cards, 1)],
        SUITED_VALUE[suit_ranks(cards, 2)],
        SUITED_VALUE[suit_ranks(cards, 3)],
    )


def short_high(cards: cython.ulonglong) -> cython.int:
    """With the short deck, where a flush beats a full house and an ace also runs below the six."""
    runs: cython.ulonglong = cards | (cards & cards_of_ranks(0x1000)) >> 9
    top: cython.uint = STRAIGHT_TOP[held(runs, 1)]
    best: cython.int = max(natural_high(cards), hand_value(STRAIGHT, top, 0) * (top != 0))
    suit: cython.int
    for suit in range(4):
        top = STRAIGHT_TOP[suit_ranks(runs, suit)]
        if top:
            best = max(best, hand_value(STRAIGHT_FLUSH, top, 0))
        elif COUNT[suit_ranks(cards, suit)] >= 5:
            best = max(best, hand_value(FULL_HOUSE, ALL_RANKS, TOP[5][suit_ranks(cards, suit)]))
    return best


def _trips_or_better(cards: cython.ulonglong) -> cython.int:
    ranks: cython.uint = held(cards, 1)
    quads: cython.uint = TOP[1][held(cards, 4)]
    if quads:
        return hand_value(QUADS, quads, TOP[1][ranks ^ quads])
    trips: cython.uint = TOP[1][held(cards, 3)]
    pair: cython.uint = TOP[1][held(cards, 2) ^ trips]
    full_house: cython.int = hand_value(FULL_HOUSE, trips, pair) * (pair != 0)
    return max(full_house, hand_value(TRIPS, trips, TOP[2][ranks ^ trips]))


def best_high(cards: cython.ulonglong, wilds: cython.int) -> cython.int:
    """The best high hand from those natural cards and wilds."""
    if not wilds:
        return natural_high(cards)
    suit: cython.int
    best: cython.int = _wild_groups(cards, wilds)
    for suit in range(4):
        if COUNT[suit_ranks(cards, suit)] + wilds >= 5:
            best = max(best, _wild_suited(suit_ranks(cards, suit), wilds))
    if category_of(best) >= STRAIGHT:
        return best
    top: cython.uint = _wild_straight_top(held(cards, 1), wilds)
    return hand_value(STRAIGHT, top, 0) if top else best


def _wild_groups(cards: cython.ulonglong, wilds: cython.int) -> cython.int:
    """Wilds do most when they all join the highest of the largest groups."""
    ranks: cython.uint = held(cards, 1)
    size: cython.int = 5
    while not held(cards, size - wilds):
        size -= 1
    group: cython.uint = TOP[1][held(cards, size - wilds)]
    kickers: cython.uint = TOP[5 - size][ranks & ~group]
    if size >= 4:
        return hand_value(FIVE if size == 5 else QUADS, group, kickers)
    if size == 1:
        return hand_value(HIGH_CARD, 0, group)
    pair: cython.uint = TOP[1][held(cards, 2) & ~group]
    if pair:
        return hand_value(FULL_HOUSE, group, pair)
    return hand_value(TRIPS if size == 3 else PAIR, group, kickers)


def _wild_suited(ranks: cython.uint, wilds: cython.int) -> cython.int:
    top: cython.uint = _wild_straight_top(ranks, wilds)
    if top:
        return hand_value(STRAIGHT_FLUSH, top, 0)
    return hand_value(FLUSH, 0, TOP[5][ranks | TOP[wilds][ranks ^ ALL_RANKS]])


def _wild_straight_top(ranks: cython.uint, wilds: cython.int) -> cython.uint:
    top: cython.uint = 0x1000
    while top >= 8:
        if COUNT[ranks & straight_ranks(top)] + wilds >= 5:
            return top
        top >>= 1
    return 0


def best_low(cards: cython.ulonglong, wilds: cython.int) -> cython.int:
    """The best ace-to-five low. Greater is better, and under five cards have none: 0."""
    ranks: cython.uint = ace_low(held(cards, 1))
    ranks |= BOTTOM[min(wilds, 5)][ranks ^ ALL_RANKS]
    if COUNT[ranks] >= 5:
        return BEST_LOW - BOTTOM[5][ranks]
    if card_count(cards) + wilds < 5:
        return 0
    return BEST_LOW - _paired_low(cards, ranks)


def _paired_low(cards: cython.ulonglong, ranks: cython.uint) -> cython.int:
    """Under five different ranks: all of them play, and the lowest spare cards fill the hand."""
    pairs: cython.uint = ace_low(held(cards, 2))
    spare: cython.int = 5 - COUNT[ranks]
    if spare <= 2 and COUNT[pairs] >= spare:
        pairs = BOTTOM[spare][pairs]
        return hand_value(PAIR if spare == 1 else TWO_PAIR, pairs, ranks ^ pairs)
    group: cython.uint = BOTTOM[1][ace_low(held(cards, 3))]
    if spare == 2:
        return hand_value(TRIPS, group, ranks ^ group)
    return hand_value(FULL_HOUSE if pairs == ranks else QUADS, group, ranks ^ group)


def points_low(cards: cython.ulonglong) -> cython.int:
    """The low by points: ace 1, faces 10, others their pips. Greater is better, so fewer points."""
    points: cython.int = 0
    while cards:
        rest: cython.ulonglong = cards & (cards - 1)
        below: cython.uint = ace_low(held(cards ^ rest, 1)) - 1
        points += min(COUNT[below] + 1, 10)
        cards = rest
    return BEST_LOW - points


def _fill_tables() -> None:
    """Each entry follows from that of the same ranks without the lowest, or the highest."""
    ranks: cython.uint
    keep: cython.int
    highest: cython.uint = 1
    for ranks in range(1, 8192):
        rest: cython.uint = ranks & (ranks - 1)
        highest = highest if rest else ranks
        COUNT[ranks] = COUNT[rest] + 1
        for keep in range(1, 6):
            TOP[keep][ranks] = highest | TOP[keep - 1][ranks ^ highest]
            BOTTOM[keep][ranks] = ranks ^ rest | BOTTOM[keep - 1][rest]
        run: cython.uint = ranks << 1 | ranks >> 12  # With the ace at both ends.
        top: cython.uint = TOP[1][(run & run << 1 & run << 2 & run << 3 & run << 4) >> 1]
        STRAIGHT_TOP[ranks] = top
        if top:
            SUITED_VALUE[ranks] = hand_value(STRAIGHT_FLUSH, top, 0)
        elif COUNT[ranks] >= 5:
            SUITED_VALUE[ranks] = hand_value(FLUSH, 0, TOP[5][ranks])


_fill_tables()
