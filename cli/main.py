"""The `commune` command: finds a subcommand, and runs it."""

import gc
import importlib
import os
from types import ModuleType

import click
from click.shell_completion import CompletionItem

# Plain strings, since importing pathlib would be a tenth of the time that help takes.
COMMANDS = os.path.join(os.path.dirname(__file__), "commands")  # noqa: PTH118, PTH120
GROUPS = {
    "Play": ("run", "resume", "league", "play"),
    "Improve a bot": ("new", "leaks", "replay", "tune", "exploit"),
    "Gate it in CI": ("check", "compare", "snapshot"),
    "Share the results": ("report", "export"),
    "Look things up": ("variants", "strategies", "rules"),
    "Work things out": ("odds", "equity", "showdown", "hands", "audit"),
}


class Commands(click.Group):
    """Imports only the command that runs, so that help and completion start at once."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(name for names in GROUPS.values() for name in names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = _imported("commands", *_place_of(cmd_name)).command
        command.name = cmd_name
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        known = self.list_commands(ctx)
        if args[0] not in known and not args[0].startswith("-") and not ctx.resilient_parsing:
            from commune.core.inputs.errors import unknown

            raise unknown("command", args[0], known)
        name, command, rest = super().resolve_command(ctx, args)
        if command is not None and not ctx.resilient_parsing:
            from commune.cli.repeats import refuse_repeats

            refuse_repeats(command, rest)
        return name, command, rest

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in GROUPS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:10}", _summary(name)) for name in names])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        names = [name for name in self.list_commands(ctx) if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [CompletionItem(name, help=_summary(name)) for name in names] + options

    def invoke(self, ctx: click.Context) -> object:
        with _imported("guard").guarded():
            return super().invoke(ctx)


def _imported(*names: str) -> ModuleType:
    """What imports make is there to stay, so the collector never searches it."""
    gc.disable()
    try:
        return importlib.import_module(".".join(("commune.cli", *names)))
    finally:
        gc.freeze()
        gc.enable()


def _place_of(name: str) -> tuple[str, ...]:
    is_lookup = name in GROUPS["Look things up"] + GROUPS["Work things out"]
    return ("lookups", name) if is_lookup else (name,)


def _summary(name: str) -> str:
    with open(f"{COMMANDS}/{'/'.join(_place_of(name))}.py", encoding="utf-8") as file:  # noqa: PTH123
        return file.readline().strip().strip('"')


def _print_version(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not ctx.resilient_parsing:
        from commune.core.version import is_compiled, version

        click.echo(f"commune {version()} ({'compiled' if is_compiled() else 'interpreted'})")
        ctx.exit()


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version, and whether the compiled path is in use.",
)
def main() -> None:
    """Seeded tournaments for card-game bots.

    \b
    Example:
      commune new my_bot.py
      commune run -v commune -s my_bot.py -s odds -s honest
    """
