"""Turns an entrant.toml into the source that it describes, and runs its build in a copy."""

import glob
import json
import math
import os
import shlex
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath

from attrs import evolve

from commune.core.arena.bots.cache import copies
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.files.collecting import check_size, copy_of, fits
from commune.core.arena.bots.files.entrant_toml import Settings, read_settings
from commune.core.arena.bots.files.inventory import code_of, files_of, is_hidden
from commune.core.arena.bots.files.reach import why_barred
from commune.core.arena.bots.remote.programs import BUILD_SECONDS, bare_environment, run_to_end
from commune.core.arena.bots.sources.dialects import adapter_of
from commune.core.arena.bots.sources.entries import Kind, Source, is_settings, read_source
from commune.core.arena.bots.sources.names import ENTRY_POINT_GROUP
from commune.core.arena.bots.tracing.reads import UNHASHED, USERS_HIDDEN, Reads, files_in, hashed
from commune.core.arena.bots.trials.opened import traced
from commune.core.arena.faults import Fault
from commune.core.arena.options import Limits
from commune.core.arena.process.locks import locked
from commune.core.arena.process.sandbox import sandbox_words
from commune.core.arena.process.worker import unexplained
from commune.core.inputs.errors import InputError, located, unknown
from commune.core.inputs.files import read_toml
from commune.core.inputs.outputs import cache_folder, note_input, replacing

HEADERS = (Path("/usr/include"), Path("/usr/local/include"))


def described(source: Source, limits: Limits) -> Source:
    """What an entrant.toml describes, ready to play. Any other source stays as it is."""
    if source.kind is not Kind.FILE or not is_settings(Path(source.location).name):
        return _with_own_build(source, limits)
    source = checked_out(source)
    file = source.then(Path(source.location))
    settings = read_settings(file)
    note_input(file, "a strategy's file")
    with located(file.name):
        inner = _named_in(settings, source, file.parent)
        inner = _built(inner, settings.build, limits) if settings.build else inner
        return _with_own_build(inner, limits)


def _with_own_build(source: Source, limits: Limits) -> Source:
    """A Pokerbots bot builds in its folder as it loads, but a sandbox cannot write there."""
    if source.dialect != "pokerbots" or not limits.sandbox:
        return source
    source, folder = checked_out(source), Path(source.location).parent
    if not (words := adapter_of(source).build_command(source.then(Path(source.location)))):
        return source
    home, command = source.home or str(folder), shlex.join(words)
    if Path(home) != folder:
        command = f"cd {shlex.quote(os.path.relpath(folder, home))} && {command}"
    return _built(evolve(source, home=home), command, limits)


def _named_in(settings: Settings, outer: Source, home: Path) -> Source:
    if bool(settings.main) == bool(settings.run):
        raise InputError('give one of main = "bot.py:Bot" and run = "node bot.js".')
    inner = read_source(
        f"exec:{settings.run}" if settings.run else f"{settings.main}".strip(), home
    )
    if inner.kind is Kind.NAME and not inner.revision and (target := _entry_point(inner, home)):
        inner = read_source(target, home)
    is_file = inner.kind is Kind.FILE and not is_settings(Path(inner.location).name)
    if inner.revision or not (is_file or inner.kind in (Kind.EXEC, Kind.MODULE)):
        raise InputError(
            f'main is a file, a module or another arena\'s bot, not "{settings.main}".'
        )
    if is_file and not (settings.build or Path(inner.location).is_file()):
        known = [path.relative_to(home).as_posix() for path in home.rglob("*.py")]
        raise unknown("file", str(settings.main).partition(":")[0], known)
    source = evolve(
        outer,
        kind=inner.kind,
        location=str(outer.now(Path(inner.location))) if is_file else inner.location,
        class_name=inner.class_name,
        dialect=inner.dialect,
        folder=inner.folder and str(outer.now(home)),
        home=str(outer.now(home)),
        checkout=None,
    )
    source = evolve(checked_out(source), revision_name=outer.revision_name)
    main = [Path(inner.location)] if is_file else code_of(source)[:1] or [Path()]
    if inner.kind is not Kind.EXEC and not main[0].is_relative_to(home):
        raise InputError(f'main = "{settings.main}" is not in this folder.')
    for pattern in settings.include:
        if outer.copy and (PurePath(pattern).anchor or ".." in PurePath(pattern).parts):
            raise InputError(f'include names "{pattern}", which is outside the submission.')
        if not (outer.revision or glob.glob(pattern, root_dir=home, recursive=True)):  # noqa: PTH207
            raise InputError(f'include names "{pattern}", and there is no such file.')
    return source


