"""The rules of Commune and Liars Cards, where a bid is about everyone's cards together."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import ClassVar, Literal

from attrs import field, frozen

from commune.core.bluff.bids.judge import Judge
from commune.core.bluff.bids.ladders import ACE, FLUSHES, PoolLadder, cards_of, rungs
from commune.core.bluff.bids.terms import Cards, Category, Flush, Opener
from commune.core.bluff.rules.pool_judge import PoolJudge
from commune.core.bluff.rules.rules import BluffRules
from commune.core.cards.card import Card, rank_letter
from commune.core.game.house import RANKS, names_in, rank_letters, ranks_of
from commune.core.inputs.errors import InputError, located, look_up
from commune.core.inputs.records import require_between

LARGEST_TABLE = 10
MOST_WILD_RANKS = 3  # The odds count wilds in four bits.


@cache
def _judge(ladder: PoolLadder, jokers: int, lowest: int) -> Judge:
    joker_cards = (1 << jokers) - 1 << 52
    naturals = cards_of(range(lowest, ACE + 1))
    wilds = naturals - cards_of(ladder.ranks)
    return PoolJudge(rungs(ladder), naturals | joker_cards, wilds | joker_cards)


def _lowest_letter(given: object) -> str:
    with located("lowest_rank"):
        return look_up("rank", str(given), RANKS)


def _categories(given: Iterable[object]) -> tuple[str, ...]:
    with located("ladder"):
        names = {str(category): str(category) for category in Category}
        return tuple(look_up("kind of bid", name, names) for name in names_in(given))


@frozen(kw_only=True)
class PoolRules(BluffRules):
    """A variant sets `lives` or `max_cards`: two names for how many lost hands put a seat out."""

    decisions: ClassVar[tuple[str, ...]] = ("bid",)

    jokers: Literal[0, 2] = 0
    twos_wild: bool = False
    flush: Flush = Flush.EXACT
    max_of_a_kind: int | None = None  # By default as many as the wilds allow, up to eight.
    lives: int | None = None
    max_cards: int | None = None
    cards: Cards = Cards.UP
    opener: Opener = Opener.ROTATE
    max_players: int = 8
    wild_ranks: tuple[str | int, ...] = field(default=(), converter=rank_letters)
    ladder: tuple[str, ...] = field(default=(), converter=_categories)  # Lowest first.
    lowest_rank: str | int = field(default="2", converter=_lowest_letter)  # Of the deck.

    def __attrs_post_init__(self) -> None:
        if (self.lives is None) == (self.max_cards is None):
            raise InputError(
                "set exactly one of lives and max_cards, which are two names for one limit: "
                "Commune has lives, and Liars Cards has max_cards."
            )
        require_between("max_players", self.max_players, 2, LARGEST_TABLE)
        if self.max_of_a_kind is not None:
            require_between("max_of_a_kind", self.max_of_a_kind, 4, 8)
        if self.starting_lives < 1:
            raise InputError(f"{self._limit_name} must be at least 1, not {self.starting_lives}.")
        self._check_ranks()
        self._check_deck(2)
        require_between("the number of wild ranks", len(self._wild_ranks), 0, MOST_WILD_RANKS)
        for name, category in zip(self.ladder, self.bid_ladder.order, strict=False):
            if self.ladder.count(name) > 1:
                raise InputError(f"ladder has {name} twice.")
            if not self.bid_ladder.has(category):
                raise InputError(
                    f"ladder has {name}, which flush, max_of_a_kind or the cards rule out."
                )

    def _check_ranks(self) -> None:
        if any(rank < self._lowest for rank in self._wild_ranks):
            raise InputError(f"wild_ranks names a rank below lowest_rank, {self.lowest_rank}.")
        if len(self.bid_ladder.ranks) < 2:
            raise InputError("bids need two ranks that are not wild. Lower lowest_rank.")

    @property
    def _lowest(self) -> int:
        return ranks_of([self.lowest_rank])[0]

    @property
    def _deck_size(self) -> int:
        return 4 * (ACE + 1 - self._lowest) + self.jokers

    @property
    def _wild_ranks(self) -> tuple[int, ...]:
        has_wild_twos = self.twos_wild and self._lowest == 2
        return tuple(sorted({*ranks_of(self.wild_ranks), *[2] * has_wild_twos}))

    @property
    def displaced_keys(self) -> dict[str, str]:
        is_idle = self.twos_wild and self._lowest > 2
        return {"twos_wild": "lowest_rank leaves no twos in the deck"} if is_idle else {}

    @property
    def idle_rules(self) -> dict[str, str]:
        """The keys that have no effect under the others, each with the reason."""
        kinds, one_life = self.bid_ladder.order, self.starting_lives == 1
        has_flushes = len(self.bid_ladder.ranks) >= 5 and any(one in FLUSHES for one in kinds)
        cases = [
            ("twos_wild", 2 in ranks_of(self.wild_ranks), "wild_ranks makes twos wild"),
            ("flush", not has_flushes, "the ladder or the deck leaves no flush to bid"),
            ("max_of_a_kind", max(kinds) < Category.FIVE, "the ladder stops at four of a kind"),
            ("cards", one_life, "the first loss puts a player out"),
            ("opener", one_life, "the first loss puts a player out"),
        ]
        return {key: reason for key, holds, reason in cases if holds}

    @property
    def _limit_name(self) -> str:
        return "max_cards" if self.lives is None else "lives"

    @cached_property
    def starting_lives(self) -> int:
        return self.lives or self.max_cards or 0

    @property
    def unused_rules(self) -> tuple[str, ...]:
        return ("lives",) if self.lives is None else ("max_cards",)

    @cached_property
    def bid_ladder(self) -> PoolLadder:
        named = {str(category): category for category in Category}
        return PoolLadder(
            ranks=tuple(
                rank for rank in range(self._lowest, ACE + 1) if rank not in self._wild_ranks
            ),
            order=tuple(named[name] for name in self.ladder or named),
            flush=self.flush,
            most_of_a_kind=self.max_of_a_kind
            or min(8, 4 + self.jokers + 4 * len(self._wild_ranks)),
        )

    @cached_property
    def judge(self) -> Judge:
        return _judge(self.bid_ladder, self.jokers, self._lowest)

    @property
    def most_players(self) -> int:
        return min(self.max_players, self._deck_size // self.starting_lives)

    def cards_with(self, lives: int) -> int:
        """How many cards a seat with that many lives is dealt."""
        return lives if lives == 0 or self.cards is Cards.DOWN else self.starting_lives + 1 - lives

    def standing(self, lives: int) -> str:
        return "1 life" if lives == 1 else f"{lives} lives"

    def check_players(self, players: int) -> None:
        if not 2 <= players <= self.max_players:
            raise InputError(f"{self.name} seats 2 to {self.max_players} players, not {players}.")
        self._check_deck(players)

    def _check_deck(self, players: int) -> None:
        most, deck = self.starting_lives, self._deck_size
        if players * most > deck:
            fewer = f", or seat at most {deck // most}" if deck // most >= 2 else ""
            raise InputError(
                f"with {self._limit_name}={most}, {players} players of {self.name} can need "
                f"{players * most} cards, and the deck has {deck}. "
                f"Set {self._limit_name} to {deck // players} or less{fewer}."
            )

    def check_unseen(self, known: int, unseen: int) -> None:
        """A pool may be of any size."""

    def stack_deck(self, seats: int, seat: int, hand: str, board: str) -> list[Card | None]:
        require_between("seat", seat, 0, seats - 1)
        cards = self._first_hand(hand, board, self.cards_with(self.starting_lives))
        return [*[None] * (seat * self.starting_lives), *cards]

    def describe(self) -> str:
        ranks = f", from {self.lowest_rank} to A" if self._lowest > 2 else ""
        return "\n\n".join(
            [
                f"2 to {self.most_players} players, {self._deck_size} cards{ranks}. "
                f"{self._wilds_text()} "
                "Players see only their own cards, and bid on what all the hands hold together. "
                "Each in turn bids higher or challenges. A challenged bid is true if the pooled "
                "cards contain the ones it names; then the challenger loses, else the bidder does.",
                f"{self._ladder_text()}{self._flush_text()}",
                f"{self._lives_text()} {self._opener_text()} The last player in wins.",
            ]
        )

    def rule_meanings(self) -> dict[str, str | None]:
        meanings = super().rule_meanings() | {
            "jokers": "wild jokers in the deck",
            "twos_wild": "whether twos are wild",
            "flush": "whether a flush is bid, and by its five ranks or its top card",
            "max_of_a_kind": "the most of a kind that is bid, from 4 to 8; none for no limit",
            "lives": "losses that put a player out",
            "max_cards": "the most cards that a player holds",
            "cards": "whether a loss adds a card or takes one away",
            "opener": "who opens a hand: the dealer's left, or the latest loser",
            "max_players": f"the largest table, up to {LARGEST_TABLE}",
            "wild_ranks": f"up to {MOST_WILD_RANKS} ranks that are wild, as in 2,J",
            "lowest_rank": "the lowest rank in the deck, as in 9 for 24 cards",
            "ladder": "the kinds of bid, lowest first, as in high,pair,trips",
        }
        return meanings | dict.fromkeys([*self.unused_rules, *self.idle_rules])

    def _wilds_text(self) -> str:
        if self._wild_ranks not in ((), (2,)):
            wild = ", ".join([*map(rank_letter, self._wild_ranks), *["jokers"] * bool(self.jokers)])
            return f"These are wild, and no bid names one: {wild}."
        if self._wild_ranks:
            return f"Twos{' and jokers' * bool(self.jokers)} are wild, and no bid names a two."
        return "Jokers are wild." if self.jokers else "Nothing is wild."

    def _flush_text(self) -> str:
        named = {
            Flush.EXACT: "all five ranks",
            Flush.TOP_CARD: "its top card, and needs any four lower cards of the suit as well",
        }.get(self.flush)
        categories = {bid.category for bid in self.bids}
        flush = f" A flush names its suit and {named}." if Category.FLUSH in categories else ""
        has_suits = categories & {Category.FLUSH, Category.STRAIGHT_FLUSH}
        return f"{flush} Suits never rank." if has_suits else ""

    def _lives_text(self) -> str:
        first, last = self.cards_with(self.starting_lives), self.cards_with(1)
        change = "more" if self.cards is Cards.UP else "fewer"
        return (
            f"Everyone starts with {self.standing(self.starting_lives)} and {first} "
            f"card{'s' * (first > 1)}. A hand's loser gives up a life and is dealt one card "
            f"{change} from then on; whoever loses while holding {last} is out."
        )

    def _opener_text(self) -> str:
        if self.opener is Opener.LOSER:
            return "The latest loser who is still in opens, or else the seat left of the dealer."
        return "The deal moves left, and the seat left of the dealer opens."
