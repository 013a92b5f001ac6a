"""An entrant: a strategy that was found to load, with its label and parameters settled."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from commune.core.arena.loading.entries import Kind, Source
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError


@frozen(kw_only=True)
class Entrant:
    label: str
    source: Source
    parameters: dict[str, Any] = field(factory=dict)  # Those that the user set.
    defaults: dict[str, Any] = field(factory=dict)  # Every parameter, as the class declares it.
    ranges: dict[str, tuple[float, ...]] = field(factory=dict)
    decisions: tuple[str, ...] = ()
    about: str = ""  # The first line of its docstring.
    source_hash: str = ""
    error: str | None = None  # Why it did not start, for a file in a folder of entrants.

    def plays(self, variant: Variant) -> bool:
        return set(variant.decisions) <= set(self.decisions)

    def text(self) -> str:
        """What `--strategy` takes to enter this again, without the label."""
        source = self.source
        if source.kind is Kind.EXEC:
            return f"exec:{source.location}"
        text = source.location
        if source.kind is Kind.FILE and Path(text).is_relative_to(Path.cwd()):
            text = str(Path(text).relative_to(Path.cwd()))
        if source.kind is not Kind.NAME and source.class_name is not None:
            text += f":{source.class_name}"
        if source.revision is not None:
            text += f"@{source.revision}"
        return text + _settings(self)


def in_seating_order(entrants: Sequence[Entrant]) -> list[Entrant]:
    """An order that neither the listing, nor labels, nor an edit of the code can change."""

    def identity(entrant: Entrant) -> tuple[str, ...]:
        source = entrant.source
        settings = json.dumps(entrant.parameters, sort_keys=True)
        return source.class_name or "", settings, source.location, entrant.label

    return sorted(entrants, key=identity)


def with_labels(entrants: Sequence[Entrant]) -> list[Entrant]:
    """Gives each unlabelled entrant its stem, and as much more as tells it from the others."""
    given = Counter(entrant.label for entrant in entrants if entrant.label)
    for label, count in given.items():
        if count > 1:
            raise InputError(f'the label "{label}" is given to {count} strategies.')
    namesakes: dict[str, list[Entrant]] = {}
    for entrant in entrants:
        if not entrant.label:
            namesakes.setdefault(_stem(entrant), []).append(entrant)
    labelled = []
    for entrant in entrants:
        label = entrant.label
        if not label:
            label = plain = _telling_label(entrant, namesakes[_stem(entrant)])
            copy = 1
            while label in given:
                copy += 1
                label = f"{plain}#{copy}"
            given[label] = 1
        labelled.append(evolve(entrant, label=label))
    return labelled


def _stem(entrant: Entrant) -> str:
    source = entrant.source
    if source.kind is Kind.MODULE:
        return str(source.class_name).rpartition(".")[2].rstrip("'")
    if source.kind is Kind.EXEC:
        words = source.location.replace('"', " ").replace("'", " ").split() or ["exec"]
        return Path(next((word for word in words if "." in word), words[0])).stem or "exec"
    return Path(source.location).stem if source.kind is Kind.FILE else source.location


def _settings(entrant: Entrant) -> str:
    return "".join(f",{name}={value}" for name, value in sorted(entrant.parameters.items()))


def _telling_label(entrant: Entrant, namesakes: Sequence[Entrant]) -> str:
    label = _stem(entrant)
    if entrant.source.kind is Kind.FILE:
        label = _telling_path(entrant, namesakes)
    twins = [other for other in namesakes if other.source.location == entrant.source.location]
    details: list[Callable[[Entrant], str]] = [
        lambda other: f"@{other.source.revision[:7]}" if other.source.revision else "",
        lambda other: f":{other.source.class_name}",
        _settings,
    ]
    for detail in details:
        if len(set(map(detail, twins))) > 1:
            label += detail(entrant)
        twins = [other for other in twins if detail(other) == detail(entrant)]
    return label


def _telling_path(entrant: Entrant, namesakes: Sequence[Entrant]) -> str:
    def parts(other: Entrant) -> tuple[str, ...]:
        return (*Path(other.source.location).parent.parts, _stem(other))

    own = parts(entrant)
    others = {parts(other) for other in namesakes} - {own}
    depth = 1
    while any(other[-depth:] == own[-depth:] for other in others):
        depth += 1
    return "/".join(own[-depth:])
