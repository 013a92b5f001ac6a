"""Judges claims by the cards last seen, and makes the claim that is hardest to answer."""

from collections import defaultdict
from functools import lru_cache
from typing import Annotated, Any

from commune.core import (
    ACCEPT,
    CHALLENGE,
    Bid,
    ClaimView,
    DrawView,
    Range,
    RespondView,
    Strategy,
    discard,
)
from commune.strategies.shark.menteur.hands import (
    Cards,
    backbone,
    by_worth,
    chance_to_beat,
    raise_chance,
)
from commune.strategies.shark.menteur.profile import Profile
from commune.strategies.shark.menteur.tracking import Claim, claims_in, is_least, stories
from commune.strategies.shark.stakes import rivals

# Claims just short of where players tend to stop believing. They make the best lies.
LANDMARKS = (
    *("high A", "pair 6", "pair 9", "pair Q", "pair A"),
    *("two-pair 7", "two-pair J", "two-pair A", "trips 8", "trips A"),
)
LIES = 5  # How many of the next landmarks it considers.


@lru_cache(maxsize=16)
def landmarks(rules: Any) -> list[Bid]:
    return [rules.parse_bid(text) for text in LANDMARKS]


class MenteurShark(Strategy):
    """A move's value is the chance that somebody else takes this hand's penalty point."""

    # Heads-up, its chance when the next seat accepts and then can, or cannot, raise truthfully.
    after_hit: Annotated[float, Range(0, 1)] = 0.3
    after_miss: Annotated[float, Range(0, 1)] = 0.85
    # Each further seat leaves this share of the risk that the hand comes round again.
    rebound: Annotated[float, Range(0, 1)] = 0.4
    # The most value that it gives up to keep its claims unpredictable.
    disguise: Annotated[float, Range(0, 0.5)] = 0.04
    # Added to the value of a challenge.
    suspicion: Annotated[float, Range(-0.3, 0.3)] = 0.0
    # What each card swapped is worth, beside the chance that the swap gives a true raise.
    ambition: Annotated[float, Range(-0.1, 0.1)] = 0.01

    def __init__(self, **parameters: object) -> None:
        super().__init__(**parameters)
        self._players: defaultdict[int, Profile] = defaultdict(Profile)
        self._hands_reviewed = 0

    def respond(self, view: RespondView) -> object:
        last, least = view.last_bid, view.min_bid
        if last is None or least is None:
            return CHALLENGE
        self._review(view)
        told = stories(view, self._players)
        false = sum([story.chance for story in told if not story.is_true])
        hits = sum([story.chance * chance_to_beat(view.rules, last, story.cards) for story in told])
        challenged = self._players[view.next_seat].challenge_chance(least)
        accepting = challenged * hits + (1 - challenged) * self._passed_on(view, 0.5)
        return CHALLENGE if false + self.suspicion > accepting else ACCEPT

    def draw(self, view: DrawView) -> object:
        hand, claim = by_worth(view.hand), claims_in(view.history)[-1]
        self._check(view.rules, claim, hand)
        swaps = [hand[kept:] for kept in range(len(backbone(hand)), 6)]
        swaps += [(card,) for card in hand[:-1] if not card.is_joker]  # To a straight or a flush.

        def promise(swap: Cards) -> float:
            if len(swap) < 3:
                return view.raise_odds(swap) + self.ambition * len(swap)
            kept = hand[: -len(swap)]
            return raise_chance(view.rules, claim.bid, kept) + self.ambition * len(swap)

        return discard(max(swaps, key=promise))

    def claim(self, view: ClaimView) -> object:
        self._review(view)
        last, hand, listener = view.last_bid, view.hand, self._players[view.next_seat]
        lies = [bid for bid in landmarks(view.rules) if bid.beats(last)][:LIES]
        options = [*view.likeliest_raises(), view.best_held, *lies]

        def value(bid: Bid) -> float:
            challenged = listener.challenge_chance(bid)
            passed_on = self._passed_on(view, chance_to_beat(view.rules, bid, hand))
            noise = self.disguise * self.rng.random()
            return challenged * view.odds(bid) + (1 - challenged) * passed_on + noise

        return max([bid for bid in options if bid is not None and bid.beats(last)], key=value)

    def _passed_on(self, view: RespondView | ClaimView, hits: float) -> float:
        """The value of an accepted claim, which the next seat beats with that chance."""
        risk = 1 - hits * self.after_hit - (1 - hits) * self.after_miss
        return 1 - risk * self.rebound ** (rivals(view.lives) - 1)

    def _review(self, view: RespondView | ClaimView) -> None:
        """Goes over the hands that have ended since its last turn."""
        if self._hands_reviewed == view.hand_number:
            return
        for hand in view.earlier_hands[self._hands_reviewed :]:
            claims = claims_in(hand.history)
            for claim, (seat, response) in zip(claims, hand.history[1::3], strict=False):
                if seat != view.seat:
                    self._players[seat].saw_response(claim.bid, response is CHALLENGE)
            if hand.bidder is not None and hand.bidder != view.seat:
                self._check(view.rules, claims[-1], hand.shown[hand.bidder])
        self._hands_reviewed = view.hand_number

    def _check(self, rules: Any, claim: Claim, cards: Cards) -> None:
        """Learns from the cards that a claim was made on, whether taken or shown."""
        best = rules.best_held(cards)
        is_true, forced = rules.is_true(claim.bid, cards), not best.beats(claim.over)
        self._players[claim.seat].saw_claim(claim.bid, is_true, is_least(claim), best, forced)
