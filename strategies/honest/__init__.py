"""The second rung of the ladder: it looks at its own cards, and at nothing else."""

from commune.strategies.honest.bluff import BluffHonest
from commune.strategies.honest.poker import PokerHonest


class Honest(BluffHonest, PokerHonest):
    """Bids the highest thing it holds, else challenges. In poker it bets only good hands."""
