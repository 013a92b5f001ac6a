"""Imports a strategy's file so that it sees its own neighbours, and no other folder's.

Each folder becomes a package with a private name. Its modules get an `__import__` that looks
in that package first, so two folders can each have a `utils.py`, even one imported late.
"""

import ast
import builtins
import hashlib
import importlib
import importlib.util
import linecache
import sys
import tokenize
from collections.abc import Iterator, Mapping, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, SourceFileLoader
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from types import FrameType, ModuleType

from commune.core.inputs.errors import InputError, located
from commune.core.inputs.files import decode, read_bytes

LARGEST_FILE_MB = 64
PRIVATE_PREFIX = "_strategies_"
INIT = "__init__.py"


def source_text(path: Path) -> str:
    data = read_bytes(path, megabytes=LARGEST_FILE_MB)
    with located(path):
        try:
            return decode(data)
        except InputError as error:
            try:  # Python lets a file name another encoding in its first lines.
                encoding, _ = tokenize.detect_encoding(BytesIO(data).readline)
                return decode(data.decode(encoding).encode())
            except (SyntaxError, UnicodeError):
                raise error from None


def package_root(path: Path) -> Path:
    """The folder above the packages that a file is in, or else its own."""
    folders = (folder for folder in path.parents if not (folder / INIT).is_file())
    return next(folders, path.parent)


def _is_reserved(name: str) -> bool:
    """One entrant's `random.py` must not break every other entrant in the folder."""
    return name in sys.stdlib_module_names or name == "commune"


def _is_neighbour(folder: Path, name: str) -> bool:
    if _is_reserved(name):
        return False
    if (folder / f"{name}.py").is_file() or (folder / name / INIT).is_file():
        return True
    return (folder / name).is_dir() and _is_private_or_free(name) and _public_spec(name) is None


def _public_spec(name: str) -> ModuleSpec | None:
    is_published = name in sys.modules and _is_private_or_free(name)
    return None if is_published else importlib.util.find_spec(name)


def _is_from_init(folder: Path, name: str) -> bool:
    is_module = (folder / f"{name}.py").is_file() or (folder / name).is_dir()
    is_special = name.startswith("__") and name not in ("__version__", "__author__")
    return not is_module and not is_special and (folder / INIT).is_file()


def _is_installed(package: Path) -> bool:
    """Whether to import it as usual. Another copy is stale, unless it has compiled parts to add."""
    if (spec := _public_spec(package.name)) is None:
        return False
    places = [Path(one).resolve() for one in spec.submodule_search_locations or ()]
    if _is_reserved(package.name) or package.resolve() in places:
        return True
    return any(next(one.rglob(f"*{EXTENSION_SUFFIXES[0]}"), None) for one in places)


def _is_private_or_free(name: str) -> bool:
    return name not in sys.modules or sys.modules[name].__name__.startswith(PRIVATE_PREFIX)


class _Folder(MetaPathFinder, Loader):
    def __init__(self, folder: Path, package: str) -> None:
        self._folder = folder
        self._package = package
        self._homes: dict[str, str | None] = {}  # By top-level name, its private package if any.
        self._builtins = vars(builtins) | {"__import__": self._import}

    def _import(
        self,
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        depth = str((globals or {}).get("__package__")).count(".") + 1
        if depth < level <= depth + len(self._folder.parents):  # Such as `from .. import shared`.
            above = _package_for(self._folder.parents[level - depth - 1])
            return builtins.__import__(name, {"__package__": above}, locals, fromlist, 1)
        if level or (home := self.home(top)) is None:
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{home}.{name}", globals, locals, fromlist)
        if fromlist == []:  # From C, which then looks it up by that name.
            _publish(home, name)
        return module if fromlist else sys.modules[f"{home}.{top}"]

    def home(self, name: str) -> str | None:
        """The private package that holds a top-level module, if one does."""
        if name not in self._homes:
            self._homes[name] = self._home_of(name)
        return self._homes[name]

    def _home_of(self, name: str) -> str | None:
        """A file in a package can import that package by name, whatever is installed as it."""
        if _is_neighbour(self._folder, name):
            return _package_for(self._folder)  # Its own, which a later job may have forgotten.
        root = package_root(self._folder / INIT)
        is_own_package = self._folder.relative_to(root).parts[:1] == (name,)
        return _package_for(root) if is_own_package and not _is_installed(root / name) else None

    def attribute(self, name: str) -> object:
        """For `from . import NAME`. The folder's `__init__.py` is run only if that needs it."""
        if not _is_from_init(self._folder, name):
            raise AttributeError(name)
        return getattr(import_file(self._folder / INIT), name)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, *parts = name.split(".")
        if package != self._package:
            return None
        if not parts:
            return ModuleSpec(name, self, is_package=True)
        base = self._folder.joinpath(*parts)
        for file in (base / INIT, base.with_suffix(".py")):
            if file.is_file():
                return self.file_spec(name, file)
        return ModuleSpec(name, self, is_package=True) if base.is_dir() else None

    def file_spec(self, name: str, file: Path) -> ModuleSpec:
        is_package = file.name == INIT and not name.endswith(".__init__")
        spec = ModuleSpec(name, self, origin=str(file), is_package=is_package)
        spec.has_location = True
        return spec

    def get_resource_reader(self, name: str) -> object:
        """For `importlib.resources`: the files of a package, or those beside a module."""
        base = self._folder.joinpath(*name.split(".")[1:])
        inside = base / INIT if base.is_dir() else base
        return SourceFileLoader(name, str(inside)).get_resource_reader(name)

    def exec_module(self, module: ModuleType) -> None:
        if not (path := vars(module).get("__file__")):  # A folder without an `__init__.py`.
            return
        text = source_text(Path(path))
        # Tracebacks then show the lines as decoded here; linecache itself cannot read UTF-16.
        linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        vars(module)["__builtins__"] = self._builtins
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))


