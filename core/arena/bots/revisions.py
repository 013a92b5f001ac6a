"""Fetches a strategy's folder as it was at a git revision."""

import io
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from commune.core.inputs.errors import InputError


def _git(folder: Path, *arguments: str) -> bytes | None:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except FileNotFoundError:
        raise InputError("a strategy at a revision needs git, which is not installed.") from None
    return done.stdout if done.returncode == 0 else None


def _repository(path: Path) -> Path:
    # The file's own folder may exist only at the revision.
    top = _git(next(filter(Path.is_dir, path.parents)), "rev-parse", "--show-toplevel")
    if top is None:
        raise InputError(f"{path.parent} is not in a git repository, so there is no revision.")
    return Path(os.fsdecode(top.rstrip(b"\n"))).resolve()


def commit_of(path: Path, revision: str) -> str:
    """The commit that the revision means now, so that a branch may move on during a run."""
    top = _repository(path)
    # A CI checkout often knows a branch only as origin's.
    for name in (revision, f"origin/{revision}"):
        found = _git(top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        if found is not None:
            return found.decode().strip()
    if _git(top, "rev-parse", "--is-shallow-repository") == b"true\n":
        raise InputError(
            f'the revision "{revision}" is not in this shallow clone. Run `git fetch --unshallow '
            "origin '+refs/heads/*:refs/remotes/origin/*'`, or in GitHub Actions give "
            "actions/checkout `fetch-depth: 0`."
        )
    raise InputError(f'git knows no revision "{revision}". Check its name, or run `git fetch`.')


def file_at(path: Path, commit: str) -> Path:
    """A copy of the file at that commit, among its neighbours of the time."""
    top = _repository(path)
    inside = path.relative_to(top)
    if _git(top, "cat-file", "-e", f"{commit}:./{inside.as_posix()}") is None:
        raise InputError(
            f"{inside} does not exist at revision {commit[:10]}. Commit it there first, give the "
            "path that it had then, or name another baseline."
        )
    folder = "/".join(inside.parent.parts)
    tree = (_git(top, "rev-parse", f"{commit}:{folder}") or b"").decode().strip()
    copy = _cache() / tree
    if not copy.is_dir():
        _unpack(_git(top, "archive", "--format=zip", "-0", tree) or b"", copy)
    return copy / path.name


def _cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = home / "commune" / "revisions"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make {folder}: {error.strerror}. Set XDG_CACHE_HOME.") from None
    return folder


def _unpack(archive: bytes, target: Path) -> None:
    """The target appears whole or not at all, even when two runs unpack it at once."""
    draft = Path(tempfile.mkdtemp(dir=target.parent))
    try:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(draft)
        draft.rename(target)
    except OSError:
        shutil.rmtree(draft)
        if not target.is_dir():
            raise
