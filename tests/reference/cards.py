"""Cards as text. A rank is a number: 2 to 14, the ace being 14."""

JOKER = "Joker"
SUITS = "cdhs"
ACE = 14
RANKS = range(2, ACE + 1)
RANK_OF = dict(zip("23456789TJQKA", RANKS, strict=True))
LETTER_OF = {rank: letter for letter, rank in RANK_OF.items()}


def deck(jokers=0):
    """The 52 cards, then the jokers."""
    return [letter + suit for letter in RANK_OF for suit in SUITS] + [JOKER] * jokers


def without(cards, removed):
    """`cards` less one copy of each removed card; ValueError if one is not there."""
    rest = list(cards)
    for card in removed:
        rest.remove(card)
    return rest


def rank(card):
    """The card's rank, or None for a joker."""
    return None if card == JOKER else RANK_OF[card[0]]


def naturals(cards, wild=None):
    """The cards that are neither jokers nor of the rank whose letter is `wild`."""
    return [card for card in cards if card != JOKER and card[0] != wild]


def run(top):
    """The five ranks of the straight up to `top`, from the top down. A five's ends in the ace."""
    return tuple(ACE if value == 1 else value for value in range(top, top - 5, -1))


def bid_text(category, ranks, suit=None):
    """A bid's canonical text, such as "flush d A K 9 4 2"."""
    return " ".join([category, *([suit] if suit else []), *(LETTER_OF[value] for value in ranks)])
