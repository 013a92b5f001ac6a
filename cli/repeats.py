"""Refuses an option that takes one value and is given two. Click would keep only the last."""

import copy
from collections.abc import Sequence

import click

from commune.core.inputs.errors import InputError


def refuse_repeats(command: click.Command, arguments: Sequence[str]) -> None:
    """Parses the arguments as if every option were repeatable, and looks at what that gathers."""
    gathering = click.Command(command.name, params=[_repeatable(one) for one in command.params])
    context = click.Context(
        gathering,
        resilient_parsing=True,  # Other mistakes are for the real parse to report.
        allow_interspersed_args=command.allow_interspersed_args,
    )
    given, rest, _ = gathering.make_parser(context).parse_args(list(arguments))
    for option in filter(_takes_one_value, command.params):
        if len(set(given.get(option.name or "", ()))) > 1:
            names = " / ".join(option.opts + option.secondary_opts)
            raise InputError(f"{names} takes one value, but is given different ones. Keep one.")
    if (
        isinstance(command, click.Group)
        and rest
        and (inner := command.get_command(context, rest[0]))
    ):
        refuse_repeats(inner, rest[1:])


def _takes_one_value(parameter: click.Parameter) -> bool:
    return isinstance(parameter, click.Option) and not (parameter.multiple or parameter.count)


def _repeatable(parameter: click.Parameter) -> click.Parameter:
    twin = copy.copy(parameter)
    twin.multiple = parameter.multiple or _takes_one_value(parameter)
    return twin
