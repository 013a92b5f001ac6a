"""MIT Pokerbots: a folder with a commands.json, whose bot is told each hand in short clauses."""

import json
import re
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from commune.core import CALL, FOLD, BetView, InputError, Move, PokerSummary, Strategy, raise_to
from commune.core.adapters.common import CHOICES, Client, corrected, unlike_holdem

USUAL = {"STARTING_STACK": 400, "SMALL_BLIND": 1, "BIG_BLIND": 2}
CLOCK = 30.0  # What a bot is told that it has, without a time bank.
CODES = {"fold": "F", "check": "K", "call": "C", "bet": "R", "raise": "R"}


def files_in(folder: Path) -> list[Path]:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return [
        one for one in paths if not {".git", "__pycache__"} & set(one.relative_to(folder).parts)
    ]


@cache
def _constants(folder: Path) -> dict[str, int]:
    """Nothing tells a bot the stakes: they are written into its skeleton."""
    skeleton = [
        one for one in files_in(folder) if one.stem.lower() in ("states", "state", "constants")
    ]
    text = "".join(path.read_text(errors="replace") for path in skeleton)
    found = {name: re.search(rf"{name}\s*=\s*(\d+)", text) for name in USUAL}
    return {name: int(match[1]) if match else USUAL[name] for name, match in found.items()}


def refusal(rules: Any, players: int | None, location: Path) -> str | None:
    if reason := unlike_holdem(rules, "none"):
        return reason
    if players not in (None, 2):
        return "plays only heads-up"
    stack, small, big = _constants(location.parent).values()
    if not rules.is_cash or rules.ante or (rules.stack, rules.blinds) != (stack, (small, big)):
        return f"needs --rule mode=cash --rule stack={stack} --rule blinds={small}/{big}"
    return None


def _commands(file: Path) -> dict[str, list[str]]:
    try:
        commands = json.loads(file.read_bytes())
        return {name: [str(word) for word in commands[name]] for name in ("build", "run")}
    except (ValueError, KeyError, TypeError):
        raise InputError('commands.json must have the lists "build" and "run".') from None


def build(file: Path) -> None:
    if words := _commands(file)["build"]:
        done = subprocess.run(words, cwd=file.parent, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"could not be built:\n{(done.stdout + done.stderr)[-2000:]}")


def adapted(file: Path) -> type[Strategy]:
    for path in files_in(file.parent):  # So that they count as its own, in a resume or a league.
        path.open("rb").close()
    own = {"folder": file.parent, "command": _commands(file)["run"], "__doc__": "A Pokerbots bot."}
    return type("Player", (Pokerbot,), own)


class Pokerbot(Strategy):
    folder: Path
    command: list[str]

    def __init__(self) -> None:
        command = self.command
        self._client = Client(lambda port: [*command, str(port)], self.folder)
        self._told, self._clock = 0, CLOCK  # How many of this hand's clauses it has had.

    def bet(self, view: BetView) -> Move:
        self._clock = CLOCK if view.time_left is None else view.time_left
        answer = self._ask(_clauses(view))
        kind, size, (least, most) = answer[:1], answer[1:], _raise_bounds(view)
        if kind in (("F", "C") if view.to_call else ("K",)):
            return FOLD if kind == "F" else CALL
        if kind == "R" and size.isdecimal() and least <= int(size) <= most:
            return raise_to(max(int(size), view.min_raise_to or 0))
        return corrected(view, answer, FOLD)

    def hand_ended(self, summary: Any) -> None:
        if not any(action.kind == "forfeit" for action in summary.history):
            other = summary.shown[1 - summary.seat]
            shown = [f"O{_cards(other)}"] if other else []
            self._ask([*_clauses(summary), *shown, f"D{summary.net[summary.seat]}"])
        self._told = 0

    def _ask(self, clauses: list[str]) -> str:
        self._client.send(" ".join([f"T{self._clock:.3f}", *clauses[self._told :]]) + "\n")
        self._told = len(clauses)
        return self._client.receive()


def _raise_bounds(view: BetView) -> tuple[int, int]:
    """Its engine allows no more than the other seat can call."""
    if view.min_raise_to is None:
        return 1, 0
    most = min(stack + bet for stack, bet in zip(view.stacks, view.bets, strict=True))
    return min(view.min_raise_to, most), most


def _cards(cards: Any) -> str:
    return ",".join(map(str, cards))


def _clauses(hand: BetView | PokerSummary) -> list[str]:
    """After an all-in, its engine has both seats check each street."""
    clauses = [f"P{int(hand.seat != hand.button)}", f"H{_cards(hand.hand)}"]
    for street in range(max(len(hand.board) - 1, 1)):
        clauses += [f"B{_cards(hand.board[: street + 2])}"] if street else []
        made = [one for one in hand.history if one.round == street and one.kind in CHOICES]
        for action in made:
            code = CODES[action.kind]
            clauses.append(f"R{action.total}" if code == "R" else code)
        clauses += ["K", "K"] if not made and isinstance(hand, PokerSummary) else []
    return clauses
