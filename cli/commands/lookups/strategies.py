"""List strategies, with their parameters."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from commune.cli import options
from commune.cli.output import Format, Table, format_option, notice, show
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.sources.entries import lent, read_entry, stored_entry
from commune.core.arena.bots.sources.names import known_names
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError
from commune.core.variants import built_in_variants


@click.command()
@click.argument(
    "sources", metavar="[STRATEGY]...", nargs=-1, shell_complete=options.complete_strategy
)
@options.share_option
@format_option
def command(sources: tuple[str, ...], share: tuple[str, ...] | None, form: Format) -> None:
    """List the bundled and installed strategies, or those in the files or folders given.

    \b
    Example:
      commune strategies
      commune strategies my_bot.py
    """
    entries = lent([read_entry(source, Path()) for source in sources], share or ())
    data = [_describe(one) for one in (probe(entries, Limits()) if entries else _installed())]
    rows = [
        {"name": one["name"], "variants": len(one["variants"]), "about": one["about"]}
        for one in data
    ]
    parameters = [
        {
            "strategy": one["name"],
            "parameter": name,
            "default": each["default"],
            "range": _span(each),
        }
        for one in data
        for name, each in one["parameters"].items()
    ]
    tables = [Table(rows=rows, wrapped="about"), Table(title="Parameters", rows=parameters)]
    show(form, {"strategies": data}, rows, tables)


def _installed() -> Iterator[Entrant]:
    for name in known_names():
        try:
            yield from probe([stored_entry(name, Path())], Limits())
        except InputError as error:  # One broken package should not hide the rest.
            notice(str(error))


def _describe(entrant: Entrant) -> dict[str, Any]:
    return {
        "name": entrant.label,
        "about": entrant.about if entrant.error is None else entrant.error.splitlines()[-1],
        "variants": [variant.name for variant in built_in_variants() if entrant.plays(variant)],
        "parameters": {
            one.name: {"default": one.default, "range": one.range} for one in entrant.declared
        },
    }


def _span(parameter: dict[str, Any]) -> str:
    return "{:g} to {:g}".format(*parameter["range"]) if parameter["range"] else ""
