"""The fourth rung of the ladder: it reads the other players, and learns their habits as it goes."""

from commune.strategies.shark.menteur import MenteurShark
from commune.strategies.shark.poker import PokerShark
from commune.strategies.shark.pool import PoolShark


class Shark(PoolShark, MenteurShark, PokerShark):
    """Infers what the others hold from how they play, adapts to each seat, and bluffs."""
