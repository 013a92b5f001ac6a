import gc
import json
import random
from types import FunctionType, ModuleType

import pytest

from commune.core.bluff import ACCEPT, CHALLENGE, Discard, discard
from commune.core.cards.card import parse_cards
from commune.core.cards.deal import Deal, sample_deal
from commune.core.game.engine import GAME_OVER, Engine, IllegalMove
from commune.core.variants import load_variant
from tests.core.bluff.settings import every_setting, texts
from tests.reference import referee


def start(variant, seats, seed=0, stacked=()):
    return variant.start(seats, sample_deal(seats, seed, stacked), variant.new_tally(seats))


def views_of_a_game(variant, seats, seed):
    engine, rng = start(variant, seats, seed), random.Random(seed)
    while engine.actor != GAME_OVER:
        view = engine.view()
        yield view
        moves = view.legal_moves
        engine.apply(rng.choice(moves[:40] if rng.random() < 0.4 else moves))


def play_hand(engine, rng, choose):
    """Plays one hand, and returns its moves as the referee takes them."""
    moves, number = [], engine.hands
    while engine.hands == number:
        if rng.random() < 0.005:
            engine.forfeit(engine.actor)
            return [*moves, "forfeit"]
        view = engine.view()
        move = choose(view)
        engine.apply(move)
        if isinstance(move, Discard):
            drawn = texts(engine.view().hand)
            for card in referee.without(texts(view.hand), texts(move.cards)):
                drawn.remove(card)
            moves.append(referee.Swap(texts(move.cards), drawn))
        else:
            moves.append(str(move))
    return moves


@every_setting
def test_random_games_with_forfeits_agree_with_the_referee(variant, reference, rules):
    rng, is_menteur = random.Random(4), variant.name == "menteur"
    for seed in range(18):
        seats = 2 + seed % (variant.most_players - 1)
        engine = start(variant, seats, seed)
        judge = (referee.MenteurReferee if is_menteur else referee.PoolReferee)(rules, seats)
        while not judge.over:
            assert engine.actor == judge.opener
            hands = [list(seat.cards) for seat in engine.scene().seats]
            cards = hands[engine.actor] if is_menteur else hands
            moves = play_hand(engine, rng, lambda view: rng.choice(view.legal_moves))
            assert judge.play_hand(cards, moves) == engine.summary(engine.hands - 1).loser
            assert [seat for seat in range(seats) if engine.is_in(seat)] == judge.seats_in
        assert engine.actor == GAME_OVER
        assert [engine.place(seat) for seat in range(seats)] == judge.places


def test_a_long_menteur_hand_reshuffles_the_earlier_discards():
    engine = start(load_variant("menteur", kickers=False), 3)
    hand, never = texts(engine.view().hand), random.Random()
    never.random = lambda: 1
    moves = play_hand(engine, never, lambda view: view.legal_moves[-(view.decision == "draw")])
    judge = referee.MenteurReferee(referee.menteur.MenteurRules(kickers=False), 3)
    assert moves[-2:] == ["five A", "challenge"]
    assert judge.play_hand(hand, moves) == engine.summary(0).loser


@every_setting
def test_kept_views_are_unchanged_and_round_trip(variant, reference, rules):
    for view, data in [(view, view.to_json()) for view in views_of_a_game(variant, 3, 5)][::3]:
        summaries = [json.loads(json.dumps(hand.to_json())) for hand in view.earlier_hands]
        earlier = [variant.summary_from_json(summary) for summary in summaries]
        copy = variant.view_from_json(json.loads(json.dumps(data)), earlier)
        assert view.to_json() == copy.to_json() == data
        assert (str(copy), copy.earlier_hands) == (str(view), view.earlier_hands)
        assert variant.hint(copy) == variant.hint(view)
        move = view.legal_moves[-1]
        assert variant.parse_move(str(move), copy) == move
        assert move in copy.legal_moves
        with pytest.raises(AttributeError):
            view.seat = 1


