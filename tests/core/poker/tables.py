"""Sets up poker hands and games for tests, and plays them."""

from itertools import chain

from commune.core.cards.card import DECK, parse_cards
from commune.core.cards.deal import sample_deal
from commune.core.poker import BOTH, CALL, FOLD, HIGH, LOW, DeclareView, raise_to
from commune.core.poker.engine.hand import Hand
from commune.core.poker.rules.entries import BIG_BLIND, SMALL_BLIND
from commune.core.poker.views.archive import Archive
from commune.core.variants import load_variant, with_rules

NAMES = [
    *("holdem", "omaha", "omaha-hi-lo", "cincinnati", "lamebrain-pete", "utah", "padre"),
    *("iron-cross", "iron-cross-hi-lo", "fiery-cross", "bingo", "good-vs-evil", "gaguine"),
    "use-and-lose",
]
WORDS = {"f": FOLD, "c": CALL, "high": HIGH, "low": LOW, "both": BOTH}


def moves(text):
    """Reads a script such as `c 40 f high`, in which a number is a raise to it."""
    return [WORDS.get(word) or raise_to(int(word)) for word in text.split()]


def deck(rules, board, holes):
    centre = parse_cards(board)
    gap = [None] * (rules.centre_size - len(centre))
    return [*centre, *gap, *chain(*(parse_cards(hole) or [None] * rules.hole for hole in holes))]


class OneHand:
    """A hand with stacks of any size. The last seat has the button; the board is as it turns."""

    def __init__(self, name, stacks, board="", holes=(), **options):
        self.rules = rules = load_variant(name, **options)
        self.tally = rules.new_tally(len(stacks))
        self.hand = hand = Hand(rules, len(stacks), self.tally)
        hand.open(len(stacks) - 1, rules.stakes)
        given = deck(rules, board, holes)
        spare = [card for card in DECK[:52] if card not in given]
        for position, card in enumerate(given + [None] * (52 - len(given))):
            hand.dealer.place(position, (card or spare.pop()).code)
        for seat, stack in enumerate(stacks):
            hand.sit(seat, stack)
            if rules.ante:
                hand.ante(seat, rules.ante, False)
        small, big = (1, 0) if len(stacks) == 2 else (0, 1)
        if rules.blinds:
            hand.betting.post(SMALL_BLIND, small, rules.blinds[0])
            hand.betting.post(BIG_BLIND, big, rules.blinds[1])
        hand.start(big if rules.blinds else len(stacks) - 1)

    def play(self, script):
        for move in moves(script):
            self.hand.apply(move)
        return self

    def check_down(self):
        """Calls until the declare or the end."""
        while self.hand.actor >= 0 and not self.hand.undeclared:
            self.hand.apply(CALL)
        return self

    @property
    def raise_range(self):
        betting = self.hand.betting
        return (betting.min_raise_to, betting.max_raise_to) if betting.max_raise_to else None

    @property
    def summary(self):
        assert self.hand.actor < 0
        return Archive(self.rules, self.hand.log).summary(0)

    @property
    def counts(self):
        return dict(zip(self.rules.table_counters, self.tally.table(), strict=True))


def start(name, seats, *stacked, seed=0, **options):
    """A game whose first hands are stacked, each as a board and then the holes."""
    rules = with_rules(load_variant(name), options)  # Some tests give one set for every mode.
    decks = [deck(rules, board, holes) for board, *holes in stacked]
    return rules.start(seats, sample_deal(seats, seed, decks), rules.new_tally(seats))


def play(engine, script):
    for move in moves(script):
        engine.apply(move)
    return engine


def random_move(view, rng):
    if isinstance(view, DeclareView):
        return rng.choice([HIGH, LOW, BOTH])
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or rng.random() < 0.7:
        return FOLD if rng.random() < 0.2 else CALL
    return raise_to(rng.choice([least, least, most, rng.randint(least, most)]))


def random_views(engine, rng, forfeit_rate=0.0):
    """Plays the game out at random, and yields each view before its move."""
    while engine.actor >= 0:
        view = engine.view()
        yield view
        if rng.random() < forfeit_rate:
            engine.forfeit(rng.randrange(engine.seats))
        else:
            engine.apply(random_move(view, rng))


def finish(engine, rng, forfeit_rate=0.0):
    for _ in random_views(engine, rng, forfeit_rate):
        pass
    return [engine.summary(hand) for hand in range(engine.hands)]
