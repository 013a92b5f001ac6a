"""A tournament as the user asks for it: a config file, overridden by options."""

from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any, Literal

import attrs
from attrs import field, frozen

from commune.core.arena.loading.entries import read_entry
from commune.core.arena.planning.selection import choose_variants
from commune.core.arena.playing.faults import OnFault
from commune.core.arena.pool.limits import MAX_JOBS, Limits
from commune.core.game.tally import MAX_SEATS
from commune.core.inputs.errors import InputError, located, look_up, loosely
from commune.core.inputs.files import read_toml
from commune.core.inputs.records import build, canonical_keys, convert, require_between
from commune.core.variants import check_format, is_variant_file

FORMAT = 1
DEFAULT_GAMES = 1000
MAX_GAMES = 10**12
SIZES = ("games", "games_per_strategy")


@frozen(kw_only=True)
class Config:
    """Each field is a key of a config file, an option of `run`, and an argument of `run()`."""

    variants: tuple[Any, ...] = ("commune",)
    strategies: tuple[Any, ...] = ()
    players: int | None = None
    games: int | None = None
    games_per_strategy: int | None = None
    rules: dict[str, Any] = field(factory=dict)
    seed: int | str = 0
    jobs: int | None = None
    score: Literal["place", "win"] = "place"
    anchor: str | None = None
    on_fault: OnFault = OnFault.FORFEIT
    move_timeout: float = Limits().move_timeout
    memory_limit: int = Limits().memory_limit
    record: bool = False
    strict: bool = False
    isolate: bool = False
    sitting_out: Literal["skip", "forfeit"] = "skip"
    until_settled: bool = False
    margin: float = 20.0
    sweep: dict[str, Any] = field(factory=dict)

    def __attrs_post_init__(self) -> None:
        bounds = {"players": (2, MAX_SEATS), "jobs": (1, MAX_JOBS), "margin": (0, 1000)}
        for name, (least, most) in (bounds | dict.fromkeys(SIZES, (1, MAX_GAMES))).items():
            if getattr(self, name) is not None:
                require_between(name, getattr(self, name), least, most)
        if self.games is not None and self.games_per_strategy is not None:
            raise InputError("give games or games_per_strategy, not both.")
        if self.until_settled and self.sweep:
            raise InputError("a sweep has no one ranking to settle. Leave out until_settled.")
        if not self.variants:
            raise InputError('name at least one variant, such as "commune".')
        _ = self.limits

    @property
    def limits(self) -> Limits:
        return Limits(move_timeout=self.move_timeout, memory_limit=self.memory_limit)


def bundled_configs() -> dict[str, Path]:
    folder = Path(str(resources.files("commune.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read_config(source: str | Path | None, options: Mapping[str, Any]) -> Config:
    """`source` is a file or the name of a bundled config. An option of None is not given."""
    given = {key: value for key, value in options.items() if value is not None}
    given = _anchored(given, Path(), kind="option")
    stored = {} if source is None else _read_file(_find(source))
    if any(size in given for size in SIZES):
        stored = {key: value for key, value in stored.items() if key not in SIZES}
    for table in ("rules", "sweep"):
        if table in stored and table in given:
            overridden = set(map(loosely, given[table]))
            kept = {k: v for k, v in stored[table].items() if loosely(k) not in overridden}
            given[table] = kept | given[table]
    return build(Config, stored | given)


def _find(source: str | Path) -> Path:
    path = Path(source)
    if path.is_file() or path.suffix or len(path.parts) > 1:
        return path
    return look_up("config", str(source), bundled_configs())


def _read_file(path: Path) -> dict[str, Any]:
    data = read_toml(path)
    with located(path):
        for key in [key for key in data if loosely(key) == "format"]:
            check_format(data.pop(key), FORMAT)
        values = _anchored(data, path.parent, kind="key")
        choose_variants(build(Config, values).variants)  # So that this file gets the blame.
        return values


def _anchored(values: Mapping[str, Any], folder: Path, *, kind: str) -> dict[str, Any]:
    """The values under their proper keys, with paths made relative to the folder."""
    named = canonical_keys(values, attrs.fields_dict(Config), kind=kind)
    if "strategies" in named:
        entries = convert(named["strategies"], tuple[Any, ...])
        named["strategies"] = [read_entry(entry, folder) for entry in entries]
    if "variants" in named:
        named["variants"] = [
            folder / Path(name.replace("\\", "/")).expanduser()
            if isinstance(name, str) and is_variant_file(name)
            else name
            for name in convert(named["variants"], tuple[Any, ...])
        ]
    return named
