"""Loads variant files, built-in or a user's, into the record of the game that each one names."""

import warnings
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any, Literal, overload

import attrs

from commune.core.bluff.engine.menteur_variant import MenteurVariant
from commune.core.bluff.engine.pool_variant import PoolVariant
from commune.core.families import families, family_of, installed_families
from commune.core.game.house import HOUSE
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, located, look_up, loosely
from commune.core.inputs.files import read_toml
from commune.core.inputs.records import build, canonical_keys, convert, plain
from commune.core.poker.engine.variant import PokerVariant
from commune.core.poker.rules import mixes
from commune.core.poker.rules.idle_rules import PROMISES, idle_rules

FORMAT = 1
HEADER = ("format", "extends", "game", "aliases")
NOT_RULES = ("name", "title")

# For type checkers alone. Any other name gives a variant of which they assume nothing.
PoolName = Literal["commune", "liars-cards", "liars-five-first", "liars-twos-wild"]
PokerName = Literal[
    "bingo", "cincinnati", "fiery-cross", "gaguine", "good-vs-evil", "holdem", "iron-cross",
    "iron-cross-hi-lo", "lamebrain-pete", "omaha", "omaha-hi-lo", "padre", "use-and-lose", "utah",
    "dealers-choice", "deuces-wild", "short-deck", "tahoe", "double-board", "elevator",
    "crazy-pineapple", "pineapple",
]  # fmt: skip


@cache
def _built_in_files() -> dict[str, Path]:
    folder = Path(str(resources.files("commune.configs"))) / "variants"
    return {path.stem: path for path in sorted(folder.rglob("*.toml"))}


def built_in_variants() -> list[Variant]:
    """Those of the group `all`, whose members never change."""
    return _built_in("variants")


def house_variants() -> list[Variant]:
    return _built_in(HOUSE)


def _built_in(folder: str) -> list[Variant]:
    names = [name for name, path in _built_in_files().items() if path.parent.name == folder]
    return sorted(map(_load_built_in, names), key=lambda variant: (variant.family, variant.name))


def installed_variants() -> list[Variant]:
    """Those of other packages' families. One that takes a name in use is left out."""
    taken, found = set(map(loosely, _built_in_files())), []
    for variant in [variant for family in installed_families() for variant in family.variants]:
        if loosely(variant.name) in taken:
            message = (
                f"The {variant.family} family's {variant.name} is left out: its name is taken."
            )
            warnings.warn(message, stacklevel=1)
        else:
            taken.add(loosely(variant.name))
            found.append(variant)
    return found


@cache
def _load_built_in(name: str) -> Variant:
    return _load_file(_built_in_files()[name], ())


@overload
def load_variant(name: PoolName, /, **rules: object) -> PoolVariant: ...
@overload
def load_variant(name: Literal["menteur"], /, **rules: object) -> MenteurVariant: ...
@overload
def load_variant(name: PokerName, /, **rules: object) -> PokerVariant: ...
@overload
def load_variant(name: str | Path, /, **rules: object) -> Any: ...
def load_variant(name: str | Path, /, **rules: object) -> Variant:
    """A built-in variant by name, or a variant file by path, with any rule options changed."""
    variant = with_rules(find_variant(str(name), Path()), rules)
    refuse_idle(rules, [variant])
    return variant


def is_variant_file(name: str) -> bool:
    return name.lower().endswith(".toml") or name.startswith(("/", "./", "../", "~/"))


def variant_path(name: str, folder: Path) -> Path:
    return folder / Path(name.replace("\\", "/")).expanduser()


def find_variant(name: str, folder: Path, extended_by: tuple[Path, ...] = ()) -> Variant:
    if is_variant_file(name):
        return _load_file(variant_path(name, folder), extended_by)
    files = _built_in_files()
    for known in files:
        if loosely(known) == loosely(name):
            return _load_built_in(known)
    for known, path in files.items():
        data = read_toml(path)
        if loosely(name) in map(loosely, [data.get("title", known), *data.get("aliases", [])]):
            return _load_built_in(known)
    installed = {variant.name: variant for variant in installed_variants()}
    for variant in installed.values():
        if variant.title and loosely(variant.title) == loosely(name):
            return variant
    return installed[look_up("variant", name, {known: known for known in [*files, *installed]})]


def _load_file(path: Path, extended_by: tuple[Path, ...]) -> Variant:
    if path.resolve() in extended_by:
        raise InputError(f"{path} extends itself, or is in its own rotation.")
    data = read_toml(path)
    with located(path):
        header = {key: data.pop(key) for key in list(data) if loosely(key) in HEADER}
        header = canonical_keys(header, HEADER)
        check_format(header.get("format", FORMAT), FORMAT)
        if ("extends" in header) == ("game" in header):
            raise InputError('a variant file needs one of extends = "VARIANT" or game = "GAME".')
        if isinstance(data.get("rules"), dict):
            raise InputError(
                "only a config has a [rules] table. In a variant file, drop that line."
            )
        if "game" in header:
            record, inherited = _record(convert(header["game"], str)), {}
        else:
            parent_name = convert(header["extends"], str)
            parent = find_variant(parent_name, path.parent, (*extended_by, path.resolve()))
            record, inherited = type(parent), every_option(parent)
        own = canonical_keys(data, [field.name for field in attrs.fields(record) if field.init])
        within = (*extended_by, path.resolve())
        variant = _changed(record, {**inherited, "name": path.stem}, own, path.parent, within)
        _refuse_displaced(variant, own)
        return variant


