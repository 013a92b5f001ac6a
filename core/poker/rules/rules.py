"""The keys of a poker variant: its cards, which `Shape` describes, its betting and its mode."""

from enum import Enum
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, ClassVar

from attrs import evolve, field, frozen

from commune.core.cards.card import Card, parse_cards
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.records import require_between
from commune.core.poker.rules import statistics
from commune.core.poker.rules.mixes import games_of, left_to_games, rotation_in
from commune.core.poker.rules.shape import Shape, with_distinct_jokers
from commune.core.poker.rules.stakes import Level, Limit, Stakes, levels_in, multiplied, read_level

# With these bounds a log entry holds any pot, and 64 bits hold any game's totals.
MAX_CHIPS = 10**9
MAX_HANDS = 100_000
MAX_LEVELS = 1000
ANTES_IN_A_BET = 5


class Mode(Enum):
    FREEZEOUT = "freezeout"
    CASH = "cash"


class _Decisions:
    """Only a variant with discards asks for them, so a run stored without them still plays."""

    def __get__(self, rules: "PokerRules | None", owner: object) -> tuple[str, ...]:
        has_discards = rules is None or any(game.discards for game in rules.games)
        return ("bet", "declare", "discard") if has_discards else ("bet", "declare")


@frozen(kw_only=True)
class PokerRules(Shape):
    """Any limit goes with any cards. `idle_rules` has the keys that the others leave unused."""

    limit: Limit = Limit.NONE
    stack: int = 2000
    blinds: tuple[int, ...] = ()  # Small and big.
    ante: int = 0
    min_bet: int = 1  # But never under the big blind.
    max_bet: int | None = None  # Spread limit. If None, five big blinds, or else five antes.
    late_max_bet: int | None = None  # Spread limit. If None, twice max_bet.
    max_raises: int = 3  # After the bet, in each round of fixed or spread limit.
    mode: Mode = Mode.FREEZEOUT
    growth: float = 1.5
    level_hands: int = 10
    max_hands: int = 500
    hands: int = 100  # The length of a cash game.
    stacks: tuple[int, ...] = ()  # By seat, in place of `stack`.
    straddle: bool = False
    rotation: tuple[Any, ...] = field(default=(), converter=rotation_in)  # Games, played in turn.
    hands_each: int | None = None  # If None, a round of the button.
    levels: tuple[Any, ...] = field(default=(), converter=levels_in)  # In place of `growth`.

    family: ClassVar[str] = "poker"
    decisions: ClassVar[Any] = _Decisions()
    table_counters: ClassVar[tuple[str, ...]] = statistics.TABLE_COUNTERS
    seat_counters: ClassVar[tuple[str, ...]] = statistics.SEAT_COUNTERS

    def __attrs_post_init__(self) -> None:
        super().__attrs_post_init__()
        for name in ("stack", "min_bet", "max_bet", "late_max_bet"):
            if getattr(self, name) is not None:
                require_between(name, getattr(self, name), 1, MAX_CHIPS)
        for name in ("level_hands", "max_hands", "hands"):
            require_between(name, getattr(self, name), 1, MAX_HANDS)
        require_between("max_raises", self.max_raises, 0, 1000)
        require_between("growth", self.growth, 1, 100)
        self._take_first_level()
        self._check_forced_bets()
        self._check_spread()
        self._check_house_table()

    def _take_first_level(self) -> None:
        """So `blinds` and `ante` are always those of the first hand."""
        if not self.levels or self.rotation:
            return
        if self.is_cash:
            raise InputError("the stakes of a cash game never rise. Give blinds, not levels.")
        require_between("the number of levels", len(self.levels), 1, MAX_LEVELS)
        levels = list(map(read_level, self.levels))
        for before, level in pairwise([levels[0], *levels]):
            with located(f"the level {level}"):
                _check_level(level, before)
        object.__setattr__(self, "blinds", levels[0][:2] if levels[0].big_blind else ())
        object.__setattr__(self, "ante", levels[0].ante)

    def _check_house_table(self) -> None:
        for stack in self.stacks:
            require_between("stacks", stack, 1, MAX_CHIPS)
        if self.stacks:
            most = min(Shape.most_players.fget(game) for game in self.games)  # type: ignore[attr-defined]
            require_between("the number of stacks", len(self.stacks), 2, most)
        if self.straddle and (self.rotation or self.stakes.max_bet or not self.stakes.big_blind):
            raise InputError("a straddle needs one game, with blinds, and no limit or pot limit.")
        if self.hands_each is not None:
            if not self.rotation:
                raise InputError("hands_each is for a mixed game. Give a rotation.")
            require_between("hands_each", self.hands_each, 1, MAX_HANDS)
        _ = self.games

    @cached_property
    def games(self) -> tuple["PokerRules", ...]:
        """Those of its rotation, or else only itself."""
        games = games_of(self) if self.rotation else (self,)
        for game in games:
            object.__setattr__(game, "whole", self)
        return games

    @cached_property
    def whole(self) -> "PokerRules":
        """The mixed variant that it is one game of, or else itself."""
        return self

    @property
    def displaced_keys(self) -> dict[str, str]:
        """Those that a house option leaves without effect, each with the reason."""
        keys = left_to_games(self) if self.rotation else {}
        if self.levels and not self.rotation:
            keys |= dict.fromkeys(("blinds", "ante", "growth"), "levels gives all the stakes")
        return keys | {"stack": "stacks gives each seat its chips"} if self.stacks else keys

    @property
    def mean_stack(self) -> float:
        return sum(self.stacks) / len(self.stacks) if self.stacks else self.stack

    def game_called(self, name: str | None) -> "PokerRules":
        return next((game for game in self.games if game.name == name), self.games[0])

    def require_one_game(self, tool: str) -> None:
        if self.rotation:
            raise InputError(f"{self.name} is a mixed game, and {tool} takes one game at a time.")

    @property
    def fewest_players(self) -> int:
        return len(self.stacks) or 2

    @property
    def most_players(self) -> int:
        if self.stacks or self.rotation:
            return len(self.stacks) or min(game.most_players for game in self.games)
        return super().most_players

    def check_players(self, players: int) -> None:
        if self.stacks and players != len(self.stacks):
            raise InputError(
                f"{self.name} has stacks for {len(self.stacks)} players, not {players}."
            )
        for game in self.games if self.rotation else ():
            game.check_players(players)
        super().check_players(players)

    def _check_forced_bets(self) -> None:
        require_between("ante", self.ante, 0, MAX_CHIPS)
        if any(self.blinds):
            if len(self.blinds) != 2 or not 0 <= self.blinds[0] <= self.blinds[1]:
                raise InputError(
                    "blinds are the small one and then the big one, such as [10, 20] in a file "
                    "or 10/20 on the command line; or 0 for none."
                )
            require_between("the big blind", self.blinds[1], 1, MAX_CHIPS)
        elif not (self.ante or self.rotation):
            raise InputError("there is nothing to play for. Set blinds, an ante or both.")

    def _check_spread(self) -> None:
        stakes = self.stakes
        for name, most in [("max_bet", stakes.max_bet), ("late_max_bet", stakes.late_max_bet)]:
            if most is not None and most < stakes.min_bet:
                raise InputError(
                    f"{name} is {most}, but the least bet is {stakes.min_bet} "
                    f"(min_bet, or the big blind). Raise {name}."
                )

    @property
    def is_cash(self) -> bool:
        return self.mode is Mode.CASH

    @cached_property
    def rounds(self) -> int:
        """The betting rounds in a hand that goes all the way."""
        return len(self.reveal) + self.has_declare

    @cached_property
    def first_late_round(self) -> int:
        """The round, from 0, in which the bets of a limit game go up."""
        if self.limit is Limit.FIXED:
            return self.rounds - self.rounds // 2
        return len(self.reveal) - 1

    @cached_property
    def stakes(self) -> Stakes:
        """The stakes of the first hand."""
        small, big = self.blinds if any(self.blinds) else (0, 0)
        least = late_least = max(self.min_bet, big)
        most = late_most = None
        if self.limit is Limit.FIXED:
            least = most = big or ANTES_IN_A_BET * self.ante
            late_least = late_most = 2 * least
        elif self.limit is Limit.SPREAD:
            most = self.max_bet or ANTES_IN_A_BET * (big or self.ante)
            late_most = self.late_max_bet or 2 * most
        return Stakes(
            ante=self.ante,
            small_blind=small,
            big_blind=big,
            min_bet=least,
            max_bet=most,
            late_min_bet=late_least,
            late_max_bet=late_most,
        )

    def stakes_at(self, level: int, chips_in_play: int) -> Stakes:
        """The stakes once they have grown that many times."""
        is_fixed = self.limit is Limit.FIXED
        if self.levels:
            listed = self.levels[min(level, len(self.levels) - 1)]
            return _listed(self.stakes, is_fixed, listed, chips_in_play)
        return _grown(self.stakes, is_fixed, self.growth, level, chips_in_play)

    @property
    def chip_unit(self) -> int | None:
        return self.games[0].stakes.unit if self.is_cash else None

    def chip_swing(self, seats: int) -> int:
        return self.hands * seats * self._most_lost_in_a_hand() if self.is_cash else 0

    def _most_lost_in_a_hand(self) -> int:
        early, late, stack = (
            self.stakes.max_bet,
            self.stakes.late_max_bet,
            max(self.stacks or [self.stack]),
        )
        if early is None or late is None or self.rotation:
            return stack
        sizes = early * self.first_late_round + late * (self.rounds - self.first_late_round)
        return min(stack, self.ante + (1 + self.max_raises) * sizes)

    def stack_deck(self, seats: int, seat: int, hand: str, board: str) -> list[Card | None]:
        self.require_one_game("a chosen hand")
        self.check_players(seats)
        require_between("seat", seat, 0, seats - 1)
        hole, centre = parse_cards(hand), self.from_text_order(parse_cards(board))
        self.check_cards([hole] if hole else [], centre)
        if self.jokers:
            hole, centre = map(tuple, with_distinct_jokers(hole, centre))
        between = self.centre_size - len(centre) + seat * self.hole
        return [*centre, *[None] * between, *hole]


