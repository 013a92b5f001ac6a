"""Explain a variant's rules, and list its rule options."""

import json

import click

from commune.cli import options
from commune.cli.output import Format, Table, format_option, show
from commune.core.variants import load_variant, rule_options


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
    values, text = rule_options(variant), variant.describe()
    rows = [{"rule": key, "value": json.dumps(value).strip('"')} for key, value in values.items()]
    data = {"name": variant.name, "title": variant.title, "description": text, "rules": values}
    show(form, data, rows, [*text.split("\n\n"), Table(title="Rule options", rows=rows)])