def _changed(
    record: type[Variant],
    keys: Mapping[str, object],
    changes: Mapping[str, object],
    folder: Path,
    within: tuple[Path, ...],
) -> Variant:
    """The variant with those keys changed. Any files that the changes name are in that folder."""
    values = {**keys, **changes}
    if issubclass(record, PokerVariant):
        # A cross or a grid is a list of lines, so a change to either key does away with the other.
        if keys.get("lines") and {"layout", "lines"} & changes.keys():
            values |= {"layout": changes.get("layout", "row"), "lines": changes.get("lines", ())}
        if "rotation" in changes:
            with located("rotation"):
                values["rotation"] = [
                    _load_file(game, within) if isinstance(game, Path) else game
                    for game in rotation_from(changes["rotation"], folder)
                ]
    return build(record, values)


def rotation_from(given: object, folder: Path) -> list[Any]:
    """Its games, with each file as a path. Commas part a command line's text."""
    if isinstance(given, str):
        given = [part.strip("[]\"' ") for part in given.split(",")]
    return [
        variant_path(game, folder) if isinstance(game, str) and is_variant_file(game) else game
        for game in convert(given, tuple[Any, ...])
    ]


def check_format(version: object, newest: int) -> None:
    with located("format"):
        if not 1 <= convert(version, int) <= newest:
            raise InputError(f"this release reads up to {newest}, not {version}. Upgrade commune.")


def _record(game: str) -> type[Variant]:
    records: dict[str, type[Variant]] = {}
    for family in families():
        records |= family.games
        if game in records:
            break
    return look_up("game", game, records)


def every_option(variant: Variant) -> dict[str, object]:
    return {key: value for key, value in plain(variant).items() if key not in NOT_RULES}


def displaced_keys(variant: Variant) -> dict[str, str]:
    return variant.displaced_keys if isinstance(variant, PokerVariant | PoolVariant) else {}


def _refuse_displaced(variant: Variant, keys: Container[str]) -> None:
    for key, reason in displaced_keys(variant).items():
        if key in keys:
            raise InputError(f"{key} would have no effect, since {reason}.")


def set_in_file(name: str, variant: Variant) -> tuple[str, ...]:
    """The rules that a variant file changes. One that lists every key has the defaults too."""
    keys = set(map(loosely, read_toml(variant_path(name, Path())) if is_variant_file(name) else ()))
    changed = (
        one for one in attrs.fields(type(variant)) if getattr(variant, one.name) != one.default
    )
    return tuple(one.name for one in changed if loosely(one.name) in keys)


def idle_among(rules: Iterable[str], variants: Sequence[Variant]) -> dict[str, str]:
    """Those of the rules that have no effect in any variant that has them, each with why not."""
    found = {}
    for rule in map(loosely, rules):
        owners = [(one, key) for one in variants for key in _keys(one) if loosely(key) == rule]
        if owners and all(key in _idle(one) for one, key in owners):
            first, key = owners[0]
            found[key] = f"{first.name}: {key} has no effect, since {_idle(first)[key]}."
    return found


def refuse_idle(rules: Iterable[str], variants: Sequence[Variant]) -> None:
    """For rules that are given now. A file that holds one must still open."""
    for key, reason in idle_among(rules, variants).items():
        if key in PROMISES:
            raise InputError(reason)


def _keys(variant: Variant) -> Iterable[str]:
    return attrs.fields_dict(type(variant))


def _idle(variant: Variant) -> dict[str, str]:
    if isinstance(variant, PokerVariant):
        return idle_rules(variant)
    return variant.idle_rules if isinstance(variant, PoolVariant) else {}


def rule_options(variant: Variant) -> dict[str, object]:
    """Those that may be set in this variant."""
    displaced = {*displaced_keys(variant), *(["payouts"] if variant.chip_unit else [])}
    return {key: value for key, value in every_option(variant).items() if key not in displaced}


def with_rules(variant: Variant, rules: Mapping[str, object]) -> Variant:
    if not rules:
        return variant
    with located(variant.name):
        changed = canonical_keys(rules, every_option(variant), kind="rule")
        variant = _changed(type(variant), plain(variant), changed, Path(), ())
        _refuse_displaced(variant, changed)
        return variant


def variant_to_json(variant: Variant) -> dict[str, object]:
    games = family_of(variant).games
    game = next(game for game, record in games.items() if isinstance(variant, record))
    return {"game": game, **plain(variant)}


def variant_from_json(data: Mapping[str, Any]) -> Variant:
    return build(_record(data["game"]), {key: data[key] for key in data if key != "game"})


def _game_of_a_rotation(game: str | Mapping[str, object]) -> Variant:
    """A run stores a game's keys or only its name, which must then mean the same everywhere."""
    if not isinstance(game, str):
        return build(PokerVariant, game)
    return _load_built_in(look_up("variant", game, {known: known for known in _built_in_files()}))


mixes.FINDER.append(_game_of_a_rotation)
