import json
import random
import re
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypokerengine.engine.card import Card as TheirCard
from pypokerengine.engine.dealer import Dealer
from pypokerengine.engine.deck import Deck
from pypokerengine.players import BasePokerPlayer

from commune.cli.main import main
from commune.core import load_variant
from commune.core.adapters import acpc, pokerbots, pypokerengine
from commune.core.arena.jobs.check import checking
from commune.core.cards.card import DECK
from commune.core.cards.deal import sample_deal
from tests.cli.running import commune, commune_json, write_bot

CASH = ("-v", "holdem", "--rule", "mode=cash", "--rule", "hands=6", "-n", 2, "-j", 1)
MIT = (*CASH, "--rule", "stack=400", "--rule", "blinds=1/2")
PLAYER = """from pypokerengine.players import BasePokerPlayer
class Greedy(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        is_early = round_state["street"] != "river"
        return ("call", valid_actions[1]["amount"]) if is_early else ("raise", 1)
    def receive_notification(self, message):
        pass
"""
CLIENT = """import socket, sys
link = socket.create_connection(("127.0.0.1", int(sys.argv[-1])))
link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
stream = link.makefile()
def say(text):
    link.sendall(text.encode() + bytes([10]))
"""


def mit_bot(answer="legal", before="", after=""):
    """Its `legal` move is a check or a call. It adds what it hears to the file $HEARD."""
    return f"""import os, time
{before}
{CLIENT}for line in stream:
    with open(os.environ.get("HEARD", os.devnull), "a") as heard: heard.write(line)
    if line == "Q\\n": break
    last = line.split()[-1]
    legal = "C" if last[0] in "RHG" else "K"
    say({answer})
{after}
"""


def acpc_bot(answer):
    """Like the stock client, it dies of a round of more than 64 actions."""
    return f"""{CLIENT}say("VERSION:2.0.0")
for line in stream:
    assert all(sum(map(str.isalpha, one)) <= 64 for one in line.split(":")[3].split("/"))
    say(line.strip() + ":" + ({answer}))
"""


class Recorder(BasePokerPlayer):
    """Its moves depend only on what it is told, and are legal in both engines."""

    def __init__(self, seed):
        self.heard, self._rng = [], random.Random(seed)

    def receive_notification(self, message):
        self._hear(message)

    def respond_to_ask(self, message):
        self._hear(message)
        _, call, sizes = message["valid_actions"]
        luck, total = self._rng.random(), 2 * sizes["amount"]["min"]
        if luck < 0.2 and 0 < total < sizes["amount"]["max"]:
            return "raise", total
        return ("fold", 0) if luck > 0.9 else ("call", call["amount"])

    def _hear(self, message):
        self.heard.append(json.loads(json.dumps(message)))


def their_hand(seed, deck):
    dealer, players = Dealer(10, 2000), [Recorder(seed + seat) for seat in range(3)]
    dealer.uuid_list = [f"seat{seat:018}" for seat in (2, 1, 0)]
    for seat, player in enumerate(players):
        dealer.register_player(f"p{seat}", player)
    cards = [TheirCard.from_str(text[::-1].upper()).to_id() for text in deck[5:] + deck[:5]]
    dealer.table.deck, dealer.table.dealer_btn = Deck(cheat=True, cheat_card_ids=cards), 2
    dealer.start_game(1)
    return players


@pytest.mark.parametrize("seed", range(0, 90, 3))
def test_a_pypokerengine_player_hears_what_its_own_engine_would_say(seed):
    variant = load_variant("holdem", mode="cash", hands=1)
    engine = variant.start(3, sample_deal(3, seed), variant.new_tally(3))
    theirs = their_hand(seed, [str(DECK[code]) for code in engine.deck(0)])
    ours = [Recorder(seed + seat) for seat in range(3)]
    seats = [pypokerengine.adapted(lambda player=player: player)() for player in ours]
    while engine.actor >= 0:
        engine.apply(seats[engine.actor].bet(engine.view()))
    for seat in range(3):
        seats[seat].hand_ended(engine.summary_for(0, seat))
        assert ours[seat].heard[:-1] == theirs[seat].heard[:-1]
        mine, other = ours[seat].heard[-1], theirs[seat].heard[-1]
        assert mine["round_state"]["action_histories"] == other["round_state"]["action_histories"]
        assert mine["hand_info"] == other["hand_info"]


