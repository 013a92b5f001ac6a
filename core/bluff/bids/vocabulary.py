"""Splits a spoken bid into words, with one spelling for each meaning."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from commune.core.cards.card import RANK_LETTERS, Suit
from commune.core.cards.naming import RANK_WORDS


class Unclear(Exception):
    """The words are no bid, or could be either of two. Any message says how to be clearer."""


LETTERS = dict(zip(RANK_LETTERS.lower(), range(2, 15), strict=True)) | {"10": 10}
NAMES = dict(zip(RANK_WORDS, range(2, 15), strict=True)) | {"deuce": 2, "trey": 3}
SINGULARS = LETTERS | NAMES
PLURALS = {word + ("es" if word == "six" else "s"): rank for word, rank in SINGULARS.items()}
RANKS = SINGULARS | PLURALS
COUNTS = {
    word: count
    for count, name in enumerate(("one", *RANK_WORDS[:7]), start=1)
    for word in (name, str(count))
}
SUITS = {
    word: suit
    for suit, symbols in zip(Suit, ("♣♧", "♦♢", "♥♡", "♠♤"), strict=True)
    for word in (str(suit), suit.name.lower(), suit.name.lower()[:-1], *symbols)
}

_PLURAL = "|".join(PLURALS)
_FEW = "(?:an?|one|two|three|four|[1-4])"
# Applied in order. A word with a hyphen cannot be typed, since a hyphen is read as a space.
SYNONYMS = {
    r"^i (?:have|bid|claim|say|see)|^there (?:is|are)": "",
    r"consist(?:ing|s) of|made (?:up )?of|containing": "of",
    r"plus": "and",
    r"a(?= (?:trips|quads)$)": "ace",
    rf"(?:and|with|,) {_FEW} (?:odd|other|unmatched|side) (?:cards?|ones?)$": "",
    rf"(?:with|(?P<kept>{_PLURAL}) and) (?:two|three|[23]) kickers$": r"\g<kept>",
    r"(?:as )?(?:the )?kickers?|as a kicker|side cards?": "kicker",
    r"(?:high(?:est)?|top) ?card(?: is| of)?": "high-card",
    r"(?:up to|through|thru)": "to",
    r"royal(?: straight)?(?: ?flush)?": "royal",
    r"straight ?flush": "straight-flush",
    r"run": "straight",
    r"full ?house|boat": "full-house",
    r"(?:two|2) ?pairs?": "two-pair",
    **{f"{word} of a kind": f"{count}-alike" for word, count in COUNTS.items()},
    r"(?:one |1 )?pair": "2-alike",
    r"(?:one )?(?:trips?|triples?|triplets?|set)": "3-alike",
    r"quads?|quadruplets?": "4-alike",
    rf"(?P<kept>\d-alike) with(?= (?:{_PLURAL})\b)": r"\g<kept> of",
}
RUNS = ("straight", "flush", "straight-flush", "royal")
BEFORE_AN_ARTICLE = ("", ",", "and", "with", "to", "high-card")


@cache
def _synonyms() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"(?<!\S)(?:{one})(?!\S)"), word) for one, word in SYNONYMS.items()]


def words_of(text: str) -> list[str]:
    """The words, and commas. An article becomes "one" before a rank, and else is left out."""
    text = re.sub("['\u2019]", "", unicodedata.normalize("NFKC", text))
    typed = re.findall(r"[^\W_]+|[♣♧♦♢♥♡♠♤,]", re.sub("[&+]", " and ", re.sub("[;:]", ",", text)))
    # Among words in lower case, a capital A is an ace unless it opens the sentence.
    has_lower_case = any(word.islower() and word.isalpha() for word in typed)
    said = " ".join(
        "ace" if word == "A" and place and has_lower_case else word.casefold()
        for place, word in enumerate(typed)
    )
    for pattern, word in _synonyms():
        if pattern.search(said):
            said = " ".join(pattern.sub(word, said).split())
    return list(_without_articles(said.strip(" ,").split()))


def _without_articles(words: Sequence[str]) -> Iterator[str]:
    for place, word in enumerate(words):
        before, after = words[place - 1] if place else "", [*words[place + 1 :], "", ""]
        if word != "an" and not (word == "a" and _is_article(before, after)):
            yield word
        elif after[0] in SINGULARS and after[1] != "high":
            yield "one"


def _is_article(before: str, after: Sequence[str]) -> bool:
    """Whether an "a" between those words is an article, and not an ace."""
    first, second, third = after[0], after[1], after[2:3]
    if first in RUNS or (first in SUITS and second in RUNS):  # But "10 to a straight".
        return before not in LETTERS and before != "to"
    if first in NAMES or "-" in first:
        return True
    if first == "high" and second in RANKS:  # "a high king"
        return _surely(third == [""])
    if first == "kicker" and before in BEFORE_AN_ARTICLE:  # "with a kicker of 9"
        return _surely(second == "of")
    if first not in LETTERS or first == "a" or before not in BEFORE_AN_ARTICLE:
        return False
    if second in LETTERS:  # "a k q"
        return not _surely(before in ("", ","))
    if before == "":  # "a 9", but not "a k", which is as likely to be two cards.
        is_top = second == "high" and third in (["straight"], ["straight-flush"])
        return _surely(is_top or (first.isdigit() and second not in RUNS))
    return _surely(before != "," or second in ("kicker", "high") or third in (["a"], ["an"]))


def _surely(is_sure: bool) -> bool:
    if not is_sure:
        raise Unclear('Its "a" may or may not be an ace: write "ace", or leave it out.')
    return True


def ranks_run_together(word: str) -> list[int]:
    """The ranks in a word like "ak942"."""
    letters = word.replace("10", "t")
    if not set(letters) <= LETTERS.keys():
        raise Unclear(f'"{word[:20]}" is not understood.')
    return [LETTERS[letter] for letter in letters]
