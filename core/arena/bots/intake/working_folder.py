"""Lists the folders of a submission in which its author may have run the bot."""

import posixpath
from collections.abc import Collection
from pathlib import PurePosixPath

from commune.core.arena.bots.intake.submitted_files import PAPERWORK
from commune.core.arena.bots.sources.entries import is_settings


def working_folders(file: str, names: Collection[str], home: str | None = None) -> list[list[str]]:
    """In groups, to be tried in turn until it plays: first the folders that hold data.

    They are its file's folder, the one that holds all but the paperwork, and the top. `home` is
    that of its entrant.toml, which settles any doubt between them.
    """
    own = [
        PurePosixPath(name)
        for name in names
        if not (PAPERWORK.search(name) or is_settings(posixpath.basename(name)))
    ]
    common = posixpath.commonpath([file, *(one.parent for one in own)])
    ends = (posixpath.dirname(file), common if home is None else home, home or "")
    folders = list(dict.fromkeys(map(PurePosixPath, ends)))
    stocked = {
        next((folder for folder in folders if folder in path.parents), None)
        for path in own
        if path.suffix.lower() != ".py"
    }
    first = [str(folder) for folder in folders if folder in stocked]
    first = [home] if home is not None and home in first else first
    rest = [[str(folder)] for folder in folders if str(folder) not in first]
    return [first, *rest] if first else rest
