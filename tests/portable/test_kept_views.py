"""Compiled, views change how they are read after a process's first `view.hand`."""

import subprocess
import sys

SCRIPT = """
from commune.core import CALL, load_variant, raise_to
from commune.core.cards.deal import sample_deal

def views(moves):
    rules = load_variant("holdem")
    engine = rules.start(2, sample_deal(2, 1), rules.new_tally(2))
    for move in moves:
        yield engine.view()
        engine.apply(move)

def read(view):
    prices = view.to_call, view.min_raise_to, view.max_raise_to
    return len(view.board), view.pot, *prices, view.hand, view.board

moves = [raise_to(300), CALL, CALL, raise_to(1700), CALL]
kept = list(views(moves))
late = [read(view) for view in reversed(kept)][::-1]
assert late == list(map(read, views(moves))) == list(map(read, kept))
assert [one[:5] for one in late] == [
    (0, 30, 10, 40, 2000),
    (0, 320, 280, 580, 2000),
    (3, 600, 0, 20, 1700),
    (3, 600, 0, 20, 1700),
    (3, 2300, 1700, None, None),
]
assert late[0][5] == late[3][5] != late[1][5] == late[2][5]
for name in ("hand", "board", "pot", "to_call", "min_raise_to", "max_raise_to"):
    try:
        setattr(kept[0], name, 0)
    except AttributeError:
        continue
    raise AssertionError(f"{name} can be set")
"""


def test_views_that_were_kept_unread_are_right_and_read_only():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
