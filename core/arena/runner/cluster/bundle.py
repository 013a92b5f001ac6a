"""Packs a plan with its strategies' files, and lays them out again on another machine."""

import os
import pickle
import sys
import sysconfig
import zlib
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from commune.core.arena.bots.cache.copies import manifest_of
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.collecting import check_size, fits
from commune.core.arena.bots.files.inventory import SMALL_FILE, code_of, files_of, is_hidden
from commune.core.arena.bots.sources.entries import (
    LIVE_CLASSES,
    Kind,
    Source,
    module_source,
    require_importable,
)
from commune.core.arena.bots.tracing.importer import INIT
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.arena.bots.trials.trial import Trial, has_changed, try_out
from commune.core.arena.planning.plan import Plan
from commune.core.inputs.errors import JobError, located

TOO_LARGE = (
    "would go to the cluster. Give each strategy a folder of its own, and keep large data where "
    "every machine can read it"
)


@frozen(kw_only=True)
class Bundle:
    plan: Plan
    folder: str  # The client's working folder.
    files: dict[str, tuple[bytes, int, int]]  # Content, mode and time, by the client's path.
    trials: dict[int, Trial]  # By entrant, on the client.


def pack(plan: Plan) -> bytes:
    entrants, paths, trials = list(plan.entrants), set[Path](), {}
    for index, entrant in enumerate(plan.entrants):
        if entrant.error is None and not entrant.source.is_bundled:
            with located(entrant.label):
                entrants[index] = entrant = evolve(entrant, source=_portable(entrant.source))
                if entrant.source.copy is not None:
                    paths.update(_whole(entrant.source))
                else:
                    trial = try_out(entrant, plan.tables, plan.limits)
                    trials[index] = evolve(trial, reads={}, opened=None, missed=frozenset())
                    paths.update(_needed(entrant.source, trial.files))
                check_size(paths, TOO_LARGE)
    files = {
        str(path): (
            path.read_bytes(),
            (details := path.stat()).st_mode & 0o777,
            details.st_mtime_ns,
        )
        for path in paths
    }
    plan, folder = evolve(plan, entrants=tuple(entrants)), str(Path.cwd())
    bundle = Bundle(plan=plan, folder=folder, files=files, trials=trials)
    return zlib.compress(pickle.dumps(bundle), 1)


def _whole(source: Source) -> list[Path]:
    """Without what the bot has written there."""
    manifest = manifest_of(str(source.copy))
    return [Path(str(source.own_folder), name) for name in {*manifest.files, *manifest.times}]


def _needed(source: Source, seen: set[Path]) -> list[Path]:
    """Installed packages stay behind, and so does what is too large: each machine has its own."""
    files = files_of(source, seen)
    near = [
        one for one in files.used if files.home in one.parents or not is_hidden(one, files.home)
    ]
    needed = [one for one in [*near, *files.spare] if not is_library(one)]
    return needed if fits(needed) else [one for one in needed if one.stat().st_size <= SMALL_FILE]


def unpack(packed: bytes, root: Path) -> Bundle:
    """Each path goes below `root`. Gives the bundle with the plan and the folder of the copies."""
    bundle: Bundle = pickle.loads(zlib.decompress(packed))
    for name, (content, mode, time) in bundle.files.items():
        copy = Path(f"{root}{name}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(content)
        copy.chmod(mode | 0o600)
        os.utime(copy, ns=(time, time))
    entrants = tuple(_moved(entrant, root) for entrant in bundle.plan.entrants)
    folder = f"{root}{bundle.folder}"
    for needed in [folder, *(one.source.folder for one in entrants if one.source.folder)]:
        Path(needed).mkdir(parents=True, exist_ok=True)
    return evolve(bundle, plan=evolve(bundle.plan, entrants=entrants), folder=folder, files={})


def require_same_play(bundle: Bundle) -> None:
    """On the machine that has unpacked it."""
    plan = bundle.plan
    for index, original in bundle.trials.items():
        play = partial(try_out, plan.entrants[index], plan.tables, plan.limits)
        trial = play()
        fault = trial.fault if trial.is_broken_beside(original) else None
        moves = original.moves if original.is_repeatable else ""
        if (fault and play().fault) or (moves and has_changed(moves, trial, play)):
            raise JobError(
                f"{plan.entrants[index].label} does not play there as it does here"
                f"{f' ({fault.message})' if fault else ''}. Name the files that it needs under "
                "`include` in an entrant.toml, or give every machine what it reads elsewhere."
            )


def _moved(entrant: Entrant, root: Path) -> Entrant:
    source = entrant.source
    if source.kind is Kind.FILE:
        source = evolve(source, location=f"{root}{source.location}")
    if source.folder is not None:
        source = evolve(source, folder=f"{root}{source.folder}")
    if source.home is not None:
        source = evolve(source, home=f"{root}{source.home}")
    if (checkout := source.checkout) is not None:
        gaps = {f"{root}{path}": reason for path, reason in checkout.gaps.items()}
        checkout = evolve(
            checkout, top=f"{root}{checkout.top}", copy=f"{root}{checkout.copy}", gaps=gaps
        )
    return evolve(entrant, source=evolve(source, checkout=checkout), reads={}, nearby=None)


def _portable(source: Source) -> Source:
    """The same code, found without git and without this process's memory."""
    require_importable(source, "a cluster")
    if source.is_fixed or source.home:
        return checked_out(source)
    is_imported = source.kind in (Kind.NAME, Kind.MODULE)
    is_live = (source.location, source.class_name) in LIVE_CLASSES
    if is_imported and not is_live and (code := code_of(source)) and not is_library(code[0]):
        depth = module_source(source).location.count(".") + (code[0].name == INIT)
        return evolve(module_source(source), folder=str(code[0].parents[depth]))
    if is_live:
        top = sys.modules.get(source.location.partition(".")[0])
        file = Path(getattr(top, "__file__", None) or sys.prefix)
        if file.suffix == ".py" and not file.is_relative_to(sysconfig.get_path("purelib")):
            return evolve(source, folder=str(file.parents[file.stem == "__init__"]))
    return source
