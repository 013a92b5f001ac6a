"""Hand values in the reference's form: the category, then each different rank by weight."""

from commune.core.cards import naming


def as_reference_high(value):
    category, ranks = naming.high_category(value), naming.high_ranks(value)
    return (category, *dict.fromkeys(ranks[:1] if category in naming.STRAIGHTS else ranks))


def as_reference_low(value):
    if not value:
        return None
    ranks = [1 if rank == 14 else rank for rank in naming.low_ranks(value)]
    return (naming.high_category(naming.BEST_LOW - value), *dict.fromkeys(ranks))
