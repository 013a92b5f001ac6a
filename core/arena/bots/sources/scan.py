"""Tells from a file's text whether it can hold a strategy, so that other scripts are never run."""

import ast
import builtins
import importlib.util
import sys
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from pathlib import Path

from commune.core.arena.bots.tracing.importer import package_root, source_text
from commune.core.families import decision_names
from commune.core.inputs.errors import InputError

ANY_NAME = "*"


class Content(Enum):
    NOTHING = auto()
    MISPLACED = auto()  # Meant as a strategy, but a bare function or a notebook. It is not run.
    PERHAPS = auto()  # Also a file that cannot be parsed, whose import runs nothing and says why.
    STRATEGY = auto()  # It spells out a public class that makes decisions.


class Script:
    """The top-level names of a file that may be strategies, or functions that make them."""

    def __init__(self, path: Path, read: dict[Path, "Script"] | None = None) -> None:
        self._path, self._read = path, {} if read is None else read
        self._read[path] = self
        self.content, self.has_tests, self._lacks_library = Content.NOTHING, False, False
        self._classes: set[str] = set()
        self._makers: set[str] = set()
        self._modules: set[str] = set()  # Anything got from one of these may be a base.
        self._kits: set[str] = set()  # Libraries built on commune, whose calls may make strategies.
        try:
            statements = list(_top_level(ast.parse(source_text(path)).body))
        except (SyntaxError, ValueError, RecursionError, InputError):
            self.content = Content.PERHAPS
            self._classes.add(ANY_NAME)
            return
        for node in statements:
            self._take_in(node)
        if self.content is Content.NOTHING:
            is_front = all(isinstance(node, ast.Import | ast.ImportFrom) for node in statements)
            if is_front and self._lacks_library:  # It may pass on that library's strategy.
                self.content = Content.PERHAPS
            elif any(map(_is_bare_decision, statements)):
                self.content = Content.MISPLACED

    def _take_in(self, node: ast.stmt) -> None:
        if isinstance(node, ast.Import | ast.ImportFrom):
            self._take_import(node)
        elif isinstance(node, ast.ClassDef | ast.FunctionDef):
            self._take_definition(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr) and node.value is not None:
            self._take_value(node.value, _assigned_names(node))

    def _take_definition(self, node: ast.ClassDef | ast.FunctionDef) -> None:
        self.has_tests |= node.name.lower().startswith("test")
        is_made = any(self._makes(one, is_decorator=True) for one in node.decorator_list)
        if is_made or self._is_strategy(node):
            is_spelt = isinstance(node, ast.ClassDef) and node.bases and _decides(node)
            self._found([node.name], bool(is_spelt) and not node.name.startswith("_"))
        elif isinstance(node, ast.FunctionDef) and self._is_maker(node):
            self._makers.add(node.name)

    def _take_value(self, value: ast.expr, names: Sequence[str]) -> None:
        is_call = isinstance(value, ast.Call)
        is_from_kit = is_call and _dotted(value).partition(".")[0] in self._kits
        is_class_name = any(name[0].isupper() and not name.isupper() for name in names)
        if (is_from_kit and is_class_name) or any(map(self._builds_class, ast.walk(value))):
            self._found(names, False)
        elif self._may_be_base(value) and not is_call:
            self._classes.update(names)

    def _found(self, names: Sequence[str], is_spelt: bool) -> None:
        self._classes.update(names)
        if self.content is not Content.STRATEGY:
            self.content = Content.STRATEGY if is_spelt else Content.PERHAPS

    def _is_strategy(self, node: ast.AST) -> bool:
        return isinstance(node, ast.ClassDef) and (
            _decides(node) or any(map(self._may_be_base, node.bases))
        )

    def _may_be_base(self, node: ast.expr) -> bool:
        name = _dotted(node)
        is_known = name in self._classes or name.partition(".")[0] in self._modules
        is_starred = (
            ANY_NAME in self._classes and name[:1].isupper() and not hasattr(builtins, name)
        )
        return is_known or is_starred or self._makes(node)

    def _makes(self, node: ast.expr, *, is_decorator: bool = False) -> bool:
        name = _dotted(node)
        return name in self._makers or (is_decorator and name.partition(".")[0] in self._kits)

    def _builds_class(self, node: ast.AST) -> bool:
        if not isinstance(node, ast.Call):
            return False
        is_by_hand = (
            _dotted(node) in ("type", "types.new_class", "new_class") and len(node.args) > 1
        )
        return is_by_hand or self._makes(node)

    def _is_maker(self, function: ast.FunctionDef) -> bool:
        """It defines a strategy, or a subclass of whatever it is given."""
        given = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        return any(
            self._builds_class(node)
            or self._is_strategy(node)
            or (isinstance(node, ast.ClassDef) and given & set(map(_dotted, node.bases)))
            for node in ast.walk(function)
        )

    def _take_import(self, node: ast.Import | ast.ImportFrom) -> None:
        origin, level = (
            (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
        )
        for alias in node.names:
            name, whole = alias.asname or alias.name, f"{origin}.{alias.name}".strip(".")
            top = whole.partition(".")[0]
            if not level and top in sys.stdlib_module_names:
                continue
            if not level and top == "commune":
                is_base = alias.name in ("Strategy", "Policy", ANY_NAME) or "strategies" in whole
                if is_base or alias.name.islower():
                    self._modules.update(
                        ["Strategy", "Policy"] if name == ANY_NAME else [name.partition(".")[0]]
                    )
            elif module := self._neighbour(whole, level):
                self._classes.update(f"{name}.{one}" for one in module._classes)
                self._makers.update(f"{name}.{one}" for one in module._makers)
                self._modules.update([name] if ANY_NAME in module._classes else [])
            elif module := self._neighbour(origin, level):
                self._take_names(module, alias.name, name)
            elif level or _extends_commune(top) is not False:
                bound = name.partition(".")[0]
                if not level and _extends_commune(top):
                    self._kits.add(bound)
                self._lacks_library |= not level and _extends_commune(top) is None
                (self._classes if name == ANY_NAME else self._modules).add(bound)

    def _take_names(self, module: "Script", theirs: str, ours: str) -> None:
        pairs = [(self._classes, module._classes), (self._makers, module._makers)]
        for own, other in [*pairs, (self._modules, module._modules)]:
            if theirs == ANY_NAME:
                own |= other
            elif theirs in other or ANY_NAME in other:
                own.add(ours)

    def _neighbour(self, module: str, level: int) -> "Script | None":
        near = self._path.parents[max(min(level, len(self._path.parents)) - 1, 0)]
        for folder in [near] if level else [near, package_root(self._path)]:
            base = folder.joinpath(*module.split("."))
            for file in (base / "__init__.py", base.with_name(f"{base.name}.py")):
                if (module or level) and file.is_file():
                    return self._read.get(file) or Script(file, self._read)
        return None


def _top_level(body: Sequence[ast.AST]) -> Iterator[ast.stmt]:
    """What an import would run, in order."""
    for node in body:
        if isinstance(node, ast.If) and "__name__" in map(_dotted, ast.walk(node.test)):
            continue
        if isinstance(node, ast.stmt):
            yield node
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.expr):
            yield from _top_level(list(ast.iter_child_nodes(node)))


