import subprocess
import sys
from pathlib import Path

import pytest

from commune.core.arena.process import resources

# A thread starts the child, so the kernel lists it under that thread and not under the process.
FAMILY = """
import os, sys, threading
def start():
    if not os.fork():
        kept = b"x" * (40 << 20)
        print(flush=True)
    sys.stdin.read()
threading.Thread(target=start).start()
"""


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="there is one way here")
@pytest.mark.parametrize("way", [resources._bytes_by_descent, resources._bytes_by_search])
def test_each_way_weighs_a_process_and_the_children_of_its_threads(way):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-S", "-c", FAMILY], **pipes) as top:
        top.stdout.readline()
        parent, child = (size >> 20 for size in way(top.pid))
    assert 0 < parent < 20 and 40 <= child < 60
    assert list(way(top.pid)) == []
