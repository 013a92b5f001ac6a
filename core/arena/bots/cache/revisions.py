"""Unpacks a git repository as it was at a revision."""

import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.cache.copies import laid_out
from commune.core.arena.bots.cache.lending import Loan
from commune.core.arena.bots.sources.entries import Checkout, Kind, Source
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import cache_folder

SUBMODULE_MODE = b"160000"
LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class _GitError(InputError):
    pass


def _git(
    folder: Path, *arguments: str, variables: Mapping[str, str] | None = None, fed: bytes = b""
) -> bytes:
    """Inside a hook, git's own variables would point to the repository that the hook is in."""
    local = _local_variables()
    inherited = {name: value for name, value in os.environ.items() if name not in local}
    done = subprocess.run(
        ["git", *arguments],
        cwd=folder,
        env=inherited | dict(variables or {}),
        capture_output=True,
        input=fed,
        check=False,
    )
    if done.returncode:
        raise _GitError(f"git says: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


@cache
def _local_variables() -> set[str]:
    try:
        names = subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()
    except FileNotFoundError:
        raise InputError("a strategy at a revision needs git, which is not installed.") from None
    return {name for name in names if not name.startswith("GIT_CONFIG")}  # Such as safe.directory.


def checked_out(source: Source) -> Source:
    """The same source with its revision fixed as a commit, and that or its copy unpacked."""
    if source.checkout is not None or not (source.is_fixed or source.home):
        return source
    if source.copy is not None:
        source = laid_out(source, source.copy)
    elif source.revision is not None:
        source = _at_revision(source)
    if source.home is None:
        return source
    checkout = source.checkout or Checkout(top=source.home, copy=source.home)
    folder = Path(source.home).relative_to(checkout.top)
    source = evolve(source, checkout=evolve(checkout, folder=folder.as_posix()))
    return evolve(source, folder=str(source.working_folder)) if source.kind is Kind.EXEC else source


def _at_revision(source: Source) -> Source:
    if source.kind is Kind.FILE:
        top, inside = _place_in_repository(Path(source.location))
        source = evolve(source, location=str(top / inside))
    else:
        top = _repository_of(Path(source.home) if source.home else _home_of(source))
    commit = _commit_of(top, str(source.revision))
    checkout = _checkout_of(top, commit, Loan(top, list(map(Path, source.shared))))
    if source.kind is Kind.FILE and not Path(checkout.copy, inside).exists():
        raise InputError(
            f"{inside} does not exist at revision {commit[:10]}. Commit it there first, give the "
            "path that it had then, or name another baseline."
        )
    return evolve(source, revision=commit, revision_name=source.revision, checkout=checkout)


def refuse_revision_of_command(source: Source) -> None:
    """The program would be handed the revision as a word, and so be compared with itself."""
    if not (found := re.search(r"""(?:^|[\s"'])([^\s@]*?)@([^\s"']+)$""", source.location)):
        return
    folder = Path(source.folder or "")
    is_revision = os.path.isfile(folder / found[1])  # noqa: PTH113 (Path.is_file may raise)
    with suppress(InputError):
        is_revision = is_revision or bool(_commit_of(folder, found[2]))
    if is_revision and not os.path.exists(folder / f"{found[1]}@{found[2]}"):  # noqa: PTH110
        raise InputError(
            f"a command takes no revision. Commit an entrant.toml that gives it, as in "
            f'run = "node bot.js", and enter entrant.toml@{found[2]}.'
        )


def not_in_git(source: Source, paths: Iterable[Path]) -> set[Path]:
    """Those of its repository that no commit will have. A new module is on its way into one."""
    top = source.repository
    inside = {path: path.relative_to(top).as_posix() for path in paths if top in path.parents}
    held = set(os.fsdecode(_git(top, "ls-files", "-z", "--recurse-submodules")).split("\0"))
    links = {one for path in inside for one in path.parents if top in one.parents}
    links = {one for one in links if one.relative_to(top).as_posix() in held}
    unheld = {one for one in inside if inside[one] not in held and links.isdisjoint(one.parents)}
    modules = {path for path in unheld if path.suffix == ".py"}
    with suppress(_GitError):  # It fails if none is ignored.
        names = os.fsencode("\0".join(inside[path] for path in modules))
        ignored = _git(top, "check-ignore", "-z", "--stdin", fed=names) if modules else b""
        modules -= {top / name for name in os.fsdecode(ignored).split("\0")}
    return unheld - modules


def _place_in_repository(path: Path) -> tuple[Path, Path]:
    """A link within the repository is left for the revision to follow."""
    top = _repository_of(path.resolve())
    above = [folder for folder in path.parents if folder.resolve() == top]
    return top, path.relative_to(above[-1]) if above else path.resolve().relative_to(top)


def _home_of(source: Source) -> Path:
    """Where a module's package is worked on: an editable install may be anywhere."""
    spec = importlib.util.find_spec(source.location.partition(".")[0])
    origin = Path(spec.origin).resolve() if spec and spec.origin and spec.has_location else None
    return Path(source.folder or "") if origin is None or is_library(origin) else origin


def _repository_of(path: Path) -> Path:
    folder = next(filter(Path.is_dir, [path, *path.parents]))  # It may exist only at the revision.
    try:
        top = _git(folder, "rev-parse", "--show-toplevel")
    except _GitError as error:
        raise InputError(f"a revision needs a git repository at {folder}, and {error}") from None
    return Path(os.fsdecode(top.rstrip(b"\n"))).resolve()


def _commit_of(top: Path, revision: str) -> str:
    """The commit that the revision means now, so that a branch may move on during a run."""
    errors = []
    for name in (revision, f"origin/{revision}"):  # A CI checkout often knows only origin's.
        try:
            found = _git(top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
            return found.decode().strip()
        except _GitError as error:
            errors.append(error)
    if _git(top, "rev-parse", "--is-shallow-repository") == b"true\n":
        raise InputError(
            f'the revision "{revision}" is not in this shallow clone. Run `git fetch --unshallow '
            "origin '+refs/heads/*:refs/remotes/origin/*'`, or in GitHub Actions give "
            "actions/checkout `fetch-depth: 0`."
        )
    raise InputError(
        f'git knows no revision "{revision}". Check its name, or run `git fetch`. ({errors[0]})'
    )


def _checkout_of(top: Path, commit: str, loan: Loan) -> Checkout:
    """Makes the copy if it is not there, and mends it if a strategy has written over its files."""
    home = cache_folder("revisions") / f"{commit}{loan.mark}.revision"
    if not home.is_dir():
        draft = Path(tempfile.mkdtemp(dir=home.parent))
        try:
            list(_unpack(top, commit, draft / "files" / loan.place, draft))
            draft.rename(home)  # Whole or not at all, even when two runs unpack it at once.
        except OSError:
            if not home.is_dir():
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    gaps = dict(_unpack(top, commit, copy := home / "files" / loan.place, home))
    held = os.fsdecode(_git(top, "ls-tree", "-rz", "--name-only", commit)) if loan.files else ""
    outside = loan.lay_out(home / "files", {top / name for name in held.split("\0")})
    return Checkout(top=str(top), copy=str(copy), gaps=gaps, outside=outside)


def _unpack(top: Path, commit: str, copy: Path, home: Path) -> Iterator[tuple[str, str]]:
    """Gives each path whose content could not be had, with the reason.

    A checkout through an index of our own touches nothing in the repository. Unlike an archive,
    it keeps links and modes, and ignores `export-ignore` and `export-subst`.
    """
    copy.mkdir(parents=True, exist_ok=True)
    index = home / f"{commit}-{len(copy.relative_to(home).parts)}-{copy.name}.index"
    variables = {"GIT_INDEX_FILE": str(index), "GIT_WORK_TREE": str(copy)}
    variables["GIT_DIR"] = os.fsdecode(_git(top, "rev-parse", "--absolute-git-dir").rstrip(b"\n"))
    settings: tuple[str, ...] = (
        "core.sparseCheckout=false",
        "core.fsmonitor=false",
        "core.splitIndex=false",
    )
    settings += ("submodule.recurse=false",)
    git = [word for setting in settings for word in ("-c", setting)]
    if not index.exists():
        # With -u, a partial clone fetches all the missing blobs at once.
        _git(copy, *git, "read-tree", "--reset", "-u", commit, variables=variables)
    if _git(copy, *git, "diff-files", "--ignore-submodules", "--name-only", variables=variables):
        _git(copy, *git, "checkout-index", "--all", "--force", "--index", variables=variables)
    for line in _git(top, "ls-tree", "-r", "-z", "--long", commit).split(b"\0")[:-1]:
        details, name = line.split(b"\t", 1)
        (mode, _, content, size), path = details.split(), Path(os.fsdecode(name))
        if mode == SUBMODULE_MODE:
            yield from _submodule(top / path, content.decode(), copy / path, home)
        elif 100 < int(size) < 1024 and _is_pointer(copy / path):
            yield str(copy / path), "is kept in Git LFS. Run `git lfs install` and `git lfs fetch`"


def _submodule(top: Path, commit: str, copy: Path, home: Path) -> Iterator[tuple[str, str]]:
    try:
        if not (top / ".git").exists():
            raise _GitError
        yield from _unpack(top, commit, copy, home)
    except _GitError:
        advice = f"Run `git submodule update --init`, and fetch its commit {commit[:10]}"
        yield str(copy), f"is in a submodule that is not there. {advice}"


def _is_pointer(path: Path) -> bool:
    if path.is_symlink() or not path.read_bytes().startswith(LFS_POINTER):
        return False
    path.touch()  # So that the next checkout tries it again.
    return True