def _dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Call | ast.Subscript):
        return _dotted(node.func if isinstance(node, ast.Call) else node.value)
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _assigned_names(node: ast.stmt) -> list[str]:
    names = (one for one in ast.walk(node) if isinstance(one, ast.Name))
    return [one.id for one in names if isinstance(one.ctx, ast.Store)]


def _is_bare_decision(node: ast.stmt) -> bool:
    is_decision = isinstance(node, ast.FunctionDef) and node.name in decision_names()
    return is_decision and any(getattr(one, "arg", None) == "view" for one in ast.walk(node))


def _decides(node: ast.ClassDef) -> bool:
    names = {one.name for one in node.body if isinstance(one, ast.FunctionDef)}
    names |= {_dotted(to) for one in node.body if isinstance(one, ast.Assign) for to in one.targets}
    return bool(names.intersection(decision_names()) - {"draw", "discard"})  # Helpers do those.


@cache
def _extends_commune(package: str) -> bool | None:
    """Whether a library may supply a base class. None if it is not found."""
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:
        spec = None
    if spec is None:
        return None
    folders, origin = spec.submodule_search_locations or (), Path(spec.origin or "")
    files = [file for folder in folders for file in Path(folder).rglob("*.py")] or [origin]
    return any(file.suffix == ".py" and b"commune" in file.read_bytes() for file in files)
