"""Notes the files that each strategy reads, through Python's audit hook.

A child only names them. The parent hashes them, so that this is on no strategy's clock.
"""

import hashlib
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from functools import lru_cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from commune.core.arena.bots.tracing.importer import prepare_unpickling, source_text
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.arena.faults import NOBODY
from commune.core.arena.process.heartbeat import HEARTBEAT
from commune.core.arena.process.sandbox import INSIDE
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

# By path, the hash of each file as a strategy first read it, or one of these marks.
Reads = dict[str, str]
UNHASHED = "read"
ABSENT = "absent"
WRITTEN = "written"  # By the strategy itself, like a log. Its changing is no change of strategy.
LISTED = "listed"  # Then the path is a pattern, and the hash of its matches follows the mark.
MAX_NOTED = 10_000  # For one strategy in one process. Past that, its files count as unknown.
VARIABLE = "variable"  # Then the path is `$` and the name of an environment variable.
UNKNOWN = {"*": WRITTEN}

WRITING = os.O_WRONLY | os.O_RDWR
LISTINGS = ("os.listdir", "os.scandir")
GLOBS = ("glob.glob", "pathlib.Path.glob")
DATABASE, UNPICKLING = "sqlite3.connect", "pickle.find_class"
EVENTS = frozenset({"open", "os.rename", "ctypes.dlopen", DATABASE, UNPICKLING, *LISTINGS, *GLOBS})
WILDCARD = re.compile(r"[*?[]")
# Hidden files, caches, runs and logs come and go as a job is played.
PASSING = re.compile(r"^\.|^__pycache__$|(\.(db|lock|log|out)|-journal|-wal|-shm)$")
USERS_HIDDEN = os.path.join(os.path.realpath(os.path.expanduser("~")), ".")  # noqa: PTH111, PTH118


def files_in(reads: Mapping[str, str]) -> list[Path]:
    """Those that were read and not written, or at least looked for."""
    return [Path(one) for one in reads if not reads[one].startswith((WRITTEN, VARIABLE, LISTED))]


def file_hash(path: Path) -> str:
    """For Python source, the same however its lines end."""
    try:
        if not path.is_file():
            return ABSENT
        if path.suffix.lower() == ".py":
            return hashlib.sha256(source_text(path).encode()).hexdigest()
        details = path.stat()
        hash_of = _content_hash if details.st_size > MEGABYTE else _content_hash.__wrapped__
        return hash_of(path, (details.st_size, details.st_mtime_ns, details.st_ctime_ns))
    except (OSError, ValueError, InputError):
        return ABSENT


