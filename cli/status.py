"""Exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    MISMATCH = 1
    BAD_INPUT = 2
    FAULT = 3
    UNDECIDED = 4
    UNFINISHED = 5
    INTERRUPTED = 130
    CLOSED_PIPE = 141  # As if killed by SIGPIPE, like other commands before `| head`.
