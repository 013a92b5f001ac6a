"""The fifth rung of the ladder: it plays to be hard to beat, whatever the others do."""

from commune.strategies.expert.menteur import MenteurExpert
from commune.strategies.expert.poker import PokerExpert
from commune.strategies.expert.pool import PoolExpert


class Expert(PoolExpert, MenteurExpert, PokerExpert):
    """Mixes its moves so that they give little away, and is hard to beat."""