def played(*moves, **rules):
    variant = load_variant("holdem", mode="cash", hands=1, **rules)
    deck = [[DECK[code] for code in (0, 5, 10, 15, 20, 48, 49, 44, 45)]]
    engine = variant.start(2, sample_deal(2, 0, deck), variant.new_tally(2))
    for move in moves:
        engine.apply(variant.parse_move(move, engine.view()))
    return engine


def test_acpc_states_count_the_whole_hand():
    summary = played("raise 60", "call", "raise 100", "all in", "call").summary_for(0, 0)
    assert acpc._states(summary)[1:] == [
        "MATCHSTATE:0:0:r60:AcAd|",
        "MATCHSTATE:0:0:r60c/:AcAd|/2c3d4h",
        "MATCHSTATE:0:0:r60c/r160:AcAd|/2c3d4h",
        "MATCHSTATE:0:0:r60c/r160r2000:AcAd|/2c3d4h",
        "MATCHSTATE:0:0:r60c/r160r2000c//:AcAd|KcKd/2c3d4h/5s/7c",
    ]


def test_pokerbots_checks_down_after_an_all_in():
    summary = played("call", "check", "all in", "call", stack=400, blinds=[1, 2]).summary_for(0, 1)
    expected = "P0 HKc,Kd C K B2c,3d,4h R398 C B2c,3d,4h,5s K K B2c,3d,4h,5s,7c K K"
    assert " ".join(pokerbots._clauses(summary)) == expected


@pytest.fixture
def sources():
    Path("greedy.py").write_text(PLAYER)
    Path("mit").mkdir()
    Path("mit/commands.json").write_text(
        json.dumps({"build": [], "run": [sys.executable, "-S", "p.py"]})
    )
    Path("mit/p.py").write_text(mit_bot("'R1' if line.count(',') > 3 else legal"))
    Path("player.py").write_text(acpc_bot("'r1' if line.count('/') > 4 and '/:' in line else 'c'"))
    return {
        "greedy": ("pypokerengine:greedy.py", CASH),
        "mit": ("pokerbots:mit", MIT),
        "player": (f"player=acpc:{sys.executable} -S player.py {{game}}", CASH),
    }


@pytest.mark.parametrize("label", ["greedy", "mit", "player"])
def test_illegal_raises_are_corrected_and_counted_in_every_mode(sources, label, monkeypatch):
    monkeypatch.setattr(checking, "FIRST_PASS_DECISIONS", 0)  # Each game starts a process.
    source, rules = sources[label]
    plain = commune_json("run", "-s", source, "-s", "caller", *rules)
    assert (plain["faults"], list(plain["corrections"])) == ([], [label])
    isolated = commune_json("run", "-s", source, "-s", "caller", *rules, "--isolate")
    assert (isolated["digest"], isolated["corrections"]) == (plain["digest"], plain["corrections"])
    assert commune_json("resume", "-n", 4)["faults"] == []
    checked = CliRunner().invoke(main, ["check", source, *map(str, (*rules[:6], *rules[8:]))])
    assert (checked.exit_code, "PASS" in checked.stdout) == (0, True)


@pytest.mark.parametrize(
    ("label", "options", "reason"),
    [
        ("greedy", ("-v", "omaha"), "only Hold'em"),
        ("mit", ("-v", "holdem"), "--rule mode=cash --rule stack=400 --rule blinds=1/2"),
        ("mit", (*MIT[:4], *MIT[10:], "--rule", "hands=1001"), "--rule hands=1000"),
        ("mit", (*MIT, "-p", 3), "only heads-up"),
        ("player", ("-v", "holdem"), "mode=cash"),
    ],
)
def test_a_table_that_the_interface_cannot_express_is_refused(sources, label, options, reason):
    assert (
        reason in commune("run", "-s", sources[label][0], "-s", "odds", *options, status=2).stderr
    )


