"""Imports what its arguments name, and then forks a Python for each job that warm.py sends.

It answers with the fork's id, or 0 for a job that needs a real launch, and later with its status.
"""

import atexit
import ctypes
import fcntl
import gc
import os
import pickle
import resource
import runpy
import select
import socket
import sys
import threading
import types
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

ROOT = str(Path(__file__).parents[2])
USUAL_VARIANTS = ("commune", "holdem", "menteur")
IMPORTED_LATE = (
    *("commune.cli.guard", "commune.cli.repeats", "commune.cli.start"),
    *("multiprocessing.popen_fork", "multiprocessing.synchronize", "numpy.ma", "numpy.random"),
)


def child():
    """What the arena's fresh interpreters load. NumPy is not among it, as it is not there."""
    from commune.core import load_variant
    from commune.core.families import decision_names

    import_module("commune.core.arena.bots.remote.host")
    import_module("commune.core.arena.jobs.check.drilling")
    decision_names()
    for name in USUAL_VARIANTS:
        load_variant(name).prepare()


def command():
    from commune.cli.html.page import _templates
    from commune.cli.main import main
    from commune.core.arena.bots.sources.names import known_names
    from commune.core.variants import built_in_variants
    from commune.core.version import is_compiled, version

    child()
    for name in main.list_commands(None):
        main.get_command(None, name)
    for name in IMPORTED_LATE:
        import_module(name)
    for name in ("report.html", "charts.html"):
        _templates().get_template(name)
    built_in_variants(), known_names(), version(), is_compiled()
    warm.serve_the_arena()


def path_for(words, folder, environment):
    """The start of `sys.path`, as Python would make it."""
    given = environment.get("PYTHONPATH", "").split(os.pathsep)
    path = [os.path.normpath(Path(folder, one)) for one in given if one]
    first = {"-P": [], "-m": [folder], "-c": [""]}
    return first.get(words[0], [str(Path(folder, words[0]).resolve().parent)]) + path


def would_import_otherwise(folder):
    """Whether it has a package's metadata, or a module by the name of one that is loaded here."""
    if folder in (*sys.path, ROOT) or not Path(folder).is_dir():
        return False
    names = [one.removesuffix(".py") for one in os.listdir(folder)]  # noqa: PTH208
    loaded = sys.modules.keys() - {"__main__", "warm"} | {"sitecustomize"}
    return any(name in loaded or name.endswith("-info") for name in names)


def pidfd_open(pid):
    """Conda's Pythons lack `os.pidfd_open`. The call has one number on every processor."""
    return ctypes.CDLL(None).syscall(434, pid, 0)


def wait_for_job(listener):
    """Returns only in a fork."""
    session, running = pidfd_open(int(warm.OWNER)), {}
    while session not in (ready := select.select([listener, session, *running], [], [])[0]):
        for ended in running.keys() & ready:
            pid, channel = running.pop(ended)
            os.close(ended)
            with channel:
                tell(channel, os.waitpid(pid, 0)[1])
        if listener not in ready:
            continue
        channel = listener.accept()[0]
        job, ends, _, _ = socket.recv_fds(channel, warm.MESSAGE_BYTES, 64)
        pid, tracer = 0, sys.gettrace()
        if job:
            words, folder, environment, numbers = pickle.loads(job)
            path = path_for(words, folder, environment)
            can_fork = not any(would_import_otherwise(one or folder) for one in path)
            if can_fork and not (pid := os.fork()):
                sys.settrace(tracer)  # Coverage stops in a fork, but this one is a command.
                for one in (listener, channel, *(other for _, other in running.values())):
                    one.close()
                for one in (session, *running):
                    os.close(one)
                take_over(dict(zip(numbers, ends, strict=True)), folder, environment, path)
                return words
        for end in ends:
            os.close(end)
        tell(channel, pid)
        if pid:
            running[pidfd_open(pid)] = pid, channel
    os._exit(0)


def tell(channel, number):
    with suppress(ConnectionError):
        channel.send(b"%d" % number)


def take_over(ends, folder, environment, path):
    clear = max(*ends, *ends.values()) + 1
    moved = {number: fcntl.fcntl(end, fcntl.F_DUPFD, clear) for number, end in ends.items()}
    for end in ends.values():
        os.close(end)
    for number, end in moved.items():
        os.dup2(end, number)
        os.close(end)
    sys.stdout = sys.__stdout__ = open(1, "w", closefd=False)  # noqa: SIM115
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:] = dict.fromkeys([*path, *sys.path])
    if "dask" in sys.modules:
        sys.modules["dask"].config.refresh()


def execute(words):
    first, *rest = words[words[0] == "-P" :]
    if first == "-m":
        if rest[0] == "commune.cli":  # Or it would start again, for the seed that it has already.
            os.environ.setdefault("PYTHONHASHSEED", "0")
        sys.argv[:] = rest
        runpy.run_module(rest[0], run_name="__main__", alter_sys=True)
    elif first == "-c":
        sys.argv[:] = [first, *rest[1:]]
        sys.modules["__main__"] = main = types.ModuleType("__main__")
        exec(rest[0], vars(main))
    else:
        sys.argv[:] = [first, *rest]
        runpy.run_path(first, run_name="__main__")


def leave(status):
    """As Python ends, but without freeing each object, for which a fork would copy every page."""
    if not isinstance(status, int | None):
        print(status, file=sys.stderr)
        status = 1
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status or 0)


def serve(listener, *imports):
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))  # A worker may have started this.
    gc.disable()
    for name in imports:
        {"child": child, "command": command}.get(name, partial(import_module, name))()
    if sys.gettrace():  # Or each fork would save the imports again.
        sys.modules["coverage"].Coverage.current().save()
    gc.freeze()
    gc.enable()
    words = wait_for_job(socket.socket(fileno=int(listener)))
    try:
        execute(words)
    except SystemExit as end:
        leave(end.code)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        leave(1)
    leave(0)


if __name__ == "__main__":
    import warm

    del sys.path[0]
    serve(*sys.argv[1:])
