"""The errors that end a job, and the wording that suggests what would work."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

MAX_CHOICES_LISTED = 12


class InputError(ValueError):
    """Something the user gave cannot be used. The message says what, where, and what would work."""


class JobError(RuntimeError):
    """The job could not be finished, through no fault of the input or of a strategy."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Prefixes any InputError raised inside with the file or option that it came from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def loosely(name: str) -> str:
    """A name without its letter case, spaces and punctuation, for forgiving comparison."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    choices = {loosely(choice): choice for choice in known}
    message = f'unknown {kind} "{name[:80]}".'
    if close := difflib.get_close_matches(loosely(name[:80]), choices, n=1):
        message += f' Did you mean "{choices[close[0]]}"?'
    elif 0 < len(choices) <= MAX_CHOICES_LISTED:
        message += f" Choose from: {', '.join(choices.values())}."
    return InputError(message)


def look_up(kind: str, name: str, choices: Mapping[str, T]) -> T:
    """The choice with that name, however it is capitalised or hyphenated."""
    if name in choices:
        return choices[name]
    for choice, value in choices.items():
        if loosely(choice) == loosely(name):
            return value
    raise unknown(kind, name, choices)


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f"{feature} needs the [{extra}] extra. In commune's folder, run: pip install '.[{extra}]'"
    )
