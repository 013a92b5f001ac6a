"""Explain a variant's rules, and list its rule options."""

import json
import textwrap
import typing
from enum import Enum
from types import NoneType

import attrs
import click

from commune.cli import options
from commune.cli.output import Format, Table, format_option, notice, show
from commune.core.variants import idle_among, load_variant, rule_options, set_in_file

WIDEST_VALUE = 24  # A longer list is given whole in the text above the table.


@click.command()
@click.argument("name", metavar="VARIANT", shell_complete=options.complete_variant)
@options.rule_option
@format_option
def command(name: str, rules: dict[str, str] | None, form: Format) -> None:
    """Explain a variant or a variant file, with any rules changed.

    \b
    Example:
      commune rules iron-cross --rule wild=last
    """
    variant = load_variant(name, **(rules or {}))
    for reason in idle_among([*(rules or ()), *set_in_file(name, variant)], [variant]).values():
        notice(reason)
    values, text = rule_options(variant), variant.describe()
    meanings, fields = variant.rule_meanings(), attrs.fields_dict(type(variant))
    rows = [
        {"rule": key, "value": _value_text(value), "meaning": meaning}
        | {"values": ", ".join(_choices(fields[key].type))}
        for key, value in values.items()
        if (meaning := meanings.get(key, "")) is not None
    ]
    shown = [
        {
            "rule": row["rule"],
            "value": textwrap.shorten(row["value"], WIDEST_VALUE, placeholder=" ..."),
        }
        | {"meaning (values)": f"{row['meaning']} ({row['values']})".strip()}
        for row in rows
    ]
    data = {"name": variant.name, "title": variant.title, "description": text, "rules": values}
    table = Table(title="Rule options", rows=shown, wrapped="meaning (values)")
    show(form, data | {"options": rows}, rows, [*text.split("\n\n"), table])


def _value_text(value: object) -> str:
    return "none" if value is None else json.dumps(value).strip('"')


def _choices(hint: object) -> list[str]:
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return [str(member.value) for member in hint]
    if origin is typing.Literal:
        return list(map(str, parts))
    if origin is not tuple and parts:
        return [choice for part in parts for choice in _choices(part)]
    kinds: dict[object, str] = {bool: "true, false", int: "a whole number", float: "a number"}
    return [(kinds | {NoneType: "none", tuple: "a list"}).get(origin or hint, "text")]
