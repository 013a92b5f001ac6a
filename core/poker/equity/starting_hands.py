"""Sorts a variant's holes into classes, and finds each class's share of the pot."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb
from statistics import fmean, variance

from attrs import frozen

from commune.core.cards.card import DECK, Card, rank_letter
from commune.core.cards.stream import Stream
from commune.core.game.house import ranks_of
from commune.core.inputs.records import require_between
from commune.core.poker.equity.equity import estimate_equity
from commune.core.poker.rules.shape import Combine, Shape, Split

Hole = tuple[Card, ...]
MAX_DEALS = 10**7
MAX_LISTED = 30_000  # Holes of up to three cards are all listed. Larger ones are sampled.
DEALS_A_HOLE = 100
FEWEST_HOLES = 10
ACE = 14
BANDS = ((ACE, ACE), (10, 13), (6, 9), (2, 5))


@frozen(kw_only=True)
class StartingHand:
    name: str
    frequency: float
    equity: float
    variance: float  # Of the equity.
    holes: int  # How many were tried. Each is one independent reading.


def rank_holes(shape: Shape, players: int, deals: int, stream: Stream) -> list[StartingHand]:
    """Best first, against random holes, if all stay in and cards speak.

    Each class is dealt up to `deals` times. One too rare to come up in that many is left out.
    """
    require_between("deals", deals, 1, MAX_DEALS)
    shape.check_players(players)
    is_listed = comb(len(shape.codes), shape.hole) <= MAX_LISTED
    deck = [DECK[code] for code in shape.codes]
    wanted = max(deals // DEALS_A_HOLE, FEWEST_HOLES)
    holes = combinations(deck, shape.hole) if is_listed else _sample(deck, shape, deals, stream)
    members, counts = defaultdict[str, list[Hole]](list), Counter[str]()
    for hole in holes:
        counts[name := hole_class(shape, hole)] += 1
        if is_listed or counts[name] <= wanted:
            members[name].append(hole)
    ranked = []
    for name, tried in members.items():
        if is_listed:
            tried = [tried[stream.below(len(tried))] for _ in range(wanted)]
        shares = [
            estimate_equity(shape, hole, (), players - 1, DEALS_A_HOLE, stream).share
            for hole in tried
        ]
        ranked.append(
            StartingHand(
                name=name,
                frequency=counts[name] / counts.total(),
                equity=fmean(shares),
                variance=variance(shares) / len(shares) if shares[1:] else 0.0,
                holes=len(shares),
            )
        )
    return sorted(ranked, key=lambda one: -one.equity)


def _sample(deck: Sequence[Card], shape: Shape, count: int, stream: Stream) -> Iterator[Hole]:
    cards = list(deck)
    for _ in range(count):
        for top in range(shape.hole):
            pick = top + stream.below(len(cards) - top)
            cards[top], cards[pick] = cards[pick], cards[top]
        yield tuple(cards[: shape.hole])


def hole_class(shape: Shape, hole: Hole) -> str:
    """Such as `AKs` for two cards, and `pair AA, double-suited` for more."""
    if len(hole) <= 2:
        return _short_name(sorted(hole, reverse=True))
    wild_ranks = (0, *ranks_of(shape.wild_ranks))
    naturals = [card for card in hole if card.rank not in wild_ranks]
    wilds, ranks = len(hole) - len(naturals), [card.rank for card in naturals]
    if wilds > 1:
        return f"{wilds} wild cards"
    is_split, groups = shape.has_low, sorted(Counter(ranks).values())
    name = _ranks_name(ranks, is_coarse=is_split or bool(wilds))
    low = _low_name(shape, ranks) if is_split else ""
    suits = _suits_name(shape, naturals, is_coarse=is_split or groups[-1] > 1)
    run = "" if is_split or groups[-1] > 1 else _run_name(ranks)
    # A rare class is not divided further, so that each comes up often enough to be measured.
    if groups[-1] > 2 or (is_split and groups[-2:] == [2, 2]):
        suits = low = ""
    elif wilds:
        suits = run = ""
    elif suits == "flush" or run == "straight":
        return "flush" if suits == "flush" else run
    return ", ".join(filter(None, ("a wild card" if wilds else "", name, suits, run, low)))


def _short_name(cards: Sequence[Card]) -> str:
    letters = ["Joker" if card.is_joker else rank_letter(card.rank) for card in cards]
    if cards[0].is_joker or len(cards) == 1:
        return " ".join(letters)
    suits = "" if len(set(letters)) == 1 else "s" if cards[0].suit is cards[1].suit else "o"
    return "".join(letters) + suits


def _ranks_name(ranks: Sequence[int], *, is_coarse: bool) -> str:
    groups = sorted(((count, rank) for rank, count in Counter(ranks).items()), reverse=True)
    (most, rank), second = groups[0], groups[1][0] if groups[1:] else 0
    if most == 4:
        return "four of a kind"
    if most == 3:
        return "full house" if second > 1 else f"trips {_band(rank, 3)}"
    if most == 2 and second == 2:
        return f"two pair, top {_band(rank, 2)}"
    if most == 2:
        return f"pair {_band(rank, 2) if is_coarse else rank_letter(rank) * 2}"
    return "ace high" if rank == ACE else "king or queen high" if rank > 11 else "jack high or less"


def _band(rank: int, cards: int) -> str:
    ends = next(band for band in BANDS if rank >= band[0])
    return "-".join(rank_letter(end) * cards for end in dict.fromkeys(ends))


def _suits_name(shape: Shape, cards: Sequence[Card], *, is_coarse: bool) -> str:
    """Where only two hole cards can play, a third of their suit is no help."""
    counts = Counter(card.suit for card in cards).values()
    if shape.combine is Combine.ANY and shape.after_discards.hole > 2:
        if not 3 <= (most := max(counts)) <= 4:
            return "flush" if most > 4 else ""
        return "3 or 4 of a suit" if is_coarse and len(cards) > 3 else f"{most} of a suit"
    return ("rainbow", "suited", "double-suited")[min(sum(count > 1 for count in counts), 2)]


def _run_name(ranks: Sequence[int]) -> str:
    held = {*ranks, *([1] if ACE in ranks else [])}
    most = max(len(held.intersection(range(low, low + 5))) for low in range(1, 11))
    if most == 5:
        return "straight"
    return f"{most} to a straight" if most >= min(len(ranks), 4) else ""


def _low_name(shape: Shape, ranks: Sequence[int]) -> str:
    lows = [1 if rank == ACE else rank for rank in ranks]
    if shape.split is Split.POINTS:
        points, step = sum(min(rank, 10) for rank in lows), 2 * len(lows)
        return f"{points // step * step}-{points // step * step + step - 1} points"
    limit = shape.qualifier or 7
    usable = sorted({rank for rank in lows if rank <= limit})
    if shape.combine is Combine.ANY:
        count = "4+" if len(usable) > 3 else len(usable)
        return f"{count} low ranks (A-{rank_letter(limit)})" if len(usable) > 2 else "poor low"
    if len(usable) < 2:
        return "no low"
    return "A2, A3 or 23 low" if usable[1] <= 3 else "weak low"
