"""Settles what in a submission plays, or says what its author should change.

Whatever could be the bot counts, however its file is named and whoever imports it.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.files.entrant_toml import read_settings
from commune.core.arena.bots.intake.submissions import describes_a_bot
from commune.core.arena.bots.intake.working_folder import working_folders
from commune.core.arena.bots.sources.entries import POKERBOTS_FILE, Entry, Source, is_settings
from commune.core.arena.bots.sources.folders import is_searched
from commune.core.arena.bots.sources.scan import Content, Script
from commune.core.arena.bots.tracing.importer import source_text
from commune.core.arena.bots.trials.probe import Prober
from commune.core.inputs.errors import InputError, located

MOST_CANDIDATES = 16  # Each is imported.
MOST_LISTED = 8
PYPOKERENGINE_NAMES = ("declare_action", "setup_ai")
OTHER_LANGUAGES = (".js", ".mjs", ".ts", ".pl", ".rb", ".sh", ".java", ".jar", ".c", ".cpp", ".go")
ADVICE = {
    (".py.txt",): "{name} is named as a text file. Rename it so that it ends in .py.",
    (".ipynb",): "{name} is a notebook. Put the strategy's class in a .py file.",
    (*OTHER_LANGUAGES, ".rs", ".cs", ".lua", ".exe"): (
        "{name} is not Python. Hand in a folder with an entrant.toml beside it that gives the "
        'command, such as run = "node bot.js".'
    ),
    (".zip", ".tar", ".tar.gz", ".tgz"): "{name} is an archive among other files. Unpack it first.",
    (".rar", ".7z", ".gz"): "{name} cannot be unpacked. Hand in a zip or a .tar.gz.",
}
NO_STRATEGY = (
    "it holds no strategy: a subclass of commune.core.Strategy in a .py file, "
    "as `commune new FILE` writes."
)

# One bot in each working folder in which it loads, as `working_folders` groups them.
Placings = list[list[Entrant]]


class _Choice(NamedTuple):
    """Something that could be the bot. If it does not load, it has the reason."""

    text: str  # As `main` would name it.
    found: Placings | str


class Chooser:
    def __init__(
        self, prober: Prober, names: Collection[str], copy_in: Callable[[str], Source]
    ) -> None:
        """`copy_in` gives a copy of the submission, laid out, that works in a given folder."""
        self._prober, self._names, self._copy_in = prober, names, copy_in
        whole = copy_in(".")
        self._top, self._folder = Path(whole.location), Path(str(whole.own_folder))

    def placings(self) -> Placings:
        choices = [one for one in self._choices() if not self._is_only_a_base(one)]
        if not choices:
            raise InputError(self._why_none())
        if len(choices) > 1:
            raise _several(choices)
        ((text, found),) = choices
        if isinstance(found, str):
            raise InputError(f"{text} {_with_cause_first(found)}")
        return found

    def _choices(self) -> Iterator[_Choice]:
        """A file that describes a bot speaks for all in its folder."""
        described: dict[PurePosixPath, str] = {}
        for path in sorted(
            self._paths, key=lambda one: (len(one.parts), not is_settings(one.name))
        ):
            if describes_a_bot(path.name) and described.keys().isdisjoint(path.parents):
                described[path.parent] = str(path)
        code = [
            str(path)
            for path in self._paths
            if path.suffix.lower() == ".py" and described.keys().isdisjoint(path.parents)
        ]
        dialects = self._candidates(code)
        if len(names := [*described.values(), *dialects]) > MOST_CANDIDATES:
            raise _several([_Choice(name, []) for name in names])
        for name in described.values():
            with located(name):
                yield from list(self._described(PurePosixPath(name)))
        for name, dialect in dialects.items():
            yield from self._in_file(name, working_folders(name, self._names), dialect=dialect)

    @cached_property
    def _paths(self) -> list[PurePosixPath]:
        """All but what is hidden or installed."""
        paths = [PurePosixPath(name) for name in sorted(self._names)]
        folders = {folder for path in paths for folder in path.parents[:-1]}
        skipped = {folder for folder in folders if not is_searched(self._folder / folder)}
        return [one for one in paths if one.name[0] != "." and skipped.isdisjoint(one.parents)]

    def _candidates(self, code: Sequence[str]) -> dict[str, str | None]:
        """The files to import, each with its dialect. No other script is run."""
        read: dict[Path, Script] = {}
        foreign, found = self._for_pypokerengine(code), dict[str, str | None]()
        for name in code:
            content = (read.get(path := self._folder / name) or Script(path, read)).content
            if name in foreign and content is not Content.STRATEGY:
                found[name] = "pypokerengine"
            elif content in (Content.PERHAPS, Content.STRATEGY):
                found[name] = None
        return found

    def _for_pypokerengine(self, code: Sequence[str]) -> set[str]:
        """The files that define a player, a subclass of one, or the function that makes one."""
        nodes = [(name, node) for name in code for node in self._definitions[name]]
        players: set[str] = set()
        while True:
            found = [
                (name, node.name)
                for name, node in nodes
                if any(
                    getattr(one, "name", "") in PYPOKERENGINE_NAMES for one in [node, *node.body]
                )
                or players.intersection(_bases(node))
            ]
            if players == (players := {player for _, player in found}):
                return {name for name, _ in found}

    @cached_property
    def _definitions(self) -> dict[str, list[ast.ClassDef | ast.FunctionDef]]:
        code = (str(path) for path in self._paths if path.suffix.lower() == ".py")
        return {name: _definitions_in(self._folder / name) for name in code}

    def _is_only_a_base(self, choice: _Choice) -> bool:
        """Any other class that cannot play may be the bot itself, with a slip in it."""
        unfit = isinstance(choice.found, str) and re.match(
            r"holds no strategy: (\w+)", choice.found
        )
        return bool(unfit) and any(
            unfit and unfit[1] in _bases(node)
            for name, nodes in self._definitions.items()
            for node in nodes
            if name != choice.text
        )

    def _described(self, path: PurePosixPath) -> Iterator[_Choice]:
        home = str(path.parent)
        if path.name == POKERBOTS_FILE:
            return self._in_file(str(path), [[home]], dialect="pokerbots")
        settings = read_settings(self._folder / path)
        file, _, class_name = str(settings.main).replace("\\", "/").partition(":")
        if (
            settings.run
            or settings.build
            or (file := str(path.parent / file.strip())) not in self._names
        ):
            source = evolve(self._copy_in(home), location=str(self._top / path))
            found = self._tried(source, is_named=True)
            text = settings.run or settings.main or "it"
            if isinstance(found, str):
                return iter([_Choice(text, found)])
            return (_Choice(text, [[one]]) for one in found)
        folders = working_folders(file, self._names, home)
        dialect = self._candidates([file]).get(file) if file in self._definitions else None
        return self._in_file(file, folders, class_name.strip() or None, dialect, is_named=True)

    def _in_file(
        self,
        name: str,
        folders: Sequence[Sequence[str]],
        class_name: str | None = None,
        dialect: str | None = None,
        *,
        is_named: bool = False,
    ) -> Iterator[_Choice]:
        parts: dict[str, Any] = {
            "location": str(self._top / name),
            "class_name": class_name,
            "dialect": dialect,
        }
        errors, classes = [], dict[str | None, Placings]()
        for rank, group in enumerate(folders):
            for folder in group:
                found = self._tried(evolve(self._copy_in(folder), **parts), is_named=is_named)
                if isinstance(found, str):
                    errors.append(found)
                    continue
                for one in found:
                    placings = classes.setdefault(one.source.class_name, [[] for _ in folders])
                    placings[rank].append(one)
        for found_name, placings in classes.items():
            whole = f"pokerbots:{PurePosixPath(name).parent}" if dialect == "pokerbots" else None
            yield _Choice(whole or f"{name}:{found_name}", list(filter(None, placings)))
        if errors and not classes:
            yield _Choice(name, errors[0])

    def _tried(self, source: Source, *, is_named: bool = False) -> list[Entrant] | str:
        """A file that its author names may also pass on another file's strategy."""
        try:
            entry = Entry(source=source, text="")
            return self._prober.entrants_in(entry, is_in_folder=not is_named)
        except InputError as error:
            return str(error).replace(f"{source.own_folder}/", "").replace(f"{self._top}/", "")

    def _why_none(self) -> str:
        for endings, advice in ADVICE.items():
            for name in self._names:
                if name.lower().endswith(endings):
                    return advice.format(name=name)
        return NO_STRATEGY


