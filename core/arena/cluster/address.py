"""Checks what `--cluster` is given, before a run file is made or Dask is imported."""

import re
from importlib.util import find_spec

from commune.core.inputs.errors import InputError, missing_extra

ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[0-9a-fA-F:.]+\]):(\d{1,5})")


def check_address(address: str) -> None:
    if find_spec("distributed") is None:
        raise missing_extra("--cluster", "cluster")
    found = ADDRESS.fullmatch(address)
    if found is None or not 0 < int(found[1]) < 2**16:
        raise InputError(
            f"--cluster: {address!r:.80} is not a scheduler's address. Give the one that "
            "`dask scheduler` prints, such as tcp://10.0.0.5:8786."
        )
