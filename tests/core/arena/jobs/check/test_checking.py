import functools
import os
import random
import time
from pathlib import Path

import pytest

from commune.core import CALL, CHALLENGE, InputError, Strategy, raise_to
from commune.core.arena.bots.sources.names import bundled
from commune.core.arena.jobs.check import checking
from commune.core.arena.jobs.check.checking import check
from commune.core.variants import built_in_variants
from tests.cli.running import write_bot


def examine(strategy, variants="commune", **options):
    (examined,) = check([strategy], variants=variants, jobs=1, **options).strategies
    return examined


def bidder(doubts, **more):
    """Makes the lowest raise, unless `doubts(view)` says to challenge."""

    def bid(self, view):
        return CHALLENGE if doubts(view) and view.last_bid else view.min_bid or CHALLENGE

    return type("Bot", (Strategy,), {"bid": bid, **more})


def kinds(examined):
    return [problem.kind for problem in examined.problems]


@pytest.fixture
def few_decisions(monkeypatch):
    """The usual number is for finding a strategy that learns slowly."""
    monkeypatch.setattr(checking, "FIRST_PASS_DECISIONS", 300)


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_strategy_has_no_problems(name, few_decisions):
    assert not examine(name, ["commune", "menteur", "good-vs-evil"], slow=10).problems


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled())
def test_a_bundled_strategy_has_no_problems_in_any_variant(name):
    assert not examine(name, None, slow=10).problems


@pytest.mark.parametrize("name", ["caller", "rock"])
def test_every_variant_is_tried_at_both_ends_and_in_its_awkward_spots(name, monkeypatch):
    monkeypatch.setattr(checking, "FIRST_PASS_SECONDS", 0)  # Even for the slowest strategy.
    examined = examine(name, None)
    assert "cut short" in examined.notices[0]
    for variant in built_in_variants():
        covered = examined.variants[variant.name]
        assert covered.players == (2, variant.most_players)
        assert ("top bid" if variant.family == "bluff" else "short all-in") in covered.spots
    for variant in ("good-vs-evil", "use-and-lose"):
        assert "no live cards" in examined.variants[variant].spots


def test_a_pure_cache_the_global_generator_and_state_on_self_are_no_problem():
    is_long = functools.cache(lambda text: len(text) > 8)

    class Learner(Strategy):
        hands = 0

        def bid(self, view):
            doubts = is_long(str(view.last_bid)) or random.random() < self.hands / 20
            return CHALLENGE if doubts and view.last_bid else view.min_bid or CHALLENGE

        def hand_ended(self, summary):
            self.hands += 1

    assert not examine(Learner).problems


def test_a_strategy_that_forgets_the_top_bid_is_caught_in_every_variant_once():
    class Climber(Strategy):
        def bid(self, view):
            return CHALLENGE if view.min_bid and len(view.history) > 1 else view.min_bid

    (problem,) = examine(Climber, None).problems
    assert (problem.kind, problem.method, len(problem.variants)) == ("illegal move", "bid", 4)
    assert "top bid" in problem.spots and "five A" in problem.saw


def test_a_raise_that_ignores_a_short_stack_is_caught():
    class Doubler(Strategy):
        def bet(self, view):
            may_raise = view.min_raise_to and max(view.bets) == view.stakes.big_blind
            return raise_to(2 * view.stakes.big_blind) if may_raise else CALL

    (problem,) = examine(Doubler, "holdem").problems
    assert (problem.kind, problem.spots) == ("illegal move", ("short all-in",))


def test_an_exception_with_no_live_cards_is_caught():
    class Counter(Strategy):
        def bet(self, view):
            max(set(view.hand) - set(view.dead_cards[view.seat]))
            return CALL

    (problem,) = examine(Counter, "use-and-lose").problems
    assert "no live cards" in problem.spots and "max(set(view.hand)" in problem.traceback


@pytest.mark.parametrize(
    ("strategy", "kind"),
    [
        (bidder(lambda view: len(view.lives) == 10 and 1 / 0), "exception"),
        (bidder(bool, hand_ended=lambda self, summary: 1 / 0), "exception"),
        (bidder(bool, __init__=lambda self: 1 / 0), "exception"),
        (bidder(lambda view: input()), "input"),
        (bidder(lambda view: view.min_bid is None and os._exit(1)), "crash"),
        (bidder(lambda view: random.Random().random() < 0.2), "unseeded randomness"),
        (
            bidder(
                bool,
                __init__=lambda self: random.seed(),
                bid=lambda self, view: random.choice(view.legal_moves),
            ),
            "unseeded randomness",
        ),
    ],
)
def test_each_kind_of_problem_is_named(strategy, kind, few_decisions):
    assert kinds(examine(strategy)) == [kind]


def test_a_hang_or_a_slow_decision_ends_the_check_of_that_method():
    hung = examine(bidder(lambda view: time.sleep(60)), None, move_timeout=0.3)
    slow = examine(bidder(lambda view: time.sleep(0.06)), None, slow=0.05)
    assert (kinds(hung), kinds(slow)) == (["timeout"], ["slow"])
    assert len(hung.skipped) == len(slow.skipped) == 3


def test_a_table_that_is_built_once_is_not_slow():
    build = functools.cache(lambda: time.sleep(0.6))
    assert not examine(bidder(lambda view: build()), slow=0.5).problems


def test_remembering_the_cards_of_another_seat_is_carried_state():
    seen = {}

    def peeks(view):
        seen[view.hand_number, view.seat] = view.hand
        known = [*view.hand, *seen.get((view.hand_number, 1 - view.seat), ())]
        return view.last_bid and not view.rules.is_true(view.last_bid, set(known))

    assert kinds(examine(bidder(peeks))) == ["carried state"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("warm_up", [0, 200])
def test_a_model_of_the_opponent_that_outlives_a_game_is_carried_state(seed, warm_up):
    folded = [False]

    class Learner(Strategy):
        def bet(self, view):
            is_ready = len(folded) > warm_up and view.min_raise_to and not view.to_call
            bluffs = is_ready and self.rng.random() < sum(folded) / len(folded)
            return raise_to(view.min_raise_to) if bluffs else CALL

        def hand_ended(self, summary):
            folded.append(any(one.kind == "fold" for one in summary.history))

    assert kinds(examine(Learner, "holdem", players=2, seed=seed)) == ["carried state"]


def test_a_seeded_generator_that_outlives_a_game_is_carried_state():
    shared = random.Random(1)
    assert kinds(examine(bidder(lambda view: shared.random() < 0.2))) == ["carried state"]


def test_going_by_the_order_of_a_set_is_unseeded_randomness():
    body = """
    def bid(self, view):
        return view.rules.parse_move({str(move) for move in view.legal_moves}.pop(), view)
    """
    assert kinds(examine(write_bot(Path("bot.py"), body))) == ["unseeded randomness"]


def test_half_of_a_game_is_noticed_and_a_variant_it_cannot_play_is_refused():
    strategy = bidder(bool, respond=lambda self, view: CHALLENGE)
    assert "Bot does not play menteur: it lacks draw, claim." in examine(strategy, None).notices
    with pytest.raises(InputError, match="does not play holdem: it lacks bet"):
        examine(bidder(bool), "holdem")
