"""How `expert` plays Commune and Liars Cards."""

from commune.strategies.shark.pool import PoolShark


class PoolExpert(PoolShark):
    """Plays as `shark` does."""
