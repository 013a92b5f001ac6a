"""The cores, memory and open files that a process may use."""

import errno
import math
import mmap
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from commune.core.inputs.errors import JobError
from commune.core.inputs.files import MEGABYTE

if sys.platform != "win32":
    import resource

    _INHERITED = resource.getrlimit(resource.RLIMIT_DATA)[0]

CGROUPS = Path("/sys/fs/cgroup")
MAX_OPEN_FILES = 10_240
WINDOWS_OPEN_FILES = 4096  # So that `select`, which takes 512 sockets, can wait for every worker.
FILES_PER_WORKER = 9
SPARE_FILES = 40
SHORTAGES = {
    errno.EAGAIN: "processes",
    errno.ENOMEM: "memory",
    errno.EMFILE: "open files",
    errno.ENFILE: "open files",
    errno.ENOSPC: "disk space",
    errno.EDQUOT: "disk space",
}


@contextmanager
def stopping_on_shortage() -> Iterator[None]:
    """Around our own code. A JobError is never taken for the fault of the strategy being served."""
    try:
        yield
    except OSError as error:
        if error.errno not in SHORTAGES:
            raise
        lacking = SHORTAGES[error.errno]
        advice = "Free some" if lacking == "disk space" else "Use fewer --jobs"
        raise JobError(
            f"this machine has run out of {lacking} ({error}). {advice}, and go on."
        ) from None


def stop_if_disk_is_full(complaint: str) -> None:
    """A strategy that says so is believed only if we cannot write either."""
    if any(os.strerror(code) in complaint for code in (errno.ENOSPC, errno.EDQUOT)):
        for folder in (".", None):
            with suppress(OSError), stopping_on_shortage():  # noqa: SIM117
                with tempfile.TemporaryFile(dir=folder) as file:
                    file.write(bytes(MEGABYTE))


def limit_memory(megabytes: int) -> None:
    """The allocation that crosses the limit fails. 0 lifts the limit, and only Linux has one."""
    if sys.platform == "win32":
        return
    hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (min(_INHERITED, hard, key=_size), hard))
    if megabytes and sys.platform == "linux":
        in_use = int(_words(Path("/proc/self/statm"))[5]) * resource.getpagesize()
        limit = min(in_use + megabytes * MEGABYTE, hard, key=_size)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _size(limit: int) -> float:
    return math.inf if limit == resource.RLIM_INFINITY else limit


def usage_of(pid: int) -> tuple[float, int]:
    """The megabytes that a process and its descendants use, not reserve, and how many they are."""
    is_listed = Path("/proc/thread-self/children").exists()
    used = list(_bytes_by_descent(pid) if is_listed else _bytes_by_search(pid))
    return sum(used) / MEGABYTE, len(used)


def _bytes_by_descent(pid: int) -> Iterator[int]:
    """Most Linux kernels list each thread's children."""
    family = [Path(f"/proc/{pid}")]
    for process in family:
        if pages := _words(process / "statm"):
            yield (int(pages[1]) - int(pages[2])) * mmap.PAGESIZE
        with suppress(OSError):
            for thread in (process / "task").iterdir():
                family += [process.with_name(child) for child in _words(thread / "children")]


def _bytes_by_search(pid: int) -> Iterator[int]:
    """This looks at every process on the machine, which may be thousands."""
    import psutil  # Only runs with programs or a sandbox need it.

    with suppress(psutil.Error):
        for process in [top := psutil.Process(pid), *top.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = process.memory_info()
                yield memory.rss - getattr(memory, "shared", 0)


def allow_open_files() -> int:
    """Raises the soft limit as far as a job can need, and gives the limit then in force."""
    if sys.platform == "win32":
        return WINDOWS_OPEN_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = min(MAX_OPEN_FILES, hard, key=_size)
    if _size(soft) < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return min(MAX_OPEN_FILES, max(soft, wanted, key=_size), key=_size)


def count_workers(jobs: int | None) -> int:
    room = max(1, (allow_open_files() - SPARE_FILES) // FILES_PER_WORKER)
    if jobs is not None and jobs > room:
        sys.stderr.write(f"The limit on open files allows {room} of the {jobs} jobs.\n")
    return min(jobs or default_jobs(), room)


def default_jobs(cgroups: Path = CGROUPS) -> int:
    """The cores that this process may run on, or fewer under a container's CPU quota.

    `loky` counts them too, but importing it would slow the start of every job.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, math.ceil(min([cores or 1, *_quotas(cgroups)])))


def _quotas(root: Path) -> list[float]:
    """In cores, from this process's control group and those above it, in version 1 or 2."""
    own = [line[3:] for line in _words(Path("/proc/self/cgroup")) if line.startswith("0::")]
    group = Path(own[0].lstrip("/") if own else "")
    found = [_words(root / folder / "cpu.max") for folder in (group, *group.parents)]
    found.append(_words(root / "cpu/cpu.cfs_quota_us") + _words(root / "cpu/cpu.cfs_period_us"))
    return [int(one[0]) / int(one[1]) for one in found if len(one) == 2 and one[0].isdigit()]


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []
