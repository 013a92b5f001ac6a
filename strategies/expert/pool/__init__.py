"""How `expert` plays Commune and Liars Cards."""

from commune.strategies.expert.pool.play import PoolExpert

__all__ = ["PoolExpert"]
