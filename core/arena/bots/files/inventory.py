"""Says which files are a bot's, for every copy, sandbox and check that needs to know."""

import os
import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from itertools import islice, takewhile
from pathlib import Path

from attrs import evolve, frozen

from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.entrant_toml import included, settings_in
from commune.core.arena.bots.sources.commands import own_files_named_by
from commune.core.arena.bots.sources.entries import POKERBOTS_FILE, Kind, Source, module_source
from commune.core.arena.bots.sources.scan import Content, Script
from commune.core.arena.bots.tracing.importer import INIT, files_used_by, package_root
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.arena.options import Limits
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import cache_home, note_claim
from commune.core.inputs.run_header import is_run_file

SMALL_FILE = MEGABYTE
MOST_LISTED = 5000  # Files and folders of a home, which may be a disk full of other things.
MOST_SPARE, MOST_SPARE_BYTES = 500, 32 * MEGABYTE
NEVER_LISTED = re.compile(r"__pycache__|__MACOSX|site-packages|\.(git|hg|commune|\w*_?cache)")
CODE = re.compile(
    r".*\.(py[cwx]?|ipynb|p[lm]|[cm]?[jt]s|rb|sh|lua|php|r|jl|[ch](pp|xx)?|cc|cs|go|rs|zig|nim"
    r"|hs|ml|swift|java|kt|scala|class|jar|exe|zip|tgz|tar\.gz)",
    re.IGNORECASE,
)


@frozen(kw_only=True)
class Files:
    """Where they are played from: for a revision or a copy, that is in the cache."""

    home: Path
    used: tuple[Path, ...]  # Its code, main file first, what it was seen to read, and `include`.
    spare: tuple[Path, ...]  # The small files of its home, which it may read one day.
    large: tuple[Path, ...]  # The rest of the data there.
    private: tuple[Path, ...]  # Hidden files, and code that may be a rival's.


def files_of(source: Source, seen: Iterable[Path] = ()) -> Files:
    home = home_of(source)
    read = sorted(path for path in seen if _is_readable(path) and not is_run(path))
    logs = [Path(f"{path}-wal") for path in read]  # SQLite keeps a database's latest changes there.
    used = dict.fromkeys([*code_of(source), *included(home), *read, *filter(_size_of, logs)])
    used = {path: None for path in used if not is_run(path)}
    is_all_its_own = settings_in(home) or (home / POKERBOTS_FILE).exists() or is_library(home)
    spare, large, private, room = list[Path](), list[Path](), list[Path](), MOST_SPARE_BYTES
    for path in listed(home):
        if path in used or not _is_readable(path) or is_run(path):
            continue
        size, is_code = _size_of(path), CODE.fullmatch(path.name) or _is_program(path)
        is_rivals = is_code and (not is_all_its_own or _holds_strategy(path))
        if is_rivals or is_hidden(path, home) or not path.resolve().is_relative_to(home):
            private.append(path)
        elif size <= min(SMALL_FILE, room) and len(spare) < MOST_SPARE:
            spare.append(path)
            room -= size
        else:
            large.append(path)
    return Files(
        home=home, used=tuple(used), spare=tuple(spare), large=tuple(large), private=tuple(private)
    )


def home_of(source: Source) -> Path:
    """The nearest folder with an entrant.toml or a pyproject.toml, or else that of its code."""
    if source.home is not None:
        return source.then(Path(source.home))
    start = _start_of(source) or Path(source.folder or Path.cwd())
    if is_library(start):
        return start  # An installed package, or a lone module, has no neighbours of its own.
    own = start if start.is_dir() else _top_package(start) or start.parent
    above = [one for one in [start, *start.parents] if one != Path.home()]
    if source.checkout is not None:
        above = [one for one in above if one.is_relative_to(source.checkout.copy)]
    marked = (one for one in above if settings_in(one) or os.path.isfile(one / "pyproject.toml"))  # noqa: PTH113
    return own if source.dialect == "pokerbots" else next(marked, own).resolve()


def code_of(source: Source) -> list[Path]:
    """The files that the source names, and the modules of its own that they can import."""
    if source.kind is Kind.EXEC:
        named = own_files_named_by(source)
        imported = [one for path in named if path.suffix == ".py" for one in files_used_by(path)]
        return list(dict.fromkeys([*named, *imported]))
    if (start := _start_of(source)) is None:
        return []
    package = start if start.is_dir() else _top_package(start)
    if start.is_dir():
        inner = start.joinpath(*module_source(source).location.split(".")[1:])
        start = inner / INIT if inner.is_dir() else inner.with_suffix(".py")
    modules = [path for path in listed(package) if path.suffix == ".py"] if package else []
    own = files_used_by(start) if start.suffix.lower() == ".py" else [start]
    own += [path for path in modules if not _holds_strategy(path)]
    return list(dict.fromkeys(filter(_is_readable, own)))


