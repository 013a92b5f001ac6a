"""A rule that the others leave without effect is refused when it is given, but not when stored."""

import json
from pathlib import Path
from random import Random

import pytest

from commune.core import InputError, compare, env, load_variant, run
from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.planner import plan_run
from commune.core.arena.results.recipe import recipe_for
from commune.core.cards.deal import sample_deal
from commune.core.variants import with_rules
from tests.cli.running import commune
from tests.core.poker.tables import random_views

IDLE = [
    ("holdem", {}, "hands", 5),
    ("holdem", {"mode": "cash", "hands": 12}, "max_hands", 5),
    ("holdem", {"mode": "cash", "hands": 12}, "growth", 3),
    ("holdem", {"mode": "cash", "hands": 12}, "level_hands", 1),
    ("holdem", {"max_hands": 10}, "growth", 3),
    ("holdem", {"growth": 1}, "level_hands", 1),
    ("holdem", {"levels": ["5/10"]}, "level_hands", 1),
    ("holdem", {"rotation": ["omaha"]}, "hands_each", 1),
    ("holdem", {}, "max_bet", 40),
    ("holdem", {"limit": "fixed"}, "late_max_bet", 40),
    ("cincinnati", {"reveal": [5], "late_max_bet": 9}, "max_bet", 3),
    ("holdem", {"limit": "pot"}, "max_raises", 0),
    ("holdem", {"limit": "fixed"}, "min_bet", 40),
    ("holdem", {}, "min_bet", 5),
    ("holdem", {}, "showdown", "cards-speak"),
    ("double-board", {}, "both_ties", "share"),
    ("omaha-hi-lo", {}, "both_ties", "share"),
    ("commune", {"wild_ranks": [2]}, "twos_wild", True),
    ("commune", {"ladder": "high,pair"}, "flush", "top-card"),
    ("commune", {"lowest_rank": "J"}, "flush", "none"),
    ("commune", {"ladder": "high,pair,quads"}, "max_of_a_kind", 5),
    ("commune", {"lives": 1}, "cards", "down"),
    ("commune", {"lives": 1}, "opener", "loser"),
]
JOB = {"strategies": ["caller", "rock"], "games": 2, "jobs": 1}


def random_game(variant):
    engine, rng = variant.start(3, sample_deal(3, 1), variant.new_tally(3)), Random(0)
    if variant.family == "poker":
        return [variant.legal_moves_text(view) for view in random_views(engine, rng, 0)]
    seen = [list(map(str, variant.bids))]
    while engine.actor >= 0:
        seen.append((engine.actor, str((view := engine.view()).hand)))
        engine.apply(variant.parse_move("challenge", view) if view.last_bid else view.min_bid)
    return seen


@pytest.mark.parametrize(("name", "others", "rule", "value"), IDLE)
def test_a_rule_that_changes_no_game_is_refused_or_gets_a_notice(name, others, rule, value):
    without = load_variant(name, **others)
    assert random_game(with_rules(without, {rule: value})) == random_game(without)
    rules, reason = others | {rule: value}, f"{name}: {rule} has no effect, since"
    if rule in ("hands", "max_hands", "max_bet", "late_max_bet", "max_raises"):
        with pytest.raises(InputError, match=reason):
            load_variant(name, **rules)
    else:
        plan = plan_run(read_config(None, JOB | {"variants": [name], "rules": rules}))
        assert any(notice.startswith(reason) for notice in plan.notices)


@pytest.mark.parametrize(
    "command",
    [
        "run -s caller",
        "run -s caller -v poker",
        "run -s caller -v all --sweep stack=100,200",
        "compare rock caller",
        "tune odds",
        "check rock",
        "snapshot record rock --out r.snap",
        "league new l.db",
        "exploit rock",
        "play",
        "equity --hand AsKs",
    ],
)
def test_every_command_refuses_it(command):
    variant = () if "-v" in command else ("-v", "holdem")
    done = commune(*command.split(), *variant, "--rule", "Hands=5", status=2)
    assert "hands has no effect, since this is a freezeout. Add mode=cash" in done.stderr
    assert not [path for path in Path().rglob("*") if path.suffix in (".db", ".json", ".snap")]


def test_so_do_a_sweep_and_the_python_api():
    for start in (
        lambda: run(**JOB, variants=["holdem"], sweep={"hands": [1, 2]}),
        lambda: compare("rock", "caller", variants=["holdem"], rules={"hands": 5}),
        lambda: env("holdem", hands=5),
    ):
        with pytest.raises(InputError, match="hands has no effect"):
            start()


@pytest.mark.parametrize(
    "options",
    [
        {"variants": ["holdem", "cincinnati"], "rules": {"max_raises": 1}},
        {"variants": ["holdem"], "rules": {"hands": 2}, "sweep": {"mode": "cash,freezeout"}},
        {"variants": ["holdem"], "sweep": {"min_bet": [1, 40]}},
    ],
)
def test_it_is_enough_that_it_matters_in_one_setting(options):
    plan = plan_run(read_config(None, JOB | options))
    assert (len(plan.settings), plan.notices) == (2, ())


def test_a_config_or_a_variant_file_plays_with_a_notice():
    Path("job.toml").write_text('variants = ["holdem"]\nrules = { hands = 5 }')
    Path("ours.toml").write_text('extends = "holdem"\nhands = 5')
    for config, options in [("job.toml", {}), (None, {"variants": ["ours.toml"]})]:
        plan = plan_run(read_config(config, JOB | options))
        assert ["hands has no effect" in notice for notice in plan.notices] == [True]
        in_cash = JOB | options | {"rules": {"mode": "cash"}}
        assert not plan_run(read_config(config, in_cash)).notices
        with pytest.raises(InputError, match="hands has no effect"):
            plan_run(read_config(config, JOB | options | {"rules": {"hands": 6}}))


@pytest.mark.parametrize(
    "command", ["rules", "check caller -p 2 -j 1 -v", "snapshot record caller -n 1 --out r.snap -v"]
)
def test_so_do_the_commands_that_plan_no_run(command):
    Path("ours.toml").write_text('extends = "holdem"\nhands = 5')
    done = commune(*command.split(), "ours.toml", "--rule", "max_raises=1", "--rule", "limit=fixed")
    assert (done.stdout + done.stderr).count("has no effect") == 1
    assert "hands has no effect" in done.stdout + done.stderr


def test_the_recipe_of_a_stored_run_does_not_give_it_as_a_rule():
    stored = with_rules(load_variant("holdem"), {"hands": 5})
    files = recipe_for(plan_run(read_config(None, JOB | {"variants": [stored]})), "0").files
    assert "hands = 5" in files["holdem-0.toml"] and "rules" not in files["again.toml"]


def test_a_stored_study_goes_on_under_the_same_command():
    job = ["tune", "odds", "-v", "holdem", "-n", 2, "-j", 1, "--trials", 2, "--out", "study.json"]
    commune(*job, "--rule", "max_hands=2")
    study = json.loads((path := Path("study.json")).read_text())
    study["setup"]["variants"][0]["hands"] = 5
    path.write_text(json.dumps(study))
    commune(*job, "--rule", "max_hands=2", "--rule", "hands=5")
