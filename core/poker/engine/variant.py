"""Joins the rules of a poker variant to its engine, views and wording."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import frozen

from commune.core.cards.card import DECK
from commune.core.cards.deal import Deal
from commune.core.cards.stream import Key
from commune.core.game.discards import Discard
from commune.core.game.tally import Tally
from commune.core.game.variant import Statistics
from commune.core.poker.engine.codec import PokerCodec
from commune.core.poker.engine.engine import PokerEngine
from commune.core.poker.engine.state import sample_state
from commune.core.poker.equity.discarding import legal_text, parse_discard
from commune.core.poker.equity.equity import estimate_equity
from commune.core.poker.equity.percentiles import Percentiles
from commune.core.poker.rules import statistics
from commune.core.poker.rules.description import describe, meanings
from commune.core.poker.rules.moves import LEGAL_DECLARES, Bet, legal_bets
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.showdown import Declare
from commune.core.poker.views import wording
from commune.core.poker.views.making import view_from_json
from commune.core.poker.views.summary import PokerSummary, summary_from_json
from commune.core.poker.views.views import BetView, DiscardView, PokerView


@frozen(kw_only=True, cache_hash=True)
class PokerVariant(PokerRules):
    def prepare(self) -> None:
        for game in self.games:
            final = game.after_discards
            estimate_equity(final, DECK[52 - final.hole : 52], (), 1, 1, Key().stream(0))
            Percentiles(final)

    def start(self, seats: int, deal: Deal, tally: Tally) -> PokerEngine:
        return PokerEngine(self, seats, deal, tally)

    sample_state = staticmethod(sample_state)

    def parse_move(self, text: str, view: PokerView) -> Bet | Declare | Discard:
        if isinstance(view, DiscardView):
            return parse_discard(text, view)
        if isinstance(view, BetView):
            return wording.parse_bet(text, view)
        return wording.parse_declare(text)

    def public_text(self, move: str) -> str:
        if move.startswith("discard"):
            return "discards"
        return "declares" if move in map(str, Declare) else move

    def legal_moves_text(self, view: PokerView) -> str:
        if isinstance(view, BetView):
            return legal_bets(view.to_call, view.min_raise_to, view.max_raise_to)
        if isinstance(view, DiscardView):
            return legal_text(view.hand, view.to_discard)
        return LEGAL_DECLARES

    def hint(self, view: PokerView) -> str:
        text = wording.hint(view, view.to_call if isinstance(view, BetView) else 0)
        return f"{text} Best: {view.best_discard()}." if isinstance(view, DiscardView) else text

    def view_from_json(self, data: Mapping[str, Any], earlier: Sequence[PokerSummary]) -> PokerView:
        return view_from_json(self.game_called(data.get("variant")), data, earlier)

    def codec(self) -> PokerCodec:
        return PokerCodec(self)

    def summary_from_json(self, data: Mapping[str, Any]) -> PokerSummary:
        return summary_from_json(self.game_called(data.get("variant")), data)

    def table_statistics(self, counts: Mapping[str, int]) -> Statistics:
        return statistics.table_statistics(self, counts, capped=not self.is_cash)

    def seat_statistics(self, counts: Mapping[str, int]) -> Statistics:
        return statistics.seat_statistics(counts)

    def describe(self) -> str:
        return describe(self)

    def rule_meanings(self) -> dict[str, str | None]:
        return super().rule_meanings() | meanings(self)
