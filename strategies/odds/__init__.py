"""The third rung of the ladder: it counts, but reads nothing into what the others do."""

from commune.strategies.odds.menteur import MenteurOdds
from commune.strategies.odds.poker import PokerOdds
from commune.strategies.odds.pool import PoolOdds


class Odds(PoolOdds, MenteurOdds, PokerOdds):
    """Weighs the chance that the last bid is false against its likeliest raise; plays pot odds."""
