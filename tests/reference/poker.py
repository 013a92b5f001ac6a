"""Community-card poker: each variant's high and low, and the shares of one pot.

A centre is complete and in text order: as turned up, except that a grid is read row by row.
Values are those of `ranking`: the greater high wins and the smaller low; None is no low.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from tests.reference.cards import JOKER, rank
from tests.reference.ranking import high_of, low_of, points

CENTRE_SIZES = {"row": 5, "cross": 5, "grid": 9, "good-evil": 10}
# A cross is 3, 6, 9 and 12 o'clock, then the middle.
BARS = [(0, 4, 2), (1, 4, 3)]
GRID_LINES = [
    *[(0, 1, 2), (3, 4, 5), (6, 7, 8)],
    *[(0, 3, 6), (1, 4, 7), (2, 5, 8)],
    *[(0, 4, 8), (2, 4, 6)],
]


@dataclass(frozen=True, kw_only=True)
class PokerRules:
    """What decides a showdown. The fields mix freely: use `dataclasses.replace`."""

    hole: int = 5
    layout: str = "row"  # or "cross", "grid", "good-evil"
    two_plus_three: bool = False
    wild: str | None = None  # "lowest", "last", "middle", or a rank's letter
    low: str | None = None  # "any", "eight" or "points"
    both_ties: str = "lose"  # or "share"
    empty_hand_wins: bool = False


VARIANTS = {
    "holdem": PokerRules(hole=2),
    "omaha": PokerRules(hole=4, two_plus_three=True),
    "omaha-hi-lo": PokerRules(hole=4, two_plus_three=True, low="eight"),
    "cincinnati": PokerRules(),
    "lamebrain-pete": PokerRules(wild="lowest"),
    "utah": PokerRules(wild="last"),
    "padre": PokerRules(two_plus_three=True, low="eight"),
    "iron-cross": PokerRules(layout="cross"),
    "iron-cross-hi-lo": PokerRules(layout="cross", low="any"),
    "fiery-cross": PokerRules(layout="cross", wild="middle"),
    "bingo": PokerRules(layout="grid", low="any"),
    "good-vs-evil": PokerRules(layout="good-evil", low="any"),
    "gaguine": PokerRules(layout="good-evil", low="any", empty_hand_wins=True),
    "use-and-lose": PokerRules(layout="good-evil", low="points"),
}


def high(hole, centre, rules):
    """A player's best high."""
    wild = wild_rank(centre, rules)
    return max(high_of(hand, wild) for hand in playable_hands(hole, centre, rules))


def low(hole, centre, rules):
    """A player's best valid low, or None."""
    if rules.low is None:
        return None
    if rules.low == "points":
        return points(live(hole, centre, rules))
    wild = wild_rank(centre, rules)
    qualifier = {"any": None, "eight": 8}[rules.low]
    lows = (low_of(hand, wild, qualifier) for hand in playable_hands(hole, centre, rules))
    return min(filter(None, lows), default=None)


def wild_rank(centre, rules):
    """The letter of the wild rank, or None."""
    if rules.wild == "lowest":
        return min(centre, key=rank)[0]
    if rules.wild in ("last", "middle"):
        # In a cross and in a grid the middle card is the last to turn, and fifth in the text.
        return centre[4 if rules.layout in ("cross", "grid") else -1][0]
    return rules.wild


def live(cards, centre, rules):
    """The cards whose rank is not in the evil row."""
    dead = {rank(card) for card in centre[1::2]} if rules.layout == "good-evil" else set()
    return [card for card in cards if rank(card) not in dead]


def lines(centre, rules):
    """The sets of centre cards, of which a hand may use one."""
    if rules.layout == "good-evil":
        return [live(centre[0::2], centre, rules)]
    if rules.layout == "row":
        return [list(centre)]
    return [[centre[i] for i in line] for line in {"cross": BARS, "grid": GRID_LINES}[rules.layout]]


def playable_hands(hole, centre, rules):
    """Every five cards that a player may use, or as many as dead ranks have left."""
    hole = live(hole, centre, rules)
    for line in lines(centre, rules):
        if rules.two_plus_three:
            yield from (two + three for two in _up_to(2, hole) for three in _up_to(3, line))
        else:
            yield from _up_to(5, hole + line)


def centre_allows_low(centre, rules):
    """Whether even the best hole cards could make a low. If not, there is no declare."""
    return rules.low == "points" or low([JOKER] * rules.hole, centre, rules) is not None


def gaguine_winners(holes, centre):
    """The players who are first to lose every hole card, as the pairs turn up; often nobody."""
    for turned in range(2, len(centre) + 1, 2):
        left = [live(hole, centre[:turned], VARIANTS["gaguine"]) for hole in holes]
        if [] in left:
            return [player for player, cards in enumerate(left) if not cards]
    return []


def shares(holes, centre, rules, declares=None):
    """Each player's share of one pot. Cards speak unless `declares` are given.

    A declare is "high", "low" or "both".
    """
    if rules.empty_hand_wins and (winners := gaguine_winners(holes, centre)):
        return _divide(len(holes), winners)
    highs = [high(hole, centre, rules) for hole in holes]
    lows = [low(hole, centre, rules) for hole in holes]
    if declares is None or not centre_allows_low(centre, rules):
        return cards_speak(highs, lows)
    return declared(highs, lows, declares, rules.both_ties)


def cards_speak(highs, lows):
    """Shares from each player's values: half to the best high, half to the best low if any."""
    everyone = range(len(highs))
    with_low = [player for player in everyone if lows[player] is not None]
    return _divide(len(highs), _best(max, highs, everyone), _best(min, lows, with_low))


def declared(highs, lows, declares, both_ties="lose"):
    """Shares from each player's values and declare."""
    everyone = range(len(highs))
    going_high = [player for player in everyone if declares[player] != "low"]
    going_low = [
        player for player in everyone if declares[player] != "high" and lows[player] is not None
    ]
    best_high, best_low = _best(max, highs, going_high), _best(min, lows, going_low)

    def stays(player):
        if declares[player] != "both":
            return True
        if both_ties == "share":
            return player in best_high and player in best_low
        return best_high == best_low == [player]

    high_winners = _best(max, highs, list(filter(stays, going_high)))
    low_winners = _best(min, lows, list(filter(stays, going_low)))
    if not high_winners and not low_winners:
        return cards_speak(highs, lows)
    return _divide(len(highs), high_winners, low_winners)


def _up_to(count, cards):
    return combinations(cards, min(count, len(cards)))


def _best(pick, values, players):
    """Those of `players` whose value is the one that `pick` (max or min) chooses."""
    return [player for player in players if values[player] == pick(values[p] for p in players)]


def _divide(players, *sides):
    """Cut the pot equally among the sides that have winners, and each part among its winners."""
    sides = [side for side in sides if side]
    result = [Fraction(0)] * players
    for side in sides:
        for player in side:
            result[player] += Fraction(1, len(sides) * len(side))
    return result
