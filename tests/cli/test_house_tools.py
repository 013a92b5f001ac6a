"""Every tool, over every house variant and over the options that none of them has."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

from commune.core import env, load_variant, run
from commune.core.arena.results.recipe import recipe_for
from commune.core.arena.runfile.reader import open_run
from commune.core.cards.deal import sample_deal
from commune.core.variants import house_variants
from tests.cli.running import commune, commune_json
from tests.core.game.moves import any_move

OURS = 'extends = "elevator"\nhole = 4\nlevels = ["0/0/2", "0/0/5"]\n'
FILES = {one.name: f'extends = "{one.name}"\nmax_hands = 4' for one in house_variants()} | {
    "levels": 'extends = "holdem"\nmax_hands = 4\nlevel_hands = 1\nlevels = ["5/10", "20/40/5"]',
    "mix": 'game = "poker"\nmax_hands = 4\nhands_each = 1\nrotation = ["pineapple", "ours.toml"]',
    "small-deck": 'extends = "liars-cards"\nmax_cards = 2\nlowest_rank = "9"',
    "ladder": 'extends = "liars-cards"\nmax_cards = 2\nwild_ranks = ["J"]\n'
    'ladder = ["high", "flush", "pair"]',
    "jokers": 'extends = "pineapple"\nmax_hands = 4\njokers = 2',
}

BRIEFLY = ("--budget", 8, "-n", 2, "-j", 1)


@pytest.fixture(params=FILES)
def file(request):
    Path("ours.toml").write_text(OURS)
    Path("game.toml").write_text(FILES[request.param])
    return "game.toml"


def test_a_run_is_the_same_in_isolation_and_is_read_without_its_files(file):
    options = {"variants": [file], "strategies": ["shark", "expert", "random"], "games": 3}
    first = run(**options, jobs=1, adjust_luck=True, out="first.db")
    assert first.faults == ()
    assert run(**options, jobs=1, isolate=True).digest == first.digest
    Path(file).unlink()
    Path("ours.toml").unlink()
    assert commune("replay", "first.db", 1).stdout
    for unit in ("decision", "hand"):
        assert commune("export", "first.db", "--per", unit, "-j", 1).stdout
    assert commune("report", "first.db", "--html", "page.html").stdout
    assert commune("leaks", "first.db", "random", "-j", 1).stdout
    with open_run(Path("first.db")) as stored:
        recipe = recipe_for(stored.plan, "0")
    for name, text in recipe.files.items():
        Path(name).write_text(text)
    assert commune_json(*recipe.command.split()[1:], "-j", 1)["digest"] == first.digest


def test_it_can_be_searched_worded_and_trained_on(file):
    variant, rng = load_variant(file), Random(0)
    engine = variant.start(3, sample_deal(3), variant.new_tally(3))
    while engine.actor >= 0:
        view = engine.view()
        state = variant.view_from_json(view.to_json(), view.earlier_hands).sample_state(rng)
        assert state.view().to_json() == view.to_json()
        assert sum(state.play_out(rng)) == -(variant.family == "bluff")
        move = any_move(view, rng)
        assert view.to_text() and str(variant.parse_move(str(move), view)) == str(move)
        engine.apply(move)
    table = env(variant, players=3)
    table.reset(seed=0)
    for _ in table.agent_iter():
        seen, _, is_over, _, _ = table.last()
        table.step(None if is_over else rng.choice(np.flatnonzero(seen["action_mask"])))


def test_it_can_be_exploited(file):
    assert commune("exploit", "rock", "-v", file, *BRIEFLY).stdout


def test_exploit_says_why_it_cannot_play_a_ladder_of_flushes():
    asked = ("exploit", "rock", "-v", "liars-cards", "--rule", "ladder=flush")
    assert "ignores suits" in commune(*asked, status=2).stderr


def test_the_calculators_take_it_or_say_why_not(file):
    variant = load_variant(file)
    assert commune("rules", file).stdout
    if variant.family == "bluff":
        assert commune("odds", "--bid", "pair A", "-v", file, "--hand", "As", "--unseen", 2).stdout
    elif variant.rotation:
        counted = commune_json("hands", "-v", file, "-n", 50)["variants"]
        assert list(counted) == [game.name for game in variant.games]
        assert "mixed game" in commune("equity", "-v", file, "--hand", "As Kd", status=2).stderr
    else:
        hole = " ".join(["As", "Kd", "Qh", "Jc", "9s"][: variant.hole])
        assert 0 < commune_json("equity", "-v", file, "--hand", hole, "--trials", 200)["equity"] < 1
        assert commune("hands", "-v", file, "-n", 50).stdout


def test_a_rotations_files_are_found_beside_the_file_that_names_them():
    Path("club").mkdir()
    Path("club/ours.toml").write_text(OURS)
    Path("club/mix.toml").write_text(FILES["mix"])
    Path("club/night.toml").write_text('[rules]\nmax_hands = 2\nrotation = ["ours.toml", "utah"]')
    assert [game.hole for game in load_variant("club/mix.toml").games] == [3, 4]
    assert load_variant("holdem", rotation="club/ours.toml,holdem").games[0].ante == 10
    commune("run", "club/night.toml", "-v", "holdem", "-s", "rock", "-n", 2, "-j", 1)
    Path("club/ours.toml").write_text('extends = "holdem"\nrotation = ["mix.toml"]')
    assert "its own rotation" in commune("rules", "club/mix.toml", status=2).stderr
    Path("club/ours.toml").write_text('extends = "holdem"\nname = "pineapple"')
    assert "two different games" in commune("rules", "club/mix.toml", status=2).stderr