def _start_of(source: Source) -> Path | None:
    """Its file, or the top package of its module."""
    if source.kind is Kind.EXEC:
        return next(iter(own_files_named_by(source)), None)
    if source.kind is Kind.FILE:
        return source.then(Path(source.location)).resolve()
    name, places = module_source(source).location.partition(".")[0], list[Path]()
    if name == "commune":
        return None
    with suppress(ImportError, ValueError):  # This imports nothing, since the name has no dot.
        if spec := find_spec(name):
            places = [Path(one) for one in spec.submodule_search_locations or [spec.origin or ""]]
    roots = [source.then(Path(source.folder))] if source.folder else []
    if source.checkout is not None:
        roots += [Path(source.checkout.copy, one) for one in ("src", ".", *source.checkout.roots)]
    near = [root / one for root in roots for one in (name, f"{name}.py")]
    places = [source.then(place.resolve()) for place in places if place.is_absolute()]
    found = sorted(filter(Path.exists, [*places, *near]), key=lambda one: source.now(one) == one)
    return found[0].resolve() if found else None


def _top_package(file: Path) -> Path | None:
    root = package_root(file)
    return None if root == file.parent else root / file.relative_to(root).parts[0]


def listed(home: Path) -> Iterator[Path]:
    """Files and folders, nearest first, apart from tools' own and other entrants' folders."""
    waiting, last, count = deque([home]), deque[Path](), 0
    users, ours = Path.home(), cache_home()
    while (waiting or last) and count < MOST_LISTED:
        folder, entries = (waiting or last).popleft(), []
        with suppress(OSError), os.scandir(folder) as listing:
            entries = sorted(islice(listing, MOST_LISTED - count), key=lambda one: one.name)
        names = {entry.name.lower() for entry in entries}
        if folder != home and names & {"pyvenv.cfg", "conda-meta", "entrant.toml"}:
            continue
        is_in_hidden = is_hidden(folder, home)
        for entry in entries:
            path, count = Path(entry.path), count + 1
            is_tucked = is_in_hidden or _is_hidden_name(entry.name)
            if (
                NEVER_LISTED.fullmatch(entry.name)
                or path == ours
                or (is_tucked and folder == users)
            ):
                continue
            if entry.is_dir(follow_symlinks=False):
                (last if is_tucked else waiting).append(path)
            yield path


def is_hidden(path: Path, home: Path) -> bool:
    shared = len(list(takewhile(bool, map(str.__eq__, path.parts, home.parts))))
    return any(map(_is_hidden_name, path.parts[shared:]))


def _is_hidden_name(name: str) -> bool:
    """Installed packages count too: of those, only what is read belongs to a bot."""
    return name.startswith(".") or name == "node_modules"


def _is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)  # noqa: PTH113 (Path.is_file may raise)


def _size_of(path: Path) -> int:
    """Files come and go."""
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _is_program(path: Path) -> bool:
    return not path.suffix and sys.platform != "win32" and os.access(path, os.X_OK)


def _holds_strategy(path: Path) -> bool:
    return path.suffix == ".py" and Script(path, {}).content is Content.STRATEGY


def is_run(path: Path) -> bool:
    """Or its journal or its lock. A run file holds a seed, and no strategy has a use for one."""
    run = Path(re.sub(r"(-journal|-wal|-shm|\.lock)$", "", str(path)))
    if run != path and _is_readable(run):
        return is_run(run)
    with suppress(OSError):
        if not Path(f"{path}.lock").stat().st_size:
            return True  # It is being written, and closing it here would undo SQLite's locks.
    with suppress(OSError):
        return _is_readable(path) and _size_of(path) > 0 and is_run_file(path)
    return False


def own_paths(source: Source) -> list[Path]:
    """What a sandbox shows. The bot cannot be trusted to earn more by reading it."""
    if source.is_fixed and source.checkout is not None:
        lent = () if source.copy else source.checkout.outside
        return list(map(Path, [source.checkout.copy, *lent]))
    if source.is_bundled or source.shown:
        return list(map(Path, source.shown))
    files = files_of(source)
    return [*files.used, *files.spare, *files.large[:MOST_SPARE]]


def ready_to_play(source: Source, limits: Limits) -> Source:
    """Finding what a sandbox shows opens files, which must not pass for the bot's doing."""
    source = checked_out(source)
    return evolve(source, shown=tuple(map(str, own_paths(source)))) if limits.sandbox else source


def protect_files(entrants: Sequence[Entrant]) -> None:
    """So that no output replaces a file that one of them is known to use."""
    note_claim(partial(_role_of, entrants))


def _role_of(entrants: Sequence[Entrant], path: Path, is_ours: bool) -> str | None:
    for entrant in [one for one in entrants if not (one.source.is_bundled or one.error)]:
        if is_among(path, [*map(Path, entrant.reads), *_named(entrant.source)]):
            return f"a strategy's file, read by {entrant.label}"
    return None


def _named(source: Source) -> list[Path]:
    with suppress(InputError):  # A stored run's strategy may be gone.
        return [*code_of(source), *([] if source.copy else included(home_of(source)))]
    return []


def is_among(path: Path, files: Iterable[Path]) -> bool:
    for file in files:
        with suppress(OSError):
            if file.samefile(path):
                return True
    return False
