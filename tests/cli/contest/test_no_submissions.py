from pathlib import Path

import pytest

from tests.cli.running import commune


@pytest.mark.parametrize(("command", "name"), [("check", "list.txt"), ("run", "all.rar")])
def test_a_file_that_is_neither_an_archive_nor_a_bot_is_an_error(command, name):
    Path(name).write_text("ada.py\nbo.py\n")
    assert (
        f"{name}: --entrants takes a folder"
        in commune(command, "--entrants", name, status=2).stderr
    )