def test_a_bot_that_dies_is_blamed(sources):
    Path("mit/p.py").write_text("raise SystemExit(4)")
    (fault,) = commune_json("run", "-s", "pokerbots:mit", "-s", "caller", *MIT)["faults"]
    assert (fault["strategy"], "status 4" in fault["message"]) == ("mit", True)


@pytest.mark.parametrize("label", ["greedy", "mit", "player"])
def test_a_bot_whose_moves_are_mostly_corrections_is_at_fault(sources, label):
    Path("greedy.py").write_text(PLAYER.replace('!= "river"', "== 0"))
    Path("mit/p.py").write_text(mit_bot("'R1'"))
    Path("player.py").write_text(acpc_bot("'r1'"))
    source, rules = sources[label]
    (fault,) = commune_json("run", "-s", source, "-s", "caller", *rules)["faults"]
    assert (fault["strategy"], "had to be corrected" in fault["message"]) == (label, True)


@pytest.mark.parametrize(
    ("file", "text", "year"),
    [
        ("actions.py", "AssignAction = 0", "2021"),
        ("ActionType.java", "enum ActionType { BID_ACTION_TYPE }", "2024"),
        ("actions.h", "enum Type { FOLD, DISCARD };", "2026"),
    ],
)
def test_a_pokerbot_of_a_year_with_another_game_is_refused(sources, file, text, year):
    Path("mit", file).write_text(text)
    assert year in commune("run", "-s", "pokerbots:mit", "-s", "caller", *MIT, status=2).stderr


def test_a_pokerbot_that_makes_another_years_move_is_told_so(sources):
    Path("mit/p.py").write_text(mit_bot("'A5'"))
    (fault,) = commune_json("run", "-s", "pokerbots:mit", "-s", "caller", *MIT)["faults"]
    assert "2024's game" in fault["message"]


def test_a_pokerbot_of_2025_gets_a_bounty_that_is_never_hit(sources, monkeypatch):
    Path("mit/runner.py").write_text("bounties = []")
    monkeypatch.setenv("HEARD", str(Path("heard").resolve()))
    assert commune_json("run", "-s", "pokerbots:mit", "-s", "caller", *MIT)["faults"] == []
    heard = Path("heard").read_text()
    assert len(re.findall(r" H..,.. G[2-9TJQKA]\b", heard)) == 12
    assert len(re.findall(r" D(?:0 Y00|-\d+ Y#0|[1-9]\d* Y0#)\n", heard)) == 12


@pytest.mark.parametrize("options", [(), ("--time-bank", 1000), ("--time-bank", 1000, "--isolate")])
def test_a_pokerbot_starts_off_the_clock_and_is_told_when_to_quit(sources, options):
    heard = Path("heard").resolve()
    start = f"os.environ['HEARD'] = {str(heard)!r}; time.sleep(0.2)"
    Path("mit/p.py").write_text(mit_bot(before=start))
    result = commune_json("run", "-s", "pokerbots:mit", "-s", "caller", *MIT, *options)
    lines = heard.read_text().splitlines()
    assert (result["faults"], lines.count("Q"), lines[-1]) == ([], 2, "Q")
    assert not any(" G" in line for line in lines)
    assert float(lines[0].split()[0][1:]) > (999.8 if options else 29.9)


def test_a_build_that_times_out_names_the_option(sources):
    build = [sys.executable, "-c", "import time; time.sleep(60)"]
    Path("mit/commands.json").write_text(json.dumps({"build": build, "run": ["none"]}))
    run = ("run", "-s", "pokerbots:mit", "-s", "caller", *MIT, "--load-timeout", 1)
    assert "--load-timeout" in commune(*run, status=2).stderr


def test_an_acpc_client_is_not_told_of_a_round_that_it_cannot_hold(sources):
    raiser = write_bot(
        Path("raiser.py"),
        "def bet(self, view):\n    from commune.core import CALL, raise_to\n"
        "    return raise_to(view.min_raise_to) if view.min_raise_to else CALL",
    )
    Path("player.py").write_text(acpc_bot("'c'"))
    field = ("-s", sources["player"][0], "-s", f"a={raiser}", "-s", f"b={raiser}")
    result = commune_json("run", *field, *CASH[:4], *CASH[6:], "--rule", "hands=1", "-p", 3)
    assert (result["faults"], list(result["corrections"])) == ([], ["player"])


