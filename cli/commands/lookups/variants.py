"""List the variants."""

import click

from commune.cli.output import Format, Table, format_option, show
from commune.core.variants import (
    built_in_variants,
    house_variants,
    installed_variants,
    rule_options,
)


@click.command()
@format_option
def command(form: Format) -> None:
    """List the built-in variants, and those of plug-ins. `commune rules VARIANT` explains one.

    -v takes a name or a group. The group `all` is `bluff` and `poker` together.

    \b
    Example:
      commune variants --format json
    """
    variants = [*built_in_variants(), *house_variants(), *installed_variants()]
    rows = [
        {
            "name": one.name,
            "family": one.family,
            "most_players": one.most_players,
            "title": one.title,
        }
        for one in variants
    ]
    data = [row | {"rules": rule_options(one)} for row, one in zip(rows, variants, strict=True)]
    table = [
        {
            "name": one.name,
            "group": "house" if one in house_variants() else one.family,
            "players": f"2-{one.most_players}" if one.most_players > 2 else "2",
            "title": one.title,
        }
        for one in variants
    ]
    show(form, {"variants": data}, rows, [Table(rows=table)])