def _definitions_in(path: Path) -> list[ast.ClassDef | ast.FunctionDef]:
    try:
        body = ast.parse(source_text(path)).body
    except (SyntaxError, ValueError, RecursionError):  # Its import will say what is wrong.
        return []
    return [node for node in body if isinstance(node, ast.ClassDef | ast.FunctionDef)]


def _bases(node: ast.AST) -> list[str]:
    return [ast.unparse(base).rpartition(".")[2] for base in getattr(node, "bases", ())]


def _several(choices: Sequence[_Choice]) -> InputError:
    texts = [one.text + " (which does not load)" * isinstance(one.found, str) for one in choices]
    listed = ", ".join(texts[:MOST_LISTED]) + ", ..." * (len(texts) > MOST_LISTED)
    causes = [
        f"{one.text} {_with_cause_first(one.found)}"
        for one in choices
        if isinstance(one.found, str)
    ]
    advice = (
        f"it could be any of {listed}. Keep one, or hand in a folder with an entrant.toml that "
        f'says which, such as main = "{choices[0].text}".'
    )
    return InputError("\n".join([advice, *causes[:1]]))


def _with_cause_first(error: str) -> str:
    first, _, trace = error.partition("\n")
    last = trace.rstrip().rpartition("\n")[2]
    if missing := re.match(r"ModuleNotFoundError: No module named '([^']+)'", last):
        first = (
            f"imports {missing[1]}, which is neither among its files nor installed here. "
            "Include it, or ask the organiser to install it."
        )
    elif first.endswith(":"):
        first = f"{first} {last}"
    return f"{first}\n{trace}".rstrip()