def ppe_bot(path, *body):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = "\n        ".join(body)
    path.write_text(f"""from pypokerengine.players import BasePokerPlayer
class Bot(BasePokerPlayer):
    def receive_notification(self, message):
        pass
    def declare_action(self, valid_actions, hole_card, round_state):
        {lines}
""")
    return f"pypokerengine:{path}"


CALLS = 'return "call", valid_actions[1]["amount"]'


@pytest.mark.parametrize("options", [(), ("--isolate",)])
def test_a_fold_with_nothing_to_call_gives_up_the_pot(options):
    folder = ppe_bot(Path("folder.py"), 'return "fold", 0')
    result = commune_json("run", "-s", folder, "-s", "caller", *CASH, "--record", *options)
    assert (result["faults"], result["corrections"]) == ([], {})
    hands = commune_json("replay", 1)["hands"]
    nets = [seat["net"] for hand in hands for seat in hand["seats"] if seat["strategy"] == "folder"]
    assert sorted(nets) == [-20, -20, -20, -10, -10, -10]
    commune("export", "--out", "h.phhs")
    assert commune_json("audit", "h.phhs")["matched"] == 12


@pytest.mark.parametrize("options", [(), ("--isolate",)])
def test_its_own_seat_has_its_label_and_a_rivals_has_none(options):
    names = 'names = {one["uuid"] == self.uuid: one["name"] for one in round_state["seats"]}'
    bot = ppe_bot(
        Path("b.py"), names, 'assert names[True] == "p0" != names[False] != "odds"', CALLS
    )
    assert commune_json("run", "-s", f"p0={bot}", "-s", "odds", *CASH, *options)["faults"] == []


def test_the_blind_structure_is_the_one_that_is_played():
    variant = load_variant("holdem", ante=1, growth=2, level_hands=5, max_hands=12)
    player = Recorder(0)
    view = variant.start(2, sample_deal(2), variant.new_tally(2)).view()
    pypokerengine.adapted(lambda: player)().bet(view)
    assert player.heard[0]["game_information"]["rule"]["blind_structure"] == {
        "6": {"ante": 2, "small_blind": 20},
        "11": {"ante": 4, "small_blind": 40},
    }


def test_two_bots_each_import_their_own_package_from_their_root():
    field = []
    for name in ("ann", "bob"):
        own = 'import importlib; own = importlib.import_module("shared.settings").NAME'
        field += [
            "-s",
            f"{name}=" + ppe_bot(Path(name, "players/b.py"), own, f"assert own == {name!r}", CALLS),
        ]
        Path(name, "shared").mkdir()
        Path(name, "shared/settings.py").write_text(f"NAME = {name!r}")
        Path(name, "pyproject.toml").touch()
    assert commune_json("run", *field, *CASH)["faults"] == []


@pytest.mark.parametrize("answer", ["'call'", "None", "'check', 0", "'raise', 'max'"])
def test_an_answer_that_is_no_action_and_amount_is_told_what_to_return(answer):
    bot = ppe_bot(Path("b.py"), f"return {answer}")
    (fault,) = commune_json("run", "-s", bot, "-s", "caller", *CASH)["faults"]
    assert "must return (action, amount)" in fault["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_a_pokerbot_is_built_and_played_in_the_sandbox(sources):
    Path("mit/p.py").unlink()
    Path("mit/source.txt").write_text(mit_bot().replace("127.0.0.1", "localhost"))
    commands = {"build": ["cp", "source.txt", "p.py"], "run": [sys.executable, "-S", "p.py"]}
    Path("mit/commands.json").write_text(json.dumps(commands))
    result = commune_json("run", "-s", "pokerbots:mit", "-s", "caller", *MIT, "--sandbox")
    assert (result["faults"], result["corrections"], Path("mit/p.py").exists()) == ([], {}, False)
