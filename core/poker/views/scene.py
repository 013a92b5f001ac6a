"""Builds the `Scene` of a poker table from the log of a hand."""

from collections.abc import Sequence

from commune.core.cards.card import DECK
from commune.core.game.views import FACE_DOWN, Scene, SeatScene
from commune.core.poker.rules.centres import row_names
from commune.core.poker.rules.entries import DEAD, DECLARED, SHOWN, STACK, WON
from commune.core.poker.rules.shape import Layout, Shape
from commune.core.poker.views.log import HandLog
from commune.core.poker.views.summary import DECLARES, Cards


def draw_scene(
    rules: Shape, hand_log: HandLog, round: int, holes: Sequence[Cards], onlooker: int | None
) -> Scene:
    """The onlooker sees only its own hole, or every one if it is None."""
    seats = range(len(hand_log.stacks()))
    pot = sum(action.chips for action in hand_log.history())
    return Scene(
        seats=tuple(
            SeatScene(
                cards=_cards(hand_log, seat, holes[seat], onlooker),
                status=_status(hand_log, seat, round),
            )
            for seat in seats
        ),
        centre=tuple(map(tuple, rules.table_rows(hand_log.centre()))),
        row_names=row_names(rules.layout, rules.lines, rules.centre_size),
        dead=_dead(rules, hand_log),
        status=f"pot {pot}, {hand_log.stakes}",
    )


def _dead(rules: Shape, hand_log: HandLog) -> frozenset[str]:
    """Those of the evil ranks, but for the evil row's own."""
    evil = hand_log.centre()[1::2] if rules.layout is Layout.GOOD_EVIL else ()
    ranks = {card.rank for card in evil}
    return frozenset(str(card) for card in DECK[:52] if card.rank in ranks and card not in evil)


def _cards(hand_log: HandLog, seat: int, hole: Cards, onlooker: int | None) -> tuple[str, ...]:
    if seat not in hand_log.in_hand():
        return ()
    face_up = (
        hole
        if onlooker in (None, seat)
        else hand_log.cards(SHOWN)[seat] or hand_log.cards(DEAD)[seat]
    )
    return (*map(str, face_up), *[FACE_DOWN] * (len(hole) - len(face_up)))


def _status(hand_log: HandLog, seat: int, round: int) -> str:
    if not hand_log.values(STACK)[seat]:
        return "out"
    won, bet = hand_log.values(WON), hand_log.bets(round)[seat]
    stack = hand_log.stacks()[seat] + won[seat]
    playing = seat in hand_log.in_hand()
    parts = {
        f"stack {stack}": True,
        f"bet {bet}": bet > 0 and not any(won),
        "all-in": playing and not stack and not any(won),
        "folded": not playing,
        f"declared {DECLARES[hand_log.values(DECLARED)[seat]]}": hand_log.values(DECLARED)[seat]
        > 0,
        f"won {won[seat]}": won[seat] > 0,
        "button": seat == hand_log.button(),
    }
    return ", ".join(part for part, applies in parts.items() if applies)
