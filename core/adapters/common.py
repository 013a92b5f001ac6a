"""What the adapters share: the test for Hold'em, corrections, and a bot on a socket."""

import socket
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from commune.core import CALL, BetView, Move, load_variant, raise_to
from commune.core.game.corrections import CORRECTIONS

CARD_RULES = (
    "hole",
    "layout",
    "reveal",
    "combine",
    "wild",
    "split",
    "jokers",
    "wild_ranks",
    "deck",
)
CHOICES = ("fold", "check", "call", "bet", "raise")
LONGEST_LINE = 1 << 16


def unlike_holdem(rules: Any, *limits: str) -> str | None:
    holdem = load_variant("holdem")
    if any(getattr(rules, name, None) != getattr(holdem, name) for name in CARD_RULES):
        return "plays only Hold'em"
    if rules.limit.value not in limits:
        return f"plays only with limit = {' or '.join(limits)}"
    if rules.rotation or rules.straddle or rules.stacks or not rules.stakes.big_blind:
        return "needs blinds, even stacks, one game and no straddle"
    return None


def corrected(view: BetView, asked: object, move: Move) -> Move:
    CORRECTIONS.add()
    view.note(corrected=f"{asked}")
    return move


def nearest_raise(view: BetView, total: int, asked: object) -> Move:
    """That raise if it is legal here, or else the nearest that is, or else a call."""
    least, most = view.min_raise_to, view.max_raise_to
    if least is None or most is None:
        return corrected(view, asked, CALL)
    move = raise_to(min(max(total, least), most))
    return move if least <= total <= most else corrected(view, asked, move)


class Client:
    """A program that connects to us. It lasts for one game, as it would for one match."""

    def __init__(self, command: Callable[[int], str | Sequence[str]], folder: Path | str) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server:
            words = command(server.getsockname()[1])
            self._process = subprocess.Popen(words, shell=isinstance(words, str), cwd=folder)
            server.settimeout(0.05)
            while not hasattr(self, "_socket"):
                with suppress(TimeoutError):
                    self._socket = server.accept()[0]
                if not hasattr(self, "_socket") and self._process.poll() is not None:
                    raise ConnectionError(f"it ended with status {self._process.returncode}")
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._lines = self._socket.makefile("rb")

    def send(self, line: str) -> None:
        self._socket.sendall(line.encode())

    def receive(self) -> str:
        if not (line := self._lines.readline(LONGEST_LINE)):
            raise ConnectionError("it closed its connection")
        return line.decode(errors="replace").strip()

    def __del__(self) -> None:
        if hasattr(self, "_process") and self._process.poll() is None:
            top = psutil.Process(self._process.pid)
            for process in [top, *top.children(recursive=True)]:
                with suppress(psutil.Error):
                    process.kill()
            self._process.wait()
        if hasattr(self, "_lines"):
            self._lines.close()
            self._socket.close()
