"""Poker, as the tools see it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from attrs import evolve

from commune.core.cards.card import cards_text
from commune.core.game.engine import Engine
from commune.core.game.family import Drill, Exploiter, Family
from commune.core.game.tools.luck import LuckMeter
from commune.core.game.tools.measure import Dealt
from commune.core.game.tools.review import Advice, Cell, Decision, Holding, Review, ReviewTerms
from commune.core.game.variant import Variant
from commune.core.game.views import Scene, SeatScene, Summary, View
from commune.core.poker.engine.engine import PokerEngine
from commune.core.poker.engine.variant import PokerVariant
from commune.core.poker.rules.moves import CALL, FOLD
from commune.core.poker.tools.check_down import hole_in
from commune.core.poker.tools.drills import SPOTS, drills, spots_in
from commune.core.poker.tools.leak_situations import follow
from commune.core.poker.tools.leaks import ASSUMES, HandReview
from commune.core.poker.views.summary import PokerSummary
from commune.core.poker.views.views import BetView, PokerView

if TYPE_CHECKING:
    from commune.core.game.tools.encoding import Encoding

REPLIES = (str(CALL), str(FOLD))


class Poker(Family[PokerVariant]):
    name = "poker"
    games: ClassVar[Mapping[str, type[Variant]]] = {"poker": PokerVariant}
    snapshot_hands = 10  # Over a dozen games, enough to meet most of an opening range.
    spots = SPOTS
    move_examples: ClassVar[Mapping[str, str]] = {
        "bet": '"call", "check", "fold", "raise 40" (your total for the round), "pot" or "all in"',
        "declare": '"high", "low" or "both"',
        "discard": '"discard 4c" or "4c"',
    }
    view_columns = (
        *("cards", "round", "board", "made_hand", "pot", "to_call"),
        *("stack", "stake", "position", "opponents"),
    )
    has_plain_moves = True
    hand_columns = ("pot", "board", "winning_hand")

    def drills(self, variant: PokerVariant, players: int) -> Iterable[Drill]:
        return drills(variant, players)

    def spots_in(self, view: PokerView) -> Iterable[str]:
        return spots_in(view)

    def exploiter(self, variant: PokerVariant) -> Exploiter[Any]:
        from commune.core.poker.exploit.response import PokerExploiter  # It imports NumPy.

        return PokerExploiter(variant)

    def encoding(self, variant: PokerVariant) -> "Encoding":
        from commune.core.poker.tools.encoding import PokerEncoding  # It imports NumPy.

        return PokerEncoding(variant)

    def luck_meter(self, variant: PokerVariant) -> LuckMeter:
        from commune.core.poker.tools.luck import PokerLuck

        return PokerLuck(variant)

    def review_terms(self, variant: PokerVariant) -> ReviewTerms:
        units = {"big blinds" if game.stakes.big_blind else "antes" for game in variant.games}
        return ReviewTerms(" or ".join(sorted(units, reverse=True)), ASSUMES)

    def review(
        self,
        variant: PokerVariant,
        engine: Engine,
        hand: int,
        decisions: Sequence[Decision[PokerView]],
    ) -> Review:
        assert isinstance(engine, PokerEngine)
        return HandReview(engine, hand, decisions, is_mixed=bool(variant.rotation))

    def follow(
        self, variant: PokerVariant, advice: Advice, view: PokerView, move: object
    ) -> object:
        return follow(advice, view, move, is_mixed=bool(variant.rotation))

    def hand_unit(self, variant: PokerVariant, engine: Engine, hand: int) -> int:
        assert isinstance(engine, PokerEngine)
        return engine.summary(hand).stakes.unit

    def holdings(self, variant: PokerVariant, engine: Engine, hand: int) -> Sequence[Holding]:
        assert isinstance(engine, PokerEngine)
        summary, deck = engine.summary(hand), engine.deck(hand)
        return [
            Holding(seat, cards_text(hole_in(summary.rules, deck, seat)), net)
            for seat, net in enumerate(summary.net)
            if summary.starting_stacks[seat]
        ]

    def open_hands(
        self, variant: PokerVariant, engine: Engine, dealt: Callable[[int], Dealt]
    ) -> Iterable[object]:
        assert isinstance(engine, PokerEngine)
        return super().open_hands(variant, engine, partial(_holes, engine))

    def hand_cells(self, variant: PokerVariant, engine: Engine, hand: int) -> Sequence[Cell]:
        """The winning hand is the best high hand that won chips at a showdown."""
        assert isinstance(engine, PokerEngine)
        summary = engine.summary(hand)
        shown = filter(None, map(summary.best_hand, summary.winners))
        best = max(shown, key=lambda one: one.value, default=None)
        board = cards_text(summary.rules.to_text_order(summary.board))
        return (summary.pot, board, None if best is None else best.name)

    def view_cells(self, view: PokerView) -> Sequence[Cell]:
        board = cards_text(view.rules.to_text_order(view.board))
        to_call = view.to_call if isinstance(view, BetView) else 0
        return (
            *(cards_text(view.hand), view.round, board, str(view.best_hand.category), view.pot),
            *(to_call, view.stack, view.stakes.unit, view.position, len(view.opponents)),
        )

    def recorded(self, move: str, view: View) -> str:
        """With nothing to call, a fold and a call are one move."""
        is_free = isinstance(view, BetView) and not view.to_call
        return "check" if is_free and move in REPLIES else move

    def spoken(self, move: str, view: View) -> str:
        """A move's text leaves out whether it checks, what it calls and whether it opens."""
        if not isinstance(view, BetView):
            return move
        if move not in REPLIES:
            return move.replace("raise", "raise to" if any(view.bets) else "bet")
        is_call = view.to_call and move == str(CALL)
        return f"call {view.to_call}" if is_call else self.recorded(move, view)

    def closing_scene(self, last: Scene, summary: Summary) -> Scene:
        """An all-in turns cards that no move saw."""
        assert isinstance(summary, PokerSummary)
        seats = []
        for seat, start, net, shown in zip(
            last.seats, summary.starting_stacks, summary.net, summary.shown, strict=True
        ):
            status = f"stack {start + net} ({net:+})" if start else "out"
            cards = tuple(map(str, shown)) or (() if summary.showdown or net < 0 else seat.cards)
            seats.append(SeatScene(cards=cards, status=status))
        centre = tuple(map(tuple, summary.rules.table_rows(summary.board)))
        return evolve(last, seats=tuple(seats), centre=centre, status=f"pot {summary.pot}")


def _holes(engine: PokerEngine, hand: int) -> Dealt:
    summary, deck = engine.summary(hand), engine.deck(hand)
    stacks = enumerate(summary.starting_stacks)
    return tuple(hole_in(summary.rules, deck, seat) if stack else () for seat, stack in stacks)
