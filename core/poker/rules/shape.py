"""The card side of a poker variant: what is dealt, which cards combine, and how a pot divides."""

from collections.abc import Sequence
from enum import Enum
from functools import cached_property
from itertools import accumulate, cycle
from typing import Any, Literal, Self, TypeVar

from attrs import evolve, field, frozen

from commune.core.cards.card import DECK, Card, cards_text
from commune.core.cards.ranking import card_set
from commune.core.game.house import rank_letters, ranks_of
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.records import require_between
from commune.core.poker.rules import centres
from commune.core.poker.rules.centres import Layout as Layout

T = TypeVar("T")

MAX_HOLE_CARDS = 10
MAX_CENTRE_CARDS = 12
MAX_SEATS = 23


class Combine(Enum):
    ANY = "any"
    TWO_AND_THREE = "two-and-three"
    AT_MOST_TWO = "at-most-two"  # From the hole.


class Deck(Enum):
    FULL = "full"
    SHORT = "short"  # Sixes to aces.


class Wild(Enum):
    NONE = "none"
    LOWEST = "lowest"  # The lowest rank in the centre, the ace being high.
    LAST = "last"  # The rank of the last centre card: the middle one of a cross or grid.


class Split(Enum):
    NONE = "none"
    LOW = "low"  # Half the pot goes to the best ace-to-five low.
    POINTS = "points"  # Half the pot goes to the fewest points among live hole cards.
    LINES = "lines"  # The best high hand on each line takes an equal share.


class ShowdownRule(Enum):
    DECLARE = "declare"
    CARDS_SPEAK = "cards-speak"


class BothTies(Enum):
    LOSE = "lose"
    SHARE = "share"


def _unless_all_zero(counts: Sequence[int]) -> tuple[int, ...]:
    return tuple(counts) if any(counts) else ()


