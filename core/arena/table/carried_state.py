"""Tells whether the strategies in this process may have kept anything from their games.

It compares the objects that their modules, classes and preloaded values lead to. What it cannot
see through, or is too large to walk, may have changed. So a no spares a strategy the games that
would be played twice to find out, which may cost its owner money or spoil a log.
"""

import gc
import sys
from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import takewhile
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    GenericAlias,
    MethodType,
    ModuleType,
    UnionType,
)
from typing import Any

from commune.core.arena.bots.seats.seat import Bot
from commune.core.arena.bots.tracing.reads import READS

MAX_BYTES = 1 << 19  # Walking a large model would be slow, and would copy its shared pages.
CONSTANTS = (type(None), int, float, complex, str, bytes, range, Enum, GenericAlias, UnionType)
CONSTANTS_OF = ("commune", "typing", "__future__", "re", "pathlib")  # Whatever these packages make.
HOLDERS = (
    *(list, tuple, set, frozenset, deque, CellType, MethodType, BuiltinFunctionType),
    *(partial, property, staticmethod, classmethod),
)


class _Unknown(Exception):
    pass


class CarriedState:
    def __init__(self) -> None:
        # Modules are listed as they come. In a fork, a look at them all would copy their pages.
        self._marker = next(one for one in reversed(sys.modules) if one.startswith("commune.core."))
        self._earlier_modules = self._latest_modules()
        self._roots: list[object] = []
        self._packages: set[str] = set()  # Those of the strategies, which may be installed ones.
        self._before: list[object] | None = []  # None once it may have changed.

    def add(self, bots: Iterable[Bot]) -> None:
        """Called when they have loaded."""
        roots = [part for bot in bots for part in gc.get_referents(bot)]
        classes = [one for one in roots if isinstance(one, type)]
        self._packages |= {_package(one.__module__) for one in classes} - {"commune"}
        self._roots += roots
        self._before = None if self._before is None else self._contents()

    def may_have_changed(self) -> bool:
        if self._before is not None:
            now = self._contents()
            is_same = now is not None and len(now) == len(self._before)
            if not (is_same and all(map(_is_same, now or (), self._before))):
                self._before = None
        return self._before is None or READS.may_read_own_writes

    def _latest_modules(self) -> set[str]:
        return set(takewhile(self._marker.__ne__, reversed(sys.modules)))

    def _contents(self) -> list[object] | None:
        """Every object, in the order in which they lead to each other."""
        late = sorted(filter(self._is_own, self._latest_modules() - self._earlier_modules))
        found = [*self._roots, *(sys.modules[name] for name in late)]
        seen, size = set(), 0
        # A strategy's own objects can raise anything when they are looked at.
        with suppress(Exception):
            for one in found:
                if id(one) not in seen and not isinstance(one, CONSTANTS):
                    seen.add(id(one))
                    if (size := size + sys.getsizeof(one)) > MAX_BYTES:
                        raise _Unknown
                    found += self._parts(one)
            return found
        return None

    def _parts(self, one: Any) -> Iterable[object]:
        kind = type(one)
        if isinstance(one, ModuleType):
            return _named(vars(one)) if self._is_own(one.__name__) else ()
        if isinstance(one, type):
            return [*_named(vars(one)), *one.__bases__] if self._is_own(one.__module__) else ()
        if _package(getattr(one, "__module__", None) or "") in CONSTANTS_OF:
            return ()
        if isinstance(one, FunctionType):
            is_own = self._is_own(one.__globals__.get("__name__", ""))
            own = _named(one.__globals__) if is_own else ()
            return [*own, one.__closure__, one.__defaults__, one.__kwdefaults__, vars(one)]
        if isinstance(one, dict):
            return [*one, *gc.get_referents(one)]
        is_plain = all(self._is_own(base.__module__) for base in kind.__mro__[:-1])
        if is_plain or isinstance(one, HOLDERS):
            return gc.get_referents(one)
        with memoryview(one) as memory:  # An array's numbers. Anything else is refused.
            if memory.nbytes > MAX_BYTES or "O" in memory.format:
                raise _Unknown
            return [memory.tobytes()]

    def _is_own(self, module: str) -> bool:
        if (package := _package(module)) in self._packages:
            return True
        if package == "commune" or package in sys.stdlib_module_names:
            return False
        names = getattr(sys.modules.get(package), "__dict__", {"__path__": ()})
        if not (file := names.get("__file__")):
            return "__path__" in names  # A folder of strategies, and not what an extension made.
        return not any(folder in file for folder in ("site-packages", "dist-packages"))


def _package(module: str) -> str:
    return module.partition(".")[0]


def _named(names: Mapping[str, object]) -> list[object]:
    """Without Python's own notes, such as `__builtins__`."""
    return [one for name, one in names.items() if name[:2] != "__" or type(one) is FunctionType]


def _is_same(one: object, other: object) -> bool:
    return one is other or (type(one) is bytes is type(other) and one == other)
