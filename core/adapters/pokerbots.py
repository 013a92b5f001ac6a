"""MIT Pokerbots: a folder with a commands.json, whose bot is told each hand in short clauses."""

import json
import re
import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

from attrs import frozen

from commune.core import CALL, FOLD, BetView, InputError, Move, PokerSummary, Strategy, raise_to
from commune.core.adapters.client import Client
from commune.core.adapters.common import CHOICES, Adapted, unlike_holdem
from commune.core.cards.card import RANK_LETTERS
from commune.core.game.engine import IllegalMove
from commune.core.inputs.files import MEGABYTE
from commune.core.poker.rules.moves import OPEN_FOLD

Untimed = Callable[[], AbstractContextManager[object]]

USUAL = {"STARTING_STACK": 400, "SMALL_BLIND": 1, "BIG_BLIND": 2, "NUM_ROUNDS": 1000}
SKELETON = ("states", "state", "constants", "runner", "actions", "actiontype")  # Files' stems.
LANGUAGES = "py pyx java kt scala c cc cpp h hpp cs js ts rs go rb jl sh pl".split()  # noqa: SIM905
CODES = {"fold": "F", "check": "K", "call": "C", "bet": "R", "raise": "R"}
HANDS_TO_A_BOUNTY = 25
# The years that add a move, with which no game of Hold'em can be played: the move's name in the
# skeletons, how a bot's answer makes it, and the game.
OTHER_GAMES = (
    ("Assign", r"\d[A-Z].*", "2021's game, which splits six hole cards among three boards"),
    ("Bid", r"A\d+", "2024's game, which auctions a third hole card"),
    ("Discard", r"D\d", "2026's game, which deals three hole cards and adds one to the board"),
)


@frozen(kw_only=True)
class Skeleton:
    """Nothing tells a bot the stakes or the year's twist: they are written into its skeleton."""

    constants: dict[str, int]
    has_bounties: bool  # As in 2025.
    other_game: str | None


def _files_in(folder: Path) -> list[Path]:
    """Its code and its large tables. Whatever is opened here counts as one of the bot's files."""
    paths = {one: one.relative_to(folder).parts for one in sorted(folder.rglob("*"))}
    return [
        one
        for one, parts in paths.items()
        if one.is_file() and not any(part.startswith(".") for part in parts)
        if one.suffix.lower()[1:] in LANGUAGES or one.stat().st_size > MEGABYTE
    ]


def _text_of(paths: list[Path]) -> str:
    return "".join(one.read_text("latin-1") for one in paths if one.stat().st_size < 4 * MEGABYTE)


@cache
def _skeleton(folder: Path) -> Skeleton:
    """A bot that has no skeleton's runner may speak the protocol in any of its files."""
    files = _files_in(folder)
    stock = [one for one in files if one.stem.lower() in SKELETON]
    text = _text_of(stock)
    found = {name: re.search(rf"{name}\s*=\s*(\d+)", text) for name in USUAL}
    code = text if any(one.stem.lower() == "runner" for one in stock) else _text_of(files)
    games = (
        game
        for move, _, game in OTHER_GAMES
        if f"{move}Action" in code or re.search(rf"\b{move.upper()}(_ACTION_TYPE)?\b", text)
    )
    return Skeleton(
        constants={name: int(match[1]) if match else USUAL[name] for name, match in found.items()},
        has_bounties=bool(re.search(r"""[Bb]ount|BOUNT|['"]G['"]""", code)),
        other_game=next(games, None),
    )


def _not_holdem(game: str) -> str:
    return f"is written for {game}. Only bots of 2020, 2022, 2023 and 2025 can play Hold'em."


def refusal(rules: Any, players: int | None, location: Path) -> str | None:
    if reason := unlike_holdem(rules, "none"):
        return reason
    if players not in (None, 2):
        return "plays only heads-up"
    stack, small, big, hands = _skeleton(location.parent).constants.values()
    fits = rules.is_cash and not rules.ante and (rules.stack, rules.blinds) == (stack, (small, big))
    if fits and rules.hands <= hands:  # Past the last hand it may count on a lead that it lacks.
        return None
    needed = ("mode=cash", f"stack={stack}", f"blinds={small}/{big}", f"hands={hands}")
    return f"needs --rule {' --rule '.join(needed)}"