@lru_cache(maxsize=256)
def _content_hash(path: Path, stamp: tuple[int, ...]) -> str:
    """Every worker names a large model, which is worth reading once for each stamp."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _matches_hash(pattern: Path) -> str:
    names = []
    with suppress(OSError, ValueError):
        names = [one.name for one in pattern.parent.iterdir() if not PASSING.search(one.name)]
    matches = sorted(name for name in names if fnmatch(name, pattern.name))
    return f"{LISTED} {hashlib.sha256(ascii(matches).encode()).hexdigest()}"


def _hash_now(path: str, mark: str) -> str:
    if mark in (WRITTEN, VARIABLE):
        return mark
    return (_matches_hash if mark.startswith(LISTED) else file_hash)(Path(path))


def hashed(named: Mapping[str, str]) -> Reads:
    return {path: _hash_now(path, mark) for path, mark in named.items()}


def changed_files(reads: Mapping[str, str]) -> list[str]:
    now = hashed(reads)
    changed = differences(reads, now)
    for path in changed:
        if now[path] == ABSENT and os.path.isfile(path):  # noqa: PTH113 (Path.is_file may raise)
            raise InputError(f"{path} cannot be read, so whether it has changed is not known.")
    return changed


def differences(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """Leaves out a link to a file that the strategy writes, and a pattern that matches one."""
    changed = [path for path in new if old[path] not in (new[path], WRITTEN)]
    own = {os.path.realpath(path) for path in old if old[path] == WRITTEN} if changed else set()

    def is_own(path: str) -> bool:
        real = Path(os.path.realpath(path))
        if not old[path].startswith(LISTED):
            return str(real) in own
        return any(one.parent == real.parent and one.match(real.name) for one in map(Path, own))

    return [path for path in changed if not is_own(path)]


def merged(known: Mapping[str, str], new: Mapping[str, str]) -> Reads:
    """The first hash of a file stands, unless the strategy turns out to write to it."""
    return {**new, **known, **{path: WRITTEN for path in new if new[path] == WRITTEN}}


def stamp_of(path: str) -> tuple[int, ...]:
    with suppress(OSError):
        details = Path(path).stat()
        return details.st_size, details.st_mtime_ns, details.st_ctime_ns
    return ()


def _is_library_setting(path: Path) -> bool:
    """Such as ~/.keras/keras.json: a hidden file, read while the strategy imports a library."""
    if not str(path).startswith(USERS_HIDDEN):
        return False
    is_importing = False
    for frame, _ in traceback.walk_stack(sys._getframe()):
        file = frame.f_code.co_filename
        if not (file.startswith("<") or is_library(Path(file))):
            return is_importing
        is_importing |= frame.f_code.co_name == "<module>"
    return False


class _Listener:
    """A hook cannot be removed, so a process has one, from its first strategy that is not ours."""

    def __init__(self) -> None:
        self.guard: Callable[[Path], None] | None = None  # It may refuse a read, by raising.
        self._is_installed = self._is_busy = False
        self.forget()

    def forget(self) -> None:
        self._seen: dict[int, set[tuple[str, int]]] = {}
        self._writable: dict[tuple[int, str], tuple[int, ...]] = {}  # Opened "r+", with stamps.
        self._new: dict[int, Reads] = {}
        self.may_read_own_writes = False  # Then a strategy can learn through a file.
        self._made: set[Path] = set()  # Whatever these hold, a strategy here has put there.

    def listen(self) -> None:
        if not self._is_installed:
            self._is_installed = True
            sys.addaudithook(self._hear)
            if INSIDE in os.environ:
                _announce_missing_files()
            os.environ.__class__ = _Environment

    @contextmanager
    def unguarded(self) -> Iterator[None]:
        guard, self.guard = self.guard, None
        try:
            yield
        finally:
            self.guard = guard

    def note_variable(self, name: str) -> None:
        entrant = HEARTBEAT.position().entrant
        if entrant != NOBODY and (name, -2) not in (seen := self._seen.setdefault(entrant, set())):
            seen.add((name, -2))
            self.add(entrant, {f"${name}": VARIABLE})

    def add(self, entrant: int, reads: Mapping[str, str]) -> None:
        """In place, since it is called for each file."""
        known = self._new.setdefault(entrant, {})
        known |= merged({path: known[path] for path in reads if path in known}, reads)

    def take(self) -> dict[int, Reads]:
        """By entrant, what is new since the last time."""
        if not (self._writable or self._new):
            return {}
        for (entrant, path), stamp in list(self._writable.items()):
            if stamp_of(path) != stamp:
                del self._writable[entrant, path]
                self.add(entrant, {path: WRITTEN})
        new, self._new = self._new, {}
        return new

    def _hear(self, event: str, arguments: tuple[object, ...]) -> None:
        if event not in EVENTS or self._is_busy:
            return
        if event == UNPICKLING:
            prepare_unpickling(str(arguments[0]))
            return
        name, entrant = arguments[event == "os.rename"], HEARTBEAT.position().entrant
        if entrant == NOBODY or not isinstance(name, str | bytes | os.PathLike):
            return
        flags = arguments[2] if event == "open" and isinstance(arguments[2], int) else 0
        self._is_busy = True
        try:
            with suppress(ValueError, OSError):  # The strategy's own call will say what is wrong.
                if event in GLOBS:
                    rest = [str(arguments[1])] if event == "pathlib.Path.glob" else []
                    self._note_pattern(entrant, Path(os.fsdecode(name), *rest).absolute())
                else:
                    self._note(entrant, os.fsdecode(name), event, flags)
        finally:
            self._is_busy = False

    def _note_pattern(self, entrant: int, pattern: Path) -> None:
        """Only within one folder. In the working folder, `*.json` would match our own outputs."""
        seen = self._seen.setdefault(entrant, set())
        if (key := (str(pattern), -1)) in seen or len(seen) >= MAX_NOTED:
            return
        seen.add(key)
        is_open_ended = WILDCARD.match(pattern.name) and pattern.parent.samefile(".")
        is_simple = WILDCARD.search(pattern.name) and ".." not in pattern.parts
        if is_simple and not is_open_ended and pattern.parent.is_dir() and not is_library(pattern):
            self.add(entrant, {str(pattern): LISTED})

    def _note(self, entrant: int, name: str, event: str, flags: int) -> None:
        writes = event == "os.rename" or bool(flags & WRITING)
        may_only_read = flags & (WRITING | os.O_CREAT | os.O_TRUNC | os.O_APPEND) == os.O_RDWR
        opened = os.path.abspath(name)  # noqa: PTH100
        key, seen = (opened, writes + may_only_read), self._seen.setdefault(entrant, set())
        if key in seen or (event != "open" and not writes and not os.path.exists(name)):  # noqa: PTH110
            return None
        path = Path(name).resolve()
        if path.parent.name == "__pycache__" and not writes:
            path = Path(source_from_cache(str(path)))
        if _is_library_setting(path):
            return None
        is_created = flags & (os.O_EXCL | os.O_APPEND) and not path.exists()
        if event == "os.rename" or flags & os.O_TRUNC or is_created:
            self._made.add(path)
        if self.guard and path not in self._made and not flags & os.O_WRONLY:
            self.guard(path)
        if len(seen) >= MAX_NOTED:
            return self.add(entrant, UNKNOWN)
        seen.add(key)
        is_plain = path.is_file() or not path.exists()
        if is_plain and path.parent.name != "__pycache__" and not is_library(path):
            is_both = event == DATABASE or flags & os.O_RDWR or (opened, not writes) in seen
            self.may_read_own_writes |= bool(is_both)
            if may_only_read:
                self._writable.setdefault((entrant, str(path)), stamp_of(str(path)))
            mark = WRITTEN if writes and not may_only_read else UNHASHED
            self.add(entrant, {str(path): mark})
            if mark == UNHASHED and opened != str(path) == os.path.realpath(opened):
                self.add(entrant, {opened: mark})  # A link may be pointed elsewhere.
        return None


class _Environment(os._Environ):  # type: ignore[type-arg]
    """No audit event tells of a variable being read."""

    def __getitem__(self, name: str) -> str:
        READS.note_variable(name)
        return super().__getitem__(name)  # type: ignore[no-any-return]


def _announce_missing_files() -> None:
    """Nor does one tell of `exists`, by which a bot in a sandbox would quietly do without."""

    def stat(path: Any, **options: Any) -> os.stat_result:
        try:
            return original(path, **options)
        except FileNotFoundError:
            with READS.unguarded():  # Asking is not reading.
                sys.audit("open", path, "r", os.O_RDONLY)
            raise

    original, os.stat = os.stat, stat
    for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        abilities.add(stat)


READS = _Listener()
