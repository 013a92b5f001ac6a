"""No use of the public API, however odd, ends the interpreter; and proper use passes mypy."""

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from commune import core
from commune.core import (
    ACCEPT,
    CALL,
    HIGH,
    BetView,
    BidView,
    ClaimView,
    DeclareView,
    DrawView,
    InputError,
    Move,
    RespondView,
    discard,
    load_variant,
    make_view,
    raise_to,
    variants,
)

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@pytest.mark.parametrize("seed", range(2))
def test_odd_calls_never_end_the_interpreter(seed):
    command = [sys.executable, HERE / "odd_calls.py", str(seed)]
    with Path("calls").open("w") as log:  # A pipe would wake this process for each.
        done = subprocess.run(command, stdout=log, stderr=subprocess.PIPE, text=True, timeout=300)
    last = Path("calls").read_text().splitlines()[-1]
    assert done.returncode == 0, f"{last}\n{done.stderr}"
    calls, *kinds = last.split()
    assert int(calls) > 10_000
    assert {"Belief", "BetView", "Bid", "Card", "Deal", "DrawView", "Moves", "Tally"} <= set(kinds)


@pytest.mark.parametrize("kind", [BetView, BidView, ClaimView, DeclareView, DrawView, RespondView])
def test_a_view_cannot_be_made_from_nothing(kind):
    with pytest.raises(TypeError, match="views come from"):
        kind()
    with pytest.raises(AttributeError):
        _ = kind.__new__(kind).rules


@pytest.mark.parametrize("name", ["commune", "menteur", "holdem"])
@pytest.mark.parametrize("players", [2**31, 10**30, -1, 2.5, "many"])
def test_make_view_refuses_a_table_that_cannot_be(name, players):
    with pytest.raises(InputError, match="players"):
        make_view(name, "As Kd", players=players)


def test_move_is_the_type_of_every_move_and_nothing_else():
    for move in (load_variant("commune").bids[0], ACCEPT, discard(), CALL, raise_to(4), HIGH):
        assert isinstance(move, Move)
    assert not isinstance("call", Move)


def test_type_checkers_are_told_the_true_type_of_a_named_variant():
    for names, kind in ((variants.PoolName, "PoolVariant"), (variants.PokerName, "PokerVariant")):
        assert {type(load_variant(name)).__name__ for name in get_args(names)} == {kind}


@pytest.mark.parametrize("page", ["bluffing-views.md", "poker-views.md"])
def test_the_typed_bot_touches_every_documented_attribute(page):
    text = (ROOT / "docs" / page).read_text().partition("\n## Statistics")[0]
    cells = re.findall(r"(?m)^\| (?:`\w+View` \| )?(`[^|]+)\|", text)
    documented = {name for cell in cells for name in re.findall(r"`(?:rules\.)?([a-z_]+)", cell)}
    used = set(re.findall(r"(?:\.|def )(\w+)", (HERE / "typed_bot.py").read_text()))
    assert len(documented) > 30
    assert documented <= used


def test_a_bot_that_touches_them_passes_strict_mypy(tmp_path):
    """The package is found as an installed one is, with none of our own settings."""
    site = tmp_path / "site" / "commune"
    site.mkdir(parents=True)
    (site / "core").symlink_to(Path(core.__file__).parent)
    (tmp_path / "bot.py").write_text((HERE / "typed_bot.py").read_text())
    cache = ROOT / "build" / "mypy-as-a-user"
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache, "bot.py"]
    environment = os.environ | {"PYTHONPATH": str(site.parent)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("module", ["commune", "commune.cli"])
@pytest.mark.parametrize("arguments", [["--help"], ["rules", "holdme"]])
def test_python_m_is_the_command_itself(module, arguments):
    def outcome(*command):
        done = subprocess.run([*command, *arguments], capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    script = Path(sys.executable).with_name("commune")
    assert outcome(sys.executable, "-m", module) == outcome(script)
