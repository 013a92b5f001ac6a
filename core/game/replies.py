"""Finds the move in a reply that a person or a language model has written."""

import re
from collections.abc import Callable, Iterator

from commune.core.inputs.errors import InputError

LONGEST_REPLY = 4000  # Only the end of a longer one is read.
ASK = 'End your reply with a line such as "Move: {example}".'
MARKED = re.compile(r"\b(?:move|action|answer|decision)\b[\"'*\s]*(?::|=|is\b)\s*([^\n]+)", re.I)
LEAD_IN = re.compile(
    r"^(?:so,?\s+)?i(?:'ll|\s+will)?\s+(?:bid\s+|claim\s+)?|^(?:bid|claim)\s+", re.I
)


def _readings(reply: str) -> Iterator[str]:
    """What it marks as its move, or else its last line. Reasoning may name other moves."""
    text = reply[-LONGEST_REPLY:].replace("```", "").strip()
    line = (MARKED.findall(text) or text.splitlines() or [""])[-1]
    quoted = re.match(r'[\s*]*["`]([^"`]+)["`]', line)
    for part in [quoted[1]] if quoted else [line, re.split(r"[.!](?:\s|$)", line.strip(" ."))[-1]]:
        yield LEAD_IN.sub("", part.strip(" \t*_`'\".!"))


def move_in(reply: str, legal_move: Callable[[str], object]) -> object:
    errors = []
    for text in _readings(reply):
        try:
            return legal_move(text)
        except InputError as error:
            errors.append(error)
    raise errors[0]
