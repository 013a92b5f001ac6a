"""The built-in poker variants and some odd mixtures, each beside the reference's rules."""

from dataclasses import replace

from commune.core.cards.card import DECK
from commune.core.variants import load_variant, with_rules
from tests.reference.poker import VARIANTS

REVEALS = {
    "row": [0, 1, 1, 1, 1, 1],
    "cross": [0, 1, 1, 1, 1, 1],
    "grid": [4, 1, 1, 1, 1, 1],
    "good-evil": [0, 2, 2, 2, 2, 2],
}
RULES = VARIANTS | {
    "fiery-cross-hi-lo": replace(VARIANTS["fiery-cross"], low="any"),
    "wild-omaha": replace(VARIANTS["omaha-hi-lo"], wild="lowest"),
    "wild-bingo": replace(VARIANTS["bingo"], wild="last", low="eight"),
    "omaha-any-low": replace(VARIANTS["omaha"], low="any"),
    "omaha-cross": replace(VARIANTS["padre"], layout="cross", wild="middle", low="any"),
    "short-good-evil": replace(VARIANTS["gaguine"], hole=2, low="eight"),
    "holdem-points": replace(VARIANTS["holdem"], low="points"),
    "bingo-shared-ties": replace(VARIANTS["bingo"], both_ties="share"),
}


def shape_with(**keys):
    return with_rules(load_variant("holdem"), keys)


def shape_of(name):
    if name in VARIANTS:
        return load_variant(name)
    rules = RULES[name]
    return shape_with(
        hole=rules.hole,
        layout=rules.layout,
        reveal=REVEALS[rules.layout],
        combine="two-and-three" if rules.two_plus_three else "any",
        wild={None: "none", "middle": "last"}.get(rules.wild, rules.wild),
        split={None: "none", "points": "points"}.get(rules.low, "low"),
        qualifier=8 if rules.low == "eight" else None,
        both_ties=rules.both_ties,
        gaguine=rules.empty_hand_wins,
    )


def texts(some_cards):
    return [str(card) for card in some_cards]


def random_deal(shape, players, rng):
    """Holes and a whole centre, often from few ranks so that ties and dead hands are common."""
    needed = players * shape.hole + shape.centre_size
    ranks = rng.sample(range(2, 15), rng.choice([needed // 4 + 1, 9, 13]))
    dealt = rng.sample([card for card in DECK if card.rank in ranks], needed)
    holes = [dealt[seat * shape.hole : (seat + 1) * shape.hole] for seat in range(players)]
    return holes, dealt[players * shape.hole :]
