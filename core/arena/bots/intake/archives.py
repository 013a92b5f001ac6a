"""Lists the files in a zip or a tar, and reads them on demand. It writes nothing."""

import calendar
import errno
import io
import posixpath
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from commune.core.arena.bots.cache.copies import MAX_FILES, MAX_MEGABYTES
from commune.core.arena.bots.intake.submitted_files import LITTER, VIRTUAL_ENVIRONMENT, File, Files
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE

ARCHIVE = re.compile(r".*\.(zip|tgz|tar(\.(gz|bz2|xz))?)", re.IGNORECASE | re.DOTALL)
UTF8_FLAG, UNICODE_PATH = 0x800, 0x7075  # Of the zip format's APPNOTE, 4.4.4 and 4.6.9.
# A tar has no index, so to list it is to unpack it. This leaves room for what does not count,
# such as .git.
TAR_ALLOWANCE = 4
NANOSECONDS = 10**9


def is_archive(name: str) -> bool:
    return bool(ARCHIVE.fullmatch(name))


def files_in_archive(name: str, source: Path | File) -> Files:
    """An empty folder is listed too, with a slash at its end."""
    opened = source if isinstance(source, Path) else io.BytesIO(source.read())
    is_zip = name.lower().endswith(".zip")
    with _blaming_the_archive(f"the {'zip' if is_zip else 'tar'} cannot be opened"):
        listed = list(_in_zip(opened) if is_zip else _in_tar(opened))
    found = {unicodedata.normalize("NFC", path.replace("\\", "/")): file for path, file in listed}
    for path in found:
        if re.match(r"/|[A-Za-z]:", path) or ".." in path.split("/"):
            raise InputError(f"the archive names {path!r:.80}, which is outside its folder.")
    marks = [path for path in found if path.endswith(f"/{VIRTUAL_ENVIRONMENT}")]
    environments = tuple(path.removesuffix(VIRTUAL_ENVIRONMENT) for path in marks)
    return {
        posixpath.normpath(path) + "/" * path.endswith("/"): file
        for path, file in found.items()
        if posixpath.normpath(path) != "."
        and not (path.startswith(environments) or any(map(LITTER.fullmatch, path.split("/"))))
    }


@contextmanager
def _blaming_the_archive(what: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Each method of compression has errors of its own.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise  # The system's, and not a seek to a damaged offset.
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"{what} ({cause}). Make it again.") from None


def _in_zip(source: Path | io.BytesIO) -> Iterator[tuple[str, File]]:
    archive = zipfile.ZipFile(source)
    for member in archive.infolist():
        name, mode = _name_in_zip(member), member.external_attr >> 16
        read = partial(_unzipped, archive, member, name)
        if stat.S_ISLNK(mode) and member.file_size < 4096:
            yield name, File(0, bytes, link=read().decode(errors="replace"))
        else:
            is_program, time = bool(mode & stat.S_IXUSR), _time_in_zip(member) * NANOSECONDS
            yield name, File(member.file_size, read, is_program, time=time)


def _time_in_zip(member: zipfile.ZipInfo) -> int:
    """A zip has no time zone, and some have no proper date."""
    with suppress(ValueError):
        return calendar.timegm((*member.date_time, 0, 0, 0))
    return 0


def _name_in_zip(member: zipfile.ZipInfo) -> str:
    """From the stored bytes, since Python reads the Unicode Path field only from 3.12 on.

    That field holds while its checksum is the name's. macOS writes UTF-8 without saying so.
    """
    name, extra = member.orig_filename, member.extra
    stored = name.encode("utf-8" if member.flag_bits & UTF8_FLAG else "cp437")
    readings = [stored]
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        if kind == UNICODE_PATH and field[:5] == struct.pack("<BI", 1, zlib.crc32(stored)):
            readings.insert(0, field[5:])
    texts = (one.decode(errors="replace") for one in readings if one)
    name = next((text for text in texts if "\N{REPLACEMENT CHARACTER}" not in text), name)
    return name.partition("\0")[0]


def _unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    """No more than the size that it declares, which has been checked."""
    if member.flag_bits & 1:
        raise InputError(f"{name} cannot be unzipped: it has a password.")
    with _blaming_the_archive(f"{name} cannot be unzipped"), archive.open(member) as file:
        return file.read(member.file_size)


class _Header(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It would read a long name whole, whatever its size."""
        if not self.isfile() and self.size > MEGABYTE:
            raise InputError("the tar has a header of over 1 MB. Make it again.")
        return super()._proc_member(archive)  # type: ignore[misc]


def _in_tar(source: Path | io.BytesIO) -> Iterator[tuple[str, File]]:
    path, stream = (source, None) if isinstance(source, Path) else (None, source)
    # It stays open for as long as its files may be read.
    archive = tarfile.open(path, fileobj=stream, tarinfo=_Header, encoding="utf-8")  # noqa: SIM115
    for count, member in enumerate(archive, 1):
        megabytes = (member.offset_data + member.size) / MEGABYTE
        if megabytes > TAR_ALLOWANCE * MAX_MEGABYTES or count > TAR_ALLOWANCE * MAX_FILES:
            raise InputError(
                f"the tar is too large: for a submission the limit is {MAX_MEGABYTES} MB, in "
                f"{MAX_FILES:,} files. Unpack a tar of many submissions first."
            )
        name = member.name.encode(errors="surrogateescape").decode(errors="replace")
        if member.issym():
            yield name, File(0, bytes, link=member.linkname)
        elif member.islnk():  # Its target is named from the top.
            steps = posixpath.normpath(name).count("/")
            yield name, File(0, bytes, link="../" * steps + member.linkname)
        else:
            read = partial(_untarred, archive, member, name)
            time = int(member.mtime * NANOSECONDS) if 0 < member.mtime < 2**32 else 0
            file = File(member.size, read, bool(member.mode & stat.S_IXUSR), time=time)
            yield name + "/" * member.isdir(), file


def _untarred(archive: tarfile.TarFile, member: tarfile.TarInfo, name: str) -> bytes:
    with _blaming_the_archive(f"{name} cannot be unpacked"):
        if (file := archive.extractfile(member)) is None:
            raise InputError(f"{name} is not an ordinary file.")
        return file.read()
