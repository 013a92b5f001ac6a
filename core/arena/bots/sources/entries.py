"""What a user enters: `[LABEL=]SOURCE[,param=value...]`, a table in a config, or a class."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from commune.core.arena.bots.sources.names import is_bundled, means_a_name, target_of
from commune.core.game.strategies.strategy import Strategy
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.outputs import cache_home
from commune.core.inputs.records import build

LONGEST_LABEL = 200
COMMAND_PREFIXES = ("exec:", "acpc:")  # What follows is taken as it stands.
POKERBOTS_FILE = "commands.json"
SETTINGS_FILE = "entrant.toml"
FILE_SOURCE = re.compile(
    r"(.*\.py|(?:.*[/\\])?entrant\.toml)(?::(\w+))?(?:@(.+?))?(?::(\w+))?", re.IGNORECASE
)

# Classes handed to the Python API. Forked workers find them here, even those defined in a
# function or a notebook; other workers import them by name.
LIVE_CLASSES: dict[tuple[str, str], type[Strategy]] = {}


def is_settings(name: str) -> bool:
    """In any letter case, and with the `.txt` that Notepad adds."""
    return name.lower() in (SETTINGS_FILE, f"{SETTINGS_FILE}.txt")


class Kind(Enum):
    NAME = "name"  # Bundled, or from the entry-point group.
    MODULE = "module"
    FILE = "file"
    FOLDER = "folder"
    EXEC = "exec"


@frozen(kw_only=True)
class Checkout:
    """A repository at one commit, or a league's copy of some files, unpacked on this machine."""

    top: str  # Of the working tree.
    copy: str
    gaps: dict[str, str] = field(factory=dict)  # Paths in the copy that could not be had, and why.
    # Within the copy: the working folder if it is not today's, and more folders to import from.
    folder: str | None = None
    roots: tuple[str, ...] = ()
    outside: tuple[str, ...] = ()  # Files and folders that it may read where they are.


@frozen(kw_only=True)
class Source:
    """Where a strategy's code is."""

    kind: Kind
    location: str  # A name, a module, an absolute path, or a command.
    class_name: str | None = None
    revision: str | None = None
    folder: str | None = None  # Where a command runs, or a module is also looked for.
    copy: str | None = None  # Names a copy of its files, which stands in for them: see copies.py.
    dialect: str | None = None  # The arena that it was written for, if not ours.
    home: str | None = None  # The folder of the entrant.toml that describes it, where it works.
    shared: tuple[str, ...] = ()  # Today's files and folders that are lent to its revision.
    shown: tuple[str, ...] = field(default=(), eq=False)  # To its sandbox, if settled already.
    revision_name: str | None = field(default=None, eq=False)  # As the user gave it.
    checkout: Checkout | None = field(default=None, eq=False)

    @property
    def revision_text(self) -> str:
        name = self.revision_name or self.revision or ""
        return name[:7] if name == self.revision else name

    @property
    def is_program(self) -> bool:
        """One that speaks our protocol."""
        return self.kind is Kind.EXEC and self.dialect is None

    @property
    def starts_a_program(self) -> bool:
        """In any protocol. Python's hooks then see nothing of what it reads."""
        return self.kind is Kind.EXEC or self.dialect == "pokerbots"

    @property
    def is_fixed(self) -> bool:
        """Then no edit of today's files changes it."""
        return self.revision is not None or self.copy is not None

    @property
    def own_folder(self) -> str | None:
        """For a copy that is laid out: a folder with all of its files, and nobody else's."""
        return self.checkout.copy if self.checkout and self.copy else None

    @property
    def is_bundled(self) -> bool:
        return self.kind is Kind.NAME and is_bundled(self.location)

    @property
    def repository(self) -> Path:
        """Of a revision: the top of the working tree."""
        start = Path(self.home or (self.checkout.top if self.checkout else ""))
        return next((one for one in [start, *start.parents] if (one / ".git").exists()), start)

    @property
    def working_folder(self) -> Path:
        if self.checkout is not None and self.checkout.folder is not None:
            return Path(self.checkout.copy, self.checkout.folder)
        return self.then(
            Path(self.folder if self.kind is Kind.EXEC and self.folder else Path.cwd())
        )

    def then(self, path: Path) -> Path:
        """Where a path of the working tree is in its revision or copy."""
        checkout = self.checkout
        if (
            not checkout
            or path.is_relative_to(checkout.copy)
            or not path.is_relative_to(checkout.top)
        ):
            return path
        return Path(checkout.copy, path.relative_to(checkout.top))

    def now(self, path: Path) -> Path:
        """The other way."""
        if self.checkout is None or not path.is_relative_to(self.checkout.copy):
            return path
        return Path(self.checkout.top, path.relative_to(self.checkout.copy))

    def original_of(self, path: Path) -> Path:
        """What a path in the cache stands for, even if it has left the copy by `..`."""
        if self.checkout is None or cache_home() not in path.parents:
            return path
        return Path(
            os.path.normpath(Path(self.checkout.top, os.path.relpath(path, self.checkout.copy)))
        )

    def text(self, folder: Path | None, parameters: Mapping[str, object]) -> str:
        """What `--strategy` takes to enter it again, from that folder or else from any."""
        revision = f"@{self.revision}" if self.revision else ""
        if self.home is not None:
            file = Path(self.home, SETTINGS_FILE)
            path = relative_path(file, folder) if folder else str(file)
            return path + revision + parameters_text(parameters)
        if self.kind is Kind.EXEC:
            return f"{self.dialect or 'exec'}:{self.location}"
        text = self.location
        if self.kind is Kind.FILE and folder is not None:
            text = relative_path(Path(text), folder)
        if self.dialect == "pokerbots":
            return f"pokerbots:{Path(text).parent}{revision}"
        text = f"{self.dialect}:{text}" if self.dialect else text
        text += f":{self.class_name}" if self.class_name and self.kind is not Kind.NAME else ""
        return text + revision + parameters_text(parameters)


