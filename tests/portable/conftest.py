import pytest


@pytest.fixture(autouse=True)
def only_real_launches(real_launches):
    """How a command starts is part of what differs between systems."""