def _entry_point(name: Source, home: Path) -> str | None:
    """What the folder's own pyproject.toml registers under that name. It need not be installed."""
    with suppress(InputError, KeyError, TypeError):
        points = read_toml(home / "pyproject.toml")["project"]["entry-points"]
        return str(points[ENTRY_POINT_GROUP][name.location]).replace(" ", "")
    return None


def _built(source: Source, command: str, limits: Limits) -> Source:
    """The result is kept under the hash of all that went in, so an unchanged bot is built once."""
    if source.copy is not None:
        inputs = copies.manifest_of(source.copy)
    else:
        files = files_of(source)
        code = [one for one in files.private if not is_hidden(one, files.home)]
        taken = [*files.used, *files.spare, *code]
        taken += files.large if fits([*taken, *files.large]) else ()
        inputs = copy_of(source, files, taken)
    by_age = sorted(inputs.times, key=inputs.times.__getitem__)
    what = [inputs.top, inputs.files, inputs.programs, inputs.left_out, by_age]
    key = copies.hash_of(json.dumps([*what, command, limits.isolate, limits.sandbox]).encode())
    record = cache_folder("builds") / key
    with suppress(OSError, ValueError, InputError):
        copy, far = json.loads(record.read_bytes())
        if all(map(copies.is_kept, copies.manifest_of(copy).files.values())) and hashed(far) == far:
            return _as_built(source, copy, far)
    place = record.with_name(copies.hash_of(inputs.top.encode())[:16])  # A compiler may note it.
    with locked(place.with_suffix(".lock"), on_wait=lambda: None):
        try:
            shutil.rmtree(place, ignore_errors=True)
            outputs, far = _build(source, inputs, place, command, limits)
        finally:
            shutil.rmtree(place, ignore_errors=True)
    with replacing(record) as draft:
        draft.write_text(json.dumps([copy := outputs.keep(), far]))
    return _as_built(source, copy, far)


def _as_built(source: Source, copy: str, far: Reads) -> Source:
    """`far` is what the build read outside its copy."""
    for path in sorted(far) if source.revision is not None and source.copy is None else ():
        if reason := why_barred(source, Path(path), since=math.inf):
            raise InputError(f"its build reads today's {path}: {reason}.")
    return checked_out(evolve(source, copy=copy, checkout=None))


def _build(
    source: Source, inputs: copies.Manifest, place: Path, command: str, limits: Limits
) -> tuple[copies.Manifest, Reads]:
    copies.lay_out(inputs, place)
    folder = place / Path(str(source.home)).relative_to(inputs.top)
    named = {source.now(path) for path in code_of(source)[:1] if source.kind is Kind.EXEC}
    for name in inputs.files:  # What may be an old product must look older than its sources.
        with (place / name).open("rb") as file:
            if b"\0" in file.read(4096) or Path(inputs.top, name) in named:
                os.utime(place / name, ns=(0, 0))
    sandbox = sandbox_words(HEADERS, str(folder)) if limits.sandbox else []
    if sandbox:
        at = sandbox.index("--chdir")
        sandbox[at:at] = ["--bind", str(place), str(place)]
    environment = bare_environment() if limits.isolate else None
    seconds = BUILD_SECONDS if limits.load_timeout is None else limits.load_timeout
    build = partial(run_to_end, command, folder, environment, sandbox, seconds)
    failure, own = traced(source, Limits(memory_limit=0), build)
    if isinstance(failure, Fault):
        raise unexplained(failure)
    if failure:
        raise InputError(f'build = "{command}" {failure}'.replace(f"{folder}{os.sep}", ""))
    read = () if sandbox or own is None else set(files_in(own.reads)) - own.missed
    far = hashed({str(one): UNHASHED for one in read if not _is_download(one, source)})
    paths = sorted(one for one in place.rglob("*") if one.is_file())
    made = {one.relative_to(place).as_posix(): one for one in paths}
    made = {
        name: path
        for name, path in made.items()
        if path.resolve().is_relative_to(place)  # A link could lead out of the sandbox.
        and (name not in inputs.left_out or path.stat().st_size)
    }
    check_size(list(made.values()))
    files = {name: copies.keep(path.read_bytes()) for name, path in made.items()}
    outputs = evolve(
        inputs,
        files=files,
        programs=tuple(
            one.relative_to(place).as_posix() for one in paths if os.access(one, os.X_OK)
        ),
        left_out=tuple(name for name in inputs.left_out if name not in files),
    )
    return outputs, far


def _is_download(path: Path, source: Source) -> bool:
    """A package manager's are in hidden folders, and a lock file names them."""
    return str(path).startswith(USERS_HIDDEN) and is_hidden(path, Path(str(source.home)))
