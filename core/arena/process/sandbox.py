"""Runs a strategy inside bubblewrap, and clears its sandbox between games."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import threading
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from commune.core.families import families
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

SCRATCH = Path("/sandbox-scratch")
SCRATCH_BYTES = 64 * MEGABYTE
MAX_PROCESSES = 64
MAX_THREADS = 512  # Of all its processes together.
INSIDE = "COMMUNE_SANDBOX"
WALLS = (
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
    *("--unshare-cgroup-try", "--disable-userns", "--cap-drop", "ALL"),
    *("--new-session", "--die-with-parent", "--hostname", "sandbox"),
    *("--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", str(SCRATCH)),
    *(
        "--setenv",
        INSIDE,
        "1",
        "--setenv",
        "HOME",
        str(SCRATCH),
        "--setenv",
        "TMPDIR",
        str(SCRATCH),
    ),
    *("--unsetenv", "XDG_CACHE_HOME"),
    *("--ro-bind", str(Path(__file__).with_name("hosts")), "/etc/hosts"),
)
SETTINGS = ("alternatives", "ld.so.cache", "localtime", "java-*", "ssl/openssl.cnf")  # In /etc.
HOW_TO_GET_IT = (
    "Install bubblewrap 0.8 or later, as by `apt install bubblewrap`, and allow user namespaces. "
    "Most containers forbid them, and so does Ubuntu from 24.04 on, where "
    "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` allows them for every program "
    "until the next boot. Or use --isolate, which is no sandbox."
)
NOT_TRACEABLE = (4, 0)  # For prctl: PR_SET_DUMPABLE, to no.


def runtime_in(prefix: Path) -> list[Path]:
    """Not the whole prefix: people keep projects in /usr/src, and beside a pyvenv.cfg."""
    parts = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "ssl", "pyvenv.cfg")
    return [prefix / part for part in parts]


@cache
def _system() -> list[Path]:
    settings = [path for pattern in SETTINGS for path in Path("/etc").glob(pattern)]
    return [
        *settings,
        *(one for top in ("/", "/usr", "/usr/local") for one in runtime_in(Path(top))),
    ]


@cache
def _python() -> list[Path]:
    """The interpreter, its libraries, and our packages wherever they are installed."""
    prefixes = {Path(sys.prefix), Path(sys.base_prefix), Path(sys.executable).resolve().parents[1]}
    libraries = [Path(one) for one in sys.path if one.endswith(("site-packages", "dist-packages"))]
    names = {type(family).__module__.partition(".")[0] for family in families()}
    packages = [Path(one) for name in names for one in getattr(sys.modules[name], "__path__", ())]
    ours = [Path(__file__).parents[3] / name for name in ("configs", "core", "strategies")]
    packages = [one for one in [*packages, *ours] if (one / "__init__.py").is_file()]
    return [*(part for one in prefixes for part in runtime_in(one)), *libraries, *packages]


def sandbox_words(own: Iterable[Path], folder: str | None, *, is_python: bool = False) -> list[str]:
    """What goes before a command. It sees the runtime and its `own` files, at their usual paths."""
    bubblewrap, limiter = shutil.which("bwrap"), shutil.which("prlimit")
    if sys.platform != "linux":
        raise InputError("--sandbox needs Linux. Use --isolate here, or a Linux virtual machine.")
    if bubblewrap is None or limiter is None:
        missing = "bubblewrap (bwrap)" if bubblewrap is None else "prlimit, from util-linux"
        raise InputError(f"--sandbox needs {missing}. {HOW_TO_GET_IT}")
    words, shown = [bubblewrap, *WALLS], list[Path]()
    for path in sorted({*_system(), *_python(), *own, Path(limiter)}):
        if not any(map(path.is_relative_to, shown)) and path.exists():
            shown.append(path)
            words += ["--ro-bind", str(path), str(path)]
    if not any(map(Path(folder := folder or str(Path.cwd())).is_relative_to, shown)):
        words += ["--dir", folder]
    words += ["--chdir", folder, *["--as-pid-1"] * is_python]
    words += [word for place in ("/", "/dev", "/proc") for word in ("--remount-ro", place)]
    return [*words, "--", limiter, f"--nproc={MAX_THREADS}", "--"]


def require_sandbox() -> None:
    words = [*sandbox_words((), "/"), "/bin/sh", "-c", ":"]
    tried = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    if tried.returncode:
        raise InputError(f"the sandbox cannot start: {tried.stderr.strip()}. {HOW_TO_GET_IT}")


class Warden:
    """The first process of a Python strategy's sandbox, from which each game's seat is forked."""

    @classmethod
    def if_inside(cls) -> "Warden | None":
        return cls() if os.getpid() == 1 and INSIDE in os.environ else None

    def __init__(self) -> None:
        import ctypes  # Only a sandbox needs it.

        ctypes.CDLL(None).prctl(*NOT_TRACEABLE, 0, 0, 0)  # No seat may write to our memory.
        self._descriptors = _open_channels()
        self._is_used = self._can_remember = False

    def clear(self, new: Collection[int]) -> None:
        """Before a game. If anything could be left of the last, it ends the whole sandbox."""
        if not self._is_used:
            opened = _open_channels() - self._descriptors - set(new)
            is_sharing = " rw-s " in Path("/proc/self/maps").read_text(errors="replace")
            self._can_remember = bool(opened) or is_sharing or threading.active_count() > 1
        elif self._can_remember or _has_ipc():
            os._exit(0)
        self._is_used = True
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(-1, signal.SIGKILL)  # Every other process of this sandbox.
            while True:
                os.wait()
        try:
            _empty_scratch()
        except OSError:
            os._exit(0)


def _open_channels() -> set[int]:
    """The descriptors through which a fork could tell us something: all but ordinary files."""
    found = set()
    for descriptor in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
        with suppress(OSError):
            details = os.fstat(descriptor)
            is_ours = details.st_dev == SCRATCH.stat().st_dev or details.st_nlink == 0
            if is_ours or not (stat.S_ISREG(details.st_mode) or stat.S_ISCHR(details.st_mode)):
                found.add(descriptor)
    return found


def _has_ipc() -> bool:
    """System V's shared memory, queues and semaphores outlive their makers."""
    for kind in ("shm", "msg", "sem"):
        with suppress(FileNotFoundError), open(f"/proc/sysvipc/{kind}", "rb", 0) as table:  # noqa: PTH123
            if table.read(4096).count(b"\n") > 1:
                return True
    return False


def _empty_scratch() -> None:
    SCRATCH.chmod(0o700)
    for path in SCRATCH.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    for name in os.listxattr(SCRATCH):
        os.removexattr(SCRATCH, name)
    os.utime(SCRATCH, (0, 0))
