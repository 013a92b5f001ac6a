"""Writes a plan back as the files and the command that play its games again."""

import json
import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.planning.config import FORMAT
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.selection import with_own_rules
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import plain
from commune.core.variants import built_in_variants, rule_options, variant_to_json

CONFIG = "again.toml"


@frozen(kw_only=True)
class Recipe:
    command: str
    files: dict[str, str]  # Their text, by name.


def recipe_for(plan: Plan, seed: str) -> Recipe:
    variants = list({one.variant.name: one.variant for one in plan.settings}.values())
    rules = _shared_rules(variants)
    names, files = [], {}
    for number, variant in enumerate(variants):
        if _is_built_in(variant, rules):
            names.append(variant.name)
        else:
            names.append(_file_name(variant, number))
            files[names[-1]] = _toml(variant_to_json(variant))
    if plan.duel:
        return Recipe(command=_comparison(plan, names, rules), files=files)
    files = {CONFIG: _config(plan, seed, names, rules), **files}
    return Recipe(command=f"commune run {CONFIG}", files=files)


def starters(plan: Plan) -> list[Entrant]:
    """One entrant for each label that played: in a sweep, the one that the others vary."""
    firsts = (plan.entrants[plan.rows.index(row)] for row in range(len(plan.labels)))
    return [entrant for entrant in firsts if entrant.error is None]


def _shared_rules(variants: Sequence[Variant]) -> dict[str, Any]:
    """The rule options that turn built-in variants into all of these, if there are any."""
    usual = {one.name: rule_options(one) for one in built_in_variants()}
    rules = {
        key: value
        for variant in variants
        for key, value in rule_options(variant).items()
        if value is not None and value != usual.get(variant.name, {}).get(key)
    }
    return rules if all(_is_built_in(variant, rules) for variant in variants) else {}


def _is_built_in(variant: Variant, rules: Mapping[str, Any]) -> bool:
    namesakes = (one for one in built_in_variants() if one.name == variant.name)
    try:
        return any(with_own_rules(one, rules) == variant for one in namesakes)
    except InputError:  # Another variant's rules make no sense for this one.
        return False


def _file_name(variant: Variant, number: int) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', variant.name).strip('-')}-{number}.toml"


def _players(plan: Plan) -> int | None:
    """Tables that differ in size were swept, or left to the default."""
    sizes = {setting.players for setting in plan.settings}
    is_swept = any("players" in setting.swept for setting in plan.settings)
    return sizes.pop() if len(sizes) == 1 and not is_swept else None


def _config(plan: Plan, seed: str, variants: list[str], rules: Mapping[str, Any]) -> str:
    fields = [(one.variant, plan.entrants[at]) for one in plan.settings for at in one.field]
    is_forfeit = not all(entrant.plays(variant) for variant, entrant in fields)
    values = {
        "format": FORMAT,
        "seed": seed,
        "variants": variants,
        "rules": rules or None,
        "players": _players(plan),
        "games": plan.games,
        "score": plan.score,
        "anchor": plan.anchor,
        "on_fault": plan.on_fault.value,
        **plain(plan.limits),
        "isolate": plan.isolate or None,
        "sitting_out": "forfeit" if is_forfeit else None,
        "until_settled": plan.settle_margin is not None or None,
        "margin": plan.settle_margin,
        "sweep": _sweep(plan) or None,
    }
    strategies = "".join(f"  {_value(_entry(entrant))},\n" for entrant in starters(plan))
    return f"{_toml(values)}strategies = [\n{strategies}]\n"


def _entry(entrant: Entrant) -> dict[str, Any]:
    source = Entrant(label=entrant.label, source=entrant.source).text()
    return {"label": entrant.label, "source": source, "parameters": entrant.parameters or None}


def _sweep(plan: Plan) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    for setting in plan.settings:
        for key, value in setting.swept.items():
            if value not in axes.setdefault(key, []):
                axes[key].append(value)
    return axes


def _comparison(plan: Plan, variants: list[str], rules: Mapping[str, Any]) -> str:
    candidate, baseline, *field = (entrant.text() for entrant in starters(plan))
    words = ["commune", "compare", candidate, baseline]
    words += [word for name in variants for word in ("-v", name)]
    words += [word for text in field for word in ("-s", text)]
    settings = (f"{key}={_option_text(value)}" for key, value in rules.items())
    words += [word for setting in settings for word in ("--rule", setting)]
    words += ["-p", str(_players(plan))] if _players(plan) else []
    return shlex.join([*words, "-n", str(plan.games), "--seed", str(plan.seed)])


def _option_text(value: Any) -> str:
    return "/".join(map(str, value)) if isinstance(value, list) else str(value)


def _toml(values: Mapping[str, Any]) -> str:
    return "".join(f"{pair}\n" for pair in _pairs(values))


def _pairs(values: Mapping[str, Any]) -> list[str]:
    return [
        f"{key if re.fullmatch('[a-z_]+', key) else _value(key)} = {_value(value)}"
        for key, value in values.items()
        if value is not None
    ]


def _value(value: Any) -> str:
    """Tables apart, JSON's values are also TOML's."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pairs(value))} }}"
    return json.dumps(value, ensure_ascii=False)
