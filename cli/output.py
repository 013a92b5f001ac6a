"""Prints a command's result in the format that the user chose."""

import csv
import io
import json
import os
import re
import textwrap
from collections.abc import Iterable, Sequence
from enum import Enum

import click
from attrs import frozen

from commune.cli import tables
from commune.cli.tables import Row
from commune.cli.tables import Table as Table


class Format(Enum):
    TABLE = "table"
    MARKDOWN = "markdown"
    CSV = "csv"
    JSON = "json"


format_option = click.option(
    "--format",
    "form",
    type=click.Choice(Format, case_sensitive=False),
    default="table",
    help="How to print the result.",
)


@frozen
class Verbatim:
    """Text whose lines must stay as they are, such as a traceback or a command."""

    text: str


Part = Table | Verbatim | str


def show(form: Format, data: object, rows: Sequence[Row], parts: Iterable[Part]) -> None:
    """Prints `data` as JSON, `rows` as CSV, or the tables and paragraphs in `parts`."""
    if form is Format.JSON:
        click.echo(json.dumps(data, indent=2, allow_nan=False))
    elif form is Format.CSV:
        click.echo(csv_text(rows), nl=False)
    else:
        texts = (render(part, form) for part in parts if not isinstance(part, Table) or part.rows)
        # Without a word from us, click leaves the styles out unless it writes to a terminal.
        click.echo("\n\n".join(texts), color=False if os.environ.get("NO_COLOR") else None)


def render(part: Part, form: Format) -> str:
    return _markdown(part) if form is Format.MARKDOWN else _text(part)


def _text(part: Part) -> str:
    if isinstance(part, Table):
        title = f"{click.style(part.title, bold=True)}\n" if part.title else ""
        return title + tables.text(part)
    if isinstance(part, Verbatim):
        return part.text
    if _is_laid_out(part):
        return part
    # A path or a label stays whole, however long, so that it can be copied.
    lines = textwrap.fill(part, tables.WIDTH, break_on_hyphens=False, break_long_words=False)
    return lines.replace("\xa0", " ")


def _markdown(part: Part) -> str:
    if isinstance(part, Table):
        title = f"### {tables.escaped(part.title)}\n\n" if part.title else ""
        return title + tables.markdown(part)
    if isinstance(part, Verbatim):
        fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", part.text)))
        return f"{fence}\n{part.text}\n{fence}"
    return part if _is_laid_out(part) else tables.escaped(part)


def _is_laid_out(text: str) -> bool:
    return "\n" in text or text.startswith("    ")


def csv_text(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, tables.column_names(rows), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: csv_cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def csv_cell(value: object) -> object:
    """Spreadsheets run text that starts like a formula; a leading apostrophe keeps it text."""
    if isinstance(value, dict):
        return json.dumps(value)
    looks_like_formula = isinstance(value, str) and value.startswith(tuple("=+-@\t\r"))
    return f"'{value}" if looks_like_formula else value


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def notice(message: str) -> None:
    click.echo(message, err=True)
