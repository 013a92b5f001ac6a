"""The rules of Kuhn poker, as the arena sees them."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from attrs import frozen

from commune.core import Card, InputError, parse_cards
from commune.core.plugin import Deal, Statistics, Tally, Variant
from commune_kuhn.engine import ANTE, SEAT_COUNTERS, TABLE_COUNTERS, KuhnEngine
from commune_kuhn.views import BET, CARDS, PASS, KuhnSummary, KuhnView, Move

MAX_HANDS = 1000
WORDS = {"pass": PASS, "check": PASS, "fold": PASS, "bet": BET, "call": BET}


@frozen(kw_only=True)
class KuhnVariant(Variant):
    family: ClassVar[str] = "kuhn"
    decisions: ClassVar[tuple[str, ...]] = ("pass_or_bet",)
    table_counters: ClassVar[tuple[str, ...]] = TABLE_COUNTERS
    seat_counters: ClassVar[tuple[str, ...]] = SEAT_COUNTERS

    hands: int = 20  # A field is a rule option: `--rule hands=1`.

    def __attrs_post_init__(self) -> None:
        if not 1 <= self.hands <= MAX_HANDS:
            raise InputError(f"hands must be from 1 to {MAX_HANDS:,}, not {self.hands:,}.")

    @property
    def most_players(self) -> int:
        return 2

    @property
    def chip_unit(self) -> int:
        return ANTE

    def chip_swing(self, seats: int) -> int:
        return 4 * self.hands  # A hand wins or loses two chips at most.

    def check_players(self, players: int) -> None:
        if players != 2:
            raise InputError(f"{self.name} seats 2 players, not {players}.")

    def start(self, seats: int, deal: Deal, tally: Tally) -> KuhnEngine:
        return KuhnEngine(self, deal, tally)

    def parse_move(self, text: str, view: KuhnView) -> Move:
        if move := WORDS.get(text.strip().lower()):
            return move
        raise InputError(f'cannot read "{text[:80]}". Write {self.legal_moves_text(view)}.')

    def legal_moves_text(self, view: KuhnView) -> str:
        return "pass (fold) or bet (call)" if view.faces_bet else "pass (check) or bet"

    def hint(self, view: KuhnView) -> str:
        return f"{view.card} beats {CARDS.index(view.card)} of the 2 other cards."

    def view_from_json(self, data: Mapping[str, Any], earlier: Sequence[KuhnSummary]) -> KuhnView:
        return KuhnView(
            rules=self,
            earlier_hands=tuple(earlier),
            seat=data["seat"],
            card=parse_cards(data["card"])[0],
            history=tuple(map(Move, data["history"])),
        )

    def summary_from_json(self, data: Mapping[str, Any]) -> KuhnSummary:
        return KuhnSummary.from_json(data)

    def stack_deck(self, seats: int, seat: int, hand: str, board: str) -> list[Card]:
        (held,) = parse_cards(hand)
        deck = [card for card in CARDS if card is not held]
        deck.insert(seat, held)
        return deck

    def table_statistics(self, counts: Mapping[str, int]) -> Statistics:
        hands = counts["hands"] or 1
        return {
            "showdown_rate": counts["showdowns"] / hands,
            "first_player_net": counts["first_player_net"] / hands,
        }

    def seat_statistics(self, counts: Mapping[str, int]) -> Statistics:
        return {"bet_rate": counts["bets"] / counts["moves"] if counts["moves"] else None}

    def describe(self) -> str:
        return (
            "Two players ante one chip, and each gets one of three cards: jack, queen and king. "
            "In turn they pass or bet one chip. A pass after a bet gives up the pot. After two "
            "passes or two bets, the higher card takes it.\n\n"
            f"The seats take turns to go first. Net chips decide the game after hand {self.hands}."
        )
