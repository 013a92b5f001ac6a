"""What the rules of every bluffing game tell a strategy: the bids, their truth and their odds."""

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import ClassVar

from attrs import frozen

from commune.core.bluff.bids.judge import Judge
from commune.core.bluff.bids.ladders import Ladder
from commune.core.bluff.bids.moves import Bid
from commune.core.bluff.bids.needs import count_cards, pack, unpack
from commune.core.bluff.bids.wording import parse_bid
from commune.core.bluff.rules import statistics
from commune.core.cards.card import Card, cards_text, parse_cards
from commune.core.game.variant import Statistics, Variant
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between


@frozen(kw_only=True)
class BluffRules(Variant):
    family: ClassVar[str] = "bluff"
    table_counters: ClassVar[tuple[str, ...]] = statistics.TABLE_COUNTERS
    seat_counters: ClassVar[tuple[str, ...]] = statistics.SEAT_COUNTERS

    @property
    @abstractmethod
    def bid_ladder(self) -> Ladder: ...

    @property
    @abstractmethod
    def judge(self) -> Judge: ...

    @property
    @abstractmethod
    def starting_lives(self) -> int:
        """How many lost hands put a seat out or, in Menteur, end the game."""

    @abstractmethod
    def standing(self, lives: int) -> str:
        """How a seat with that many lives stands, in two words."""

    @abstractmethod
    def check_unseen(self, known: int, unseen: int) -> None:
        """Raises InputError if a bid cannot be judged on those numbers of cards."""

    @property
    def bids(self) -> tuple[Bid, ...]:
        """Every bid, lowest first."""
        return self.judge.bids

    @property
    def deck(self) -> tuple[Card, ...]:
        return unpack(self.judge.deck)

    def is_wild(self, card: Card) -> bool:
        return bool(self.judge.wilds >> card.code & 1)

    def parse_bid(self, text: str) -> Bid:
        return parse_bid(text, self.bid_ladder, self.name)

    def is_true(self, bid: Bid, cards: Iterable[Card]) -> bool:
        """Whether exactly those cards make the bid true."""
        return self.odds(bid, cards, 0) == 1

    def odds(
        self, bid: Bid, cards: Iterable[Card], unseen: int, dead: Iterable[Card] = ()
    ) -> float:
        """The exact chance that `cards` and `unseen` more, none of them `dead`, make a bid true."""
        judge = self.judge
        known = self._packed(cards, 0)
        gone = self._packed(dead, known) if dead else 0
        require_between("unseen", unseen, 0, count_cards(judge.deck ^ known ^ gone))
        self.check_unseen(count_cards(known), unseen)
        return judge.odds(judge.checked(bid), known, unseen, gone)

    def likeliest_raises(
        self, last_bid: Bid | None, cards: Iterable[Card], unseen: int, count: int = 1
    ) -> list[Bid]:
        """What `view.likeliest_raises(count)` would give a seat that held those cards."""
        judge = self.judge
        known = self._packed(cards, 0)
        require_between("unseen", unseen, 0, count_cards(judge.deck ^ known))
        self.check_unseen(count_cards(known), unseen)
        count = max(0, min(count, len(judge.bids)))
        return judge.likeliest(self._lowest_raise(last_bid), known, unseen, count)

    def _lowest_raise(self, last_bid: Bid | None) -> int:
        if last_bid is None:
            return 0
        return bisect_right(self.bids, self.judge.checked(last_bid).level, key=attrgetter("level"))

    def best_held(self, cards: Iterable[Card]) -> Bid | None:
        """The highest bid that exactly those cards make true."""
        known = self._packed(cards, 0)
        self.check_unseen(count_cards(known), 0)
        return self.judge.best_held(known)

    def _packed(self, cards: Iterable[Card], beside: int) -> int:
        packed = pack(cards, beside)
        if missing := packed & ~self.judge.deck:
            if not (card := unpack(missing)[0]).is_joker:
                raise InputError(f"the deck of {self.name} has no {card}.")
            raise InputError(f"{self.name} is played without jokers.")
        return packed

    def _first_hand(self, hand: str, board: str, size: int) -> tuple[Card, ...]:
        """The cards for `stack_deck`; chance fills the places that are left."""
        if board.strip():
            raise InputError(f"{self.name} has no centre cards.")
        cards = parse_cards(hand)
        self._packed(cards, 0)
        if len(cards) > size:
            raise InputError(
                f"a first hand of {self.name} has {size} card{'s' * (size > 1)}, "
                f"so it cannot be {cards_text(cards)}."
            )
        return cards

    def table_statistics(self, counts: Mapping[str, int]) -> Statistics:
        return statistics.table_statistics(counts)

    def seat_statistics(self, counts: Mapping[str, int]) -> Statistics:
        return statistics.seat_statistics(counts)

    def _ladder_text(self) -> str:
        names = ", ".join(map(str, dict.fromkeys(bid.category for bid in self.bids)))
        levels = self.bids[-1].level + 1
        shared = f" on {levels:,} levels" if levels < len(self.bids) else ""
        return (
            f"Bids, low to high: {names}. There are {len(self.bids):,}{shared}, "
            f'from "{self.bids[0]}" to "{self.bids[-1]}".'
        )
