"""A process that answers each line with a line, and the faults that it makes when it does not."""

import os
import select
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress

from commune.core.arena.playing.faults import LONGEST_TRACEBACK, FaultKind, Foul, printable
from commune.core.arena.playing.watch import Watch
from commune.core.arena.pool.child import FLOOD_BYTES
from commune.core.arena.pool.limits import Limits
from commune.core.arena.pool.worker import LONGEST_TICK, TICK
from commune.core.arena.remote import protocol
from commune.core.arena.remote.protocol import LONGEST_LINE, Message
from commune.core.arena.remote.tether import close_all
from commune.core.inputs.files import MEGABYTE

READ_SIZE = 1 << 16  # All that a pipe holds.
LAST_WORDS_SECONDS = 1.0  # How long an ending process gets to leave a status or a stack.


class Clock:
    """Times the calls to other processes, so that one that hangs does not cost the worker."""

    def __init__(self, limits: Limits, watch: Watch | None) -> None:
        self.limits = limits
        self._watch = watch or Watch()

    def check(self, waited: float, timeout: float) -> None:
        if timeout and waited >= timeout:
            raise Foul(FaultKind.TIMEOUT, f"did not answer within {timeout:g} s")
        if waited > self.limits.move_timeout / 4 > 0:
            self._watch.returned()  # Or the parent, which times the call too, would step in.


class Peer(ABC):
    """After any fault but one that it admits in an answer, the process is gone for good."""

    def __init__(
        self, clock: Clock, requests: int, answers: int, errors: int, tether: Sequence[int]
    ) -> None:
        """The descriptors become this object's to close."""
        self._clock = clock
        self._requests, self._answers, self._errors = requests, answers, errors
        self._held = [*tether, *{requests, answers, errors}]
        self._poll = select.poll()
        for descriptor in (answers, errors):
            self._poll.register(descriptor, select.POLLIN)
        for descriptor in (requests, answers, errors):
            os.set_blocking(descriptor, False)
        self._failure = FaultKind.CRASH, "its process is gone", ""
        self._printed = b""  # During this call. If the call fails, it may say why.
        self._may_print = FLOOD_BYTES

    @property
    def is_open(self) -> bool:
        return bool(self._held)

    def begin_game(self, message: Message) -> None:
        self._may_print = FLOOD_BYTES
        self.ask(message)

    def ask(self, message: Message, *, is_starting: bool = False) -> Message:
        """The answer, or a Foul. A process that `is_starting` gets as long as an import."""
        if not self.is_open:
            raise Foul(*self._failure)
        limits = self._clock.limits
        timeout = limits.import_timeout if is_starting else limits.move_timeout
        try:
            answer = protocol.decode(self._exchange(protocol.encode(message), timeout))
        except Foul as foul:
            stack = "" if foul.kind is FaultKind.FLOOD else self._last_words(foul.kind)
            self._failure = foul.kind, str(foul), stack
            self.close()
            raise Foul(*self._failure) from None
        self._pass_on(self._take_printed())
        if answer.get("error") is not None:
            raise protocol.AdmittedFoul(answer)
        return answer

    def close(self) -> None:
        """Kills the process and whatever it started."""
        if self.is_open:
            close_all(self._held)
            self._held = []
            self._kill()

    def _exchange(self, unsent: bytes, timeout: float) -> bytes:
        received, waited, then = b"", 0.0, time.monotonic()
        while True:
            unsent = self._send(unsent) if unsent else unsent
            ready = dict(self._poll.poll(1 if unsent else 1000 * TICK))
            if self._errors in ready:
                self._listen()
            if self._answers in ready:
                received += self._receive()
            if len(received) > LONGEST_LINE:
                raise Foul(FaultKind.FLOOD, f"wrote a line of over {LONGEST_LINE // MEGABYTE} MB")
            line, newline, more = received.partition(b"\n")
            if newline and (more or unsent):
                protocol.decode(line)
                raise protocol.garbage("wrote a line that nothing had asked for")
            if newline:
                return line
            now = time.monotonic()
            waited, then = waited + min(now - then, LONGEST_TICK), now
            self._clock.check(waited, timeout)

    def _send(self, data: bytes) -> bytes:
        try:
            return data[os.write(self._requests, data) :]
        except BlockingIOError:
            return data
        except ConnectionError:
            return b""  # Reading will show how it ended.

    def _receive(self) -> bytes:
        with suppress(ConnectionError):
            if data := os.read(self._answers, READ_SIZE):
                return data
        status = self._status()
        if status is None:
            raise Foul(FaultKind.CRASH, "stopped talking to the arena")
        if status < 0:
            raise Foul(FaultKind.CRASH, f"killed its process: {signal.strsignal(-status)}")
        raise Foul(FaultKind.CRASH, f"ended its process with status {status}")

    def _listen(self) -> None:
        data = os.read(self._errors, READ_SIZE)
        if not data:
            self._poll.unregister(self._errors)
        self._printed += data
        self._may_print -= len(data)
        if self._may_print < 0:
            raise Foul(FaultKind.FLOOD, f"printed over {FLOOD_BYTES // MEGABYTE} MB in one game")

    def _take_printed(self) -> bytes:
        printed, self._printed = self._printed, b""
        return printed

    def _pass_on(self, printed: bytes) -> None:
        if printed:
            os.write(2, printed)

    def _drain(self) -> bytes:
        with suppress(BlockingIOError):
            self._printed += os.read(self._errors, READ_SIZE)
        return self._take_printed()

    def _last_words(self, kind: FaultKind) -> str:
        """What stands in the fault's report where a traceback would."""
        return printable(self._drain()[-LONGEST_TRACEBACK:].decode(errors="replace").rstrip())

    @abstractmethod
    def _status(self) -> int | None:
        """The exit status, negative for a signal, or None if the process is slow to end."""

    @abstractmethod
    def _kill(self) -> None:
        """Finishes what cutting the tether began."""
