"""Draws the table in text."""

from collections.abc import Sequence
from itertools import zip_longest

from commune.core.game.views import Scene


def scene_text(scene: Scene, labels: Sequence[str]) -> str:
    names = [f"seat {seat} ({label})" for seat, label in enumerate(labels)]
    hands = [" ".join(seat.cards) for seat in scene.seats]
    name_width, hand_width = max(map(len, names)), max(map(len, hands))
    lines = [
        f"{name:<{name_width}}  {hand:<{hand_width}}  {seat.status}"
        for name, hand, seat in zip(names, hands, scene.seats, strict=True)
    ]
    for row, name in zip_longest(scene.centre, scene.row_names, fillvalue=""):
        lines.append(f"{name:>{name_width}}  {' '.join(f'{card:<2}' for card in row)}")
    lines += [scene.status] if scene.status else []
    return "\n".join(f"     | {line}".rstrip() for line in lines)
