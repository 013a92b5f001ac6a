"""Stops measuring coverage in a forked child, which would run at half speed and save nothing."""

import os
import sys

os.register_at_fork(after_in_child=lambda: sys.settrace(None))
