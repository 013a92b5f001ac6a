import pytest

from commune.core import run

VARIANTS = ["commune", "liars-cards", "liars-five-first", "liars-twos-wild", "menteur"]


def win_share(variant, upper, lower, games, **options):
    strategies = [f"upper={upper}", f"lower={lower}"]
    result = run(
        variants=[variant], strategies=strategies, games=games, jobs=1, on_fault="abort", **options
    )
    return next(row.win_share for row in result.leaderboard if row.strategy == "upper")


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("upper, lower, games", [("odds", "honest", 100), ("shark", "odds", 40)])
def test_each_rung_beats_the_one_below(variant, upper, lower, games):
    games = 20 if variant == "menteur" else games
    assert win_share(variant, upper, lower, games) > 0.55


@pytest.mark.parametrize(
    "variant, rules",
    [
        ("commune", {"jokers": 0, "lives": 2}),
        ("liars-twos-wild", {"flush": "top-card", "max_cards": 3}),
        ("menteur", {"kickers": False, "penalty_limit": 2}),
        ("menteur", {"truth": "at-least", "penalty_limit": 2}),
    ],
)
def test_shark_wins_more_than_its_share_under_house_rules(variant, rules):
    assert win_share(variant, "shark", "random", 8, players=4, rules=rules) > 0.25
