"""Write a short working strategy to start from."""

import keyword
import re
from pathlib import Path
from string import Template

import click

from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import new_file
from commune.core.inputs.paths import command_line

TEMPLATE = Path(__file__).parents[1] / "templates" / "new_bot.txt"


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(file: Path, force: bool) -> None:
    """Write a strategy that plays every variant into FILE.

    \b
    Example:
      commune new my_bot.py
    """
    if file.suffix not in ("", ".py") or not file.name:
        raise InputError(f"{file}: a strategy's file must end in .py.")
    file = file.with_suffix(".py")
    name = "".join(word.capitalize() for word in re.split(r"[\W_]+", file.stem))
    if (
        not name.isidentifier()
        or keyword.iskeyword(name)
        or name in ("Range", "Annotated", "Strategy")
    ):
        name = "Bot"
    with new_file(file, force=force) as text:
        text.write(Template(TEMPLATE.read_text(encoding="utf-8")).substitute(name=name))
    entry = command_line(file)
    click.echo(f"Wrote {file}. To enter it:\n  commune run -s {entry} -s odds -s honest")
