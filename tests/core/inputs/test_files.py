import tracemalloc
from pathlib import Path

import pytest

from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE, decode, read_bytes

TEXT = 'title = "Zoé ♠"\nlives = 2\n'


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_promised_encoding_gives_the_same_text(encoding, mark, ending):
    assert decode((mark + TEXT.replace("\n", ending)).encode(encoding)) == TEXT


def test_an_oversized_file_is_refused_before_it_is_read(tmp_path):
    path = tmp_path / "huge.phhs"
    with path.open("wb") as file:
        file.truncate(64 * MEGABYTE + 1)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="limit of 64 MB"):
            read_bytes(path, megabytes=64)
        assert tracemalloc.get_traced_memory()[1] < MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_stream_with_no_end_is_refused():
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_bytes(Path("/dev/zero"))
