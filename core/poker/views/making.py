# cc: -O2
"""Makes poker views, and keeps a BetView's commonest attributes ready once a strategy reads them.

Compiled, the first read of `view.hand` in a process starts that for the attributes in READY: from
then on each BetView comes with them worked out, and the interpreter reads them inline. That takes
a third off the decisions of a bot that reads them, and would add a quarter to the others'.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import cython

from commune.core.cards.sealing import read_inline
from commune.core.cards.stream import parse_key
from commune.core.game.engine import is_spare
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.views.archive import Archive
from commune.core.poker.views.context import SeatContext
from commune.core.poker.views.summary import PokerSummary, cards_from_json
from commune.core.poker.views.view_forms import log_from_json
from commune.core.poker.views.views import (
    BetView,
    DeclareView,
    DiscardView,
    PokerView,
    board_of,
    hand_of,
)

if not cython.compiled:  # Otherwise it is the variable that views.py sets.
    hand_was_read = False

READY = ("hand", "board", "pot", "to_call", "min_raise_to", "max_raise_to")
ONE_DISCARD = 0x1000000000000000  # In a packed hole.


def bet_view(
    context: SeatContext,
    hole: cython.ulonglong,
    hand_number: cython.int,
    round: cython.int,
    pot: cython.longlong,
    to_call: cython.longlong,
    least: cython.longlong,
    most: cython.longlong,
) -> BetView:
    """As the context's log now stands. The range of raises is 0 to 0 if there is none.

    Few strategies keep their views, so this is mostly the last one again.
    """
    view: BetView = _latest
    if not is_spare(view) or hand_was_read != _reads_inline:
        view = _replace(not is_spare(view))
    if _reads_inline:  # A number that has not changed keeps its object.
        if pot != view.pot:
            view._ready_pot = pot
        if to_call != view._to_call:
            view._ready_to_call = to_call
        if least != view._least:
            view._ready_min_raise_to = least if least else None
        if most != view._most:
            view._ready_max_raise_to = most if most else None
    view._to_call, view._least, view._most = to_call, least, most
    _fill(view, context, hole, hand_number, round, pot)
    if _reads_inline:
        view._ready_hand, view._ready_board = hand_of(view), board_of(view)
    return view


def unpriced_view(
    context: SeatContext,
    hole: cython.ulonglong,
    hand_number: cython.int,
    round: cython.int,
    pot: cython.longlong,
    discards: cython.bint,
) -> PokerView:
    """For a discard, or else a declare."""
    kind: type[PokerView] = DiscardView if discards else DeclareView
    view: PokerView = kind.__new__(kind)
    _fill(view, context, hole, hand_number, round, pot)
    return view


def let_go_of_view() -> cython.int:
    """Before a log is cleared: a view that is still held is made ready from it as it was."""
    view: BetView = _latest
    if not is_spare(view):
        _replace(True)
    return 0


def _replace(is_held: cython.bint) -> BetView:
    """Only the latest view is ever not ready, so those that are kept stay right at the change."""
    global _latest, _reads_inline
    if cython.compiled and not _reads_inline:
        if is_held:
            _make_ready(_latest)
        _reads_inline = hand_was_read
        for name in READY if _reads_inline else ():
            read_inline(BetView, name, f"_ready_{name}")
    _latest = _blank()
    return _latest


def _fill(
    view: PokerView,
    context: SeatContext,
    hole: cython.ulonglong,
    hand_number: cython.int,
    round: cython.int,
    pot: cython.longlong,
) -> None:
    view._context, view._hole, view._end = context, hole, context.log.length
    view.hand_number, view.round, view.pot = hand_number, round, pot


def _blank() -> BetView:
    view: BetView = BetView.__new__(BetView)
    view._ready_pot = view._ready_to_call = 0
    return view


def _make_ready(view: BetView) -> cython.int:
    view._ready_hand, view._ready_board = hand_of(view), board_of(view)
    view._ready_pot, view._ready_to_call = view.pot, view._to_call
    view._ready_min_raise_to = view._least if view._least else None
    view._ready_max_raise_to = view._most if view._most else None
    return 0


def view_from_json(
    rules: PokerRules, data: Mapping[str, Any], earlier: Sequence[PokerSummary]
) -> PokerView:
    archive = Archive(rules, log_from_json(data), data["hand_number"], earlier)
    context = SeatContext(data["seat"], parse_key(data["key"]), rules, archive, bytearray())
    gone = data.get("discarded", ())
    dealt = enumerate(cards_from_json([*data["hand"], *gone]))
    hole = sum([card.code << 6 * at for at, card in dealt], len(gone) * ONE_DISCARD)
    hand, round, pot = data["hand_number"], data["round"], data["pot"]
    if "to_discard" in data or "to_call" not in data:
        return unpriced_view(context, hole, hand, round, pot, "to_discard" in data)
    least, most = data["min_raise_to"] or 0, data["max_raise_to"] or 0
    return bet_view(context, hole, hand, round, pot, data["to_call"], least, most)


_latest = _blank()
_reads_inline = False
