"""Makes a class's attributes read-only when interpreted, and quick to read when compiled."""

from typing import Any

import cython


def seal(cls: Any, *fields: str) -> None:
    """Interpreted, each public attribute can be set once. Private ones stay free, for caches.

    Compiled, `readonly` sees to that, and those `fields` are read inline.
    """
    if cython.compiled:
        for name in fields:
            read_inline(cls, name, name)
    else:
        cls.__setattr__, cls.__delattr__ = _set_once, _refuse


def read_inline(cls: Any, name: str, field: str) -> None:
    """Compiled only. The attribute `name` comes to give that `readonly object` field.

    Cython makes properties, and each read of one costs a look-up and two calls. This makes a
    member, as `__slots__` does, which the interpreter reads in a few instructions.
    """
    make_member(cls.__new__(cls), field, name)  # type: ignore[name-defined]  # noqa: F821


def _set_once(self: object, name: str, value: object) -> None:
    if not name.startswith("_") and name in vars(self):
        _refuse(self, name)
    object.__setattr__(self, name, value)


def _refuse(self: object, name: str) -> None:
    raise AttributeError(f"attribute {name!r} of {type(self).__name__!r} is not writable")
