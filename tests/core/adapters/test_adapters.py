import json
import random
import sys
from pathlib import Path

import pytest
from pypokerengine.engine.card import Card as TheirCard
from pypokerengine.engine.dealer import Dealer
from pypokerengine.engine.deck import Deck
from pypokerengine.players import BasePokerPlayer

from commune.core import load_variant
from commune.core.adapters import acpc, pokerbots, pypokerengine
from commune.core.cards.card import DECK
from commune.core.cards.deal import sample_deal
from tests.cli.running import commune, commune_json

CASH = ("-v", "holdem", "--rule", "mode=cash", "--rule", "hands=6", "-n", 2, "-j", 1)
MIT = (*CASH, "--rule", "stack=400", "--rule", "blinds=1/2")
PLAYER = """from pypokerengine.players import BasePokerPlayer
class Greedy(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        is_early = round_state["street"] == "preflop"
        return ("call", valid_actions[1]["amount"]) if is_early else ("raise", 1)
    def receive_notification(self, message):
        pass
"""
CLIENT = """import socket, sys
link = socket.create_connection(("127.0.0.1", int(sys.argv[-1])))
stream = link.makefile()
def say(text):
    link.sendall(text.encode() + bytes([10]))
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
        return ("fold", 0) if luck > 0.9 and call["amount"] > 20 else ("call", call["amount"])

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
    Path("mit/commands.json").write_text(json.dumps({"build": [], "run": [sys.executable, "p.py"]}))
    Path("mit/p.py").write_text(f"{CLIENT}for line in stream: say('R1')\n")
    Path("player.py").write_text(
        f"{CLIENT}say('VERSION:2.0.0')\nfor line in stream: say(line.strip() + ':r1')\n"
    )
    return {
        "greedy": ("pypokerengine:greedy.py", CASH),
        "mit": ("pokerbots:mit", MIT),
        "player": (f"player=acpc:{sys.executable} player.py {{game}}", CASH),
    }


@pytest.mark.parametrize("label", ["greedy", "mit", "player"])
def test_illegal_raises_are_corrected_and_counted_in_every_mode(sources, label):
    source, rules = sources[label]
    plain = commune_json("run", "-s", source, "-s", "caller", *rules)
    assert (plain["faults"], list(plain["corrections"])) == ([], [label])
    isolated = commune_json("run", "-s", source, "-s", "caller", *rules, "--isolate")
    assert (isolated["digest"], isolated["corrections"]) == (plain["digest"], plain["corrections"])
    assert commune_json("resume", "-n", 4)["faults"] == []
    assert commune_json("check", source, *rules[:6], *rules[10:])["verdict"] == "pass"
    commune("league", "new", "l.db", *rules[:6], *rules[10:], "-s", source, "-s", "caller")
    assert commune_json("league", "play", "l.db", "-n", 2)["faults"] == []


@pytest.mark.parametrize(
    ("label", "options", "reason"),
    [
        ("greedy", ("-v", "omaha"), "only Hold'em"),
        ("mit", ("-v", "holdem"), "--rule mode=cash --rule stack=400 --rule blinds=1/2"),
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
