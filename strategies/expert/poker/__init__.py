"""How `expert` plays poker."""

from commune.strategies.shark.poker import PokerShark


class PokerExpert(PokerShark):
    """Plays as `shark` does."""
