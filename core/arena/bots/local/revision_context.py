"""Shows a strategy from a git revision its repository as it was then, and none of it as it is now.

It shares a process with today's version of itself, and both may import `mybot.params`. So for
each of its calls the working folder, the import path and the repository's modules are swapped.
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from commune.core.arena.bots.cache.lending import installed_projects
from commune.core.arena.bots.files.reach import why_barred
from commune.core.arena.bots.sources.entries import Checkout, Kind, Source
from commune.core.arena.bots.tracing.importer import PRIVATE_PREFIX, package_root
from commune.core.arena.bots.tracing.installed import is_library
from commune.core.arena.bots.tracing.reads import READS
from commune.core.arena.faults import FaultKind, fault_error

REFUSED = "cannot play as"
KEPT = ("commune", "__main__", "__mp_main__")  # These modules are the same for everybody.


class RevisionContext(MetaPathFinder):
    """A context in which the copy stands in for the working tree."""

    def __init__(self, source: Source, checkout: Checkout) -> None:
        self._checkout, self._name = checkout, source.revision_text or "its entry"
        self._source, self._began = source, time.time()
        self._top, self._copy = Path(checkout.top), Path(checkout.copy)
        here = checkout.folder
        self._folder = str(self._then(Path.cwd()) if here is None else self._copy / here)
        Path(self._folder).mkdir(parents=True, exist_ok=True)
        self._path = [self._moved(entry) for entry in sys.path]
        self._moved_path = list(self._path)  # As it was before the strategy last added to it.
        own = Path(source.folder or "") if source.kind is Kind.MODULE else Path(source.location)
        own = self._then(own) if source.kind is Kind.MODULE else package_root(self._then(own))
        near = self._then(Path(source.location)).parent if source.kind is Kind.FILE else own
        roots = dict.fromkeys([own, near, Path(self._folder), self._copy / "src", self._copy])
        roots |= dict.fromkeys(self._copy / root for root in checkout.roots)
        self._roots = [str(root) for root in roots if root.is_relative_to(self._copy)]
        self._modules: dict[str, ModuleType] = {}  # Its own, while it is not being called.
        self._theirs: dict[str, ModuleType] = {}  # Those that it hides, while it is.
        self._hidden: list[str] = []  # The names that mean something else to it.
        self._judged: dict[str, bool] = {}
        self._outside_count = self._inside_count = 0

    def _is_today(self, path: Path) -> bool:
        is_inside = path.is_relative_to(self._top) and not path.is_relative_to(self._copy)
        return is_inside and not is_library(path)

    def _then(self, path: Path) -> Path:
        return self._copy / path.relative_to(self._top) if self._is_today(path) else path

    def _moved(self, entry: str) -> str:
        return str(self._then(Path(entry).resolve()))

    def __enter__(self) -> None:
        """This is paid at every move, and most bots have no module to swap."""
        modules = sys.modules
        if len(modules) != self._outside_count:
            self._hidden = [name for name in list(modules) if self._must_hide(name)]
        if self._hidden or self._modules:
            self._theirs = _take_modules(self._hidden)
            modules.update(self._modules)
        self._inside_count, self._outside = len(modules), (os.getcwd(), sys.path)  # noqa: PTH109
        sys.path, READS.guard = self._path, self._guard
        sys.meta_path.insert(0, self)
        os.chdir(self._folder)

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)
        self._path, (folder, sys.path), READS.guard = sys.path, self._outside, None
        os.chdir(folder)
        modules = sys.modules
        if len(modules) != self._inside_count:
            self._modules = _take_modules(self._own_modules())
        elif self._modules:
            self._modules = _take_modules(self._modules)
        if self._theirs:
            modules.update(self._theirs)
            self._theirs = {}
        self._outside_count = len(modules)

    def _own_modules(self) -> list[str]:
        tops = {name: name.partition(".")[0] for name in list(sys.modules)}
        own = set(filter(self._is_own, set(tops.values())))
        return [name for name in tops if tops[name] in own]

    def _must_hide(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top not in self._judged:
            self._judged[top] = not _is_shared(top) and (
                any(map(self._is_today, _places_of_loaded(top))) or self._is_provided(top)
            )
        return self._judged[top] or name in self._modules

    def _is_provided(self, name: str) -> bool:
        spec = PathFinder.find_spec(name, self._roots)
        return (spec is not None and spec.has_location) or name in self._installed

    def _is_own(self, name: str) -> bool:
        places = [] if _is_shared(name) else _places_of_loaded(name)
        if self._top == self._copy:  # Its home may hold a virtual environment.
            places = [place for place in places if not is_library(place)]
        return any(place.is_relative_to(self._copy) for place in places)

    @cached_property
    def _installed(self) -> set[str]:
        """The top-level names of the packages that pip has copied from this repository."""
        from importlib.metadata import Distribution  # Slow to import, and seldom needed.

        names: set[str] = set()
        for folder, info, _ in installed_projects(self._path):
            files = Distribution.at(info).files if self._is_today(folder) else None
            names |= {file.parts[0].removesuffix(".py") for file in files or ()}
        return {name for name in names if name.isidentifier() and not name.startswith("__")}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if sys.path != self._moved_path:
            sys.path[:] = self._moved_path = [self._moved(entry) for entry in sys.path]
        if path is not None or _is_shared(name):
            return None
        roots = [one for one in sys.path if Path(one).is_relative_to(self._copy)] + self._roots
        usual = self._found_by_others(name)
        # An editable install may map a name to any folder of the working tree.
        today = [place for place in _places(usual) if self._is_today(place)]
        own = PathFinder.find_spec(name, [str(self._then(one.parent)) for one in today] + roots)
        if own is not None and (own.has_location or today or usual is None):
            for place in _places(own):
                self._guard(place)
            if not own.has_location:  # Or a namespace would look for its folders again.
                own.submodule_search_locations = list(own.submodule_search_locations or ())
            return own
        if today or name in self._installed:
            message = f"No module named {name!r} at {self._name}, only in the working tree"
            raise ModuleNotFoundError(message, name=name)
        return usual

    def _found_by_others(self, name: str) -> ModuleSpec | None:
        """They may look through the working tree."""
        with READS.unguarded():
            others = (one.find_spec(name, None) for one in sys.meta_path if one is not self)
            return next(filter(None, others), None)

    def _guard(self, path: Path) -> None:
        """Called with whatever it reads."""
        with READS.unguarded():
            if reason := why_barred(self._source, path, self._began):
                raise fault_error(FaultKind.EXCEPTION, refusal(self._source, reason))


def refusal(source: Source, reason: str) -> str:
    what = f"it was at {source.revision_text}" if source.revision else "a copy"
    return f"{REFUSED} {what}: {reason}."


def _take_modules(names: Iterable[str]) -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in names if name in sys.modules}


def _is_shared(name: str) -> bool:
    """Whether it means the same to everybody, as the name of a folder's private package does."""
    return name in KEPT or name in sys.stdlib_module_names or name.startswith(PRIVATE_PREFIX)


