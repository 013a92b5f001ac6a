"""What a strategy can do wrong: one record, and one exception that carries it."""

import traceback
from enum import Enum
from pathlib import Path

from attrs import evolve, frozen

from commune.core.game.engine import IllegalMove

NOBODY = -1  # In place of a seat or an entrant.
LONGEST_MESSAGE = 500
LONGEST_TRACEBACK = 8000
OUR_FILES = (
    "<frozen ",
    "core/",
    "core\\",
    str(Path(__file__).parents[1]),
)  # Compiled ones are relative.


class FaultKind(Enum):
    EXCEPTION = "exception"
    ILLEGAL_MOVE = "illegal move"
    EXIT = "exit"
    INPUT = "input"
    FLOOD = "flood"
    TIMEOUT = "timeout"
    OUT_OF_TIME = "out of time"
    CRASH = "crash"
    MEMORY = "memory"
    BENCHED = "benched"
    SAT_OUT = "sat out"


STRIKE_KINDS = frozenset({FaultKind.TIMEOUT, FaultKind.CRASH, FaultKind.MEMORY})


@frozen
class Fault:
    kind: FaultKind
    message: str
    stack: str = ""  # Empty for most repeats of a cause.
    cause: str = ""  # Faults of one entrant, kind and cause are reported once.
    game: int = 0
    step: int = 0  # How many moves and forfeits the game had seen.
    seat: int = NOBODY
    entrant: int = NOBODY

    @property
    def is_strike(self) -> bool:
        return self.kind in STRIKE_KINDS

    @property
    def ends_process(self) -> bool:
        """Such a fault depends on the machine, so it may not come again."""
        return self.is_strike or self.kind is FaultKind.OUT_OF_TIME

    @property
    def signature(self) -> tuple[int, FaultKind, str]:
        return self.entrant, self.kind, self.cause


class FaultError(BaseException):
    """No `except Exception` in a strategy can swallow it."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


def fault_error(kind: FaultKind, message: str) -> FaultError:
    return FaultError(Fault(kind, message))


def timeout_after(seconds: float) -> Fault:
    return Fault(FaultKind.TIMEOUT, f"did not answer within {seconds:g} s")


def out_of_time() -> Fault:
    return Fault(FaultKind.OUT_OF_TIME, "used up its time bank")


def out_of_memory(limit: int) -> Fault:
    message = f"used more than {limit:,} MB of memory" if limit else "ran out of memory"
    return Fault(FaultKind.MEMORY, message)


def fault_of(error: BaseException, *, with_stack: bool = True) -> Fault:
    """What came out of a strategy's call, as a fault that is not yet placed in a game."""
    if isinstance(error, FaultError):
        fault = error.fault
    elif isinstance(error, IllegalMove):
        return Fault(FaultKind.ILLEGAL_MOVE, printable(str(error)[:LONGEST_MESSAGE]))
    elif isinstance(error, SystemExit):
        fault = Fault(FaultKind.EXIT, "called sys.exit()")
    else:
        message = traceback.format_exception_only(error)[-1].strip()[:LONGEST_MESSAGE]
        fault = Fault(FaultKind.EXCEPTION, printable(message), cause=_cause_of(error))
    return evolve(fault, stack=(fault.stack or own_traceback(error)) if with_stack else "")


def _cause_of(error: BaseException) -> str:
    """An exception's type and the last line of the strategy's own code that it came through."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not frame.f_code.co_filename.startswith(OUR_FILES):
            place = f"{frame.f_code.co_filename}:{line}"
    return printable(f"{type(error).__name__} {place}")


def own_traceback(error: BaseException) -> str:
    """The traceback without our own frames."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(OUR_FILES)]
    lines = [*report.stack.format(), str(error)] if type(error) is FaultError else report.format()
    return printable("".join(lines).rstrip()[-LONGEST_TRACEBACK:])


def printable(text: str) -> str:
    """Text from a strategy, made safe for a terminal and for the run file."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
