"""Writes a plan back as the files and the command that play its games again."""

import re
from collections.abc import Mapping, Sequence

from attrs import frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.options import Limits, Scoring
from commune.core.arena.planning.config import FORMAT
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.variants import choose_variants
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.outputs import toml_lines
from commune.core.inputs.paths import command_line
from commune.core.inputs.records import plain
from commune.core.variants import (
    built_in_variants,
    displaced_keys,
    house_variants,
    idle_among,
    rule_options,
    variant_to_json,
)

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
        if _is_built_in(variant, rules, variants):
            names.append(variant.name)
        else:
            names.append(_file_name(variant, number))
            files[names[-1]] = _toml(
                variant_to_json(variant) | dict.fromkeys(displaced_keys(variant))
            )
    if plan.duel:
        return Recipe(command=_comparison(plan, names, rules), files=files)
    files = {CONFIG: _config(plan, seed, names, rules), **files}
    return Recipe(command=f"commune run {CONFIG}", files=files)


def starters(plan: Plan) -> list[Entrant]:
    """One entrant for each label that played: in a sweep, the one that the others vary."""
    firsts = (plan.entrants[plan.rows.index(row)] for row in range(len(plan.labels)))
    return [entrant for entrant in firsts if entrant.error is None]


def _shared_rules(variants: Sequence[Variant]) -> dict[str, object]:
    """The rule options that turn built-in variants into all of these, if there are any."""
    usual = {one.name: rule_options(one) for one in _built_in()}
    rules = {
        key: value
        for variant in variants
        for key, value in rule_options(variant).items()
        if value is not None and value != usual.get(variant.name, {}).get(key) and _is_flat(value)
    }
    will_do = all(_is_built_in(variant, rules, variants) for variant in variants)
    return rules if will_do and not idle_among(rules, variants) else {}


def _is_flat(value: object) -> bool:
    """Whether `_option_text` can write it. A variant that needs any other value gets a file."""
    items = value if isinstance(value, list) else []
    return not any(isinstance(item, list | dict) or "/" in str(item) for item in items)


def _built_in() -> list[Variant]:
    return [*built_in_variants(), *house_variants()]


def _is_built_in(variant: Variant, rules: Mapping[str, object], among: Sequence[Variant]) -> bool:
    names = {one.name for one in among}
    choices = choose_variants(one for one in _built_in() if one.name in names)
    try:
        return any(
            one.under(rules) == variant for one in choices if one.variant.name == variant.name
        )
    except InputError:  # Another variant's rules make no sense for this one.
        return False


def _file_name(variant: Variant, number: int) -> str:
    return f"{re.sub(r'[^A-Za-z0-9]+', '-', variant.name).strip('-')}-{number}.toml"


def _players(plan: Plan) -> int | None:
    """Tables that differ in size were swept, or left to the default."""
    sizes = {setting.players for setting in plan.settings}
    is_swept = any("players" in setting.swept for setting in plan.settings)
    return sizes.pop() if len(sizes) == 1 and not is_swept else None


def _config(plan: Plan, seed: str, variants: list[str], rules: Mapping[str, object]) -> str:
    fields = [(one.variant, plan.entrants[at]) for one in plan.settings for at in one.field]
    is_forfeit = not all(entrant.plays(variant) for variant, entrant in fields)
    values = {
        "format": FORMAT,
        "seed": seed,
        "variants": variants,
        "rules": rules or None,
        "players": _players(plan),
        "games": plan.games,
        **_changed_options(plan),
        "entrants": next((one.sent.home for one in plan.entrants if one.sent), None),
        "gauntlet": plan.gauntlet,
        "sitting_out": "forfeit" if is_forfeit else None,
        "measures": [file.path for file in plan.measures] or None,
        "sweep": _sweep(plan) or None,
    }
    named = [entrant for entrant in starters(plan) if not entrant.sent]
    lines = [toml_lines({"_": _entry(entrant)})[0].removeprefix("_ = ") for entrant in named]
    return _toml(values) + "\n".join(["strategies = [", *(f"  {one}," for one in lines), "]\n"])


def _changed_options(plan: Plan) -> dict[str, object]:
    """Those of its limits and scoring that are not the defaults."""
    usual, own = plain(Limits()) | plain(Scoring()), plain(plan.limits) | plain(plan.scoring)
    return {key: value for key, value in own.items() if value != usual[key]}


def _entry(entrant: Entrant) -> dict[str, object]:
    entry = {"label": entrant.label, "source": Entrant(label="", source=entrant.source).text()}
    extras = {"parameters": entrant.parameters, "share": list(entrant.source.shared)}
    return {**entry, **{key: value for key, value in extras.items() if value}}


def _sweep(plan: Plan) -> dict[str, list[object]]:
    axes: dict[str, list[object]] = {}
    for setting in plan.settings:
        for key, value in setting.swept.items():
            if value not in axes.setdefault(key, []):
                axes[key].append(value)
    return axes


def _comparison(plan: Plan, variants: list[str], rules: Mapping[str, object]) -> str:
    candidate, baseline, *field = (entrant.text() for entrant in starters(plan))
    words = ["commune", "compare", candidate, baseline]
    words += [word for name in variants for word in ("-v", name)]
    words += [word for text in field for word in ("-s", text)]
    shared = dict.fromkeys(path for one in plan.entrants for path in one.source.shared)
    words += [word for path in shared for word in ("--share", path)]
    settings = (f"{key}={_option_text(value)}" for key, value in rules.items())
    words += [word for setting in settings for word in ("--rule", setting)]
    words += ["-p", ",".join(map(str, sizes))] if (sizes := _shared_sizes(plan)) else []
    words += [] if plan.scoring.adjust_luck else ["--no-adjust-luck"]
    for key, value in _changed_options(plan).items():
        if key != "adjust_luck":
            words += [f"--{key.replace('_', '-')}", *([] if value is True else [str(value)])]
    return command_line(*words, "-n", str(plan.games), "--seed", str(plan.seed))


def _shared_sizes(plan: Plan) -> list[int]:
    """Those of every variant, unless they begin at different sizes and so were the default."""
    smallest = {one.variant.name: one.players for one in reversed(plan.settings)}
    sizes = sorted({one.players for one in plan.settings})
    seatable = all(one.variant.most_players >= sizes[-1] for one in plan.settings)
    return sizes if seatable and len(set(smallest.values())) == 1 else []


def _option_text(value: object) -> str:
    return "/".join(map(str, value)) if isinstance(value, list) else str(value)


def _toml(values: Mapping[str, object]) -> str:
    given = {key: value for key, value in values.items() if value is not None}
    return "".join(f"{line}\n" for line in toml_lines(given))
