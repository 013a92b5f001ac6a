"""The lines that pass between the arena and a strategy in another process."""

import json
from collections.abc import Mapping
from typing import Any

from attrs import frozen

from commune.core.arena.playing import faults
from commune.core.arena.playing.faults import FaultKind, Foul
from commune.core.families import decision_names
from commune.core.inputs.errors import InputError, located, unknown
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.records import convert

PROTOCOL = 1
LONGEST_LINE = MEGABYTE
ADMITTED_KINDS = (
    FaultKind.EXCEPTION,
    FaultKind.ILLEGAL_MOVE,
    FaultKind.EXIT,
    FaultKind.INPUT,
    FaultKind.FLOOD,
    FaultKind.MEMORY,
)

Message = dict[str, Any]


@frozen(kw_only=True)
class Greeting:
    """A program's answer to `hello`."""

    decisions: tuple[str, ...]
    summaries: bool  # Whether it wants `hand_ended`.
    about: str
    version: str


def encode(message: Mapping[str, Any]) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def decode(line: bytes) -> Message:
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise garbage(f"wrote {line[:80].decode(errors='replace')!r}, which is no JSON object")
    return answer


def garbage(what: str) -> Foul:
    advice = "Answer each message with one line, and print anything else to standard error."
    return Foul(FaultKind.ILLEGAL_MOVE, f"{what}. {advice}")


def hello(parameters: Mapping[str, Any]) -> Message:
    return {"type": "hello", "protocol": PROTOCOL, "parameters": dict(parameters)}


def read_greeting(answer: Message) -> Greeting:
    """Keys that this release does not know are ignored, here as in every answer."""
    if answer.get("protocol") != PROTOCOL:
        raise InputError(
            f'must answer hello with "protocol": {PROTOCOL}, the version that this release speaks, '
            f"not with {json.dumps(answer):.80}."
        )
    decisions = answer.get("decisions")
    if not isinstance(decisions, list) or not decisions:
        raise InputError(
            f'must answer hello with "decisions": a list from {", ".join(decision_names())}.'
        )
    for name in decisions:
        if name not in decision_names():
            raise unknown("decision", faults.printable(str(name)), decision_names())
    with located("summaries"):
        summaries = convert(answer.get("summaries", False), bool)
    about = str(answer.get("about") or "").partition("\n")[0]
    return Greeting(
        decisions=tuple(decisions),
        summaries=summaries,
        about=faults.printable(about[: faults.LONGEST_MESSAGE]),
        version=str(answer.get("version") or ""),
    )


def error_answer(error: BaseException) -> Message:
    return {
        "error": faults.message_of(error),
        "kind": faults.kind_of(error).value,
        "traceback": faults.own_traceback(error),
        "cause": faults.cause_of(error),
    }


class AdmittedFoul(Foul):
    """The fault that an answer with `error` describes."""

    def __init__(self, answer: Message) -> None:
        named = (kind for kind in ADMITTED_KINDS if kind.value == answer.get("kind"))
        stack = str(answer.get("traceback") or "")[-faults.LONGEST_TRACEBACK :]
        kind = next(named, FaultKind.EXCEPTION)
        super().__init__(kind, str(answer["error"]), faults.printable(stack))
        self.cause = faults.printable(str(answer.get("cause") or "")[: faults.LONGEST_MESSAGE])
