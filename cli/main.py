"""The `commune` command: finds a subcommand, and turns its errors into exit statuses."""

import importlib
import sys
from pathlib import Path

import click

COMMANDS = Path(__file__).with_name("commands")


class Commands(click.Group):
    """Imports only the command that runs, so that help and completion start at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in COMMANDS.glob("[!_]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"commune.cli.commands.{cmd_name}").command
        command.name = cmd_name
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in self.list_commands(ctx)])

    def invoke(self, ctx: click.Context) -> object:
        from commune.core.inputs.errors import InputError

        try:
            return super().invoke(ctx)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            sys.exit(2)


def _summary(name: str) -> str:
    with (COMMANDS / f"{name}.py").open(encoding="utf-8") as file:
        return file.readline().strip().strip('"')


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Seeded tournaments for card-game bots."""
