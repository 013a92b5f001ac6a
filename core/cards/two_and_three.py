# cython: boundscheck=False, wraparound=False, cdivision=True
# cc: -O3
"""Constructs the best hand of exactly two hole cards and three centre cards, as in Omaha.

Each category can be split between hole and centre in only a few ways, and each way is a test
on sets of ranks. Only wilds, a paired low and a centre of under three cards need a search.
"""

import cython

if not cython.compiled:
    from commune.core.cards.ranking import (
        ALL_RANKS,
        BEST_LOW,
        BOTTOM,
        COUNT,
        FLUSH,
        FULL_HOUSE,
        HIGH_CARD,
        PAIR,
        QUADS,
        STRAIGHT,
        STRAIGHT_FLUSH,
        STRAIGHT_TOP,
        TOP,
        TRIPS,
        TWO_PAIR,
        ace_low,
        best_high,
        best_low,
        card_count,
        hand_value,
        held,
        straight_ranks,
        suit_ranks,
    )  # fmt: skip


def two_and_three_high(
    hole: cython.ulonglong, centre: cython.ulonglong, wild: cython.ulonglong
) -> cython.int:
    """The best high hand, where the cards in `wild` are wild. A short centre plays whole."""
    if (hole | centre) & wild or card_count(centre) < 3 or card_count(hole) < 2:
        return _search(hole, centre, wild, False)
    suit: cython.int
    best: cython.int = _trips_or_better(hole, centre) or _two_pair_or_less(hole, centre)
    top: cython.uint = _straight_top(held(hole, 1), held(centre, 1))
    if top:
        best = max(best, hand_value(STRAIGHT, top, 0))
    for suit in range(4):
        if COUNT[suit_ranks(centre, suit)] >= 3 and COUNT[suit_ranks(hole, suit)] >= 2:
            best = max(best, _suited(suit_ranks(hole, suit), suit_ranks(centre, suit)))
    return best


def _trips_or_better(hole: cython.ulonglong, centre: cython.ulonglong) -> cython.int:
    """The best quads, full house or trips, or else 0."""
    mine: cython.uint = held(hole, 1)
    shared: cython.uint = held(centre, 1)
    # A group is named for how many of its cards come from the hole, and from the centre.
    two_one: cython.uint = held(hole, 2) & shared
    one_two: cython.uint = mine & held(centre, 2)
    none_three: cython.uint = held(centre, 3)
    if not two_one | one_two | none_three:
        return 0
    group: cython.uint = TOP[1][two_one & one_two | mine & none_three]
    if group:
        return hand_value(QUADS, group, TOP[1][(mine if group & none_three else shared) ^ group])
    full_house: cython.int = max(
        _full_house(two_one, held(centre, 2)),
        _full_house(one_two, mine & shared),
        _full_house(none_three, held(hole, 2)),
    )
    if full_house:
        return full_house
    group = TOP[1][two_one | one_two | none_three]
    if group & two_one:
        return hand_value(TRIPS, group, TOP[2][shared ^ group])
    if group & one_two:
        return hand_value(TRIPS, group, TOP[1][mine ^ group] | TOP[1][shared ^ group])
    return hand_value(TRIPS, group, TOP[2][mine])


def _full_house(trips: cython.uint, pairs: cython.uint) -> cython.int:
    group: cython.uint = TOP[1][trips]
    pair: cython.uint = TOP[1][pairs & ~group]
    return hand_value(FULL_HOUSE, group, pair) if group and pair else 0


