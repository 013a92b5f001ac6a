"""An option that is given twice is used or refused."""

import click
import pytest
from click.testing import CliRunner

from commune.cli.main import main


def single_options(command, path=()):
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from single_options(command.get_command(None, name), (*path, name))
    for option in command.params:
        if isinstance(option, click.Option) and not option.multiple and not option.is_flag:
            yield path, option.opts


def invoke(*arguments):
    return CliRunner().invoke(main, arguments)


def test_every_option_of_every_command_refuses_a_second_value():
    options = list(single_options(main))
    assert (("snapshot", "record"), ["--seed"]) in options
    for path, names in options:
        result = invoke(*path, names[0], "1", f"{names[-1]}=2")
        assert result.exit_code == 2, (path, names)
        assert f"{names[-1]} takes one value" in result.stderr, (path, names)


@pytest.mark.parametrize(
    "more", [("-n", "5", "--games=5"), ("-n5", "-p", "2", "-p", "3"), ("-n5", "--help", "--help")]
)
def test_the_same_value_twice_and_a_repeatable_option_pass(more):
    assert invoke("hands", *more).exit_code == 0


def test_other_mistakes_keep_their_own_messages():
    assert "No such option" in invoke("hands", "--gmaes", "5").stderr
    assert "requires an argument" in invoke("hands", "-n", "5", "-n").stderr
