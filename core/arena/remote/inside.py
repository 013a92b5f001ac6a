"""The inside of an isolated strategy's process, and of those that it is forked from."""

import faulthandler
import gc
import json
import os
import resource
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NoReturn

from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Entry
from commune.core.arena.loading.examination import examine
from commune.core.arena.playing.blocks import seed_shared_generators
from commune.core.arena.playing.faults import FaultKind, Foul, own_traceback
from commune.core.arena.playing.players import LocalPlayer
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.child import STACK_SIGNAL, limit_memory, redirect_streams
from commune.core.arena.remote.peer import LAST_WORDS_SECONDS, READ_SIZE
from commune.core.arena.remote.protocol import Message, encode, error_answer
from commune.core.arena.remote.tether import close_all, tie
from commune.core.cards.deal import sample_deal
from commune.core.cards.stream import parse_key
from commune.core.game.engine import IllegalMove
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import build, plain
from commune.core.variants import variant_from_json

HANDED_OVER = 4  # A fork's channel, its standard error, and the two ends of its tether.
ALL_MEMORY = (resource.getrlimit(resource.RLIMIT_DATA)[1],) * 2


@cache
def _variant(rules: str) -> Variant:
    return variant_from_json(json.loads(rules))


class Seat:
    """Turns one game's messages into calls of a strategy."""

    def __init__(self, player: LocalPlayer, game: Message) -> None:
        key = parse_key(game["key"])
        seed_shared_generators(key.low)
        self._variant = _variant(json.dumps(game["rules"]))
        self._earlier: list[Any] = []
        self._bot = player.sit(self._variant, game["seat"], key)

    def decide(self, message: Message) -> Message:
        view = self._variant.view_from_json(message["view"], tuple(self._earlier))
        move = getattr(self._bot, message["decision"])(view)
        with suppress(InputError):
            meant = self._variant.parse_move(text := str(move), view)
            if isinstance(move, type(meant)) and str(meant) == text:  # "call" is not CALL.
                return {"move": text}
        legal = self._variant.legal_moves_text(view)
        raise IllegalMove(f"{move!r:.80} is not a legal move. Legal: {legal}")

    def hand_ended(self, message: Message) -> Message:
        self._earlier.append(self._variant.summary_from_json(message["summary"]))
        self._bot.hand_ended(self._earlier[-1])
        return {}


class Server:
    def __init__(self) -> None:
        self._channel = socket.socket(fileno=os.dup(0))
        self._id = os.getpid()
        self._watch = Watch()
        self._descriptors: list[int] = []
        self._statuses: dict[int, int] = {}
        self._memory_limit = 0
        self._handlers: dict[str, Callable[[Message], Message | None]] = {
            "prepare": self._prepare,
            "fork": self._fork,
            "status": self._status,
            "examine": self._examine,
            "load": self._load,
            "game": self._game,
        }

    def serve(self) -> NoReturn:
        redirect_streams(2, self._watch)
        faulthandler.enable(2, all_threads=False)
        faulthandler.register(STACK_SIGNAL, 2, all_threads=False)
        while (message := self._receive()) is not None:
            answer = self._answer(message)
            if os.getpid() != self._id:  # A strategy forked, and its copy must not answer.
                break
            if answer is not None:
                self._channel.sendall(encode(answer))
        os._exit(0)

    def _receive(self) -> Message | None:
        line = b""
        while not line.endswith(b"\n"):
            data, descriptors, _, _ = socket.recv_fds(self._channel, READ_SIZE, HANDED_OVER)
            if not data:
                return None
            line += data
            self._descriptors += descriptors
        message: Message = json.loads(line)
        return message

    def _answer(self, message: Message) -> Message | None:
        try:
            return self._handlers[message["type"]](message)
        except MemoryError as error:
            limit = self._memory_limit
            resource.setrlimit(resource.RLIMIT_DATA, ALL_MEMORY)  # The process will not play on.
            text = f"used more than {limit:,} MB of memory" if limit else "ran out of memory"
            return error_answer(Foul(FaultKind.MEMORY, text, own_traceback(error)))
        except BaseException as error:
            return error_answer(error)

    def _prepare(self, message: Message) -> Message:
        """Steps through a made-up hand, so that the variant's tables are built before any fork."""
        variant = _variant(json.dumps(message["rules"]))
        engine = variant.start(2, sample_deal(2), variant.new_tally(2))
        view = variant.view_from_json(engine.view().to_json(), ())
        variant.parse_move(str(engine.passive_move()), view)
        variant.hint(view)
        return {}

    def _fork(self, _: Message) -> Message | None:
        (channel, errors, *tether), self._descriptors = self._descriptors, []
        self._reap()
        gc.freeze()  # A collection in the fork would copy every page.
        if child := os.fork():
            close_all([channel, errors, *tether])
            return {"child": child}
        tie(tether)
        self._channel.close()
        self._channel, self._id, self._statuses = socket.socket(fileno=channel), os.getpid(), {}
        os.dup2(errors, 1)
        os.dup2(errors, 2)
        close_all([errors, *tether])
        return None

    def _reap(self) -> None:
        """Most forks end by SIGKILL, so only the other statuses are kept."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if (status := os.waitstatus_to_exitcode(ended[1])) != -signal.SIGKILL:
                    self._statuses[ended[0]] = status

    def _status(self, message: Message) -> Message:
        deadline = time.monotonic() + LAST_WORDS_SECONDS
        while time.monotonic() < deadline:
            self._reap()
            try:
                os.kill(message["child"], 0)
            except ProcessLookupError:
                return {"status": self._statuses.pop(message["child"], -signal.SIGKILL)}
            time.sleep(0.002)
        return {}

    def _begin_import(self, message: Message) -> None:
        self._memory_limit = message["memory_limit"]
        limit_memory(self._memory_limit)
        self._watch.loading(0, 0)

    def _examine(self, message: Message) -> Message:
        self._begin_import(message)
        found = examine(build(Entry, message["entry"]))
        return {"found": found if isinstance(found, str) else list(map(plain, found))}

    def _load(self, message: Message) -> Message:
        self._begin_import(message)
        self._player = LocalPlayer(build(Entrant, message["entrant"]))
        seed_shared_generators(0)  # NumPy loads its generators on first use: here, not each game.
        return {}

    def _game(self, message: Message) -> Message:
        self._watch.game(1)  # What it prints is counted from here.
        self._watch.calling(1, 0, 0)
        seat = Seat(self._player, message)
        self._handlers = {"decide": seat.decide, "hand_ended": seat.hand_ended}
        return {}


if __name__ == "__main__":
    Server().serve()
