import random
from collections import Counter
from itertools import combinations

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from commune.core import CALL, InputError, load_variant, make_view, parse_cards, run
from commune.core.arena.bots.sources.names import bundled
from commune.core.arena.results.recipe import recipe_for
from commune.core.arena.runfile.reader import open_run
from commune.core.cards.card import DECK
from commune.core.cards.deal import sample_deal
from commune.core.cards.naming import high_category
from commune.core.cards.ranking import card_bit
from commune.core.poker.phh.export import export_hands, phh_text
from commune.core.poker.rules.best_hand import best_hand
from commune.core.poker.rules.judge import Judge
from tests.cli.running import commune, commune_json
from tests.core.cards.values import as_reference_high, as_reference_low
from tests.core.game.moves import any_move
from tests.libraries import pokerkit
from tests.reference import ranking

COUNTS = {
    (1, ()): [1302540, 1268088, 123552, 137280, 20532, 7804, 6552, 3120, 204, 13],
    (2, ()): [1302540, 1437936, 123552, 232968, 34704, 11388, 9360, 9360, 624, 78],
    (0, ("2",)): [799680, 1225008, 95040, 355080, 62232, 14472, 12672, 31552, 2552, 672],
}
OPTIONS = [
    ("holdem", {"jokers": 2, "wild_ranks": "2,J"}),
    ("omaha-hi-lo", {"jokers": 1}),
    ("lamebrain-pete", {"jokers": 2, "wild_ranks": ["2"]}),
    ("holdem", {"stacks": [300, 2000, 45], "straddle": True}),
    ("holdem", {"rotation": "holdem,iron-cross-hi-lo,short-deck", "hands_each": 2}),
    (
        "liars-cards",
        {"wild_ranks": "9,K,3", "jokers": 2, "ladder": "high,pair,flush,straight,trips"},
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("jokers", "wild_ranks"), COUNTS)
def test_every_five_cards_make_the_known_counts(jokers, wild_ranks):
    variant = load_variant("holdem", jokers=jokers, wild_ranks=wild_ranks)
    hands = map(sum, combinations(map(card_bit, variant.codes), 5))
    counts = Counter(map(high_category, map(Judge(variant).high, hands)))
    assert [counts[category] for category in sorted(counts)] == COUNTS[jokers, wild_ranks]


@settings(max_examples=60)
@given(st.permutations(DECK[:12] + DECK[36:]), st.sampled_from([2, 3, 4]), st.data())
def test_wilds_and_at_most_two_make_what_a_full_search_finds(cards, size, data):
    combine = data.draw(st.sampled_from(["any", "at-most-two", "two-and-three"]))
    rules = {"hole": size, "combine": combine, "split": "low", "jokers": 2, "wild_ranks": ["2"]}
    hole, board = cards[:size], cards[size : size + 5]
    taken = {"any": range(6), "at-most-two": range(3), "two-and-three": [2]}[combine]
    hands = [
        ["Joker" if card.is_joker or card.rank == 2 else str(card) for card in own + shared]
        for count in taken
        for own in combinations(hole, count)
        for shared in combinations(board, 5 - count)
    ]
    best = best_hand(load_variant("holdem", **rules), hole, board)
    assert as_reference_high(best.value) == max(map(ranking.high_of, hands))
    assert as_reference_low(best.low_value) == min(map(ranking.low_of, hands))
    assert len(set(best.cards)) == 5
    if not any(card.is_joker for card in board):  # Or else the two may trade places.
        assert sum(card.is_joker or card in hole for card in best.cards) in taken


@settings(max_examples=300)
@given(st.permutations(DECK[16:52]))
def test_short_deck_hands_compare_as_in_pokerkit(cards):
    holes, board, variant = (cards[:2], cards[2:4]), cards[4:9], load_variant("short-deck")
    ours = [best_hand(variant, hole, board) for hole in holes]
    texts = ["".join(map(str, [*hole, *board])) for hole in holes]
    theirs = list(map(pokerkit.ShortDeckHoldemHand.from_game, texts))
    assert (ours[0].value > ours[1].value) == (theirs[0] > theirs[1])
    assert (ours[0].value == ours[1].value) == (theirs[0] == theirs[1])
    assert len(set(ours[0].cards)) == 5


def test_the_short_deck_has_its_own_order():
    def best(text):
        cards = parse_cards(text)
        return best_hand(load_variant("short-deck"), cards[:2], cards[2:])

    hands = list(
        map(best, ["As Ad Ah Kc Qd", "As 6d 7h 8c 9d", "As Ad Ah Kc Kd", "6s 7s 8s 9s Js"])
    )
    assert sorted(hands, key=lambda hand: hand.value) == hands
    assert [hand.name for hand in hands[1::2]] == ["nine-high straight", "jack-high flush"]


@pytest.mark.parametrize("seed", range(25))
def test_uneven_stacks_and_a_straddle_play_as_in_pokerkit(seed):
    stacks, rng = [900, 2000, 300, 1400], random.Random(seed)
    variant = load_variant("holdem", stacks=stacks, straddle=True, mode="cash", hands=1)
    engine = variant.start(4, sample_deal(4, seed), variant.new_tally(4))
    automatic = [
        one for one in pokerkit.Automation if "DEALING" not in one.name and "BURN" not in one.name
    ]
    peer = pokerkit.NoLimitTexasHoldem.create_state(
        automatic, True, 0, (10, 20, 40), 20, stacks, 4, mode=pokerkit.Mode.TOURNAMENT
    )
    deck = [str(DECK[code]) for code in engine.deck(0)]
    for seat in range(4):
        peer.deal_hole("".join(deck[5 + 2 * seat :][:2]), seat)
    assert (engine.actor, engine.view().min_raise_to) == (3, 80)
    while engine.actor >= 0:
        view = engine.view()
        assert (peer.actor_index, peer.checking_or_calling_amount) == (view.seat, view.to_call)
        engine.apply(move := any_move(view, rng))
        if hasattr(move, "total"):
            peer.complete_bet_or_raise_to(move.total)
        else:
            peer.check_or_call() if move is CALL or not view.to_call else peer.fold()
        while peer.can_burn_card("??"):
            peer.burn_card("??")
            shown = len(peer.board_cards)
            peer.deal_board("".join(deck[shown : max(3, shown + 1)]))
    assert [engine.chips(seat) for seat in range(4)] == peer.payoffs


def test_short_deck_hands_are_exported_and_audited(tmp_path):
    variant, rng = load_variant("short-deck", mode="cash", hands=30), random.Random(0)
    engine = variant.start(3, sample_deal(3), variant.new_tally(3))
    while engine.actor >= 0:
        engine.apply(any_move(engine.view(), rng))
    tables = export_hands(engine, "abc").tables
    (tmp_path / "hands.phhs").write_text(phh_text(tables))
    assert commune_json("audit", "hands.phhs")["matched"] == len(tables) > 20


def test_a_mixed_game_changes_after_each_round_of_the_button():
    variant = load_variant(
        "holdem", rotation=["holdem", "cincinnati", "omaha"], mode="cash", hands=12
    )
    engine, seen = variant.start(3, sample_deal(3), variant.new_tally(3)), {}
    while engine.actor >= 0:
        view = seen[engine.hands] = engine.view()
        engine.apply(CALL)
    names = [view.rules.name for view in seen.values()]
    assert names == [name for name in ("holdem", "cincinnati", "omaha", "holdem") for _ in range(3)]
    assert [view.button for view in seen.values()] == [2, 0, 1] * 4
    assert (seen[3].stakes.ante, seen[3].stakes.max_bet, len(seen[3].hand)) == (10, 50, 5)
    assert [len(one.hand) for one in view.earlier_hands[::3]] == [2, 5, 4, 2]
    assert variant.view_from_json(seen[7].to_json(), ()).rules is seen[7].rules
    assert variant.most_players == 9


def test_a_mixed_games_stakes_follow_the_mean_stack():
    tables = [{"stack": 4000}, {"stacks": [4000, 4000]}, {"stacks": [1000, 7000]}]
    assert [load_variant("dealers-choice", **one).games[0].ante for one in tables] == [20] * 3


def test_a_mixed_game_has_no_option_that_its_games_would_ignore(tmp_path):
    (tmp_path / "mix.toml").write_text('game = "poker"\nrotation = ["holdem", "omaha"]\n')
    (tmp_path / "dear.toml").write_text('extends = "mix.toml"\nBlinds = [25, 50]\n')
    assert "blinds" not in commune_json("rules", "mix.toml")["rules"]
    assert "blinds would have no effect" in commune("rules", "dear.toml", status=2).stderr
    words = ("run", "-v", "mix.toml", "-s", "odds", "-s", "rock", "-n", 2, "--rule", "max_hands=9")
    assert commune_json(*words)["faults"] == []
    for change in (("--rule", "ante=5"), ("--sweep", "ante=2,20")):
        assert "keeps its own cards" in commune(*words, *change, status=2).stderr


@pytest.mark.parametrize("rules", [{"rotation": ["utah", "omaha"]}, {"stacks": [100, 300]}])
def test_a_reports_recipe_plays_a_house_game_again(tmp_path, rules):
    variant = evolve(load_variant("padre", max_hands=9, **rules), name="ours")
    first = run(variants=[variant], strategies=["odds", "rock"], games=2, jobs=1, out="first.db")
    with open_run(tmp_path / "first.db") as stored:
        recipe = recipe_for(stored.plan, "0")
    for name, text in recipe.files.items():
        (tmp_path / name).write_text(text)
    assert commune_json(*recipe.command.split()[1:])["digest"] == first.digest


@pytest.mark.parametrize(("name", "rules"), [("house", {}), *OPTIONS])
def test_every_bundled_strategy_plays_it(name, rules):
    rules = rules | ({} if name == "liars-cards" else {"max_hands": 8})
    result = run(
        variants=[name], rules=rules, strategies=list(bundled()), players=3, games=12, jobs=1
    )
    assert result.faults == ()
    assert all(row.games for row in result.leaderboard)


@pytest.mark.parametrize(("name", "rules"), OPTIONS)
def test_it_is_the_same_when_isolated_and_can_be_searched(name, rules):
    variant = load_variant(name, **rules, **({} if name == "liars-cards" else {"max_hands": 8}))
    options = {
        "variants": [variant],
        "strategies": ["shark", "odds", "random"],
        "games": 3,
        "jobs": 1,
    }
    assert run(**options).digest == run(**options, isolate=True).digest
    engine, rng = variant.start(3, sample_deal(3), variant.new_tally(3)), random.Random(0)
    while engine.actor >= 0:
        view = engine.view()
        state = variant.view_from_json(view.to_json(), view.earlier_hands).sample_state(rng)
        assert state.view().to_json() == view.to_json()
        assert sum(state.play_out(rng)) == (-1 if name == "liars-cards" else 0)
        engine.apply(any_move(view, rng))


def test_a_ladder_has_its_own_order_and_no_bid_names_a_wild_rank():
    variant = load_variant(OPTIONS[-1][0], **OPTIONS[-1][1])
    kinds = list(dict.fromkeys(str(bid.category) for bid in variant.bids))
    assert kinds == ["high", "pair", "flush", "straight", "trips"]
    assert not {rank for bid in variant.bids for rank in bid.ranks} & {3, 9, 13}
    held, bid = parse_cards("9s 9d Kh Kd 3c 3d 3h 3s Joker"), variant.parse_bid("trips A")
    assert variant.odds(bid, held, 0) == 1
    rest = [card for card in variant.deck if card not in held[:1]]
    true = sum(variant.is_true(bid, [held[0], *pair]) for pair in combinations(rest, 2))
    assert variant.odds(bid, held[:1], 2) == pytest.approx(true / 1378) == pytest.approx(136 / 1378)


def test_jokers_in_a_job_with_a_bluffing_game_are_for_that_game_alone():
    def hands(**options):
        return run(strategies=["odds", "honest"], games=6, jobs=1, **options).variants["holdem"]

    plain, rules = hands(variants=["holdem"]), {"jokers": 2}
    assert hands(variants=["holdem", "commune"], rules=rules).stats == plain.stats
    assert hands(variants=["holdem"], rules=rules).stats != plain.stats


def test_two_jokers_that_are_written_apart_are_two_cards():
    options = (
        "--rule",
        "jokers=2",
        "--hand",
        "Joker As",
        "--hand",
        "Kd Kh",
        "--board",
        "Joker Ad Ah",
    )
    assert commune_json("equity", *options)["high"] == "five aces"
    view = make_view(load_variant("holdem", jokers=2), "Joker As", board="Joker Ad Ah")
    assert (view.best_hand.name, view.equity() > 0.99) == ("five aces", True)
    assert view.sample_state(random.Random(0)).play_out(random.Random(0)) is not None


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"deck": "short", "jokers": 1}, "no wild"),
        ({"deck": "short", "split": "low"}, "high only"),
        ({"straddle": True, "limit": "fixed"}, "straddle"),
        ({"stacks": [100]}, "number of stacks"),
        ({"rotation": ["commune"]}, "not a single game of poker"),
        ({"hands_each": 3}, "rotation"),
        ({"rotation": ["omaha", "utah"], "jokers": 1}, "jokers would have no effect"),
        ({"stacks": [100, 200], "stack": 50}, "stack would have no effect"),
        ({"wild_ranks": ["Z"]}, "rank"),
    ],
)
def test_rules_that_cannot_work_are_refused(rules, reason):
    with pytest.raises(InputError, match=reason):
        load_variant("holdem", **rules)


def test_tools_work_or_say_why_not():
    commune("run", "-v", "house", "-s", "odds", "-s", "rock", "-n", 4, "--rule", "max_hands=9")
    assert "odds in dealers-choice (" in commune("leaks", "odds", "--budget", 0).stdout
    for command in (("export", "--per", "decision"), ("report", "--html", "r.html"), ("replay", 1)):
        assert commune(*command).stdout
    assert commune_json("check", "odds", "-v", "house")["verdict"] == "pass"
    asked = ("equity", "-v", "dealers-choice", "--hand", "As Kd")
    assert "by name or file: cincinnati" in commune(*asked, status=2).stderr
    with_jokers = ("run", "-v", "holdem", "--rule", "jokers=1", "-s", "odds", "--adjust-luck")
    assert commune(*with_jokers, "-n", 4, "--rule", "max_hands=4").stdout
    assert "no 2s" in commune("equity", "-v", "short-deck", "--hand", "2s As", status=2).stderr
