"""Tells the files of installed software from a bot's own."""

import os
import re
import shutil
import sys
import sysconfig
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

from commune.core.arena.process.file_uses import DEVICE
from commune.core.arena.process.sandbox import runtime_in

OURS = ("cli", "configs", "core", "strategies")
INSTALLED = re.compile(r"((site|dist)-packages|\.(dist|egg)-info)[/\\]")
PREFIXES = [
    Path(one) for one in (sys.prefix, sys.base_prefix, "/usr", "/usr/local", "/opt/homebrew")
]
SYSTEM = (
    *("/bin", "/etc", "/lib", "/lib64", "/snap", "/nix/store", "/usr/local/etc"),
    *("/run/systemd", "/var/cache/fontconfig", "/var/lib/sss"),
    *("/System", "/Library", "/var/db", os.environ.get("SYSTEMROOT")),  # Of macOS and Windows.
)
GITS = re.compile(r"/\.git(ignore|modules|attributes)?/")
# In the user's home: the folders in which every program has one, and then whose it is.
TOOLS_FILE = re.compile(r"\.(?:cache/|config/|local/share/|local/state/)?([a-zA-Z]+)")
# Away from the bot: libraries, unless they are built into it, and Java's and Node's scratch files.
TOOLS_FOLDER = re.compile(
    r"(?<!^/var)/(lib|lib64|node_modules|pkg/mod|hsperfdata_[^/]+|node-[^/]*cache)/(?!.*\.a/$)"
)


def _starts(folders: Iterable[Path]) -> tuple[str, ...]:
    """Paths are compared as text, since a trial can open thousands."""
    return tuple(f"{str(one).rstrip(os.sep)}{os.sep}" for one in folders)


LIBRARIES = _starts(
    [
        *map(Path, ("/etc", "/sys", "/usr/lib", "/usr/share")),
        *(Path(__file__).resolve().parents[4] / name for name in OURS),
        *(Path(sysconfig.get_path(one)).resolve() for one in ("stdlib", "scripts")),
    ]
)


def is_library(path: Path | str) -> bool:
    """Python's libraries, ours, and the system's."""
    name = f"{path}{os.sep}"
    return name.startswith(LIBRARIES) or bool(DEVICE.match(name) or INSTALLED.search(name))


def system_folders() -> list[Path]:
    """Those that `is_library` leaves out, since a Python strategy may be kept in one."""
    folders = [part for prefix in PREFIXES for part in runtime_in(prefix)]
    return [*folders, *(Path(one) for one in SYSTEM if one)]


class Tools:
    """The interpreters, launchers and libraries that a bot's processes have used."""

    def __init__(self, programs: Iterable[Path], own: Sequence[Path]) -> None:
        """`own` are the folders that hold the bot: its home, and any that it works in."""
        self._user, self._own = Path.home().resolve(), _starts(own)
        self._above = _starts({up for one in own if not is_library(one) for up in one.parents})
        installations = filter(None, map(self._installation, programs))
        folders = _starts([Path("/usr"), *system_folders(), *installations])
        self._folders = tuple(
            folder for folder in folders if not any(one.startswith(folder) for one in self._own)
        )

    def _installation(self, program: Path) -> Path | None:
        """Such as /opt/jdk or ~/.pyenv. Among the bot's folders, `bin` may hold its own program."""
        top, prefix = self._hidden_name(str(program)).partition("/")[0], program.parent.parent
        if top not in ("", ".cache", ".local"):
            return self._user / top
        if program.parent.name != "bin":
            return None
        if prefix in (Path(prefix.anchor), self._user, self._user / ".local", *PREFIXES):
            return program.parent
        is_marked = (prefix / "pyvenv.cfg").exists() or (prefix / "conda-meta").exists()
        return prefix if is_marked or not self._is_own(str(program)) else None

    def _hidden_name(self, name: str) -> str:
        """From the user's home, if it is in one of the hidden folders there."""
        rest = name.removeprefix(*_starts([self._user]))
        return rest if rest.startswith(".") else ""

    def _is_own(self, name: str) -> bool:
        """To work in the user's home is not to own its hidden folders."""
        own = tuple(filter(self._hidden_name, self._own)) if self._hidden_name(name) else self._own
        return name.startswith(own)

    def have(self, path: Path) -> bool:
        if (name := f"{path}/").startswith(self._folders) or GITS.search(name):
            return True
        owner = TOOLS_FILE.match(self._hidden_name(name))
        # A `lib` that holds the bot too says nothing.
        shared = max((len(one) - 1 for one in self._above if name.startswith(one)), default=0)
        return not self._is_own(name) and bool(
            TOOLS_FOLDER.search(name, shared) or (owner and _is_tool(owner[1]))
        )


def _is_tool(name: str) -> bool:
    """As ~/.cache/uv, ~/.npmrc and ~/.keras are named after theirs."""
    spec = None if name in sys.modules else find_spec(name)
    is_package = name in sys.modules or bool(spec and spec.origin and is_library(spec.origin))
    return is_package or any(map(shutil.which, {name, re.sub("(rc|config|ignore)$", "", name)}))
