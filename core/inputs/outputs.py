"""One rule for every file that we write.

It is checked before the work begins, never replaces an input, and appears whole or not at all.
Without `force` it replaces only a file of the same kind that we wrote.
"""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO, TextIO

import tomli_w

from commune.core.inputs.errors import InputError

_INPUTS: ContextVar[dict[tuple[int, int], str]] = ContextVar("inputs")  # By device and inode.
# Given a file, and whether it is an earlier output of ours, what it is to the job, if anything.
Claim = Callable[[Path, bool], str | None]
_CLAIMS: ContextVar[list[Claim]] = ContextVar("claims")
# The access time that each file to be replaced was given. Any process's read then moves it.
_UNREAD: ContextVar[dict[tuple[int, int], int]] = ContextVar("unread")
NO_ACCESS_TIME = getattr(os, "O_NOATIME", 0)  # Without it, our own looks would count as reads.


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """For the length of one job."""
    inputs, claims, unread = _INPUTS.set({}), _CLAIMS.set([]), _UNREAD.set({})
    try:
        yield
    finally:
        _INPUTS.reset(inputs)
        _CLAIMS.reset(claims)
        _UNREAD.reset(unread)


def _identity(path: Path) -> tuple[int, int]:
    """The same by any path or link."""
    details = path.stat()
    return details.st_dev, details.st_ino


def note_input(path: Path, role: str = "an input of this command") -> None:
    with suppress(OSError):
        _INPUTS.get({})[_identity(path)] = role


def note_claim(claim: Claim) -> None:
    """For inputs that take work to list. It is asked only about a file that would be replaced."""
    _CLAIMS.get([]).append(claim)


def check_output(
    path: Path,
    *,
    force: bool,
    opening: bytes | None = None,
    advice: str = "",
    is_ours: bool = False,
) -> None:
    """A file that begins with `opening` is one of ours of the same kind, and can be made again.

    `is_ours` tells the same of a kind that is never replaced without `force`.
    """
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")
        if path.is_file():
            _refuse_input(path, opening, is_ours, watch=force)
            if not force and (
                opening is None or _start_of(path, len(opening)) not in (opening, b"")
            ):
                raise InputError(
                    f"{path} exists. Choose another name, {advice}or replace it with --force."
                )
        if path.is_file() or not path.exists():
            _new_draft(path.resolve()).unlink()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None


def _refuse_input(path: Path, opening: bytes | None, is_ours: bool, *, watch: bool = False) -> None:
    if not path.is_file():
        return
    is_ours = is_ours or (opening is not None and begins_with(path, opening))
    claimed = filter(None, (claim(path, is_ours) for claim in _CLAIMS.get([])))
    if role := _INPUTS.get({}).get(_identity(path)) or next(claimed, None):
        raise InputError(f"{path} is {role}. Choose another name.")
    unread, details = _UNREAD.get({}), path.stat()
    if unread.get(_identity(path), details.st_atime_ns) != details.st_atime_ns:
        raise InputError(f"{path} has been read since this command began. Choose another name.")
    if watch and NO_ACCESS_TIME and not is_ours:
        with suppress(OSError):  # A read moves only an access time that is older than the content.
            os.utime(path, ns=(details.st_mtime_ns - 1, details.st_mtime_ns))
            unread[_identity(path)] = path.stat().st_atime_ns


def peeking(path: Path) -> BinaryIO:
    """Opens a file for a look that does not count as a read."""
    with suppress(PermissionError):  # It is somebody else's.
        return open(path, "rb", opener=lambda name, flags: os.open(name, flags | NO_ACCESS_TIME))
    return path.open("rb")


def begins_with(path: Path, opening: bytes) -> bool:
    with suppress(OSError):
        return path.is_file() and _start_of(path, len(opening)) == opening
    return False


def _start_of(path: Path, size: int) -> bytes:
    with peeking(path) as file:
        return file.read(size)


def _new_draft(path: Path) -> Path:
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft.write_bytes(b"")
    return draft


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty draft, which takes the file's place if the block ends well. Links stay."""
    draft = _new_draft(path := path.resolve())
    try:
        yield draft
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def is_filled(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


@contextmanager
def replacing_at_last(path: Path) -> Iterator[Path]:
    """For an output that grows during play, in which a strategy may yet read the old file."""
    draft = path.resolve().with_name(f"{path.name[:100]}.{os.getpid()}.new")
    try:
        yield draft
    finally:
        if draft.exists():
            try:
                _refuse_input(path, None, is_ours=False)
            except InputError as error:
                raise InputError(f"{error} This time the output is in {draft}.") from None
            shutil.copymode(path, draft)
            draft.replace(path.resolve())


@contextmanager
def rewriting(path: Path) -> Iterator[TextIO]:
    """For a file that is meant to be read and written again, or that has been checked."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def new_file(
    path: Path, *, force: bool, opening: bytes | None = None, is_ours: bool = False
) -> Iterator[TextIO]:
    """Checks again at the end, since the block may have read further inputs."""
    check_output(path, force=force, opening=opening, is_ours=is_ours)
    with rewriting(path) as file:
        yield file
        _refuse_input(path, opening, is_ours)


def cache_home() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "commune").resolve()


def cache_folder(name: str) -> Path:
    folder = cache_home() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make {folder}: {error.strerror}. Set XDG_CACHE_HOME.") from None
    return folder.resolve()


def toml_lines(values: Mapping[str, object]) -> list[str]:
    """A line of TOML for each key. The library would spread a table or an array over several.

    TOML has no null, so None is written as `--rule` and parameters take it.
    """
    lines = []
    for key, value in values.items():
        if isinstance(value, Mapping):
            lines.append(f"{toml_lines({key: 0})[0][:-1]}{{ {', '.join(toml_lines(value))} }}")
        elif isinstance(value, list) and any(isinstance(item, Mapping) for item in value):
            items = [toml_lines({"_": item})[0].removeprefix("_ = ") for item in value]
            lines.append(f"{toml_lines({key: 0})[0][:-1]}[{', '.join(items)}]")
        else:
            text = tomli_w.dumps({key: "none" if value is None else value}, indent=0)
            lines.append(text.replace(",\n]", "]").replace(",\n", ", ").replace("\n", ""))
    return lines
