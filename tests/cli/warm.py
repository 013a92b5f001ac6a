"""Runs `commune` in a fork of a process that has already imported it, which is far quicker.

Run as a script, this is that process. It reads a job from its socket, forks, and sends back the
fork's id and then its exit status.
"""

import atexit
import gc
import importlib
import os
import pickle
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack
from functools import cache

MESSAGE_BYTES = 1 << 20


def read_at_start(environment):
    """The variables that Python or the system's loader reads only as a process starts."""
    starts = ("PYTHON", "LD_", "LC_", "LANG", "COVERAGE")
    return {name: value for name, value in environment.items() if name.startswith(starts)}


# A file whose commands all need another PYTHONPATH may patch this, and gets a server of its own.
SERVED = read_at_start(os.environ)
LATER_VARIABLES = {name: os.environ[name] for name in os.environ.keys() - SERVED.keys()}


def can_fork(environment):
    return sys.platform == "linux" and read_at_start(environment) == SERVED


@cache
def server(**served):
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    environment = LATER_VARIABLES | served | {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1"}
    with theirs, tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [sys.executable, "-P", __file__, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=output,
            pass_fds=[theirs.fileno()],
            env=environment,
            cwd="/",
        )
    atexit.register(process.wait)
    atexit.register(ours.close)
    return ours


def run(arguments, *, env, cwd=".", input=""):
    channel = server(**SERVED)
    with ExitStack() as stack:
        streams = [stack.enter_context(tempfile.TemporaryFile("a+")) for _ in range(3)]
        streams[0].write(input)
        streams[0].seek(0)
        job = pickle.dumps((arguments, os.path.realpath(cwd), env | {"PYTHONHASHSEED": "0"}))
        socket.send_fds(channel, [job], [stream.fileno() for stream in streams])
        child = int(channel.recv(MESSAGE_BYTES))
        try:
            status = int(channel.recv(MESSAGE_BYTES))
        except BaseException:  # The test's time is up.
            os.kill(child, signal.SIGKILL)
            channel.recv(MESSAGE_BYTES)
            raise
        for stream in streams:
            stream.seek(0)
        return subprocess.CompletedProcess(arguments, status, streams[1].read(), streams[2].read())


def wait_for_job(channel):
    """Returns only in a fork, which by then has the job's streams, folder and environment."""
    while True:
        job, streams, _, _ = socket.recv_fds(channel, MESSAGE_BYTES, 3)
        if not job:
            sys.exit()
        tracer = sys.gettrace()
        if not (child := os.fork()):
            sys.settrace(tracer)  # Coverage stops in a fork, but this one is a command.
            break
        for stream in streams:
            os.close(stream)
        channel.send(b"%d" % child)
        channel.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    channel.close()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.argv[1:], folder, environment = pickle.loads(job)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.insert(0, folder)  # As `python -m` does.


def leave(status):
    """As Python ends, but without freeing each object, for which a fork would copy every page."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status or 0)


def warm_up():
    from commune.cli.html.page import _templates
    from commune.cli.main import main
    from commune.core.variants import built_in_variants

    for name in main.list_commands(None):
        main.get_command(None, name)
    for name in ("commune.cli.guard", "commune.cli.repeats", "importlib.metadata", "numpy.random"):
        importlib.import_module(name)
    for variant in built_in_variants():
        if variant.name in ("commune", "holdem", "menteur"):
            variant.prepare()
    for name in ("report.html", "charts.html"):
        _templates().get_template(name)


def serve():
    from commune.cli.start import start

    warm_up()
    if "COVERAGE_PROCESS_START" in os.environ:  # Or each fork would save the imports again.
        sys.modules["coverage"].Coverage.current().save()
    gc.freeze()
    wait_for_job(socket.socket(fileno=int(sys.argv[1])))
    try:
        start()
    except SystemExit as end:
        leave(end.code)


if __name__ == "__main__":
    serve()