_FOLDERS: dict[str, _Folder] = {}
_IMPORT_MODULE = importlib.import_module


def _callers_home(name: str) -> str | None:
    """For a library that imports a module by its name on a strategy's behalf."""
    top = name.partition(".")[0]
    frame: FrameType | None = None if _is_reserved(top) else sys._getframe()
    while frame := frame and frame.f_back:  # Not `walk_stack`: its line numbers slow every turn.
        if isinstance(
            folder := getattr(frame.f_builtins.get("__import__"), "__self__", None), _Folder
        ):
            return folder.home(top)
    return None


def _import_module(name: str, package: str | None = None) -> ModuleType:
    """In place of importlib's, through which `importlib.resources` finds a package.

    A finder cannot do this: Python asks none about a name in `sys.modules`, so a second folder
    with a package of the same name would get the first one's.
    """
    home = None if name.startswith((".", PRIVATE_PREFIX)) else _callers_home(name)
    return _IMPORT_MODULE(f"{home}.{name}" if home else name, package)


def prepare_unpickling(module: str) -> None:
    """An unpickler in a library, such as PyTorch's or joblib's, looks for the public name."""
    if home := _callers_home(module):
        _IMPORT_MODULE(f"{home}.{module}")
        _publish(home, module)


def _publish(home: str, name: str) -> None:
    """Until another folder's module of that name is asked for."""
    names = list(accumulate(name.split("."), "{}.{}".format))
    if _is_private_or_free(names[0]):
        sys.modules.update({one: sys.modules[f"{home}.{one}"] for one in names})


def _package_for(folder: Path) -> str:
    package = PRIVATE_PREFIX + hashlib.sha256(bytes(folder)).hexdigest()[:12]
    if package not in _FOLDERS:
        importlib.import_module = _import_module
        _FOLDERS[package] = _Folder(folder, package)
        sys.meta_path.insert(0, _FOLDERS[package])
        vars(importlib.import_module(package))["__getattr__"] = _FOLDERS[package].attribute
    return package


def import_file(path: Path) -> ModuleType:
    package = _package_for(path.parent)
    name = f"{package}.{path.stem.replace('.', '-')}"
    init = path.with_name(INIT)
    if name not in sys.modules and init != path and init.is_file() and init in files_used_by(path):
        import_file(init)  # First, as Python would, since it may import this file in turn.
    if name not in sys.modules:
        module = importlib.util.module_from_spec(_FOLDERS[package].file_spec(name, path))
        sys.modules[name] = module
        try:
            _FOLDERS[package].exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]


def bound_names(path: Path) -> tuple[set[str], set[str]]:
    """The names that a file gives by `class` or `def`, and those that it only imports."""
    nodes = list(ast.walk(ast.parse(source_text(path))))
    defined = {node.name for node in nodes if isinstance(node, ast.ClassDef | ast.FunctionDef)}
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return defined, imported - defined


def forget_files() -> None:
    """Makes the next import read each file anew, in a process that has imported some before."""
    if not _FOLDERS:  # In a fork, a look at every module would copy its page.
        return
    for name, module in list(sys.modules.items()):
        is_alias = isinstance(getattr(module, "__loader__", None), _Folder)
        if is_alias or name.partition(".")[0] in _FOLDERS:
            del sys.modules[name]
    while _FOLDERS:
        sys.meta_path.remove(_FOLDERS.popitem()[1])


def files_used_by(path: Path) -> list[Path]:
    """The file and every neighbour that it imports, directly or not, at the top or late."""
    found, waiting = {path}, [path]
    while waiting:
        for name in _imported_names(waiting.pop(), path.parent):
            if _is_neighbour(path.parent, name):
                files = {path.parent / f"{name}.py", *(path.parent / name).rglob("*.py")}
                new = {file for file in files - found if file.is_file()}
                found |= new
                waiting += new
    return [path, *sorted(found - {path}, key=lambda one: one.parts)]


def _imported_names(path: Path, folder: Path) -> Iterator[str]:
    try:
        tree = ast.parse(source_text(path))
    except (SyntaxError, InputError):
        return  # Importing it will say what is wrong, if it is ever imported.
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.name.partition(".")[0] for alias in node.names]
            yield from names
            is_relative = isinstance(node, ast.ImportFrom) and path.parent == folder
            if is_relative and any(_is_from_init(folder, name) for name in names):
                yield "__init__"