def _places(spec: ModuleSpec | None) -> list[Path]:
    """A package's folders, or a module's file."""
    if spec is None:
        return []
    files = [spec.origin] if spec.has_location and spec.origin else []
    return [Path(os.path.realpath(one)) for one in spec.submodule_search_locations or files]


def _places_of_loaded(name: str) -> list[Path]:
    spec = getattr(sys.modules.get(name), "__spec__", None)
    return _places(spec) if isinstance(spec, ModuleSpec) else []


def revision_context(source: Source) -> AbstractContextManager[None]:
    """Wraps the import of a source, and every call of its code."""
    return nullcontext() if source.checkout is None else RevisionContext(source, source.checkout)


class StrategyInContext:
    """Stands in for an instance, and calls each of its methods in its revision's context."""

    def __init__(self, strategy: object, context: AbstractContextManager[None]) -> None:
        self._strategy, self._context = strategy, context

    def __getattr__(self, name: str) -> Callable[[object], object]:
        return partial(_call_in, self._context, getattr(self._strategy, name))


def _call_in(
    context: AbstractContextManager[None], method: Callable[[object], object], argument: object
) -> object:
    with context:
        return method(argument)


def call_through(
    enter: Callable[..., object], method: Callable[..., object], *arguments: object
) -> object:
    """Has a debugger `enter` the strategy's own method, and not what stands in for it."""
    if isinstance(method, partial) and method.func is _call_in:
        context, own = method.args
        return _call_in(context, partial(enter, own), *arguments)
    return enter(method, *arguments)
