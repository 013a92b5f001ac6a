import gc
import os
import signal
import sys

import pytest

from tests.cli import warm
from tests.libraries import Library

# A shell starts a background job with SIGINT ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)
# Each core has a test process, so a maths library's own threads would only get in the way.
os.environ.setdefault("OMP_NUM_THREADS", "1")
if warm.ENABLED:
    warm.serve_the_arena()


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since some tests spend their time waiting for a timeout."""
    from commune.core.arena.process.resources import default_jobs

    return default_jobs() + 1


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: Library in map(type, vars(item.module).values()))
    gc.freeze()  # What is here by now stays, so no collection need search it.


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Every test starts in an empty folder, and leaves the user's cache alone."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))


@pytest.fixture
def real_launches(monkeypatch):
    """For a test of how a process starts: no command or child is a fork of a warm server."""
    monkeypatch.setattr(warm, "ENABLED", False)


@pytest.fixture
def no_coverage():
    """For a test that runs a few lines very often, and would take twice as long under coverage."""
    tracer = sys.gettrace()
    sys.settrace(None)
    yield
    sys.settrace(tracer)


@pytest.fixture
def quick_hangs(monkeypatch, tmp_path_factory):
    from tests.clock import hurry_hangs

    hurry_hangs(monkeypatch, tmp_path_factory.mktemp("clock") / "hung")
