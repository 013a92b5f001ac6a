"""What a strategy can do wrong, and the record of it."""

import traceback
from enum import Enum
from pathlib import Path

from attrs import frozen

from commune.core.game.engine import IllegalMove

STRIKES = 3  # Hangs, crashes and memory faults after which a strategy forfeits the rest.
LONGEST_MESSAGE = 500
LONGEST_TRACEBACK = 8000

CORE = str(Path(__file__).parents[2])
MACHINERY = ("<frozen ", "core/", CORE)  # A compiled frame has a relative path.


class OnFault(Enum):
    FORFEIT = "forfeit"
    FALLBACK = "fallback"
    ABORT = "abort"


class FaultKind(Enum):
    EXCEPTION = "exception"
    ILLEGAL_MOVE = "illegal move"
    EXIT = "exit"
    INPUT = "input"
    FLOOD = "flood"
    TIMEOUT = "timeout"
    CRASH = "crash"
    MEMORY = "memory"
    BENCHED = "benched"
    SAT_OUT = "sat out"


STRIKE_KINDS = frozenset({FaultKind.TIMEOUT, FaultKind.CRASH, FaultKind.MEMORY})


class Foul(BaseException):
    """A fault of a known kind. No `except Exception` in a strategy can swallow it."""

    cause = ""  # Where an exception came from, if that was in another process.

    def __init__(self, kind: FaultKind, message: str, stack: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.stack = stack


@frozen(kw_only=True)
class Fault:
    """The first fault of one seat in one game."""

    game: int
    step: int  # How many moves and forfeits the game had seen.
    seat: int
    entrant: int
    kind: FaultKind
    cause: str  # Faults of one entrant, kind and cause are reported once.
    message: str
    stack: str  # Empty for most repeats of a cause.


@frozen(kw_only=True)
class Verdict:
    """A call that killed a worker. When the game is played again, this stands in for the call."""

    game: int
    call: int
    seat: int
    kind: FaultKind
    message: str
    stack: str


def kind_of(error: BaseException) -> FaultKind:
    if isinstance(error, Foul):
        return error.kind
    if isinstance(error, IllegalMove):
        return FaultKind.ILLEGAL_MOVE
    return FaultKind.EXIT if isinstance(error, SystemExit) else FaultKind.EXCEPTION


def message_of(error: BaseException) -> str:
    if isinstance(error, Foul | IllegalMove):
        text = str(error)
    elif isinstance(error, SystemExit):
        text = "called sys.exit()"
    else:
        text = traceback.format_exception_only(error)[-1].strip()
    return printable(text[:LONGEST_MESSAGE])


def cause_of(error: BaseException) -> str:
    """An exception's type and the last line of the strategy's own code that it came through."""
    if kind_of(error) is not FaultKind.EXCEPTION:
        return ""
    if isinstance(error, Foul):
        return error.cause
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_code.co_filename.startswith(MACHINERY):
            place = f"{frame.f_code.co_filename}:{line}"
    return printable(f"{type(error).__name__} {place}")


def own_traceback(error: BaseException) -> str:
    """The traceback without the arena's frames."""
    if isinstance(error, Foul) and error.stack:
        return error.stack
    if isinstance(error, IllegalMove):
        return ""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(MACHINERY)]
    if isinstance(error, Foul):
        return printable(f"{''.join(report.stack.format())}{error}"[-LONGEST_TRACEBACK:])
    return printable("".join(report.format()).rstrip()[-LONGEST_TRACEBACK:])


def printable(text: str) -> str:
    """Text from a strategy, made safe for a terminal and for the run file."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
