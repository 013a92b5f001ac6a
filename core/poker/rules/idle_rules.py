"""Which keys of a poker variant have no effect under its other keys, and why."""

from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.stakes import Limit

# Whoever gives one of these expects another game than is played. The rest are merely redundant.
PROMISES = ("hands", "max_hands", "levels", "max_bet", "late_max_bet", "max_raises")


def idle_rules(rules: PokerRules) -> dict[str, str]:
    """A key that the others forbid is not here: no such variant can be made."""
    stakes, games = rules.stakes, rules.games
    limit = f"the limit is {rules.limit.value}"
    is_spread, is_fixed = rules.limit is Limit.SPREAD, rules.limit is Limit.FIXED
    is_flat = all(len(one.levels) == 1 if one.levels else one.growth == 1 for one in games)
    has_one_round = rules.first_late_round == 0 and rules.late_max_bet is not None
    cases = [
        ("hands", not rules.is_cash, "this is a freezeout. Add mode=cash, or give max_hands"),
        ("max_hands", rules.is_cash, "this is a cash game. Give hands"),
        ("growth level_hands levels", rules.is_cash, "the stakes of a cash game never rise"),
        ("growth", all(one.levels for one in games), "levels gives all the stakes"),
        ("growth", rules.level_hands >= rules.max_hands, "max_hands ends it within level_hands"),
        ("level_hands", is_flat, "the stakes never rise"),
        ("hands_each", len(rules.rotation) == 1, "the rotation has only one game"),
        ("max_bet late_max_bet", not is_spread, f"{limit}. Add limit=spread"),
        ("max_bet", has_one_round, "late_max_bet holds in every round"),
        ("max_raises", not (is_spread or is_fixed), f"{limit}, not fixed or spread"),
        ("min_bet", is_fixed, f"{limit}: the big blind, or else the ante, sets the bets"),
        ("min_bet", rules.min_bet < stakes.big_blind, "no bet is under the big blind"),
        ("showdown both_ties", not rules.has_low, "no low hand shares the pot"),
        ("both_ties", not rules.has_declare, "nobody declares. Add showdown=declare"),
    ]
    return {key: why for keys, holds, why in reversed(cases) if holds for key in keys.split()}
