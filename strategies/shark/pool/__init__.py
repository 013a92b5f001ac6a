"""How `shark` plays Commune and Liars Cards."""

from commune.strategies.shark.pool.play import PoolShark

__all__ = ["PoolShark"]
