"""Prints a command's result in the format that the user chose."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any

import click
from attrs import frozen
from tabulate import tabulate

Row = Mapping[str, Any]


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


@frozen(kw_only=True)
class Table:
    """Rows for people to read: the values are already rounded and worded."""

    rows: Sequence[Row]
    title: str = ""


def show(form: Format, data: Any, rows: Sequence[Row], parts: Iterable[Table | str]) -> None:
    """Prints `data` as JSON, `rows` as CSV, or the tables and paragraphs in `parts`."""
    if form is Format.JSON:
        click.echo(json.dumps(data, indent=2, allow_nan=False))
    elif form is Format.CSV:
        click.echo(csv_text(rows), nl=False)
    else:
        click.echo("\n\n".join(render(part, form) for part in parts))


def render(part: Table | str, form: Format) -> str:
    if isinstance(part, str):
        return part
    markdown = form is Format.MARKDOWN
    columns = _columns(part.rows)
    cells = [[_cell(row.get(column), markdown) for column in columns] for row in part.rows]
    body = tabulate(
        cells,
        headers=[_cell(column, markdown) for column in columns],
        tablefmt="pipe" if markdown else "simple",
        disable_numparse=True,
        colalign=[_alignment(column) for column in zip(*cells, strict=True)],
    )
    if not part.title:
        return body
    return f"### {part.title}\n\n{body}" if markdown else f"{part.title}\n{body}"


def _columns(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(column for row in rows for column in row))


def _cell(value: Any, markdown: bool) -> str:
    text = "-" if value is None else f"{value:,}" if type(value) is int else str(value)
    if markdown:
        return "".join(f"\\{letter}" if letter in "\\|*`<[" else letter for letter in text)
    return text


def _alignment(cells: Iterable[str]) -> str:
    numeric = all(not cell.strip("0123456789+-.,%±<> ") for cell in cells)
    return "right" if numeric else "left"


def csv_text(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, _columns(rows), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: csv_cell(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def csv_cell(value: Any) -> Any:
    """Spreadsheets run text that starts like a formula; a leading apostrophe keeps it text."""
    looks_like_formula = isinstance(value, str) and value.startswith(tuple("=+-@\t\r"))
    return f"'{value}" if looks_like_formula else value


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def notice(message: str) -> None:
    click.echo(message, err=True)
