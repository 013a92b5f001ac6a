from pathlib import Path

import pytest

from commune.core import InputError, load_variant, run
from commune.core.arena.planning.config import bundled_configs, read_config
from commune.core.arena.planning.planner import plan_run
from commune.core.variants import built_in_variants, variant_from_json, variant_to_json
from tests.cli.running import write_bot

CONFIG = """# Café night
variants = ["holdem"]
strategies = ["random", "caller"]
games = 4
move_timeout = 5

[rules]
mode = "cash"
"""


@pytest.mark.parametrize(
    "data",
    [
        CONFIG.encode("utf-8-sig"),
        CONFIG.replace("\n", "\r\n").encode("utf-16"),
        CONFIG.replace("\n", "\r").encode(),
        CONFIG.replace("move_timeout", "Move-Timeout").replace("cash", "CASH").encode(),
        CONFIG.replace('["holdem"]', '"Texas Hold\'em"').encode(),
        CONFIG.replace("= 4", '= "4"').encode(),
    ],
)
def test_a_config_as_people_save_it_gives_the_clean_result(data):
    Path("clean.toml").write_text(CONFIG)
    Path("messy.toml").write_bytes(data)
    assert run("messy.toml", jobs=1).digest == run("clean.toml", jobs=1).digest


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CONFIG.replace("games", "gmes").encode(), 'Did you mean "games"'),
        (CONFIG.replace("holdem", "holdme").encode(), 'bad.toml: unknown variant "holdme"'),
        (CONFIG.replace("mode", "mdoe").encode(), 'Did you mean "mode"'),
        (CONFIG.replace('"cash"', "\u201ccash\u201d").encode(), "LEFT DOUBLE QUOTATION MARK"),
        (CONFIG.replace('"cash"', "cash").encode(), "line 8.*\n  mode = cash"),
        (CONFIG.replace("= 4", "= 0").encode(), "bad.toml: games must be from 1"),
        (CONFIG.replace("= 4", "= 4\nGames = 5").encode(), "given twice"),
        (CONFIG.encode("cp1252"), "line 1 is not UTF-8"),
        (b"format = 99\n" + CONFIG.encode(), "Upgrade"),
        (b"#" * 2**21, "limit of 1 MB"),
        (b"x = " + b"[" * 9999, "not valid TOML"),
        (b"", "at least one strategy"),
    ],
    ids=range(12),
)
def test_a_bad_config_names_the_cause(data, message):
    Path("bad.toml").write_bytes(data)
    with pytest.raises(InputError, match=message):
        run("bad.toml")


def test_a_strategy_given_as_the_config_points_to_the_option():
    with pytest.raises(InputError, match=r"a\.py: .* Name a strategy with -s"):
        run(write_bot(Path("a.py"), "pass"))


def test_paths_are_relative_to_the_file_that_holds_them():
    write_bot(Path("club/bots/a.py"), "def bid(self, view): return view.min_bid or CHALLENGE")
    Path("club/rules").mkdir()
    Path("club/rules/base.toml").write_text('extends = "commune"\nlives = 1')
    Path("club/rules/ours.toml").write_text('extends = "base.toml"\njokers = 0')
    Path("club/night.toml").write_text(
        "variants = ['rules\\ours.toml']\nstrategies = ['bots\\a.py']"
    )
    result = run("club/night.toml", games=5, players=3, jobs=1)
    assert result.variants["ours"].stats["hands_per_game"] == 2  # One life: a seat goes each hand.


def test_options_override_a_config_rule_by_rule():
    Path("c.toml").write_text(CONFIG + "hands = 3\nstack = 500\n")
    config = read_config("c.toml", {"games_per_strategy": 9, "rules": {"Hands": "7"}}).selection
    assert (config.games, config.games_per_strategy) == (None, 9)
    assert config.rules == {"mode": "cash", "stack": 500, "Hands": "7"}


@pytest.mark.parametrize("name", bundled_configs())
def test_every_bundled_config_can_be_played(name):
    assert plan_run(read_config(name, {"strategies": ["random", "odds"]})).settings
    assert read_config(name, {}).selection.variants


def test_a_variant_cannot_be_mistaken_for_the_overall_leaderboard():
    Path("overall.toml").write_text('extends = "commune"')
    with pytest.raises(InputError, match="another name"):
        run(variants=["overall.toml"], strategies=["random"], games=1)


def test_a_variant_file_cannot_extend_itself():
    Path("a.toml").write_text('extends = "b.toml"')
    Path("b.toml").write_text('extends = "a.toml"')
    with pytest.raises(InputError, match="extends itself"):
        load_variant("a.toml")


@pytest.mark.parametrize("variant", built_in_variants(), ids=lambda variant: variant.name)
def test_a_variant_survives_the_run_file(variant):
    assert variant_from_json(variant_to_json(variant)) == variant


def test_a_variant_file_with_a_configs_table_is_told_to_drop_it():
    Path("ours.toml").write_text('extends = "holdem"\n[rules]\nhole = 3\n')
    with pytest.raises(InputError, match=r"only a config has a \[rules\] table"):
        load_variant("ours.toml")