def module_source(source: Source) -> Source:
    """For a name, the module and class that it stands for."""
    if source.kind is not Kind.NAME:
        return source
    module, _, name = target_of(source.location).partition(":")
    return evolve(source, kind=Kind.MODULE, location=module, class_name=name or source.class_name)


def relative_path(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def parameters_text(parameters: Mapping[str, object]) -> str:
    return "".join(f",{name}={value}" for name, value in parameters.items())


def require_importable(source: Source, feature: str) -> None:
    """Refuses a class that only a fork of this process could find."""
    is_local = source.location == "__main__" or "<locals>" in (source.class_name or "")
    if source.kind is Kind.MODULE and is_local:
        raise InputError(
            f"{feature} needs a class that another process can import. Define it at the top of a "
            "file of its own, and enter that file."
        )


@frozen(kw_only=True)
class Entry:
    source: Source
    text: str  # The source as the user wrote it, for messages.
    label: str | None = None
    parameters: dict[str, Any] = field(factory=dict)

    def refuse_folder(self, job: str) -> None:
        if self.source.kind is Kind.FOLDER:
            raise InputError(f"{self.text}: {job} takes one strategy here, not a folder.")


@frozen(kw_only=True)
class _Table:
    source: Any
    label: str | None = None
    parameters: dict[str, Any] = field(factory=dict)
    share: tuple[str, ...] = ()


def file_of(source: Source) -> Path:
    path, checkout = Path(source.location), source.checkout
    return Path(checkout.copy, path.relative_to(checkout.top)).resolve() if checkout else path


def read_entry(given: object, folder: Path) -> Entry:
    """Paths are relative to `folder`."""
    if isinstance(given, Entry):
        return given
    if isinstance(given, type) and issubclass(given, Strategy):
        return _class_entry(given)
    if isinstance(given, Mapping):
        with located("strategies"):
            table = build(_Table, given)
        if isinstance(table.source, str | Path):
            entry = Entry(source=read_source(str(table.source), folder), text=str(table.source))
        else:
            entry = read_entry(table.source, folder)
        (entry,) = lent([entry], [str(folder / one) for one in table.share])
        return evolve(entry, label=_checked(table.label), parameters=table.parameters)
    if isinstance(given, str | Path):
        return _text_entry(str(given).strip(), folder, read_source)
    raise InputError(f"a strategy is text, a table or a subclass of Strategy, not {given!r:.80}.")


def lent(entries: Sequence[Entry], paths: Sequence[str]) -> list[Entry]:
    """The entries, with those files and folders shared with the ones at a revision."""
    shared = [os.path.normpath(Path.cwd() / Path(path).expanduser()) for path in paths]
    for path in [one for one in shared if not _exists(Path(one))]:
        raise InputError(f"--share {path}: there is no such file or folder.")
    if shared and not any(one.source.revision for one in entries):
        raise InputError(
            "--share lends files to a revision, such as bot.py@main, and none is named."
        )
    return [
        evolve(one, source=evolve(one.source, shared=(*one.source.shared, *shared)))
        if one.source.revision
        else one
        for one in entries
    ]


def stored_entry(text: str, folder: Path) -> Entry:
    """For what we wrote ourselves, where a bundled name means the bundled strategy."""
    name = text.partition(",")[0]
    if not is_bundled(name):
        return read_entry(text, folder)
    return _text_entry(text, folder, lambda *_: Source(kind=Kind.NAME, location=name))


def _class_entry(strategy: type[Strategy]) -> Entry:
    name = strategy.__qualname__
    while LIVE_CLASSES.setdefault((strategy.__module__, name), strategy) is not strategy:
        name += "'"  # Another class of that name, such as a notebook's earlier definition.
    source = Source(kind=Kind.MODULE, location=strategy.__module__, class_name=name)
    return Entry(source=source, text=strategy.__name__)


def _text_entry(text: str, folder: Path, read: Callable[[str, Path], Source]) -> Entry:
    label = None
    labelled = re.fullmatch(r"([^,]*?)=(.*)", text, re.DOTALL)
    if labelled and not text.startswith(COMMAND_PREFIXES) and not _exists(folder / text):
        label, text = _checked(labelled[1].strip()), labelled[2].strip()
    if text.startswith(COMMAND_PREFIXES) or _exists(folder / text):
        return Entry(source=read(text, folder), text=text, label=label)
    text, *settings = re.split(r",\s*(?=[\w-]+\s*=)", text)
    parameters: dict[str, Any] = {}
    for name, _, value in (setting.partition("=") for setting in settings):
        if name.strip() in parameters:
            raise InputError(f'{text}: the parameter "{name}" is given twice.')
        parameters[name.strip()] = value.strip()
    return Entry(source=read(text, folder), text=text, label=label, parameters=parameters)


def _checked(label: str | None) -> str | None:
    if label is not None and not (0 < len(label) <= LONGEST_LABEL and label.isprintable()):
        raise InputError(f"a label is 1 to {LONGEST_LABEL} printable characters: {label!r:.80}.")
    return label


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:  # Such as a name too long for a file.
        return False


def _foreign_source(dialect: str, text: str, folder: Path) -> Source | None:
    """None for a class in a module that has that name, as in `acpc:Bot`."""
    path = folder / Path(text).expanduser()
    if re.fullmatch(r"\w+", text) and not _exists(path):
        return None
    if dialect == "acpc":
        return Source(kind=Kind.EXEC, location=text, folder=str(folder.resolve()), dialect=dialect)
    if dialect == "pokerbots":
        name, _, revision = text.partition("@")
        if revision and not _exists(path):
            file = os.path.normpath(folder.resolve() / Path(name).expanduser() / POKERBOTS_FILE)
            return Source(kind=Kind.FILE, location=file, revision=revision, dialect=dialect)
        if not _exists(path / POKERBOTS_FILE):
            raise InputError(f"pokerbots:{text}: expected a folder with a {POKERBOTS_FILE}.")
        return Source(
            kind=Kind.FILE, location=str(path.resolve() / POKERBOTS_FILE), dialect=dialect
        )
    if (source := read_source(text, folder)).kind is not Kind.FILE:
        raise InputError(f"{dialect}:{text}: expected a .py file.")
    return evolve(source, dialect=dialect)


def read_source(text: str, folder: Path) -> Source:
    here = str(folder.resolve())
    if not text.removeprefix("exec:").strip():
        raise InputError("a strategy's source is empty.")
    if text.startswith("exec:"):
        return Source(kind=Kind.EXEC, location=text.removeprefix("exec:"), folder=here)
    foreign = re.fullmatch(r"(acpc|pokerbots|pypokerengine):(.+)", text)
    if foreign and (source := _foreign_source(foreign[1], foreign[2], folder)):
        return source
    if not _exists(folder / text):
        text = text.replace("\\", "/")
    if file := FILE_SOURCE.fullmatch(text):
        path = folder.resolve() / Path(file[1]).expanduser()
        # At a revision, a link may have pointed elsewhere.
        path = Path(os.path.normpath(path)) if file[3] else path.resolve()
        return Source(
            kind=Kind.FILE, location=str(path), class_name=file[2] or file[4], revision=file[3]
        )
    if module := re.fullmatch(r"([\w.]+):([\w.]+)(?:@(.+))?", text):
        name, class_name, revision = module.groups()
        return Source(
            kind=Kind.MODULE, location=name, class_name=class_name, revision=revision, folder=here
        )
    path = folder / Path(text).expanduser()
    if (named := re.fullmatch(r"([\w.-]+)@(.+)", text)) and not _exists(path):
        return Source(kind=Kind.NAME, location=named[1], revision=named[2], folder=here)
    if "/" in text or (not means_a_name(text, folder) and _exists(path) and path.is_dir()):
        return Source(kind=Kind.FOLDER, location=str(path.resolve()))
    if "," in text:
        raise InputError(
            f'"{text:.80}": a parameter is written name=value, and each -s is one bot.'
        )
    return Source(kind=Kind.NAME, location=text)
