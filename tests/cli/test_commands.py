import csv
import io
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from commune.cli.main import main
from commune.cli.output import Format, render
from commune.core.variants import built_in_variants
from tests.cli.running import commune, commune_json

COMMANDS = main.list_commands(click.Context(main))
FIELD = ["-s", "random", "-s", "caller", "-s", "honest"]


def test_a_new_bot_plays_every_variant_without_a_fault():
    assert "commune run -s 'my bot.py'" in commune("new", "my bot.py").stdout
    assert "exists" in commune("new", "my bot.py", status=2).stderr
    job = ["-v", "all", "-n", 2, "--rule", "max_hands=20"]
    result = commune_json("run", "-s", "my bot.py,doubt=0.3", "-s", "random", *job)
    assert (len(result["variants"]), result["faults"], result["notices"]) == (19, [], [])


def test_the_json_has_the_promised_keys():
    result = commune_json("run", *FIELD, "-n", 3)
    assert {"format", "digest", "games", "hands", "decisions", "leaderboard"} <= set(result)
    assert {"leaderboard", "stats"} <= set(result["variants"]["commune"])
    keys = "strategy elo elo_low elo_high games seats_played win_share mean_place faults"
    assert set(keys.split()) <= set(result["leaderboard"][0])


def test_a_paragraph_is_wrapped_between_words_and_never_inside_a_path():
    path = "/".join(["a-long-folder"] * 9)
    assert render(f"Kept in {path} for now.", Format.TABLE) == f"Kept in\n{path}\nfor now."


def test_every_table_fits_80_columns_and_a_pipe_gets_no_styles():
    field = [word for n in range(9) for word in ("-s", f"a-strategy-with-a-long-name-{n}=random")]
    variants = ["-v", "commune", "-v", "bingo", "--rule", "mode=cash", "--rule", "hands=3"]
    short = commune("run", *field, *variants, "-n", 12).stdout
    full = commune("report", "--full").stdout
    swept = commune("run", *FIELD, "-n", 12, "--sweep", "players=2..4", "--full").stdout
    listed = commune("strategies").stdout + commune("variants").stdout
    assert len(short) < len(full) / 2
    assert "Head to head" in full
    for output in (short, full, swept, listed):
        assert max(output.splitlines(), key=len) == max(output.splitlines(), key=len)[:80]
        assert "\x1b" not in output


def test_csv_and_markdown_hold_the_leaderboard():
    commune("run", "-s", "a|b=random", "-s", "honest", "-n", 20)
    rows = list(csv.DictReader(io.StringIO(commune("report", "--format", "csv").stdout)))
    assert [(row["variant"], row["strategy"]) for row in rows] == [
        (variant, label) for variant in ("overall", "commune") for label in ("honest", "a|b")
    ]
    assert "| a\\|b " in commune("report", "--format", "markdown").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], 'Did you mean "run"'),
        (["run", *FIELD, "-v", "holdme"], 'Did you mean "holdem"'),
        (["run", *FIELD, "-p", "11"], "10"),
        (["run", *FIELD, "-p", "10", "--rule", "lives=6"], "cards"),
        (["run", *FIELD, "--rule", "jokers"], "KEY=VALUE"),
        (["run", *FIELD, "--seed", "-1"], "a seed is from 0"),
        (["run", *FIELD, "--seed", "smok"], 'Did you mean "smoke"'),
        (["run", *FIELD, "--anchor", "hones"], 'Did you mean "honest"'),
        (["run", *FIELD, "-j", "0"], "jobs must be"),
        (["run", *FIELD, "--move-timeout", "nan"], "finite"),
        (["run", *FIELD, "--sweep", "players=2..900"], "less than 500"),
        (["run", "-s", "a=odds", "-s", "a=honest"], "given to 2"),
        (["run", "missing.toml"], "cannot be read"),
        (["report", "."], "cannot be read"),
    ],
)
def test_bad_input_is_one_line_and_status_2_before_anything_is_kept(arguments, message):
    done = commune(*arguments, status=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert message in done.stderr
    assert not Path(".commune").exists()


@pytest.mark.parametrize("variant", built_in_variants(), ids=lambda variant: variant.name)
def test_rules_explains_every_variant(variant):
    done = CliRunner().invoke(main, ["rules", variant.title.upper()])
    assert done.exit_code == 0
    assert "Rule options" in done.stdout


def test_strategies_lists_parameters():
    commune("new", "mine")
    (mine,) = commune_json("strategies", "mine.py")["strategies"]
    assert mine["parameters"] == {"doubt": {"default": 0.4, "range": [0, 1]}}
    assert len(mine["variants"]) == 19


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_every_help_has_an_example(name):
    done = CliRunner().invoke(main, [*name.split(), "--help"])
    assert f"commune {name}" in done.stdout.partition("Example")[2]


@pytest.mark.parametrize(
    ("words", "expected"),
    [("run -v iron-cross-", "iron-cross-hi-lo"), ("run -s hon", "honest"), ("resu", "resume")],
)
def test_the_shell_completes_names(words, expected):
    env = {"_COMMUNE_COMPLETE": "bash_complete", "COMP_WORDS": f"commune {words}"}
    assert (
        commune(env=env | {"COMP_CWORD": str(len(words.split()))}).stdout == f"plain,{expected}\n"
    )


def test_help_has_each_command_in_one_group():
    from commune.cli.main import GROUPS, main

    assert sorted(name for names in GROUPS.values() for name in names) == main.list_commands(None)
