"""Packs a plan with its strategies' files, and lays them out again on another machine."""

import os
import pickle
import re
import sys
import sysconfig
import zlib
from collections.abc import Iterator
from pathlib import Path

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import LIVE_CLASSES, Checkout, Kind, Source, require_importable
from commune.core.arena.bots.folders import is_searched
from commune.core.arena.bots.neighbours import files_used_by
from commune.core.arena.bots.programs import files_named_by, words_of
from commune.core.arena.bots.reads import WRITTEN
from commune.core.arena.bots.revisions import checked_out
from commune.core.arena.planning.plan import Plan
from commune.core.arena.runfile.opening import is_run_file
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.files import MEGABYTE

SMALL_FILE = MEGABYTE  # A larger one travels only if the strategy's code names it.
MAX_MEGABYTES = 256
MAX_FILES = 20_000
QUOTED_NAME = re.compile(r"""(?<=["'/])[^"'/\n]+(?=["'/])""")  # Or a part of a quoted path.


@frozen(kw_only=True)
class Bundle:
    plan: Plan
    folder: str  # The client's working folder.
    files: dict[str, tuple[bytes, int]]  # Content and mode, by the client's absolute path.


def pack(plan: Plan) -> bytes:
    entrants, paths = [], set[Path]()
    for entrant in plan.entrants:
        if entrant.error is None:
            with located(entrant.label):
                entrant = evolve(entrant, source=_portable(entrant.source))
                paths.update(_files_of(entrant.source), _files_read(entrant))
                _check_size(paths)
        entrants.append(entrant)
    files = {str(path): (path.read_bytes(), path.stat().st_mode & 0o777) for path in paths}
    plan = evolve(plan, entrants=tuple(entrants))
    return zlib.compress(pickle.dumps(Bundle(plan=plan, folder=str(Path.cwd()), files=files)), 1)


def unpack(packed: bytes, root: Path) -> tuple[Plan, Path]:
    """Each path goes below `root`. Gives the plan for the copies, and the folder to work in."""
    bundle: Bundle = pickle.loads(zlib.decompress(packed))
    for name, (content, mode) in bundle.files.items():
        copy = Path(f"{root}{name}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        copy.chmod(mode | 0o600)
    entrants = tuple(_moved(entrant, root) for entrant in bundle.plan.entrants)
    folder = Path(f"{root}{bundle.folder}")
    for needed in [folder, *(Path(one.source.folder) for one in entrants if one.source.folder)]:
        needed.mkdir(parents=True, exist_ok=True)
    return evolve(bundle.plan, entrants=entrants), folder


def _moved(entrant: Entrant, root: Path) -> Entrant:
    source = entrant.source
    if source.kind is Kind.FILE:
        source = evolve(source, location=f"{root}{source.location}")
    if source.folder is not None:
        source = evolve(source, folder=f"{root}{source.folder}")
    if (checkout := source.checkout) is not None:
        gaps = {f"{root}{path}": reason for path, reason in checkout.gaps.items()}
        checkout = Checkout(top=f"{root}{checkout.top}", copy=f"{root}{checkout.copy}", gaps=gaps)
    return evolve(entrant, source=evolve(source, checkout=checkout), reads={})


def _portable(source: Source) -> Source:
    """The same code, found without git and without this process's memory."""
    require_importable(source, "a cluster")
    if source.revision is not None:
        return checked_out(source)
    if (source.location, source.class_name) in LIVE_CLASSES:
        top = sys.modules.get(source.location.partition(".")[0])
        file = Path(getattr(top, "__file__", None) or sys.prefix)
        if file.suffix == ".py" and not file.is_relative_to(sysconfig.get_path("purelib")):
            return evolve(source, folder=str(file.parents[file.stem == "__init__"]))
    return source


def _files_read(entrant: Entrant) -> list[Path]:
    paths = [Path(path) for path, mark in entrant.reads.items() if mark != WRITTEN]
    return [path for path in paths if _may_travel(path) and not _is_run_file(path)]


def _files_of(source: Source) -> set[Path]:
    """An installed package stays behind: the cluster must have its own."""
    if source.kind is Kind.EXEC:
        words = words_of(source.location)
        code = [path for path in files_named_by(source) if str(path) not in words]
    elif source.checkout is not None:
        return set(_below(Path(source.checkout.copy)))
    else:
        words, code = [], _python_code(source)
    names = {*words, *(name for path in code for name in QUOTED_NAME.findall(_text_of(path)))}
    homes = {path.parent for path in code}
    searched = homes | {Path(source.folder or Path.cwd())}
    data = [path for folder in homes for path in _small_files(folder)]
    data += [path for folder in searched for path in _named_files(folder, names)]
    return {*code, *(path for path in data if not _is_run_file(path))}


def _python_code(source: Source) -> list[Path]:
    if source.kind is Kind.FILE:
        return files_used_by(Path(source.location))
    if source.kind is not Kind.MODULE or source.folder is None:
        return []
    top = Path(source.folder, source.location.partition(".")[0])
    own = [path for path in [top.with_suffix(".py"), *top.rglob("*.py")] if path.is_file()]
    return list(dict.fromkeys(used for path in own for used in files_used_by(path)))


def _text_of(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(4 * MEGABYTE).replace(b"\0", b"").decode(errors="ignore")  # UTF-16 too.


def _small_files(folder: Path) -> list[Path]:
    files = filter(_may_travel, folder.iterdir())
    return [path for path in files if path.stat().st_size <= SMALL_FILE]


def _named_files(folder: Path, names: set[str]) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name in names and _may_travel(path):
            yield path
        elif path.name in names and path.is_dir() and is_searched(path):
            yield from _below(path)


def _below(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if is_searched(Path(parent, name))]
        yield from filter(_may_travel, (Path(parent, name) for name in names))


def _may_travel(path: Path) -> bool:
    return not path.name.startswith(".") and path.is_file() and os.access(path, os.R_OK)


def _is_run_file(path: Path) -> bool:
    """Or its journal or its lock. A run file holds a seed, and no strategy has a use for one."""
    run = Path(re.sub(r"(-journal|-wal|-shm|\.lock)$", "", str(path)))
    if run != path and _may_travel(run):
        return _is_run_file(run)
    if Path(f"{path}.lock").exists() and not Path(f"{path}.lock").stat().st_size:
        return True  # It is being written, and closing it here would undo SQLite's locks.
    return is_run_file(path)


def _check_size(paths: set[Path]) -> None:
    if len(paths) > MAX_FILES or sum(p.stat().st_size for p in paths) > MAX_MEGABYTES * MEGABYTE:
        raise InputError(
            f"over {MAX_MEGABYTES} MB or {MAX_FILES:,} files would go to the cluster. Give each "
            "strategy a folder of its own, and keep large data where every machine can read it."
        )
