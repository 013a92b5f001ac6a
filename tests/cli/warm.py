"""Starts Python as a fork of a server that has already imported what it needs: far quicker.

`Popen` and `run` stand in for those of `subprocess`, and make a real launch whenever a fork could
differ from one. There is a server, warm_server.py, for each set of imports and each setting that
Python reads as it starts. Whoever first needs one starts it, and all end with the test session.
"""

import atexit
import errno
import os
import pickle
import shutil
import socket
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

MESSAGE_BYTES = 1 << 20
ENABLED = sys.platform == "linux"
if "WARM_SERVERS" not in os.environ:  # The id of the session's first process, and a folder.
    os.environ["WARM_SERVERS"] = f"{os.getpid()} {tempfile.mkdtemp()}"
    atexit.register(shutil.rmtree, os.environ["WARM_SERVERS"].split(" ", 1)[1])
OWNER, SOCKETS = os.environ["WARM_SERVERS"].split(" ", 1)


def read_at_start(environment):
    """The variables that the system's loader, Python or an import reads only once."""
    starts = ("PYTHON", "LD_", "LC_", "LANG", "COVERAGE", "HOME")
    return {name: value for name, value in environment.items() if name.startswith(starts)}


# A file whose commands all need another PYTHONPATH may patch this, and gets servers of its own.
SERVED = read_at_start(os.environ)
LATER_VARIABLES = {name: os.environ[name] for name in os.environ.keys() - SERVED.keys()}
_servers = []


def _connect(imports, settings):
    name = f"{SOCKETS}/{zlib.crc32(repr((imports, sorted(settings.items()))).encode())}"
    if not Path(name).exists():
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
            listener.bind(own := f"{SOCKETS}/.{os.getpid()}")
            listener.listen()
            try:
                os.link(own, name)
            except FileExistsError:  # Another process was quicker.
                pass
            else:
                _start_server(listener.fileno(), imports, settings)
            os.unlink(own)  # noqa: PTH108
    channel = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    channel.connect(name)
    return channel


def _start_server(listener, imports, settings):
    script = Path(__file__).with_name("warm_server.py")
    with Path(SOCKETS, "log").open("a") as log:
        server = subprocess.Popen(
            [sys.executable, script, str(listener), *imports],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=log,
            pass_fds=[listener],
            env=LATER_VARIABLES | settings | {"OMP_NUM_THREADS": "1"},
            cwd="/",
            start_new_session=True,
        )
    _servers.append(server)


class Popen(subprocess.Popen):
    """`imports` names modules, or functions of warm_server.py, for the server to load."""

    _channel = None

    def __init__(self, words, *, imports=("command",), **options):
        self._imports = imports
        super().__init__(words, **options)

    def _settings(self, environment):
        """Those of the server to ask, if there is one."""
        settings = read_at_start(environment)
        return {"PYTHONHASHSEED": "0"} | settings if settings == SERVED else None

    def _execute_child(self, words, program, before, close, passed, cwd, env, *more):
        environment, pipes = dict(os.environ if env is None else env), more[3:9]
        is_plain = ENABLED and words[0] == sys.executable and not before
        if is_plain and (settings := self._settings(environment)) is not None:
            given = enumerate((pipes[0], pipes[3], pipes[5]))
            ends = {number: number if end == -1 else end for number, end in given}
            ends |= {end: end for end in passed}
            job = list(map(str, words[1:])), os.path.realpath(cwd or "."), environment, list(ends)
            channel = _connect(self._imports, settings)
            socket.send_fds(channel, [pickle.dumps(job)], list(ends.values()))
            if not (answer := channel.recv(MESSAGE_BYTES)):
                raise OSError(errno.EPIPE, Path(SOCKETS, "log").read_text())
            if pid := int(answer):
                self.pid, self._channel, self._child_created = pid, channel, True
                return self._close_pipe_fds(*pipes)
            channel.close()
        return super()._execute_child(words, program, before, close, passed, cwd, env, *more)

    def _try_wait(self, flags):
        if self._channel is None:
            return super()._try_wait(flags)
        try:
            status = int(self._channel.recv(MESSAGE_BYTES, socket.MSG_DONTWAIT if flags else 0))
        except BlockingIOError:
            return 0, 0
        self._channel.close()
        return self.pid, status

    def _internal_poll(self, **options):
        if self._channel is None:
            return super()._internal_poll(**options)
        if self.returncode is None and (ended := self._try_wait(os.WNOHANG))[0]:
            self._handle_exitstatus(ended[1])
        return self.returncode


class _Child(Popen):
    """An interpreter that the arena starts afresh. Its server has loaded no job."""

    def __init__(self, words, **options):
        super().__init__(words, imports=("child",), **options)

    def _settings(self, environment):
        settings = read_at_start(environment)
        settings.pop("PYTHONPATH", None)  # The server sees whether this holds anything new.
        return settings | {name: SERVED[name] for name in SERVED.keys() & {"PYTHONPATH"}}


def serve_the_arena():
    from commune.core.arena.process.platforms import posix

    posix.Popen = _Child


def run(words, *, input="", **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with Popen(words, text=True, **pipes, **options) as process:
        try:
            output, errors = process.communicate(input)
        except BaseException:  # The test's time is up.
            process.kill()
            raise
    return subprocess.CompletedProcess(words, process.returncode, output, errors)
