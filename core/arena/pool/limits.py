"""The bounds that a strategy plays within, and how many workers this machine can run."""

import math
import os
from pathlib import Path

from attrs import frozen

from commune.core.inputs.records import require_between

MAX_JOBS = 1024
CGROUPS = Path("/sys/fs/cgroup")


@frozen(kw_only=True)
class Limits:
    move_timeout: float = 10.0  # Seconds; 0 for none.
    memory_limit: int = 4096  # Megabytes for each worker, beyond what it starts with; 0 for none.

    def __attrs_post_init__(self) -> None:
        require_between("move_timeout", self.move_timeout, 0, 10**6)
        require_between("memory_limit", self.memory_limit, 0, 10**8)

    @property
    def import_timeout(self) -> float:
        """Importing a large library can take far longer than any move."""
        return self.move_timeout and max(3 * self.move_timeout, 10.0)


def default_jobs(cgroups: Path = CGROUPS) -> int:
    """The cores that this process may run on, or fewer under a container's CPU quota."""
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