def _commands(file: Path) -> dict[str, list[str]]:
    try:
        commands = json.loads(file.read_bytes())
        return {name: [str(word) for word in commands[name]] for name in ("build", "run")}
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError('commands.json must have the lists "build" and "run".') from None


def build_command(file: Path) -> list[str]:
    """A bot that could not play is refused before it is built."""
    if game := _skeleton(file.parent).other_game:
        raise InputError(_not_holdem(game))
    return _commands(file)["build"]


def build(file: Path) -> None:
    if words := build_command(file):
        done = subprocess.run(words, cwd=file.parent, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"could not be built:\n{(done.stdout + done.stderr)[-2000:]}")


def adapted(file: Path, off_the_clock: Untimed) -> type[Strategy]:
    """It starts and quits `off_the_clock`, which is timed as loading and not as a move."""
    for path in _files_in(file.parent):  # So that they count as its own, in a resume or a league.
        path.open("rb").close()
    _skeleton(file.parent)  # Once, and not in each game's process.
    own = {"folder": file.parent, "command": _commands(file)["run"], "__doc__": "A Pokerbots bot."}
    return type("Player", (Pokerbot,), own | {"off_the_clock": off_the_clock})


class Pokerbot(Adapted):
    folder: ClassVar[Path]
    command: ClassVar[list[str]]
    off_the_clock: ClassVar[Untimed]

    def __init__(self) -> None:
        command, self._has_bounties = self.command, _skeleton(self.folder).has_bounties
        self._clock = 60.0 if self._has_bounties else 30.0  # Its year's, without a time bank.
        self._told = 0  # How many of this hand's clauses it has had.
        self._bounties: dict[int, str] = {}
        with type(self).off_the_clock():
            self._client = Client(lambda port: [*command, str(port)], self.folder)

    def __del__(self) -> None:
        if hasattr(self, "_client"):
            with type(self).off_the_clock():
                self._client.dismiss("Q\n")

    def _move(self, view: BetView) -> Move:
        self._clock = self._clock if view.time_left is None else view.time_left
        answer = self._ask(_clauses(view, self._bounty(view)))
        kind, size, (least, most) = answer[:1], answer[1:20], _raise_bounds(view)
        if kind in (("F", "C") if view.to_call else ("K",)):
            return FOLD if kind == "F" else CALL
        if kind == "F" and self._has_bounties:  # Only that year's engine allows it.
            return OPEN_FOLD
        if kind == "R" and size.isdecimal() and least <= int(size) <= most:
            return raise_to(max(int(size), view.min_raise_to or 0))
        for _, pattern, game in OTHER_GAMES:
            if re.fullmatch(pattern, answer):
                raise IllegalMove(f"it answered {answer!r:.40}, so it {_not_holdem(game)}")
        return self._corrected(view, answer, FOLD)

    def _end(self, summary: Any) -> None:
        if not any(action.kind == "forfeit" for action in summary.history):
            other, net = summary.shown[1 - summary.seat], summary.net[summary.seat]
            result = [*([f"O{_cards(other)}"] if other else []), f"D{net}"]
            if self._has_bounties:  # Nobody was paid one. The loser's is never told.
                result.append("Y0#" if net > 0 else "Y#0" if net else "Y00")
            self._ask([*_clauses(summary, self._bounty(summary)), *result])
        self._told = 0

    def _bounty(self, hand: BetView | PokerSummary) -> str | None:
        if not self._has_bounties:
            return None
        if (period := hand.hand_number // HANDS_TO_A_BOUNTY) not in self._bounties:
            self._bounties[period] = self.rng.choice(RANK_LETTERS)
        return self._bounties[period]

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


def _clauses(hand: BetView | PokerSummary, bounty: str | None = None) -> list[str]:
    """After an all-in, its engine has both seats check each street."""
    clauses = [f"P{int(hand.seat != hand.button)}", f"H{_cards(hand.hand)}"]
    clauses += [f"G{bounty}"] if bounty else []
    for street in range(max(len(hand.board) - 1, 1)):
        clauses += [f"B{_cards(hand.board[: street + 2])}"] if street else []
        made = [one for one in hand.history if one.round == street and one.kind in CHOICES]
        for action in made:
            code = CODES[action.kind]
            clauses.append(f"R{action.total}" if code == "R" else code)
        clauses += ["K", "K"] if not made and isinstance(hand, PokerSummary) else []
    return clauses
