"""Reads PHH files into checked records of one hand each."""

import math
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from attrs import frozen

from commune.core.cards.card import Card, parse_cards
from commune.core.inputs.errors import InputError, located, loosely
from commune.core.inputs.files import parse_toml, read_text
from commune.core.inputs.records import convert
from commune.core.poker.phh.codes import GAMES, OTHER_GAMES
from commune.core.poker.stakes import Limit
from commune.core.poker.variant import PokerVariant

MEGABYTES = 256
MAX_AMOUNT = 10**10  # In hundredths, a full table of such stacks still fits a log entry.

TABLE_START = re.compile(r"^(?=[ \t]*\[[^\[\],]+\][ \t]*(?:#.*)?$)", re.MULTILINE)
VARIANT_KEY = re.compile(r"""^[ \t"']*variant[ \t"']*=""", re.MULTILINE | re.IGNORECASE)
OWN_FIELD = re.compile(r"(^|\.)_")  # As in [_notes] or [7._notes].
DEAL = re.compile(r"d (?:dh p(?P<player>\d{1,3})|db) (?P<cards>.+)")
PLAY = re.compile(
    r"p(?P<player>\d{1,3}) (?:(?P<move>f|cc)|cbr (?P<total>\S+)|sm(?: (?P<cards>.+))?)"
)


class Skipped(Exception):
    """The hand may be sound, but is not one that can be checked. The message names its kind."""


@frozen(kw_only=True)
class Step:
    """One action. `verb` is dh, db, f, cc, cbr, sm or muck, and an unknown card is None."""

    where: str
    verb: str
    seat: int = 0
    total: Decimal = Decimal(0)
    cards: tuple[Card | None, ...] = ()


@frozen(kw_only=True)
class History:
    """One hand. The forced bets are by seat, where the file has them backwards heads-up."""

    rules: PokerVariant
    stacks: tuple[Decimal, ...]
    antes: tuple[Decimal, ...]
    antes_are_dead: bool
    blinds: tuple[Decimal, ...]  # A negative one is posted out of position.
    bets: tuple[Decimal, Decimal]  # The least bet of the early and of the late rounds.
    steps: tuple[Step, ...]
    finishing_stacks: tuple[Decimal, ...] | None


def read_tables(path: Path) -> Iterator[tuple[str, Any]]:
    """Each hand's name and its table, or the InputError that says why it cannot be read."""
    text = read_text(path, megabytes=MEGABYTES)
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")
    head, *tables = TABLE_START.split(text)
    if not tables or VARIANT_KEY.search(head):
        yield "1", _parsed(head, 0)
    lines = head.count("\n")
    for table in tables:  # One at a time, so that a broken hand does not take the rest with it.
        header, _, body = table.partition("\n")
        name = header.partition("]")[0].strip("[ \t'\"")
        if VARIANT_KEY.search(body) or not OWN_FIELD.search(name):
            yield name, _parsed(body, lines + 1)
        lines += table.count("\n")


def _parsed(text: str, lines_before: int) -> dict[str, Any] | InputError:
    try:
        return parse_toml(text)
    except InputError as error:
        return InputError(
            re.sub(r"(?<=at line )\d+", lambda line: str(int(line[0]) + lines_before), str(error))
        )


def read_history(table: Mapping[str, Any]) -> History:
    fields = {loosely(key): value for key, value in table.items() if not key.startswith("_")}
    code = _field(fields, "variant", str).strip().upper()
    if code not in GAMES:
        raise Skipped(f"{OTHER_GAMES.get(code, 'unknown game')} ({code[:20]})")
    rules = GAMES[code]
    stacks = _field(fields, "starting_stacks", list)
    if math.inf in stacks:
        raise Skipped("stacks not recorded")
    seats = len(stacks)
    rules.check_players(seats)
    order = -1 if seats == 2 else 1
    early, late = ("small_bet", "big_bet") if rules.limit is Limit.FIXED else ("min_bet",) * 2
    has_result = "finishingstacks" in fields
    return History(
        rules=rules,
        stacks=_amounts(fields, "starting_stacks", seats, least=Decimal("0.01")),
        antes=_amounts(fields, "antes", seats)[::order],
        antes_are_dead=not convert(fields.get("antetrimmingstatus", False), bool),
        blinds=_amounts(fields, "blinds_or_straddles", seats, least=-MAX_AMOUNT)[::order],
        bets=(_bet_size(fields, early), _bet_size(fields, late)),
        steps=tuple(_steps(_field(fields, "actions", list), seats)),
        finishing_stacks=_amounts(fields, "finishing_stacks", seats) if has_result else None,
    )


def _field(fields: Mapping[str, Any], name: str, kind: type) -> Any:
    if loosely(name) not in fields:
        raise InputError(f'the field "{name}" is missing.')
    value = fields[loosely(name)]
    if not isinstance(value, kind):
        raise InputError(
            f"{name} must be {'text' if kind is str else 'a list'}, not {value!r:.40}."
        )
    return value


def _bet_size(fields: Mapping[str, Any], name: str) -> Decimal:
    value = _field(fields, name, object)
    with located(name):
        return _amount(value, Decimal("0.01"))


def _amounts(
    fields: Mapping[str, Any], name: str, seats: int, least: Decimal | int = 0
) -> tuple[Decimal, ...]:
    values = _field(fields, name, list)
    if len(values) != seats:
        raise InputError(f"{name} has {len(values)} amounts for {seats} players.")
    with located(name):
        return tuple(_amount(value, least) for value in values)


def _amount(value: object, least: Decimal | int) -> Decimal:
    try:
        amount = Decimal(str(value))
    except InvalidOperation:
        amount = Decimal("nan")
    if not amount.is_finite() or not least <= amount <= MAX_AMOUNT:
        raise InputError(f"expected an amount from {least:,} to {MAX_AMOUNT:,}, not {value!r:.40}.")
    return amount


def _steps(actions: list[Any], seats: int) -> Iterator[Step]:
    for number, action in enumerate(actions, start=1):
        where = f'action {number} "{action!s:.60}"'
        if words := " ".join(str(action).partition("#")[0].lower().split()):
            with located(where):
                yield _step(words, where, seats)


def _step(words: str, where: str, seats: int) -> Step:
    match = DEAL.fullmatch(words) or PLAY.fullmatch(words)
    if match is None:
        raise InputError('not an action of this game, such as "p1 cbr 300" or "d db 7c8c9c".')
    seat = int(match["player"] or 1) - 1
    if not 0 <= seat < seats:
        raise InputError(f"the players are p1 to p{seats}.")
    verb = words.split()[1]
    if verb == "cbr":
        return Step(where=where, verb=verb, seat=seat, total=_amount(match["total"], 0))
    if verb == "sm" and not match["cards"]:
        return Step(where=where, verb="muck", seat=seat)
    return Step(where=where, verb=verb, seat=seat, cards=_cards(match["cards"] or "-"))


def _cards(text: str) -> tuple[Card | None, ...]:
    if text == "-":
        return ()
    known = parse_cards(text.replace("??", " "))
    if any(card.is_joker for card in known):
        raise InputError("poker is played without jokers.")
    return (*known, *[None] * text.count("??"))
