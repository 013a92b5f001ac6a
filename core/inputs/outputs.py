"""Writes files: whole or not at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import tomli_w

from commune.core.inputs.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty draft beside the file, which takes its place if the block ends well."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(b"")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_file(path: Path, *, force: bool) -> Iterator[TextIO]:
    """The file appears whole or not at all, and replaces another only when forced."""
    if path.exists() and not force:
        raise InputError(f"{path} exists. Choose another name, or replace it with --force.")
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def toml_lines(values: Mapping[str, object]) -> list[str]:
    """A line of TOML for each key. The library would spread a table or an array over several.

    TOML has no null, so None is written as `--rule` and parameters take it.
    """
    lines = []
    for key, value in values.items():
        if isinstance(value, Mapping):
            lines.append(f"{toml_lines({key: 0})[0][:-1]}{{ {', '.join(toml_lines(value))} }}")
        else:
            text = tomli_w.dumps({key: "none" if value is None else value}, indent=0)
            lines.append(text.replace(",\n]", "]").replace(",\n", ", ").replace("\n", ""))
    return lines
