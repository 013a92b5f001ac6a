"""Reads a job's options: a config file, overridden by flags or keywords."""

import os
from collections.abc import Collection, Mapping
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

import attrs

from commune.core.arena.bots.sources.entries import read_entry
from commune.core.arena.options import Config, Execution, Limits, Scoring, Selection
from commune.core.arena.planning.variants import choose_variants
from commune.core.inputs.errors import InputError, located, look_up, loosely
from commune.core.inputs.files import read_toml
from commune.core.inputs.records import build, canonical_keys, convert
from commune.core.variants import check_format, is_variant_file, rotation_from, variant_path

T = TypeVar("T")
FORMAT = 1
SIZES = ("games", "games_per_strategy")
RECORDS = (Selection, Scoring, Limits, Execution)
DERIVED = ("scoring", "stored_rules")
OPTIONS = tuple(name for one in RECORDS for name in attrs.fields_dict(one) if name not in DERIVED)
FILE_KEYS = tuple(name for name in OPTIONS if name not in ("cluster", "out", "force"))
PATH_LISTS = {
    "measures": 'the Python files that hold them, as in "measures.py"',
    "share": 'files or folders, as in "models"',
}
# Every job takes these.
WORKER_OPTIONS = (
    *("jobs", "move_timeout", "load_timeout", "memory_limit"),
    *("isolate", "sandbox", "share"),
)


def bundled_configs() -> dict[str, Path]:
    folder = Path(str(resources.files("commune.configs")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def read_config(
    source: str | Path | None,
    options: Mapping[str, Any],
    defaults: Mapping[str, object] | None = None,
) -> Config:
    """`source` is a file or the name of a bundled config. An option of None is not given."""
    given = {key: value for key, value in options.items() if value is not None}
    given = _anchored(canonical_keys(given, OPTIONS, kind="option"), Path())
    stored = {} if source is None else _read_file(_find(source))
    if any(size in given for size in SIZES):
        stored = {key: value for key, value in stored.items() if key not in SIZES}
    stored_rules: list[str] = []
    for table in stored.keys() & {"rules", "sweep"}:
        overridden = set(map(loosely, given.get(table, {})))
        kept = {k: v for k, v in stored[table].items() if loosely(k) not in overridden}
        given[table] = kept | given.get(table, {})
        stored_rules += kept
    return _config({**(defaults or {}), **stored, **given, "stored_rules": sorted(stored_rules)})


def read_options(job: str, options: Mapping[str, object], taken: Collection[str]) -> Config:
    """For a job that has no config file, and takes only some of the options."""
    known = [*taken, *WORKER_OPTIONS]
    for name in options.keys() - known:
        raise InputError(f'{job} takes no option "{name}". It takes: {", ".join(known)}.')
    return read_config(None, options)


def own_options(record: type[T], values: Mapping[str, object]) -> T:
    """The record, from those of the values that are its fields."""
    fields = attrs.fields_dict(record)  # type: ignore[arg-type]
    return build(record, {name: values[name] for name in values if name in fields})


def _implied(values: Mapping[str, object]) -> dict[str, object]:
    """The values, with what some of them bring along."""
    implied = dict(values)
    if values.get("time_bank") is not None:  # Games that depend on a clock cannot be played again.
        implied = {"move_timeout": 0, "record": True} | implied
    if values.get("entrants") is not None:  # So that feedback runs none of their code.
        implied = {"record": True} | implied
    for name in ("sandbox", "entrants"):
        if values.get(name) not in (None, False):
            if values.get("isolate") is False:
                raise InputError(f"{name} needs isolate. Leave out isolate = false.")
            implied["isolate"] = True
    return implied


def _config(values: Mapping[str, object]) -> Config:
    values = _implied(values)
    return Config(
        selection=own_options(Selection, {**values, "scoring": own_options(Scoring, values)}),
        limits=own_options(Limits, values),
        execution=own_options(Execution, values),
    )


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
        values = _anchored(canonical_keys(data, FILE_KEYS), path.parent)
        choose_variants(
            _config(values).selection.variants or ()
        )  # So that this file gets the blame.
        return values


def _anchored(named: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The same values, with paths made relative to the folder."""
    if isinstance(named.get("out"), os.PathLike):
        named["out"] = os.fspath(named["out"])
    for name in ("from_run", "entrants"):
        if isinstance(named.get(name), str | os.PathLike):
            named[name] = str(folder / Path(named[name]).expanduser())
    for name in PATH_LISTS.keys() & named.keys():
        files = convert(named[name], tuple[Any, ...])
        if not all(isinstance(file, str | os.PathLike) for file in files):
            raise InputError(f"{name}: name {PATH_LISTS[name]}.")
        named[name] = [str(folder / Path(file).expanduser()) for file in files]
    if "strategies" in named:
        entries = convert(named["strategies"], tuple[Any, ...])
        named["strategies"] = [read_entry(entry, folder) for entry in entries]
    if folder != Path() and isinstance(rules := named.get("rules"), Mapping):
        named["rules"] = {
            key: rotation_from(value, folder) if loosely(key) == "rotation" else value
            for key, value in rules.items()
        }
    if "variants" in named:
        named["variants"] = [
            variant_path(name, folder) if isinstance(name, str) and is_variant_file(name) else name
            for name in convert(named["variants"], tuple[Any, ...])
        ]
    return named
