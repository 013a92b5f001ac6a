"""Finds out what an entry holds, in a process that learns nothing else of the run."""

import hashlib
from contextlib import closing
from typing import Any

from attrs import evolve

from commune.core.arena.loading.classes import decisions_of
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Entry
from commune.core.arena.playing.faults import Foul, message_of, printable
from commune.core.arena.remote.hosts import clean_fork
from commune.core.arena.remote.peer import Clock
from commune.core.arena.remote.programs import Program, files_hash
from commune.core.families import decision_names
from commune.core.game.strategy import Strategy
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import build, convert, plain


def examine_program(entry: Entry, clock: Clock, *, isolate: bool) -> list[Entrant] | str:
    """The entrant, or why there is none."""
    files = files_hash(entry.source)  # Before it can write to any of them.
    try:
        with closing(Program(entry.source, clock, isolate=isolate)) as program:
            greeting = program.greet(plain(entry.parameters))
    except InputError as error:
        return str(error)
    except Foul as foul:
        return f"did not answer hello: {message_of(foul)}\n{foul.stack}".rstrip()
    decisions = {*greeting.decisions, *decisions_of(Strategy)}
    entrant = Entrant(
        label="",
        source=entry.source,
        parameters=plain(entry.parameters),
        decisions=tuple(name for name in decision_names() if name in decisions),
        about=greeting.about,
        source_hash=hashlib.sha256(f"{files} {greeting.version!a}".encode()).hexdigest(),
    )
    return [entrant]


def examine_isolated(entry: Entry, clock: Clock) -> list[Entrant] | str:
    request = {"type": "examine", "entry": plain(entry), "memory_limit": clock.limits.memory_limit}
    try:
        with closing(clean_fork(clock)) as host:
            found = host.ask(request, is_starting=True).get("found")
        if isinstance(found, str):
            return printable(found)
        entrants = [build(Entrant, one) for one in convert(found, tuple[dict[str, Any], ...])]
    except InputError as error:
        return str(error)
    except Foul as foul:
        return f"could not be imported: {message_of(foul)}\n{foul.stack}".rstrip()
    # The strategy could have written this answer, so it has no say in its label or its source.
    return [
        evolve(one, label="", source=evolve(entry.source, class_name=one.source.class_name))
        for one in entrants
    ]