def _check_level(level: Level, before: Level) -> None:
    require_between("its largest amount", max(level), 1, MAX_CHIPS)
    if level.small_blind > level.big_blind:
        raise InputError("the small blind comes first, then the big one.")
    if bool(level.big_blind) != bool(before.big_blind):
        raise InputError("either every level has blinds, or none has.")
    if (level.big_blind or level.ante) < (before.big_blind or before.ante):
        raise InputError(f"it is lower than {before}, which comes before it.")


@lru_cache(maxsize=4096)
def _listed(first: Stakes, fixed: bool, text: str, chips_in_play: int) -> Stakes:
    """The limits on a bet keep their ratio to the big blind, or else to the ante."""
    small, big, ante = (min(chips, chips_in_play) for chips in read_level(text))
    stakes = multiplied(first, max(1, (big or ante) / first.unit), chips_in_play)
    stakes = evolve(stakes, small_blind=small, big_blind=big, ante=ante)
    return _with_fixed_bets(stakes, chips_in_play) if fixed else stakes


@lru_cache(maxsize=4096)
def _grown(first: Stakes, fixed: bool, growth: float, level: int, chips_in_play: int) -> Stakes:
    factor = 1.0
    for _ in range(level):  # Not a power, whose last bit differs between platforms.
        factor *= growth
        if factor >= chips_in_play:
            break
    stakes = multiplied(first, factor, chips_in_play)
    return _with_fixed_bets(stakes, chips_in_play) if fixed else stakes


def _with_fixed_bets(stakes: Stakes, chips_in_play: int) -> Stakes:
    bet = min(stakes.big_blind or ANTES_IN_A_BET * stakes.ante, chips_in_play)
    late = min(2 * bet, chips_in_play)
    return evolve(stakes, min_bet=bet, max_bet=bet, late_min_bet=late, late_max_bet=late)