@frozen(kw_only=True)
class Shape(Variant):
    """The keys of a poker variant that decide who holds the best hand.

    A centre is always the face-up cards in the order they turned up, except in text.
    """

    hole: int = 2
    layout: Layout = Layout.ROW
    reveal: tuple[int, ...] = (0, 3, 1, 1)  # Centre cards turned before each betting round.
    combine: Combine = Combine.ANY
    wild: Wild = Wild.NONE
    split: Split = Split.NONE
    qualifier: int | None = None  # A low must be five different ranks, none above this.
    showdown: ShowdownRule = ShowdownRule.DECLARE  # Only a split pot has a declare.
    both_ties: BothTies = BothTies.LOSE
    gaguine: bool = False  # Losing every hole card wins at once.
    jokers: Literal[0, 1, 2] = 0
    wild_ranks: tuple[str | int, ...] = field(default=(), converter=rank_letters)
    deck: Deck = Deck.FULL
    lines: tuple[Any, ...] = field(
        default=(), converter=centres.lines_in
    )  # Cards that go together.
    # The hole cards that each seat gives up, unseen, after each betting round.
    discards: tuple[int, ...] = field(default=(), converter=_unless_all_zero)

    def __attrs_post_init__(self) -> None:
        layout, lines = centres.reconciled(self.layout, self.lines)
        object.__setattr__(self, "layout", layout)
        object.__setattr__(self, "lines", lines)
        self._check_counts()
        self._check_layout()
        self._check_wild_and_low()
        self._check_house_cards()
        self._check_discards()

    @cached_property
    def after_discards(self) -> Self:
        """The same game, dealing only as many hole cards as a seat takes to the showdown."""
        if not self.discards:
            return self
        return evolve(self, hole=self.hole - sum(self.discards), discards=())

    @cached_property
    def codes(self) -> range:
        """Of the cards in the deck."""
        return range(16 if self.deck is Deck.SHORT else 0, 52 + self.jokers)

    @cached_property
    def card_sets(self) -> tuple[int, int]:
        """The deck, and the cards that are always wild, as `card_set` makes them."""
        cards, ranks = [DECK[code] for code in self.codes], ranks_of(self.wild_ranks)
        wilds = [card for card in cards if card.is_joker or card.rank in ranks]
        return card_set(cards), card_set(wilds)

    @cached_property
    def centre_size(self) -> int:
        return sum(self.reveal)

    @property
    def most_players(self) -> int:
        return min(MAX_SEATS, (len(self.codes) - self.centre_size) // self.hole)

    @property
    def has_low(self) -> bool:
        return self.split is Split.LOW or self.split is Split.POINTS

    @property
    def has_declare(self) -> bool:
        return self.has_low and self.showdown is ShowdownRule.DECLARE

    def check_players(self, players: int) -> None:
        if not 2 <= players <= self.most_players:
            raise InputError(
                f"{self.name} is for 2 to {self.most_players} players, not {players}: it deals "
                f"{self.hole} cards each and {self.centre_size} to the centre."
            )

    def check_cards(self, holes: Sequence[Sequence[Card]], centre: Sequence[Card]) -> None:
        """Raises InputError unless some betting round could show these holes and this centre."""
        for hole in holes:
            if len(hole) != self.hole:
                raise InputError(f"a hand of {self.name} has {self.hole} cards, not {len(hole)}.")
        sizes = sorted({0, *accumulate(self.reveal)})
        if len(centre) not in sizes:
            choices = " or ".join(", ".join(map(str, sizes)).rsplit(", ", 1))
            raise InputError(f"a board of {self.name} has {choices} cards, not {len(centre)}.")
        self.check_one_deck([*centre, *(card for hole in holes for card in hole)])

    def to_text_order(self, centre: Sequence[T]) -> tuple[T, ...]:
        """A centre as it is written: a grid's face-up cards row by row, any other unchanged."""
        return tuple(centre[turn] for turn in self._written_turns(len(centre)))

    def from_text_order(self, written: Sequence[T]) -> tuple[T, ...]:
        turns = self._written_turns(len(written))
        return tuple(written[turns.index(turn)] for turn in range(len(written)))

    def table_rows(self, centre: Sequence[Card]) -> list[list[str]]:
        """The centre as it lies on the table: `??` is face down, and a gap is empty text."""
        faces = ["", *map(str, centre), *["??"] * (self.centre_size - len(centre))]
        rows = centres.picture(self.layout, self.lines, self.centre_size)
        return [[faces[number] for number in row] for row in rows]

    def board_text(self, centre: Sequence[Card]) -> str:
        """The face-up cards in one row. Lines of no known shape are told apart by bars."""
        if self.layout is not Layout.LINES:
            return cards_text(self.to_text_order(centre))
        rows = [[face for face in row if face not in ("", "??")] for row in self.table_rows(centre)]
        return " | ".join(" ".join(row) for row in rows if row)

    def _written_turns(self, count: int) -> Sequence[int]:
        if self.layout is not Layout.GRID or count > self.centre_size:
            return range(count)
        return [number - 1 for row in centres.GRID for number in row if number <= count]

    def _check_counts(self) -> None:
        require_between("hole", self.hole, 1, MAX_HOLE_CARDS)
        if not self.reveal or self.reveal[0] < 0 or any(step < 1 for step in self.reveal[1:]):
            raise InputError(
                "reveal lists the centre cards turned before each betting round, such as "
                "[0, 3, 1, 1]. Only the first number may be 0."
            )
        require_between("the sum of reveal", self.centre_size, 0, MAX_CENTRE_CARDS)

    def _check_layout(self) -> None:
        needed = {Layout.CROSS: 5, Layout.GRID: 9}.get(self.layout, self.centre_size)
        if self.centre_size != needed:
            raise InputError(
                f"a {self.layout.value} has {needed} cards, but reveal turns {self.centre_size}."
            )
        if self.lines:
            centres.check_lines(self.lines, self.centre_size, self.wild is not Wild.NONE)
        if self.split is Split.LINES and len(self.lines) < 2:
            raise InputError('split = "lines" needs two or more lines to share the pot between.')
        usable = min(map(len, self.lines), default=self.centre_size)
        if self.layout is Layout.GOOD_EVIL:
            self._check_good_and_evil()
            usable //= 2
        elif self.gaguine:
            raise InputError('gaguine needs layout = "good-evil": no other layout kills cards.')
        if self.combine is Combine.TWO_AND_THREE and (self.hole < 2 or usable < 3):
            raise InputError("two-and-three needs at least two hole cards and three centre cards.")
        if self.combine is Combine.AT_MOST_TWO and (self.hole < 2 or usable < 3):
            raise InputError("at-most-two needs at least two hole cards and three centre cards.")
        if self.hole + usable < 5:
            raise InputError(
                f"a hand needs five cards, but has only {self.hole} in the hole and {usable} "
                "from the centre. Raise hole, or reveal more."
            )

    def _check_good_and_evil(self) -> None:
        if len(self.reveal) < 2 or self.reveal[0] or set(self.reveal[1:]) != {2}:
            raise InputError(
                "good-evil turns one good and one evil card after each betting round, so reveal "
                "must be like [0, 2, 2, 2]."
            )
        if self.combine is not Combine.ANY:
            raise InputError(
                f"good-evil can leave too few live cards for {self.combine.value}. "
                'Use combine = "any".'
            )
        if self.wild is not Wild.NONE:
            raise InputError(
                'in good-evil the wild rank could also be a dead one. Use wild = "none".'
            )

    def _check_wild_and_low(self) -> None:
        if self.wild is not Wild.NONE and not self.centre_size:
            raise InputError("a centre card sets the wild rank, but reveal turns none.")
        if self.wild is not Wild.NONE and self.split is Split.POINTS:
            raise InputError('a wild card has no count of points. Use split = "low".')
        if self.qualifier is not None:
            if self.split is not Split.LOW:
                raise InputError('a qualifier needs split = "low". Else use qualifier = "none".')
            require_between("qualifier", self.qualifier, 5, 13)

    def _check_discards(self) -> None:
        if not self.discards:
            return
        if len(self.discards) != len(self.reveal) or min(self.discards) < 0:
            raise InputError(
                f"discards needs a count for each of the {len(self.reveal)} betting rounds of "
                "reveal, such as [1, 0, 0, 0]; or 0 for none."
            )
        if sum(self.discards) >= self.hole:
            raise InputError(f"discards must leave some of the {self.hole} hole cards.")
        if self.layout is Layout.GOOD_EVIL:
            raise InputError("good-evil turns dead hole cards face up, so none can go unseen.")
        with located("after the discards"):
            _ = self.after_discards

    def _check_house_cards(self) -> None:
        has_wilds = bool(self.jokers or self.wild_ranks)
        if has_wilds and (self.layout is Layout.GOOD_EVIL or self.split is Split.POINTS):
            raise InputError(
                "a wild card can be neither killed by good-evil nor counted in points."
            )
        if self.deck is Deck.SHORT:
            for is_broken, reason in (
                (has_wilds or self.wild is not Wild.NONE, "has no wild cards"),
                (self.has_low, "is played for high only"),
                (self.combine is Combine.TWO_AND_THREE, "is not played two-and-three"),
                (self.layout is Layout.GOOD_EVIL, "has too few ranks for good-evil"),
            ):
                if is_broken:
                    raise InputError(f"the short deck {reason}.")

    def check_one_deck(self, cards: Sequence[Card]) -> None:
        if sum(card.is_joker for card in cards) > self.jokers:
            jokers = ("without jokers", "with one joker", "with two jokers")[self.jokers]
            raise InputError(f"{self.name} is played {jokers}.")
        for place, card in enumerate(cards):
            if card.code < self.codes.start:
                raise InputError(f"the short deck has no {card}.")
            if card in cards[:place] and not card.is_joker:
                raise InputError(f"the card {card} is given twice.")


def with_distinct_jokers(*groups: Sequence[Card]) -> list[list[Card]]:
    """Jokers look alike, so cards that were read apart may all have the first."""
    spare = cycle(DECK[52:])
    return [[next(spare) if card in DECK[52:] else card for card in cards] for cards in groups]
