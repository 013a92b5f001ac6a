"""The inside of a process that holds a Python strategy, apart from the deck and from rivals."""

import gc
import json
from functools import cache
from time import perf_counter_ns

from commune.core.arena.bots.local.classes import local_bot
from commune.core.arena.bots.local.description import describe_entry
from commune.core.arena.bots.remote.moves import move_text
from commune.core.arena.bots.seats.generators import (
    State,
    generator_state,
    restore_generators,
    seed_generators,
)
from commune.core.arena.bots.seats.seat import Seat
from commune.core.arena.bots.sources.entries import Entry
from commune.core.arena.bots.tracing.importer import forget_files
from commune.core.arena.bots.tracing.reads import READS
from commune.core.arena.process.forks import Server
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.peer import Message
from commune.core.arena.process.system import Ends
from commune.core.cards.stream import parse_key
from commune.core.families import decision_names
from commune.core.game.codec import NO_CODE
from commune.core.game.strategies.clock import CLOCK
from commune.core.game.strategies.corrections import CORRECTIONS
from commune.core.game.strategies.notes import NOTEPAD
from commune.core.game.variant import Variant
from commune.core.inputs.records import build, plain
from commune.core.variants import variant_from_json


def serve(ends: Ends) -> None:
    forget_files()
    READS.forget()
    decision_names()  # Finds the installed families once, and on no strategy's account.
    _Host(ends).serve()


@cache
def _variant(rules: str) -> Variant:
    return variant_from_json(json.loads(rules))


class _Host(Server):
    def __init__(self, ends: Ends) -> None:
        super().__init__(ends)
        self._generators: State | None = None  # As the arena knows them, if it shares them.
        self.handlers |= {
            "prepare": self._prepare,
            "probe": self._probe,
            "load": self._load,
            "game": self._game,
            "decide": self._decide,
            "hand_ended": self._hand_ended,
            "leave": self._leave,
        }

    def answer(self, message: Message) -> Message | None:
        if "generators" in message:
            restore_generators(message["generators"])
            self._generators = message["generators"]
        answer = super().answer(message)
        if answer is None:
            return None
        if self._generators is not None and self._generators != (state := generator_state()):
            answer["generators"] = self._generators = state
        if reads := READS.take():
            answer["reads"] = reads[0]
        return answer

    def _prepare(self, message: Message) -> Message:
        _variant(message["rules"]).prepare()
        return {}

    def _entry(self, message: Message) -> Entry:
        self.limit_memory(message["memory_limit"])
        HEARTBEAT.loading(0)
        return build(Entry, message["entry"])

    def _probe(self, message: Message) -> Message:
        return {
            "found": plain(
                describe_entry(self._entry(message), is_in_folder=message["is_in_folder"])
            )
        }

    def _load(self, message: Message) -> Message:
        entry = self._entry(message)
        self._bot = local_bot(0, entry.source, entry.parameters, is_alone=True)
        self._is_adapted = entry.source.dialect is not None
        seed_generators(0)  # NumPy loads its generators on first use: here, and not in each game.
        return {"uses_numpy": len(generator_state()) > 1, "listens": self._bot.listens}

    def _game(self, message: Message) -> Message:
        self._is_seat = True
        HEARTBEAT.returned()
        HEARTBEAT.game(HEARTBEAT.position().game + 1, 0)  # What it prints is counted from here.
        key = parse_key(message["key"])
        if self._generators is None:
            seed_generators(key.low)
        self._rules = _variant(message["rules"])
        self._codec = self._rules.codec()
        self._seat, started = Seat(self._rules, message["seat"]), perf_counter_ns()
        self._seat.sit(self._bot, key)
        return {"took": perf_counter_ns() - started}

    def _decide(self, message: Message) -> Message:
        decision, packed, time_left, keeps_notes = message["asked"]
        view, index = self._codec.unpack(packed), self._rules.decisions.index(decision)
        NOTEPAD.open(view if keeps_notes else None)
        if time_left is not None:
            CLOCK.set(time_left)
        started = perf_counter_ns()
        move = self._seat.decide(index, view)
        answer: Message = {"took": perf_counter_ns() - started, "code": self._codec.code_of(move)}
        if self._is_adapted and (counts := CORRECTIONS.take()):
            answer["corrections"] = sum(counts.values())
        if (note := NOTEPAD.close()) is not None:
            answer["note"] = json.loads(str(note))
        if answer["code"] == NO_CODE:
            answer["move"] = move_text(self._rules, move, view)
        return answer

    def _hand_ended(self, message: Message) -> Message:
        self._codec.hear(summary := self._rules.summary_from_json(message["summary"]))
        started = perf_counter_ns()
        self._seat.hear(summary)
        return {"took": perf_counter_ns() - started}

    def _leave(self, _: Message) -> Message:
        self._seat.leave()
        gc.collect()  # So that a finaliser runs in the game that it belongs to.
        return {}
