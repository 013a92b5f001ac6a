"""How `expert` plays poker."""

from commune.strategies.expert.poker.player import PokerExpert

__all__ = ["PokerExpert"]
