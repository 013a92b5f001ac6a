"""What a strategy pays for `from commune.core import *`, in each process that loads it."""

import subprocess
import sys

SCRIPT = """
import sys
from commune.core import *

run, compare, open_run, env, vector_env, make_view, StrategyFault
print([name for name in ("numpy", "sqlite3", "multiprocessing") if name in sys.modules])
class Trained(Policy): pass
print("numpy" in sys.modules)
"""


def test_it_brings_neither_the_arena_nor_numpy_until_a_policy_is_defined():
    assert subprocess.check_output([sys.executable, "-c", SCRIPT]).split() == [b"[]", b"True"]
