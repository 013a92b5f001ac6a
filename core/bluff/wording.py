"""Reads bids as they are written and as people say them."""

import re
from functools import cache

from commune.core.bluff.ladders import FLUSHES, SETS, STRAIGHTS, Ladder, run_down_from, rungs
from commune.core.bluff.moves import Bid
from commune.core.bluff.terms import Category
from commune.core.cards.card import RANK_LETTERS, Suit
from commune.core.inputs.errors import InputError

LONGEST_TEXT = 200

_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_RANK_NAMES = [*_NUMBERS[1:], "jack", "queen", "king", "ace"]
_SPELLINGS = {
    **dict(zip(RANK_LETTERS.lower(), range(2, 15), strict=True)),
    **dict(zip(_RANK_NAMES, range(2, 15), strict=True)),
    "10": 10,
    "deuce": 2,
    "trey": 3,
}
RANKS = {
    word + ending: rank
    for word, rank in _SPELLINGS.items()
    for ending in ("", "es" if word == "six" else "s")
}
SUITS = {
    word: suit
    for suit, symbols in zip(Suit, ("♣♧", "♦♢", "♥♡", "♠♤"), strict=True)
    for word in (str(suit), suit.name.lower(), suit.name.lower()[:-1], *symbols)
}
OF_A_KIND = {counts[0]: category for category, counts in SETS.items() if len(counts) == 1}
COUNTS = {word: count for count in OF_A_KIND for word in (_NUMBERS[count - 1], str(count))}

# The first pattern found names the category.
PHRASES = {
    r"straight ?flush|royal(?: flush)?": Category.STRAIGHT_FLUSH,
    r"flush": Category.FLUSH,
    r"straight|run": Category.STRAIGHT,
    r"full ?house|full|boat": Category.FULL_HOUSE,
    r"(?:two|2) ?pairs?|pairs|up": Category.TWO_PAIR,
    **{rf"(?:{word}) of a kind": OF_A_KIND[count] for word, count in COUNTS.items()},
    r"(?:one )?pair": Category.PAIR,
    r"trips?|triples?|set": Category.TRIPS,
    r"quads?": Category.QUADS,
    r"high ?card|high": Category.HIGH,
}
FILLER = {"of", "and", "over", "with", "to", "the", "in", "high", "kicker", "kickers"}
# Where "a" is not an ace: "a pair", "a king", "a 9 high straight", "with a 5".
ARTICLE = re.compile(
    r"\b(?:an|(?<=with )a(?= \w)(?! kicker)"
    r"|^a(?= (?:pair|set|run|straight|flush|full|boat|royal|triple|high card|high \w"
    rf"|{'|'.join(_RANK_NAMES)})| [^a]$| \w+ high))\b"
)

Reading = tuple[Category, Suit | None, tuple[int, ...]]


def parse_bid(text: str, ladder: Ladder, variant: str) -> Bid:
    if bid := _bids_by_text(ladder).get(text.strip().lower()):
        return bid
    reading = _read(text) if len(text) <= LONGEST_TEXT else None
    if reading is None:
        raise InputError(
            f'cannot read "{text[:80]}" as a bid. '
            'Write bids like "pair 5", "two-pair J 3" or "three kings".'
        )
    if bid := _bids_by_reading(ladder).get(_rearranged(*reading)):
        return bid
    raise InputError(f'"{text[:80]}" is not a bid in {variant}. {_advice(reading[0], ladder)}')


@cache
def _bids_by_text(ladder: Ladder) -> dict[str, Bid]:
    return {str(bid).lower(): bid for bid in rungs(ladder).bids}


@cache
def _bids_by_reading(ladder: Ladder) -> dict[Reading, Bid]:
    return {(bid.category, bid.suit, bid.ranks): bid for bid in rungs(ladder).bids}


def _read(text: str) -> Reading | None:
    said = " ".join(re.findall(r"[^\W_]+|[♣♧♦♢♥♡♠♤]", re.sub("['\u2019]", "", text.casefold())))
    category, words = _take_category(ARTICLE.sub("", said))
    words = [word for word in words if word not in FILLER]
    if category is None and len(words) > 1 and words[0] in COUNTS and not _is_pair_of_digits(words):
        category = OF_A_KIND[COUNTS[words.pop(0)]]
    suits = {SUITS[word] for word in words if word in SUITS}
    named = [_ranks_in(word) for word in words if word not in SUITS]
    if len(suits) > 1 or not all(named):
        return None
    ranks = tuple(rank for some in named for rank in some)
    if "royal" in said.split():
        ranks = ranks or (14,)
    if category is None:
        return _read_bare(words, ranks) if ranks and not suits else None
    return category, suits.pop() if suits else None, ranks


def _is_pair_of_digits(words: list[str]) -> bool:
    """Whether the words are like "5 5", a pair, and not like "5 5s"."""
    return words[0] == words[1] and words[0].isdigit()


def _take_category(said: str) -> tuple[Category | None, list[str]]:
    for pattern, category in PHRASES.items():
        rest, found = re.subn(rf"\b(?:{pattern})\b", " ", said)
        if found:
            return category, rest.split()
    return None, said.split()


def _ranks_in(word: str) -> list[int]:
    """The rank that a word names, or the ranks in a word like "ak942"; none if it is neither."""
    if word in RANKS:
        return [RANKS[word]]
    letters = word.replace("10", "t")
    return [RANKS[letter] for letter in letters] if set(letters) <= RANKS.keys() else []


def _read_bare(words: list[str], ranks: tuple[int, ...]) -> Reading | None:
    """Reads "king", "kings", "kings and fives" or "KKK55", which name no category."""
    if all(word.endswith("s") for word in words):
        ranks *= 2
    distinct = tuple(sorted(set(ranks), key=lambda rank: (-ranks.count(rank), -rank)))
    shape = tuple(map(ranks.count, distinct))
    return next(((name, None, distinct) for name in SETS if SETS[name] == shape), None)


def _rearranged(category: Category, suit: Suit | None, ranks: tuple[int, ...]) -> Reading:
    """The reading with ranks of equal weight put in their proper order."""
    if category in STRAIGHTS:
        tops = [top for top in range(5, 15) if sorted(run_down_from(top)) == sorted(ranks)]
        return category, suit, tuple(tops) or ranks
    ranks = tuple(dict.fromkeys(ranks)) if _spelt_out(category, ranks) else ranks
    fixed = 0 if category in (Category.HIGH, *FLUSHES) else len(SETS[category])
    leading = (
        sorted(ranks[:fixed], reverse=True) if category is Category.TWO_PAIR else ranks[:fixed]
    )
    return category, suit, (*leading, *sorted(ranks[fixed:], reverse=True))


def _spelt_out(category: Category, ranks: tuple[int, ...]) -> bool:
    """Whether every card is named, as in "full house KKK55"."""
    return tuple(map(ranks.count, dict.fromkeys(ranks))) == SETS.get(category)


def _advice(category: Category, ladder: Ladder) -> str:
    bids = rungs(ladder).bids
    if alike := [bid for bid in bids if bid.category is category]:
        return f'Such bids run from "{alike[0]}" to "{alike[-1]}".'
    return f"Its bids are: {', '.join(dict.fromkeys(str(bid.category) for bid in bids))}."
