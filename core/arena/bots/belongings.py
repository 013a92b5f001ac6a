"""Tells which files belong to a strategy, so that no output replaces one."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Kind, Source
from commune.core.arena.bots.neighbours import files_used_by
from commune.core.arena.bots.programs import files_named_by
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import note_claim

QUOTED_NAME = re.compile(r"""(?<=["'/])[^"'/\n]+(?=["'/])""")  # Or a part of a quoted path.


def python_code(source: Source) -> list[Path]:
    if source.kind is Kind.FILE:
        return files_used_by(Path(source.location))
    if source.kind is not Kind.MODULE or source.folder is None:
        return []
    top = Path(source.folder, source.location.partition(".")[0])
    own = [path for path in [top.with_suffix(".py"), *top.rglob("*.py")] if path.is_file()]
    return list(dict.fromkeys(used for path in own for used in files_used_by(path)))


def own_paths(source: Source) -> list[Path]:
    """What a sandbox shows a Python strategy. Today's folder may hold rivals, or the run."""
    if source.checkout:
        return [Path(source.checkout.copy)]
    if source.dialect == "pokerbots":
        return [Path(source.location).parent]
    return files_named_by(source) if source.kind is Kind.EXEC else python_code(source)


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(4 * MEGABYTE).replace(b"\0", b"").decode(errors="ignore")  # UTF-16 too.


def quoted_names(code: Iterable[Path]) -> set[str]:
    return {name for path in code for name in QUOTED_NAME.findall(text_of(path))}


def protect_files(entrants: Sequence[Entrant], *, have_played: bool = False) -> None:
    """Until they have played, only a name in their code tells what they will read."""
    note_claim(partial(_role_of, entrants, have_played))


def _role_of(
    entrants: Sequence[Entrant], have_played: bool, path: Path, is_ours: bool
) -> str | None:
    names = set() if have_played or is_ours else {path.name, path.resolve().name}
    for entrant in entrants:
        source = entrant.source
        code = files_named_by(source) if source.kind is Kind.EXEC else python_code(source)
        for file in [*code, *map(Path, entrant.reads)]:
            with suppress(OSError):
                if file.samefile(path):
                    return f"a strategy's file, read by {entrant.label}"
        for file in code if names else ():
            with suppress(OSError):
                if names & quoted_names([file]):
                    return f"named in {file.name}, so {entrant.label} may read it"
    return None