def _two_pair_or_less(hole: cython.ulonglong, centre: cython.ulonglong) -> cython.int:
    mine: cython.uint = held(hole, 1)
    shared: cython.uint = held(centre, 1)
    pocket: cython.uint = TOP[1][held(hole, 2)]
    board: cython.uint = TOP[1][held(centre, 2)]
    match: cython.uint = TOP[1][mine & shared]
    matches: cython.uint = TOP[2][mine & shared]
    best: cython.int = hand_value(HIGH_CARD, 0, TOP[2][mine] | TOP[3][shared])
    if board and pocket:
        best = hand_value(TWO_PAIR, board | pocket, TOP[1][shared ^ board])
    elif board:
        best = hand_value(PAIR, board, TOP[2][mine] | TOP[1][shared ^ board])
    elif pocket:
        best = hand_value(PAIR, pocket, TOP[3][shared])
    if matches != match:
        best = max(best, hand_value(TWO_PAIR, matches, TOP[1][shared ^ matches]))
    if match and board:
        return max(best, hand_value(TWO_PAIR, match | board, TOP[1][mine ^ match]))
    if match:
        kickers: cython.uint = TOP[1][mine ^ match] | TOP[2][shared ^ match]
        return max(best, hand_value(PAIR, match, kickers))
    return best


def _suited(hole: cython.uint, centre: cython.uint) -> cython.int:
    top: cython.uint = _straight_top(hole, centre)
    if top:
        return hand_value(STRAIGHT_FLUSH, top, 0)
    return hand_value(FLUSH, 0, TOP[2][hole] | TOP[3][centre])


def _straight_top(hole: cython.uint, centre: cython.uint) -> cython.uint:
    """Five ranks in a row can be split two and three if each side has that many of them."""
    top: cython.uint = STRAIGHT_TOP[hole | centre]
    while top >= 8:
        run: cython.uint = straight_ranks(top)
        if (hole | centre) & run == run and COUNT[hole & run] >= 2 and COUNT[centre & run] >= 3:
            return top
        top >>= 1
    return 0


def two_and_three_low(
    hole: cython.ulonglong, centre: cython.ulonglong, wild: cython.ulonglong, paired: cython.bint
) -> cython.int:
    """The best low. Unless a `paired` one is of any use, it may be given as none: 0."""
    if (hole | centre) & wild:
        return _search(hole, centre, wild, True)
    low: cython.int = _unpaired_low(ace_low(held(hole, 1)), ace_low(held(centre, 1)))
    return _search(hole, centre, wild, True) if paired and not low else low


def _unpaired_low(hole: cython.uint, centre: cython.uint) -> cython.int:
    """Each two hole ranks go best with the three lowest centre ranks that they leave."""
    best: cython.int = 0
    while hole:
        first: cython.uint = BOTTOM[1][hole]
        hole ^= first
        others: cython.uint = hole
        while others:
            two: cython.uint = first | BOTTOM[1][others]
            others &= others - 1
            left: cython.uint = centre & (two ^ ALL_RANKS)
            low: cython.int = BEST_LOW - (two | BOTTOM[3][left])
            best = max(best, low * (COUNT[left] >= 3))
    return best


def _search(
    hole: cython.ulonglong, centre: cython.ulonglong, wild: cython.ulonglong, low: cython.bint
) -> cython.int:
    """A wild is never worse than a natural card, so only the other places are chosen for."""
    hole_wilds: cython.int = min(card_count(hole & wild), 2)
    centre_wilds: cython.int = min(card_count(centre & wild), 3)
    from_hole: cython.int = min(card_count(hole), 2) - hole_wilds
    from_centre: cython.int = min(card_count(centre), 3) - centre_wilds
    wilds: cython.int = hole_wilds + centre_wilds
    return _choose(0, wilds, hole & ~wild, from_hole, centre & ~wild, from_centre, low)


def _choose(
    chosen: cython.ulonglong,
    wilds: cython.int,
    hole: cython.ulonglong,
    from_hole: cython.int,
    centre: cython.ulonglong,
    from_centre: cython.int,
    low: cython.bint,
) -> cython.int:
    if not from_hole:
        if not from_centre:
            return best_low(chosen, wilds) if low else best_high(chosen, wilds)
        hole, from_hole, from_centre = centre, from_centre, 0  # Go on with the centre.
    best: cython.int = 0
    while hole:
        rest: cython.ulonglong = hole & (hole - 1)
        more: cython.ulonglong = chosen | hole ^ rest
        best = max(best, _choose(more, wilds, rest, from_hole - 1, centre, from_centre, low))
        hole = rest
    return best
