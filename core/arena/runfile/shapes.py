"""The run file's own shapes for a plan, as JSON. The arena's records may change; these may not.

Options are stored under their config keys, which never change either. One that a file lacks has
its default, so a new option needs no migration.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve

from commune.core.arena.bots.entrants import Declared, Entrant
from commune.core.arena.bots.sources.entries import Kind, Source
from commune.core.arena.options import Limits, Scoring
from commune.core.arena.planning.config import own_options
from commune.core.arena.planning.plan import Batch, Plan, Setting
from commune.core.inputs.paths import local_path
from commune.core.inputs.records import build, plain
from commune.core.variants import variant_from_json, variant_to_json

Shape = Mapping[str, Any]
# The keys that are stored just as the record's attribute of that name has them.
RUN_KEYS = (
    *("seed", "secret_seed", "duel", "gauntlet", "league"),
    *("record", "folds", "notices", "folder", "refusals"),
)
SETTING_KEYS = ("name", "players", "field", "swept", "table_counters", "seat_counters")
ENTRANT_KEYS = (
    *("label", "parameters", "decisions", "about"),
    *("fingerprint", "reads", "error", "version", "sent", "nearby"),
)
SOURCE_KEYS = (
    *("kind", "location", "class_name", "revision", "folder"),
    *("copy", "dialect", "home", "shared"),
)
MEASURE_KEYS = ("path", "names", "sources")
BATCH_KEYS = ("start", "stop", "tables")


def _stored(record: object, keys: Sequence[str]) -> dict[str, object]:
    return {key: plain(getattr(record, key)) for key in keys}


def _read(shape: Shape, keys: Sequence[str]) -> dict[str, object]:
    return {key: shape[key] for key in keys}


def run_shape(plan: Plan) -> Shape:
    settings = [
        _stored(one, SETTING_KEYS) | {"rules": variant_to_json(one.variant)}
        for one in plan.settings
    ]
    options = plain(plan.limits) | plain(plan.scoring)
    measures = [_stored(file, MEASURE_KEYS) for file in plan.measures]
    parts = {"options": options, "settings": settings, "measures": measures}
    return _stored(plan, RUN_KEYS) | parts


def entrant_shape(entrant: Entrant) -> Shape:
    ranges = {one.name: one.range for one in entrant.declared if one.range}
    declared = {"defaults": entrant.defaults, "ranges": ranges}
    return _stored(entrant, ENTRANT_KEYS) | _stored(entrant.source, SOURCE_KEYS) | declared


def batch_shape(batch: Batch) -> Shape:
    return _stored(batch, BATCH_KEYS)


def read_plan(run: Shape, entrants: Sequence[Shape], batches: Sequence[Shape]) -> Plan:
    settings = [
        build(Setting, _read(one, SETTING_KEYS) | {"variant": variant_from_json(one["rules"])})
        for one in run["settings"]
    ]
    home = _former_folder(run["folder"])
    parts = {
        "entrants": [_entrant(one, home) for one in entrants],
        "settings": settings,
        "measures": [_read(one, MEASURE_KEYS) for one in run["measures"]],
        "batches": [build(Batch, _read(one, BATCH_KEYS)) for one in batches],
        "limits": own_options(Limits, run["options"]),
        "scoring": own_options(Scoring, run["options"]),
        "folder": run["folder"] and _moved(run["folder"], home),
    }
    return build(Plan, _read(run, RUN_KEYS) | parts)


def _entrant(shape: Shape, home: str | None) -> Entrant:
    source = build(Source, _read(shape, SOURCE_KEYS))
    home = None if source.copy else home  # A copy goes by the paths that its files had.
    if source.kind is Kind.FILE:
        source = evolve(source, location=_moved(source.location, home))
    source = evolve(source, folder=source.folder and _moved(source.folder, home))
    source = evolve(source, home=source.home and _moved(source.home, home))
    declared = []
    for name, default in shape["defaults"].items():
        low, high = shape["ranges"].get(name, (None, None))
        declared.append(Declared(name=name, default=default, low=low, high=high))
    marks = {
        key: shape[key] and {_moved(path, home): mark for path, mark in shape[key].items()}
        for key in ("reads", "nearby")
    }
    parts = {"source": source, "declared": declared, **marks}
    return build(Entrant, _read(shape, ENTRANT_KEYS) | parts)


def _former_folder(stored: str | None) -> str | None:
    """The run's folder, unless it is the working one, so that nothing can have moved."""
    with suppress(OSError):
        if stored and Path(local_path(stored)).samefile("."):
            return None
    return stored and local_path(stored)


def _moved(old: str, home: str | None) -> str:
    """If the run's folder has since been moved to the working one, its paths move along."""
    old = local_path(old)
    if home is None or Path(old).exists() or not Path(old).is_relative_to(home):
        return old
    new = Path.cwd() / Path(old).relative_to(home)
    return str(new) if new.exists() else old
