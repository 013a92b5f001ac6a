"""A stored game as rows, one for each seat of each hand or one for each decision."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from commune.core.arena.planning.plan import Plan, Setting
from commune.core.arena.results.export import extra_columns, swept_cells, version_cells
from commune.core.arena.results.playback import Playback, PlayedHand, Step
from commune.core.families import family_of
from commune.core.game.notes import Value

Row = dict[str, Value]
HAND_COLUMNS = ("game", "variant", "hand", "seat", "strategy", "cards", "net")
DECISION_COLUMNS = (
    *("game", "variant", "hand", "decision", "seat", "strategy"),
    *("move", "note", "method", "fault"),
)


def hand_columns(plan: Plan) -> list[str]:
    return [*HAND_COLUMNS, *extra_columns(plan)]


def decision_columns(plan: Plan) -> list[str]:
    seen = (name for one in plan.settings for name in family_of(one.variant).view_columns)
    return list(dict.fromkeys([*DECISION_COLUMNS, *seen, *extra_columns(plan)]))


def require_hands(setting: Setting) -> None:
    """Raises InputError if the family does not say who held and won what."""
    if not (family := family_of(setting.variant)).supports("holdings"):
        raise family.unsupported("results by hand", setting.variant)


def hand_rows(playback: Playback) -> Iterator[Row]:
    setting, labels, swept = playback.setting, playback.labels, swept_cells(playback.setting)
    for hand in playback.hands():
        for seat, cards, net in playback.holdings(hand.number):
            cells: tuple[Value, ...] = (
                playback.game,
                setting.variant.name,
                hand.number,
                seat,
                labels[seat],
                cards,
                net,
            )
            row = dict(zip(HAND_COLUMNS, cells, strict=True))
            yield row | swept | _version(playback, seat)


def decision_rows(playback: Playback) -> Iterator[Row]:
    swept = swept_cells(playback.setting)
    for hand in playback.hands():
        for step in hand.steps:
            yield decision_row(playback, hand.number, step) | swept | _version(playback, step.seat)


def _version(playback: Playback, seat: int) -> Row:
    return version_cells(playback.entrants[seat])


def decision_row(playback: Playback, hand: int, step: Step) -> Row:
    """A forfeit has a row too, with no view."""
    family, view = playback.family, step.view
    move = step.text if view is None else family.recorded(step.text, view)
    fault = "; ".join(fault.kind.value for fault in step.faults) or None
    place = (playback.game, playback.setting.variant.name, hand, step.number, step.seat)
    cells = (*place, playback.labels[step.seat], move, step.note, step.decision, fault)
    row: Row = dict(zip(DECISION_COLUMNS, cells, strict=True))
    if view is not None:
        row.update(zip(family.view_columns, family.view_cells(view), strict=True))
    return row


class Loss(NamedTuple):
    """They sort from the worst. Of equal losses, that is the one that another move would save."""

    net: int
    unsaved: float
    game: int
    hand: int
    seat: int


def worst_hands(
    label: str, count: int, blocks: Iterable[Iterable[Playback]]
) -> dict[int, list[Loss]]:
    """By setting."""
    worst: dict[int, list[Loss]] = {}
    for playback in (playback for games in blocks for playback in games):
        losses = worst.setdefault(playback.block.setting, [])
        for hand in playback.hands() if label in playback.labels else ():
            for seat, _, net in playback.holdings(hand.number):
                is_near = len(losses) < count or net <= losses[-1].net
                if net < 0 and is_near and playback.labels[seat] == label:
                    loss = Loss(
                        net, -_best_gain(playback, hand, seat), playback.game, hand.number, seat
                    )
                    losses[:] = worse_of(losses, [loss], count)
    return worst


def worse_of(some: Sequence[Loss], others: Sequence[Loss], count: int) -> list[Loss]:
    return heapq.nsmallest(count, [*some, *others])


def _best_gain(playback: Playback, hand: PlayedHand, seat: int) -> float:
    review = playback.review(hand) if playback.family.supports("review") else None
    return max((one.gain for one in review.alternatives(seat)), default=0) if review else 0
