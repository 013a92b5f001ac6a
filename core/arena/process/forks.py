"""A Python peer that forks new peers on request, so that each starts at once: both sides."""

import gc
import json
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from attrs import evolve

from commune.core.arena.faults import FaultError, fault_of, out_of_memory, own_traceback
from commune.core.arena.process.launcher import Child, Ends
from commune.core.arena.process.parent_death import KERNEL_KILLS
from commune.core.arena.process.peer import READ_SIZE, Message, Peer, encode, error_answer, garbage
from commune.core.arena.process.resources import limit_memory


class Template:
    """The peer to fork from. If something kills it, that is no fault of the next to need it."""

    def __init__(self, start: Callable[[], Peer]) -> None:
        self._start = start
        self.peer = start()

    def fork(self) -> Peer:
        with suppress(FaultError):
            return self._fork()
        self.peer.close()
        self.peer = self._start()
        return self._fork()

    def _fork(self) -> Peer:
        return Peer(Child(lambda ends: _Fork(self.peer, ends)), self.peer.limits)


class _Fork:
    def __init__(self, parent: Peer, ends: Ends) -> None:
        if parent.child.is_open:
            descriptor = os.dup(parent.child.requests.fileno())
            with socket.socket(fileno=descriptor) as channel, suppress(ConnectionError):
                socket.send_fds(channel, [b" "], ends.descriptors())
        pid = parent.ask({"type": "fork"}, is_loading=True).get("child")
        if type(pid) is not int or pid <= 1:
            raise garbage("answered out of turn")
        self._parent, self.pid = parent, pid

    def status(self, patience: float) -> int | None:
        question = {"type": "status", "child": self.pid, "patience": patience}
        try:
            status = self._parent.ask(question, is_loading=True).get("status")
        except FaultError:
            return None
        return status if type(status) is int and -signal.NSIG < status < 256 else None

    def kill(self) -> None:
        """Its id may be another's by now, so where the lifeline can do this, it does."""
        if not KERNEL_KILLS:
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)


class Server:
    """The inside of a Python peer. A subclass adds a handler for each type of message."""

    def __init__(self, ends: Ends) -> None:
        self._ends, self._id = ends, os.getpid()
        self._channel = socket.socket(fileno=ends.requests.fileno())
        self._descriptors: list[int] = []
        self._statuses: dict[int, int] = {}
        self._memory_limit = 0
        self.handlers: dict[str, Callable[[Message], Message | None]] = {
            "fork": self._fork,
            "status": self._status,
        }

    def serve(self) -> None:
        while (message := self._receive()) is not None:
            answer = self.answer(message)
            if os.getpid() != self._id:  # A strategy forked, and its copy must not answer.
                break
            if answer is not None:
                self._channel.sendall(encode(answer))

    def limit_memory(self, megabytes: int) -> None:
        self._memory_limit = megabytes
        limit_memory(megabytes)

    def answer(self, message: Message) -> Message | None:
        try:
            return self.handlers[message["type"]](message)
        except MemoryError as error:
            limit_memory(0)  # The process will not play on.
            fault = evolve(out_of_memory(self._memory_limit), stack=own_traceback(error))
            return error_answer(fault)
        except BaseException as error:
            return error_answer(fault_of(error))

    def _receive(self) -> Message | None:
        line = b""
        while not line.endswith(b"\n"):
            data, descriptors, _, _ = socket.recv_fds(self._channel, READ_SIZE, len(self._ends))
            if not data:
                return None
            line += data
            self._descriptors += descriptors
        message: Message = json.loads(line)
        return message

    def _fork(self, _: Message) -> Message | None:
        ends, self._descriptors = Ends.of_python(self._descriptors), []
        self._reap()
        gc.freeze()  # A collection in the fork would copy every page.
        if child := os.fork():
            for end in ends:
                end.close()
            return {"child": child}
        ends.take_over()
        self._channel.detach()
        for end in self._ends:
            end.close()
        self._ends, self._id, self._statuses = ends, os.getpid(), {}
        self._channel = socket.socket(fileno=ends.requests.fileno())
        return None

    def _reap(self) -> None:
        """Most forks end by SIGKILL, so only the other statuses are kept."""
        with suppress(ChildProcessError):
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if (status := os.waitstatus_to_exitcode(ended[1])) != -signal.SIGKILL:
                    self._statuses[ended[0]] = status

    def _status(self, message: Message) -> Message:
        deadline = time.monotonic() + message["patience"]
        while time.monotonic() < deadline:
            self._reap()
            try:
                os.kill(message["child"], 0)
            except ProcessLookupError:
                return {"status": self._statuses.pop(message["child"], -signal.SIGKILL)}
            time.sleep(0.002)
        return {}
