"""Holds back Ctrl-C and SIGTERM, so that a job can stop at a point of its own choosing."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

NAMES = ("SIGINT", "SIGTERM", "SIGBREAK")  # The last is Ctrl-Break, on Windows.
INTERRUPTS = [getattr(signal, name) for name in NAMES if hasattr(signal, name)]


@contextmanager
def noting_interrupts() -> Iterator[list[int]]:
    caught: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in INTERRUPTS:
                before = signal.signal(number, lambda number, _: caught.append(number))
                stack.callback(signal.signal, number, before)
        yield caught