@every_setting
def test_likeliest_raises_are_the_head_of_all_the_odds(variant, reference, rules):
    for view in list(views_of_a_game(variant, 4, 6))[::4]:
        odds = dict(zip(view.legal_bids, view.legal_odds(), strict=True))
        ranked = sorted(odds, key=odds.get, reverse=True)
        for count in (0, 1, 5, 20):
            assert view.likeliest_raises(count) == ranked[:count]
        assert all(view.odds(bid) == odds[bid] for bid in ranked[:3])


@every_setting
def test_anything_but_a_legal_move_is_refused_and_changes_nothing(variant, reference, rules):
    engine, rng = start(variant, 2), random.Random(7)
    foreign = load_variant("commune", twos_wild=False).bids[-1]
    while engine.actor != GAME_OVER:
        view = engine.view()
        tries = [None, "pair 5", foreign, view.last_bid, CHALLENGE, ACCEPT, discard("AsKsQsJsTs")]
        for move in [move for move in tries if move not in view.legal_moves]:
            with pytest.raises(IllegalMove):
                engine.apply(move)
        assert engine.view().to_json() == view.to_json()
        assert engine.passive_move() in view.legal_moves
        engine.apply(rng.choice(view.legal_moves))
    with pytest.raises(IllegalMove):
        engine.apply(CHALLENGE)


def reachable(view):
    found, queue = {}, [view]
    while queue:
        item = queue.pop()
        if id(item) not in found and not isinstance(item, type | ModuleType | FunctionType):
            found[id(item)] = item
            queue += gc.get_referents(item)
            if item is view:
                queue += [getattr(item, name) for name in dir(item) if not name.startswith("__")]
    return found.values()


@pytest.mark.parametrize("name", ["commune", "liars-five-first", "menteur"])
def test_hidden_cards_neither_change_a_view_nor_can_be_reached(name):
    variant, seen = load_variant(name), set()
    for seed in range(4):
        stacked = [] if name == "menteur" else variant.stack_deck(3, 1, "Ks", "")
        if name == "liars-five-first":
            stacked = variant.stack_deck(3, 1, "Ks 9d 4c 4d 2h", "")
        engine = start(variant, 3, seed, [stacked])
        engine.apply(variant.parse_bid("pair K"))
        view = engine.view()
        seen.add(repr((view.to_json(), view.odds("pair K"), view.unseen_cards, engine.scene(1))))
    assert len(seen) == 1
    assert not [item for item in reachable(view) if isinstance(item, Engine | Deal)]


def test_draw_odds_and_choices_with_two_jokers():
    menteur = load_variant("menteur")
    engine = start(menteur, 2, stacked=[parse_cards("Ks Kd 4c Joker Joker")])
    engine.apply(menteur.parse_bid("quads K A"))
    engine.apply(ACCEPT)
    view = engine.view()
    assert len(set(view.legal_moves)) == len(view.legal_moves) == 8 * 3 - 1
    assert view.odds_after(discard("4c"), "five K") == view.raise_odds(discard("4c")) == 2 / 49


def test_statistics_count_what_was_played():
    variant = load_variant("liars-cards", max_cards=1)
    tally = variant.new_tally(2)
    engine = variant.start(2, sample_deal(2, stacked=[parse_cards("Ks 4d")]), tally)
    for move in ("high K", "pair 9", "challenge"):
        engine.apply(variant.parse_move(move, engine.view()))
    rows = [dict(zip(variant.seat_counters, tally.row(seat), strict=True)) for seat in (0, 1)]
    assert [variant.seat_statistics(row) for row in rows] == [
        {"bluff_rate": 0, "challenge_rate": 1, "challenge_accuracy": 1},
        {"bluff_rate": 1, "challenge_rate": 0, "challenge_accuracy": None},
    ]
    assert variant.table_statistics(
        dict(zip(variant.table_counters, tally.table(), strict=True))
    ) == {
        "opener_loss_rate": 0,
        "opener_advantage": 0.5,
        "challenged_true_rate": 0,
        "challenged": {"pair": {"share": 1, "true_rate": 0}},
    }
