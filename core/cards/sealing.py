"""Makes a class read-only when interpreted, as its `readonly` declarations do when compiled."""


def seal(cls: type) -> None:
    """Lets each public attribute be set once. Private ones stay free, for lazy caches."""

    def set_once(self: object, name: str, value: object) -> None:
        if not name.startswith("_") and name in vars(self):
            refuse(self, name)
        object.__setattr__(self, name, value)

    def refuse(self: object, name: str) -> None:
        raise AttributeError(f"attribute {name!r} of {type(self).__name__!r} is not writable")

    cls.__setattr__ = set_once  # type: ignore[assignment, method-assign]
    cls.__delattr__ = refuse  # type: ignore[assignment, method-assign]
