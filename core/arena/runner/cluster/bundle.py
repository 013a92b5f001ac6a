"""Packs a plan with its strategies' files, and lays them out again on another machine."""

import pickle
import sys
import sysconfig
import zlib
from pathlib import Path

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import LIVE_CLASSES, Kind, Source, require_importable
from commune.core.arena.bots.revisions import checked_out
from commune.core.arena.planning.plan import Plan
from commune.core.arena.runner.files import SMALL_FILE, check_size, files_needed, files_read
from commune.core.inputs.errors import located

TOO_LARGE = (
    "would go to the cluster. Give each strategy a folder of its own, and keep large data where "
    "every machine can read it"
)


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
                small = [one for one in files_read(entrant) if one.stat().st_size <= SMALL_FILE]
                paths.update(files_needed(entrant.source), small)
                check_size(paths, TOO_LARGE)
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
        checkout = evolve(
            checkout, top=f"{root}{checkout.top}", copy=f"{root}{checkout.copy}", gaps=gaps
        )
    return evolve(entrant, source=evolve(source, checkout=checkout), reads={})


def _portable(source: Source) -> Source:
    """The same code, found without git and without this process's memory."""
    require_importable(source, "a cluster")
    if source.is_fixed:
        return checked_out(source)
    if (source.location, source.class_name) in LIVE_CLASSES:
        top = sys.modules.get(source.location.partition(".")[0])
        file = Path(getattr(top, "__file__", None) or sys.prefix)
        if file.suffix == ".py" and not file.is_relative_to(sysconfig.get_path("purelib")):
            return evolve(source, folder=str(file.parents[file.stem == "__init__"]))
    return source
