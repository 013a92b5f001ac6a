"""Lists the files in a folder or a zip, and reads them on demand. It writes nothing."""

import io
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from commune.core.arena.bots.copies import MAX_FILES, MAX_MEGABYTES
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import note_input

LITTER = re.compile(
    r"__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|\._.*"
    r"|\.(DS_Store|git|commune|idea|vscode|ipynb_checkpoints|\w+_cache)"
)
VIRTUAL_ENVIRONMENT = "pyvenv.cfg"


class File(NamedTuple):
    size: int
    read: Callable[[], bytes]
    is_program: bool = False
    link: str | None = None  # Where it points, if it is a link.


Files = dict[str, File]  # By their paths within, as POSIX writes them.


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def file_at(path: Path) -> File:
    details = path.stat()
    if not stat.S_ISREG(details.st_mode):
        raise InputError(f"{path.name} is not an ordinary file.")
    note_input(path, "a submission")
    return File(details.st_size, path.read_bytes, bool(details.st_mode & stat.S_IXUSR))


def files_in_folder(folder: Path) -> Files:
    files: Files = {}
    for path in _paths_below(folder):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():
            link = os.path.relpath(os.path.realpath(path), path.parent.resolve())
            files[name] = File(0, bytes, link=Path(link).as_posix())
        else:
            files[name] = file_at(path)
        if len(files) > MAX_FILES:
            break
    return files


def _paths_below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if LITTER.fullmatch(path.name) or (path / VIRTUAL_ENVIRONMENT).is_file():
            continue
        yield from _paths_below(path) if path.is_dir() and not path.is_symlink() else [path]


def files_in_zip(source: Path | File) -> Files:
    """An empty folder is listed too, with a slash at its end."""
    try:
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source.read()))
        found = {_name_of(one): one for one in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError(f"the zip cannot be opened ({error}). Make it again.") from None
    for name in found:
        if re.match(r"/|[A-Za-z]:", name) or ".." in name.split("/"):
            raise InputError(f"the zip names {name!r:.80}, which is outside its folder.")
    marks = [name for name in found if name.endswith(f"/{VIRTUAL_ENVIRONMENT}")]
    environments = tuple(name.removesuffix(VIRTUAL_ENVIRONMENT) for name in marks)
    return {
        posixpath.normpath(name) + "/" * name.endswith("/"): _member(archive, one)
        for name, one in found.items()
        if not (name.startswith(environments) or any(map(LITTER.fullmatch, name.split("/"))))
    }


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and old Windows tools write backslashes."""
    name = member.filename
    if not member.flag_bits & 0x800:
        as_utf8 = name.encode("cp437").decode(errors="replace")
        name = name if "\N{REPLACEMENT CHARACTER}" in as_utf8 else as_utf8
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> File:
    mode, read = member.external_attr >> 16, partial(_unzipped, archive, member)
    if stat.S_ISLNK(mode) and member.file_size < 4096:
        return File(0, bytes, link=read().decode(errors="replace"))
    return File(member.file_size, read, bool(mode & stat.S_IXUSR))


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that it declares, which has been checked."""
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except Exception as error:  # Each method of compression has errors of its own.
        cause = "it has a password" if member.flag_bits & 1 else error
        raise InputError(f"{member.filename} cannot be unzipped: {cause}.") from None


def check_size(files: Mapping[str, File]) -> None:
    if len(files) > MAX_FILES:
        raise InputError(f"it has over {MAX_FILES:,} files. Leave out what the bot does not need.")
    if (megabytes := sum(one.size for one in files.values()) / MEGABYTE) > MAX_MEGABYTES:
        raise InputError(
            f"its files come to {megabytes:,.0f} MB, and the limit is {MAX_MEGABYTES} MB."
        )


def without_links(files: Files) -> Files:
    """A link to one of the files becomes that file. Any other could reach a rival's."""
    plain: Files = {}
    for name, file in files.items():
        if file.link is not None:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(name), file.link))
            if target not in files or files[target].link is not None:
                raise InputError(f"{name} is a link to a folder, or to a file outside.")
            file = files[target]
        plain[name] = file
    return plain


def by_child(files: Files) -> dict[str, File | Files]:
    children: dict[str, File | Files] = {}
    for name, file in files.items():
        child, is_folder, rest = name.partition("/")
        inside = children.setdefault(child, {} if is_folder else file)
        if bool(is_folder) != isinstance(inside, dict):
            raise InputError(f"the zip has both a file and a folder named {child!r:.80}.")
        if isinstance(inside, dict) and rest:
            inside[rest] = file
    return children
