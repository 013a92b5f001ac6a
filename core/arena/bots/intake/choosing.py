"""Settles what in a submission plays, or says what its author should change."""

import re
from collections.abc import Collection
from pathlib import Path, PurePosixPath

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.entries import Entry, Kind, Source
from commune.core.arena.bots.folders import candidate_files
from commune.core.arena.bots.holdings import Holding
from commune.core.arena.bots.intake.submissions import is_settings
from commune.core.arena.bots.neighbours import files_used_by
from commune.core.arena.bots.probe import Prober
from commune.core.arena.bots.revisions import checked_out
from commune.core.inputs.errors import InputError, located, unknown
from commune.core.inputs.files import parse_toml, read_text
from commune.core.inputs.records import build

MOST_CANDIDATES = 8
DRAFT = re.compile(
    r"(?<![a-z])(old|drafts?|backups?|bak|archived?|unused|tests?|examples?)(?![a-z])| copy\b",
    re.IGNORECASE,
)
OTHER_LANGUAGES = (".js", ".mjs", ".ts", ".pl", ".rb", ".sh", ".java", ".jar", ".c", ".cpp", ".go")
ADVICE = {
    (".py.txt",): "{name} is named as a text file. Rename it so that it ends in .py.",
    (".ipynb",): "{name} is a notebook. Put the strategy's class in a .py file.",
    (*OTHER_LANGUAGES, ".rs", ".cs", ".lua", ".exe"): (
        "{name} is not Python. Hand in a folder with an entrant.toml beside it that gives the "
        'command, such as run = "node bot.js".'
    ),
    (".rar", ".7z", ".tar", ".gz", ".tgz"): "{name} cannot be unpacked. Hand in a zip.",
    (".zip",): "{name} is a zip among other files. Unpack it first.",
}
NO_STRATEGY = (
    "it holds no strategy: a subclass of commune.core.Strategy in a .py file, "
    "as `commune new FILE` writes."
)


@frozen(kw_only=True)
class _Settings:
    main: str | None = None
    run: str | None = None


class Chooser:
    def __init__(self, prober: Prober, top: Path, copy: str, names: Collection[str]) -> None:
        """`top` is where the copy's manifest says that its files were."""
        self._prober, self._top, self._names = prober, top, names
        self._source = checked_out(Source(kind=Kind.FILE, location=str(top), copy=copy))
        self._folder = Path(str(self._source.own_folder))

    def entrant(self) -> Entrant:
        for name in self._names:
            if is_settings(name):
                with located(name):
                    source = self._named_source(name)
                return self._only({"": self._tried(source)})
        tried = {name: self._tried(self._file(name)) for name in self._candidates()}
        return self._only({name: found for name, found in tried.items() if found})

    def _file(self, name: str, class_name: str | None = None) -> Source:
        return evolve(self._source, location=str(self._top / name), class_name=class_name)

    def _named_source(self, name: str) -> Source:
        settings = build(_Settings, parse_toml(read_text(self._folder / name)))
        if bool(settings.main) == bool(settings.run):
            raise InputError('give one of main = "bot.py:Bot" and run = "node bot.js".')
        if settings.run:
            return evolve(
                self._source, kind=Kind.EXEC, location=settings.run, folder=str(self._folder)
            )
        file, _, class_name = str(settings.main).replace("\\", "/").partition(":")
        if (file := str(PurePosixPath(file.strip()))) not in self._names:
            raise unknown("file", file, [name for name in self._names if name.endswith(".py")])
        return self._file(file, class_name.strip() or None)

    def _candidates(self) -> list[str]:
        """Drafts count only if there is nothing else, and a file that another imports never."""
        paths = [
            one for one, kind in candidate_files(self._folder) if kind is not Holding.MISPLACED
        ]
        names = {path: path.relative_to(self._folder).as_posix() for path in paths}
        paths = [path for path in paths if not DRAFT.search(names[path])] or paths
        used = {path: files_used_by(path) for path in paths[: 4 * MOST_CANDIDATES]}
        helpers = {one for path in used for one in used[path] if path not in used.get(one, ())}
        found = [names[path] for path in paths if path not in helpers]
        if len(found) > MOST_CANDIDATES:
            raise _several(found)
        return found

    def _tried(self, source: Source) -> list[Entrant] | str:
        try:
            return self._prober.entrants_in(Entry(source=source, text=""))
        except InputError as error:
            return str(error).replace(f"{self._folder}/", "").replace(f"{self._top}/", "")

    def _only(self, tried: dict[str, list[Entrant] | str]) -> Entrant:
        choices: list[str] = []
        for name, found in tried.items():
            choices += [name] if isinstance(found, str) else [self._choice(one) for one in found]
        if not choices:
            raise InputError(self._why_none())
        if len(choices) > 1:
            raise _several(choices)
        ((name, found),) = tried.items()
        if isinstance(found, str):
            raise InputError(f"{name or 'it'} {_with_cause_first(found)}")
        return found[0]

    def _choice(self, entrant: Entrant) -> str:
        file = Path(entrant.source.location).as_posix().removeprefix(f"{self._top.as_posix()}/")
        return f"{file}:{entrant.source.class_name}"

    def _why_none(self) -> str:
        for endings, advice in ADVICE.items():
            for name in self._names:
                if name.lower().endswith(endings):
                    return advice.format(name=name)
        return NO_STRATEGY


def _several(choices: list[str]) -> InputError:
    listed = ", ".join(choices[:MOST_CANDIDATES]) + ", ..." * (len(choices) > MOST_CANDIDATES)
    return InputError(
        f"it could be any of {listed}. Keep one, or hand in a folder with an entrant.toml that "
        f'says which, such as main = "{choices[0]}".'
    )


def _with_cause_first(error: str) -> str:
    first, _, trace = error.partition("\n")
    last = trace.rpartition("\n")[2]
    if missing := re.match(r"ModuleNotFoundError: No module named '([^']+)'", last):
        first = (
            f"imports {missing[1]}, which is neither among its files nor installed here. "
            "Include it, or ask the organiser to install it."
        )
    elif first.endswith(":"):
        first = f"{first} {last}"
    return f"{first}\n{trace}".rstrip()
