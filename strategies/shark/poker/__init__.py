"""How `shark` plays poker. Read the modules in this order.

`bands` sorts the hands that an opponent could hold by strength. `habits` learns what a seat does
with each band, and `reading` turns its moves into a range. `sides` foresees its declare.
`matchups` sets our own cards against each band, `prospects` puts a price on each move, and
`player` takes the best.
"""

from commune.strategies.shark.poker.player import PokerShark

__all__ = ["PokerShark"]
