"""Starts coverage, which halves Python's speed, in the processes where it counts something new.

Those are pytest's and the warm servers' of commands, but not their children, which are killed when
their job ends. With COVER_WORKERS it is every process, and each saves before it answers.
"""

import os
import sys


def measure():
    import coverage

    measuring = coverage.Coverage(config_file=os.environ["COVERAGE_RCFILE"], auto_data=True)
    measuring.start()
    return measuring


if "COVERAGE_RCFILE" not in os.environ:  # An isolated strategy is given no such variable.
    pass
elif "COVER_WORKERS" in os.environ:
    from multiprocessing.connection import Connection

    save = measure().save

    def save_and_send(connection, message, send=Connection.send):
        save()
        send(connection, message)

    Connection.send = save_and_send
elif "PYTEST_XDIST_WORKER" not in os.environ or "command" in sys.orig_argv:
    measure()
    os.register_at_fork(after_in_child=lambda: sys.settrace(None))
