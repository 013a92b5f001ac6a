"""The example plug-in, installed by pip into a scratch folder and used through every tool."""

import csv
import io
import os
import shutil
import statistics
import subprocess
import sys
from itertools import permutations, product
from pathlib import Path

import pytest

from commune.core.plugin import GAME_OVER, IllegalMove, sample_deal
from tests.cli import warm
from tests.cli.running import commune, commune_json

EXAMPLE = Path(__file__).parents[2] / "examples" / "kuhn"
BOT, PERL_BOT = "kuhn-equilibrium", f"exec:perl {EXAMPLE / 'kings_only.pl'}"
FIRST_PLAYERS_VALUE = -1 / 18  # Kuhn, 1950.
KUHN = ("-v", "kuhn", "-j", 1)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kuhn")
    source = shutil.copytree(EXAMPLE, folder / "source")  # pip builds in the source's folder.
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target"]
    pip = [sys.executable, "-m", "pip", "install", *options, folder / "site", source]
    subprocess.run(pip, check=True)
    return folder / "site"


@pytest.fixture(autouse=True)
def installed(site, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    monkeypatch.setattr(warm, "SERVED", warm.read_at_start(os.environ))


@pytest.fixture
def kuhn(monkeypatch):
    """The package in this process, where its entry points stay unseen by other tests."""
    monkeypatch.syspath_prepend(EXAMPLE)
    import commune_kuhn.equilibrium
    import commune_kuhn.variant

    return commune_kuhn


def write_bot(name, move):
    Path(name).write_text(
        "from commune.core import Strategy\nfrom commune_kuhn import *\n\n"
        f"class Bot(Strategy):\n    def pass_or_bet(self, view):\n        return {move}\n"
    )
    return name


def start(kuhn, deck, moves=(), hands=1):
    rules = kuhn.variant.KuhnVariant(name="kuhn", hands=hands)
    engine = rules.start(2, sample_deal(2, 0, [deck]), rules.new_tally(2))
    for move in moves:
        engine.apply(move)
    return engine


def first_players_value(kuhn, *bet_chances):
    def value(deck, moves):
        engine = start(kuhn, deck, moves)
        if engine.actor == GAME_OVER:
            return engine.chips(0)
        bets = bet_chances[engine.actor](engine.view())
        return bets * value(deck, (*moves, kuhn.BET)) + (1 - bets) * value(
            deck, (*moves, kuhn.PASS)
        )

    return statistics.mean(value(deck, ()) for deck in permutations(kuhn.views.CARDS))


@pytest.mark.parametrize("bluff", [0, 0.2, 1 / 3])
def test_the_equilibrium_earns_the_known_value_and_no_strategy_gains_on_it(kuhn, bluff):
    chance = kuhn.equilibrium.Equilibrium(bluff=bluff).bet_chance
    assert first_players_value(kuhn, chance, chance) == pytest.approx(FIRST_PLAYERS_VALUE)
    spots = list(product(kuhn.views.CARDS, (False, True)))
    tables = [dict(zip(spots, bets, strict=True)) for bets in product((0, 1), repeat=6)]
    pure = [lambda view, table=table: table[view.card, view.faces_bet] for table in tables]
    best_first = max(first_players_value(kuhn, one, chance) for one in pure)
    best_second = min(first_players_value(kuhn, chance, one) for one in pure)
    assert (best_first, best_second) == pytest.approx((FIRST_PLAYERS_VALUE,) * 2)


def test_an_illegal_move_changes_nothing_and_a_forfeit_places_last(kuhn):
    engine = start(kuhn, (kuhn.KING, kuhn.JACK, kuhn.QUEEN), [kuhn.BET, kuhn.BET], hands=5)
    before = engine.view()
    with pytest.raises(IllegalMove):
        engine.apply("raise")
    assert engine.view() == before
    engine.forfeit(0)
    assert (engine.actor, engine.chips(0), engine.place(0), engine.place(1)) == (GAME_OVER, 1, 2, 1)


def test_in_a_run_the_first_player_earns_the_known_value():
    commune("run", *KUHN, "-s", BOT, "--rule", "hands=1", "-n", 30_000)
    rows = csv.DictReader(io.StringIO(commune("export").stdout))
    chips = [int(row["chips"]) for row in rows if row["seat"] == "0"]
    margin = 1.96 * statistics.stdev(chips[::2]) / len(chips[::2]) ** 0.5  # A block is one deal.
    assert abs(statistics.mean(chips) - FIRST_PLAYERS_VALUE) < margin < -FIRST_PLAYERS_VALUE / 2


def test_a_run_is_reported_and_replayed():
    ran = commune_json("run", *KUHN, "-s", BOT, "-s", write_bot("timid.py", "PASS"), "-n", 40)
    assert [row["strategy"] for row in ran["variants"]["kuhn"]["leaderboard"]] == [BOT, "timid"]
    assert commune_json("report")["digest"] == ran["digest"]
    assert "gains 1" in commune("replay", 33).stdout
    commune("report", "--html", "page.html")
    assert "Longest game" in Path("page.html").read_text()


def test_a_program_and_an_isolated_bot_play_the_games_that_python_does():
    def digest(rival, *options):
        entrants = ("-s", BOT, "-s", f"kings={rival}")
        return commune_json("run", *KUHN, *entrants, "-n", 6, *options)["digest"]

    twin = write_bot("twin.py", "BET if view.card is KING else PASS")
    assert digest(twin) == digest(PERL_BOT) == digest(twin, "--isolate")
    assert digest(twin) != digest(write_bot("other.py", "BET"))


def test_compare_tells_the_better_bot():
    timid = write_bot("timid.py", "PASS")
    commune("compare", BOT, timid, *KUHN, "--better")
    commune("compare", timid, BOT, *KUHN, status=1)


def test_check_reaches_the_familys_awkward_spot():
    commune("check", BOT, *KUHN)
    brittle = write_bot("brittle.py", "1 / 0 if view.card is QUEEN and view.faces_bet else PASS")
    assert "queen facing a bet" in commune("check", brittle, *KUHN, status=3).stdout


def test_it_is_listed_and_can_be_extended_but_does_not_join_all():
    listed = [row["name"] for row in commune_json("variants")["variants"]]
    assert (len(listed), listed[-1]) == (28, "kuhn")
    Path("long.toml").write_text('extends = "Kuhn Poker"\nhands = 99')
    assert commune_json("rules", "long.toml")["rules"] == {"hands": 99}
    played = commune_json("run", "-v", "all", "-s", "caller", "-p", 2, "-n", 1, "-j", 1)
    house = {"deuces-wild", "short-deck", "tahoe", "dealers-choice", "double-board", "elevator"}
    house |= {"pineapple", "crazy-pineapple"}
    assert set(played["variants"]) == set(listed[:-1]) - house


def test_a_broken_package_and_a_taken_name_are_left_out_with_a_warning(monkeypatch):
    Path("odd-1.dist-info").mkdir()
    Path("odd-1.dist-info/METADATA").write_text("Name: odd\nVersion: 1\n")
    points = "[commune.games]\nbroken = absent:Family\nthief = thief:Thief\n"
    Path("odd-1.dist-info/entry_points.txt").write_text(points)
    Path("thief.py").write_text(
        "from commune_kuhn.family import Kuhn, KuhnVariant\n\nclass Thief(Kuhn):\n"
        "    name, games, variants = 'thief', {}, [KuhnVariant(name='Holdem')]\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()), prepend=os.pathsep)
    done = commune("variants", "--format", "csv")
    assert "broken is left out" in done.stderr
    assert "Holdem is left out" in done.stderr
    assert len(done.stdout.splitlines()) == 1 + 28


def test_a_snapshot_notices_a_change_of_play():
    commune("snapshot", "record", write_bot("bot.py", "PASS"), "-v", "kuhn", "--out", "bot.snap")
    commune("snapshot", "check", "bot.snap")
    write_bot("bot.py", "BET if view.card is KING else PASS")
    assert "holds Ks" in commune("snapshot", "check", "bot.snap", status=1).stdout


def test_tools_that_the_family_lacks_say_so():
    refusal = "the kuhn family does not support"
    assert f"{refusal} commune exploit" in commune("exploit", BOT, *KUHN, status=2).stderr
    commune("run", *KUHN, "-s", f"me={BOT}", "-n", 2)
    assert f"{refusal} commune leaks" in commune("leaks", "me", status=2).stderr
    assert f"{refusal} results by hand" in commune("export", "--per", "hand", status=2).stderr
    assert commune("export", "--per", "decision").stdout.splitlines()[1].startswith("1,kuhn,0,1,")
    for call, tool in (("env", "training"), ("make_view", "make_view")):
        code = f"import commune.core; commune.core.{call}('kuhn')"
        done = warm.run([sys.executable, "-c", code])
        assert f"InputError: kuhn: {refusal} {tool}." in done.stderr


def test_a_measure_sees_both_cards_though_the_family_says_nothing_of_measures():
    Path("m.py").write_text(
        "from commune.core import measure\n\n@measure\ndef deal(game):\n"
        "    for hand in game.hands:\n"
        "        assert hand.shown in ((), sum(hand.dealt, ()))\n"
        "        yield str(hand.dealt)\n"
    )
    result = commune_json("run", *KUHN, "-s", BOT, "-n", 6, "--measure", "m.py")
    found = result["variants"]["kuhn"]["measures"]["deal"]
    assert (found["count"], len(found["groups"])) == (result["hands"], 6)
