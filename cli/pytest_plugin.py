"""The pytest plug-in. Every project's tests load it, so it imports nothing until it is used."""

from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from commune.cli.assertions import Assertions

UPDATE = "--commune-update"


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("commune").addoption(
        UPDATE, action="store_true", help="Accept the changes that commune.snapshot finds."
    )


@pytest.fixture
def commune(request: pytest.FixtureRequest) -> "Assertions":
    """Tests card-game bots: commune.check(...), commune.snapshot(...), commune.compare(...)."""
    from commune.cli.assertions import Assertions

    return Assertions(update=request.config.getoption(UPDATE))
