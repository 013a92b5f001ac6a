"""A study: the set-up of a search and its trials so far, as a JSON file keeps them."""

import hashlib
import json
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.sources.entries import relative_path
from commune.core.arena.bots.tracing.reads import changed_files, merged
from commune.core.arena.jobs.tune.space import Dimension
from commune.core.arena.planning.plan import Plan
from commune.core.arena.results.records import FaultReport
from commune.core.arena.runfile.versions import renewed_mark
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.files import read_text
from commune.core.inputs.outputs import rewriting
from commune.core.inputs.records import build, plain
from commune.core.variants import check_format, variant_from_json, variant_to_json

FORMAT = 3
LARGEST_MEGABYTES = 256
OPENING = b'{\n "format": '

Values = dict[str, Any]


@frozen(kw_only=True)
class Trial:
    number: int  # Trial 0 has the starting values.
    values: dict[str, Any]
    score: float | None  # None if the strategy faulted.
    faults: tuple[FaultReport, ...] = ()  # Its own and the field's.


@frozen(kw_only=True)
class Study:
    format: int = FORMAT
    setup: dict[str, Any]
    reads: dict[str, str] = field(factory=dict)  # The strategies' files, from the working folder.
    clips_chips: bool = False  # Each block of a cash game scores from 0 to 1, as up to version 2.
    trials: tuple[Trial, ...] = ()

    def with_reads(self, entrants: Iterable[Entrant]) -> "Study":
        reads = self.reads
        for one in [entrant for entrant in entrants if entrant.source.revision is None]:
            near = {relative_path(Path(path), Path.cwd()): one.reads[path] for path in one.reads}
            reads = merged(reads, near)
        return evolve(self, reads=reads)

    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self.setup, sort_keys=True).encode()).hexdigest()[:12]


def new_study(plan: Plan, space: Sequence[Dimension]) -> Study:
    """Its set-up is all that decides a trial's score, and holds no path."""
    setup = {
        "strategy": _identity(plan.entrants[0]),
        "field": [_identity(entrant) for entrant in plan.entrants[2:]],
        "parameters": {one.name: one.text() for one in space},
        "variants": [variant_to_json(setting.variant) for setting in plan.settings],
        "players": [setting.players for setting in plan.settings],
        "games": plan.games,
        "seed": plan.seed,
        "score": plan.scoring.score,
    }
    return Study(setup=json.loads(json.dumps(setup))).with_reads(plan.entrants)


def _identity(entrant: Entrant) -> dict[str, Any]:
    name = entrant.source.class_name
    return {"class": name, "parameters": entrant.parameters, "source": entrant.fingerprint}


def read_study(path: Path) -> Study:
    text = read_text(path, megabytes=LARGEST_MEGABYTES)
    with located(path):
        try:
            data = json.loads(text)
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict) or not {"format", "setup"} <= data.keys():
            raise InputError("not a study. Choose another name, or replace it with --force.")
        check_format(data["format"], FORMAT)
        study = build(Study, data)
        if study.format < FORMAT:
            study = _migrated(study)
        searched = study.setup.get("parameters")
        if len(study.trials) % 2 or not all(
            trial.number == at and list(trial.values) == list(searched or ())
            for at, trial in enumerate(study.trials)
        ):
            raise InputError("the study's trials are damaged. Start again with --force.")
        return study


def _migrated(old: Study) -> Study:
    """Versions 1 and 2 knew bundled strategies by a hash, and left out rules that were not set."""
    try:
        variants = list(map(variant_from_json, old.setup["variants"]))
        strategy, *rivals = (
            one | {"source": renewed_mark(one["source"])}
            for one in (old.setup["strategy"], *old.setup["field"])
        )
    except (KeyError, TypeError):
        raise InputError("the study's set-up is damaged. Start again with --force.") from None
    rules = list(map(variant_to_json, variants))
    setup = old.setup | {"strategy": strategy, "field": rivals, "variants": rules}
    clips = any(variant.chip_unit for variant in variants)
    return evolve(old, format=FORMAT, setup=setup, clips_chips=clips)


def _differences(stored: Study, wanted: Study, open_keys: Container[str]) -> list[str]:
    keys = [key for key in wanted.setup if key not in open_keys]
    return [key for key in keys if stored.setup.get(key) != wanted.setup[key]]


def find_study(folder: Path, wanted: Study, open_keys: Container[str]) -> Path | None:
    """The latest one there with that set-up, apart from the keys that the user left open."""
    for path in sorted(folder.glob("study-*.json"), key=lambda one: -one.stat().st_mtime):
        with suppress(InputError):
            if not _differences(read_study(path), wanted, open_keys):
                return path
    return None


def require_same_setup(stored: Study, wanted: Study, open_keys: Container[str]) -> None:
    if changed := _differences(stored, wanted, open_keys) or changed_files(stored.reads)[:3]:
        raise InputError(
            f"changed since the study began: {', '.join(changed)}. "
            "Put it back as it was, name another file, or start again with --force."
        )


def write_study(study: Study, path: Path) -> None:
    """Whole or not at all, so that a kill at any moment leaves a study to go on from."""
    with rewriting(path) as file:
        json.dump(plain(study), file, indent=1)
