"""Works out, from the cards that were dealt, how many lost hands other moves would have saved."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from commune.core.bluff import leak_situations as words
from commune.core.bluff.menteur_judge import MenteurJudge
from commune.core.bluff.moves import Bid, Discard
from commune.core.bluff.needs import pack
from commune.core.bluff.summary import BluffSummary
from commune.core.bluff.terms import CHALLENGE, Category
from commune.core.bluff.views import BidView, BluffView, ClaimView, DrawView, RespondView
from commune.core.cards.card import Card
from commune.core.game.review import Advice, Alternative, Decision

_EXACT = "challenging is exact. A bid that was not made is taken to lose the hand when it is false"
POOL_ASSUMES = (
    f"In Commune and Liars Cards, {_EXACT}. A true one wins it if the next seat's likeliest raise "
    "is false, and otherwise leaves it anyone's."
)
MENTEUR_ASSUMES = f"In Menteur, {_EXACT}, and to leave it anyone's when it is true."
MUCH_LIKELIER = 1.5  # A bid or a draw is questioned where another was this many times as likely.

Options = Iterator[tuple[Sequence[Advice], float]]  # Each with its chance of losing the hand.


class Change(NamedTuple):
    verb: str
    move: str
    instead: str
    doing: str


CHALLENGE_A_BID = Change(words.RAISES_OVER, "raise", "challenge", "challenging")
RAISE_A_BID = Change(words.CHALLENGES, "challenge", "raise", "making its likeliest raise")
OPEN_SAFELY = Change(words.OPENS_WITH, "bluff", "likeliest bid", "making its likeliest bid")
RAISE_SAFELY = Change(words.RAISES_TO, "bluff", "likeliest bid", "making its likeliest raise")
CHALLENGE_A_CLAIM = Change(words.ACCEPTS, "accept", "challenge", "challenging")
ACCEPT_A_CLAIM = Change(words.CHALLENGES, "challenge", "accept", "accepting")
DRAW_BETTER = Change("draws badly over", "draw", "likeliest draw", "swapping only odd cards")
TELL_THE_TRUTH = Change("needlessly bluffs", "bluff", "true claim", "making a true claim")


@cache
def _advice(change: Change, about: Category, details: tuple[str, ...]) -> tuple[Advice, ...]:
    """`about` is the category of the bid faced or, for a bluff, of the bid made."""
    verb, move, instead, doing = change
    topic = f"{verb} {about}"
    return tuple(
        Advice(topic, words.situation(verb, about, detail), move, instead, doing, None, str(about))
        for detail in ("", *details)
    )


class HandReview:
    """One hand that ended in a challenge. A gain of 1 is a hand lost that would not have been."""

    def __init__(self, summary: BluffSummary, decisions: Sequence[Decision[BluffView]]) -> None:
        self._summary, self._decisions = summary, decisions
        self._rules = decisions[0].view.rules
        self._anyones = 1 / sum(map(bool, decisions[0].view.lives))

    def alternatives(self, seat: int) -> Iterator[Alternative]:
        lost = self._summary.loser == seat
        for at, (view, move) in enumerate(self._decisions):
            if view.seat == seat:
                for advice, loses in self._other_moves(at, view, move):
                    yield Alternative(advice, lost - loses)

    def _other_moves(self, at: int, view: BluffView, move: object) -> Options:
        if isinstance(view, BidView):
            return self._other_bids(view, move)
        if isinstance(view, RespondView):
            return self._other_response(view, move, self._decisions[at - 1].view.hand)
        if isinstance(view, DrawView):
            assert isinstance(move, Discard)
            return self._other_draw(view, move)
        assert isinstance(view, ClaimView) and isinstance(move, Bid)
        return self._other_claim(view, move)

    def _other_bids(self, view: BidView, move: object) -> Options:
        pool = pack([card for cards in self._summary.shown for card in cards], 0)
        faced, likeliest = view.last_bid, view.likeliest_raises(16, tied=True)
        if faced is not None and likeliest:
            details = self._details(view, faced)
            if move is CHALLENGE:
                loses = self._loses_with(max(likeliest), view, pool)
                yield _advice(RAISE_A_BID, faced.category, details), loses
            else:
                loses = self._rules.judge.is_true(faced, pool)
                yield _advice(CHALLENGE_A_BID, faced.category, details), loses
        if isinstance(move, Bid) and view.odds(likeliest[0]) > MUCH_LIKELIER * view.odds(move):
            change = OPEN_SAFELY if faced is None else RAISE_SAFELY
            unlikely = " when a much likelier bid is open"
            details = (unlikely, *(detail + unlikely for detail in self._details(view, move)))
            loses = self._loses_with(max(likeliest), view, pool)
            yield _advice(change, move.category, details)[1:], loses

    def _details(self, view: BidView, bid: Bid) -> tuple[str, ...]:
        return words.shortfall_words(self._rules, bid, view.hand), *words.odds_words(view.odds(bid))

    def _loses_with(self, bid: Bid, view: BidView, pool: int) -> float:
        judge = self._rules.judge
        if not judge.is_true(bid, pool):
            return 1
        theirs = self._summary.shown[view.next_seat]
        unseen = view.unseen + len(view.hand) - len(theirs)
        answers = self._rules.likeliest_raises(bid, theirs, unseen)
        return self._anyones if answers and judge.is_true(answers[0], pool) else 0

    def _other_response(self, view: RespondView, move: object, hand: Sequence[Card]) -> Options:
        faced, history = view.last_bid, view.history
        assert faced is not None
        drawn = " as the first claim" if len(history) == 1 else f" after a {history[-2].move}"
        details = (drawn.replace("swap", "swap of"), *[" after a draw"][: len(history) - 1])
        if move is not CHALLENGE:
            loses: float = self._rules.is_true(faced, hand)
            yield _advice(CHALLENGE_A_CLAIM, faced.category, details), loses
        elif view.min_bid is not None:
            loses = self._loses_drawing(self._best_draw(view, hand))
            yield _advice(ACCEPT_A_CLAIM, faced.category, details), loses

    def _other_draw(self, view: DrawView, move: Discard) -> Options:
        assert view.last_bid is not None
        bar = MUCH_LIKELIER * view.raise_odds(move)
        if bar < 1 and (best := self._best_draw(view, view.hand)) > bar:
            details = (f", swapping {len(move.cards)}",)
            yield _advice(DRAW_BETTER, view.last_bid.category, details), self._loses_drawing(best)

    def _other_claim(self, view: ClaimView, move: Bid) -> Options:
        held = view.best_held
        if held is not None and held.beats(view.last_bid) and not view.odds(move):
            yield _advice(TELL_THE_TRUTH, move.category, ()), self._anyones

    def _best_draw(self, view: BluffView, hand: Sequence[Card]) -> float:
        """The best chance of a true raise from swapping the lowest few unmatched cards."""
        judge = self._rules.judge
        assert isinstance(judge, MenteurJudge)
        lowest = len(judge.bids) - len(view.legal_bids)
        ranks, whole = Counter(card.rank for card in hand), pack(hand, 0)
        singles = [card for card in hand if ranks[card.rank] == 1 and not card.is_joker][:4]
        swaps = [pack(singles[:size], 0) for size in range(len(singles) + 1)]
        return max(judge.reach_odds(lowest, whole & ~swap, swap) for swap in swaps)

    def _loses_drawing(self, chance: float) -> float:
        return 1 - chance + chance * self._anyones
