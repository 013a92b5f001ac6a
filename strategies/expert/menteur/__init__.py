"""How `expert` plays Menteur: `shark`'s reasoning, with values that `commune tune` found."""

from typing import Annotated

from commune.core import Range
from commune.strategies.shark.menteur import MenteurShark


class MenteurExpert(MenteurShark):
    """It draws more cards, varies its claims more, and fears passing on a hand that can rise."""

    after_hit: Annotated[float, Range(0, 1)] = 0.06
    after_miss: Annotated[float, Range(0, 1)] = 0.92
    disguise: Annotated[float, Range(0, 0.5)] = 0.125
    suspicion: Annotated[float, Range(-0.3, 0.3)] = 0.07
    ambition: Annotated[float, Range(-0.1, 0.1)] = 0.065
