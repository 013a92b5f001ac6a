from commune.core import load_variant


def bid_view(variant, hand, counts, bids, earlier=()):
    """Seat 0's view, where the seats hold that many cards and those bids led up to its turn."""
    rules = load_variant(variant) if isinstance(variant, str) else variant
    seats = len(counts)
    lives = [rules.starting_lives + 1 - count for count in counts]
    opener = -len(bids) % seats
    data = {
        "decision": "bid",
        "seat": 0,
        "hand": hand.split(),
        "unseen": sum(counts[1:]),
        "hand_number": len(earlier),
        "dealer": 0,
        "opener": opener,
        "lives": lives,
        "points": [count - 1 for count in counts],
        "history": [{"seat": (opener + n) % seats, "move": bid} for n, bid in enumerate(bids)],
    }
    return rules.view_from_json(data, earlier)
