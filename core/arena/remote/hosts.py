"""The processes of isolated Python strategies, seen from the worker.

There are three generations. A fresh interpreter loads commune and the rules. Its fork for each
entrant imports that strategy. Their forks each play one seat of one game, and only these are ever
shown a card or a key. So every game starts quickly, in a process that knows of no other.
"""

import os
import re
import select
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from commune.core.arena.playing.faults import FaultKind, Foul
from commune.core.arena.pool.child import STACK_SIGNAL
from commune.core.arena.pool.worker import own_frames
from commune.core.arena.remote import programs
from commune.core.arena.remote.peer import LAST_WORDS_SECONDS, Clock, Peer
from commune.core.arena.remote.protocol import garbage
from commune.core.arena.remote.tether import HAS_OWN_GROUP, close_all, new_tether
from commune.core.game.variant import Variant
from commune.core.variants import variant_to_json

INSIDE = "commune.core.arena.remote.inside"
DUMP_BEGINS = re.compile(rb"Fatal Python error|Stack \(most recent call first")


class Host(Peer):
    """Its channel is a socket, over which the descriptors of a fork can be handed to it."""

    def __init__(self, clock: Clock) -> None:
        channel, far_channel = (end.detach() for end in socket.socketpair())
        errors, far_errors = os.pipe()
        tether = new_tether()
        super().__init__(clock, channel, channel, errors, tether)
        try:
            self._id = self._start(far_channel, far_errors, tether)
        except BaseException:
            close_all(self._held)
            raise
        finally:
            close_all([far_channel, far_errors])

    def _start(self, channel: int, errors: int, tether: Sequence[int]) -> int:
        raise NotImplementedError

    def fork_with(self, descriptors: Sequence[int]) -> int:
        if self.is_open:
            with socket.socket(fileno=os.dup(self._requests)) as channel, suppress(ConnectionError):
                socket.send_fds(channel, [b" "], descriptors)
        child = self.ask({"type": "fork"}, is_starting=True).get("child")
        if type(child) is not int or child <= 1:
            raise garbage("answered out of turn")
        return child

    def _last_words(self, kind: FaultKind) -> str:
        printed = self._drain()
        if kind is FaultKind.TIMEOUT:
            with suppress(ProcessLookupError):
                os.kill(self._id, STACK_SIGNAL)
            errors = select.poll()
            errors.register(self._errors, select.POLLIN)
            if errors.poll(1000 * LAST_WORDS_SECONDS):
                time.sleep(0.02)  # The stack comes in many small writes.
            printed += self._drain()
        dump = DUMP_BEGINS.search(printed)
        self._pass_on(printed[: dump.start()] if dump else printed)
        return own_frames(printed[dump.start() :].decode(errors="replace")) if dump else ""


class Interpreter(Host):
    """The first generation."""

    def __init__(self, clock: Clock, variants: Sequence[Variant]) -> None:
        super().__init__(clock)
        for variant in variants:
            self.ask({"type": "prepare", "rules": variant_to_json(variant)}, is_starting=True)

    def _start(self, channel: int, errors: int, tether: Sequence[int]) -> int:
        path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
        self._process = programs.launch(
            [sys.executable, "-P", "-m", INSIDE],
            tether,
            stdin=channel,
            stdout=errors,
            stderr=errors,
            env=programs.bare_environment() | {"PYTHONPATH": path},
        )
        return self._process.pid

    def _status(self) -> int | None:
        return programs.status_of(self._process)

    def _kill(self) -> None:
        programs.kill(self._process)


class Fork(Host):
    def __init__(self, clock: Clock, parent: Host) -> None:
        self._parent = parent
        super().__init__(clock)

    def _start(self, channel: int, errors: int, tether: Sequence[int]) -> int:
        return self._parent.fork_with([channel, errors, *tether])

    def _status(self) -> int | None:
        try:
            answer = self._parent.ask({"type": "status", "child": self._id}, is_starting=True)
        except Foul:
            return None
        status = answer.get("status")
        return status if type(status) is int and -signal.NSIG < status < 256 else None

    def _kill(self) -> None:
        if not HAS_OWN_GROUP:
            with suppress(ProcessLookupError):
                os.kill(self._id, signal.SIGKILL)


class Template:
    """A host to fork from. If something has killed it, that is no fault of the next to need it."""

    def __init__(self, clock: Clock, start: Callable[[], Host]) -> None:
        self._clock, self._start = clock, start
        self._host = start()

    def fork(self) -> Fork:
        try:
            return Fork(self._clock, self._host)
        except Foul:
            self._host.close()
            self._host = self._start()
            return Fork(self._clock, self._host)


_interpreters: dict[int, Template] = {}  # By the id of the worker, which needs only one.


def clean_fork(clock: Clock, variants: Sequence[Variant] = ()) -> Fork:
    """A process that has commune loaded, and knows nothing of the run but its rules."""
    if os.getpid() not in _interpreters:
        _interpreters[os.getpid()] = Template(clock, lambda: Interpreter(clock, variants))
    return _interpreters[os.getpid()].fork()
