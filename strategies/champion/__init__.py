"""The top rung of the ladder: `expert` in the bluffing games, and a sounder poker player."""

from commune.strategies.champion.poker import PokerChampion
from commune.strategies.expert.menteur import MenteurExpert
from commune.strategies.expert.pool import PoolExpert


class Champion(PoolExpert, MenteurExpert, PokerChampion):
    """Plays the poker that it learnt against itself, and bluffing games as `expert` does."""
