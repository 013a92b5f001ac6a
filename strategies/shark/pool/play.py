"""Weighs a challenge against the best raise, in deals that fit what everyone has bid."""

from operator import mul
from typing import Annotated

from commune.core import CHALLENGE, Belief, Bid, BidView, Range, Strategy
from commune.strategies.shark.pool.profile import Profile
from commune.strategies.shark.stakes import gain_from, rivals

HEADS_UP_SAMPLES, SAMPLES = 64, 40  # Deals for each belief. Every further seat costs time.
SHORTLIST = 5  # How many of the likely raises get a forecast.
RAISED = 3  # The place in a forecast of a true raise that can be raised again.
CERTAIN = 0.85  # Heads-up, hardly any raise is better than a challenge this likely to win.


class PoolShark(Strategy):
    """A move's value is 0 if it costs a life, and about 1 if it costs someone else one."""

    # Heads-up, the chance of winning the hand after each kind of raise by the next seat.
    after_overbid: Annotated[float, Range(0, 1)] = 0.9
    after_raise: Annotated[float, Range(0, 1)] = 0.55
    after_top: Annotated[float, Range(0, 1)] = 0.07
    # Each further seat leaves this share of the risk that the bidding comes round again.
    comeback: Annotated[float, Range(0, 1)] = 0.5
    # The most value that it gives up to be unpredictable.
    mixing: Annotated[float, Range(0, 0.5)] = 0.04
    # How often it also considers a raise that ignores its cards, and so misleads.
    feints: Annotated[float, Range(0, 1)] = 0.3
    # What a misleading opening is worth on one card. More cards hide themselves.
    deceit: Annotated[float, Range(0, 1)] = 0.45
    # Before any evidence: the chance that a seat sees through it, and the weight of blind raises.
    # Both are for a game that starts with one card each, which is the easiest to read and to fake.
    respect: Annotated[float, Range(0, 0.9)] = 0.5
    scepticism: Annotated[float, Range(0.05, 2)] = 1.2
    # Added to the value of a challenge.
    nerve: Annotated[float, Range(-0.3, 0.3)] = 0.0

    def __init__(self, **parameters: object) -> None:
        super().__init__(**parameters)
        self._profiles: list[Profile] = []
        self._hands_studied = 0
        self._belief: Belief | None = None

    def bid(self, view: BidView) -> object:
        if view.min_bid is None:
            return CHALLENGE
        belief, lives = self._read(view), view.lives
        values: dict[object, float] = {}
        if view.last_bidder is not None:
            false = 1 - belief.odds(view.last_bid)
            if false > CERTAIN and rivals(lives) == 1:
                return CHALLENGE
            values[CHALLENGE] = false * gain_from(lives, view.seat, view.last_bidder) + self.nerve
        worths = self._worths(lives, view.seat, view.next_seat)
        insight = self._profiles[view.next_seat].insight
        for bid, bonus in sorted(self._candidates(view, belief).items()):
            forecast = sum(map(mul, belief.forecast(bid), worths))
            # A seat that sees through it challenges a false bid, and raises a true one.
            seen_through = belief.odds(bid) * worths[RAISED]
            values[bid] = bonus + (1 - insight) * forecast + insight * seen_through
        return max(values, key=lambda move: values[move] + self.mixing * self.rng.random())

    def _read(self, view: BidView) -> Belief:
        """What the others hold, going by this hand's bids and the habits shown in earlier ones."""
        if not self._profiles:
            cards = len(view.hand)
            self._profiles = [
                Profile(self.respect / cards, self.scepticism / cards) for _ in view.lives
            ]
        if self._belief is not None and self._hands_studied == view.hand_number:
            self._belief.update(view)
        else:
            self._study(view)
            habits = [profile.habits() for profile in self._profiles]
            samples = HEADS_UP_SAMPLES if rivals(view.lives) == 1 else SAMPLES
            self._belief = Belief(view, habits, self.rng, samples)
        return self._belief

    def _candidates(self, view: BidView, belief: Belief) -> dict[Bid, float]:
        """The raises worth a forecast, each with what it is worth as a disguise."""
        bids = dict.fromkeys([*belief.likely_raises()[:SHORTLIST], *view.likeliest_raises()], 0.0)
        if self.rng.random() < self.feints:
            pretended = self.rng.sample(view.unseen_cards, len(view.hand))
            feint = view.rules.likeliest_raises(view.last_bid, pretended, view.unseen)[0]
            bids[feint] = 0.0 if view.last_bid else self.deceit / len(view.hand)
        return bids

    def _worths(self, lives: tuple[int, ...], seat: int, next_seat: int) -> list[float]:
        """The value of each outcome of a forecast."""
        exposure = self.comeback ** (rivals(lives) - 1)
        raised = (self.after_overbid, self.after_raise, self.after_top)
        return [gain_from(lives, seat, next_seat), 0, *[1 - (1 - won) * exposure for won in raised]]

    def _study(self, view: BidView) -> None:
        """Goes over the others' moves in the hands that have ended since its last turn."""
        for hand in view.earlier_hands[self._hands_studied :]:
            pool, last = sum(hand.shown, ()), None
            for seat, move in hand.history:
                cards = hand.shown[seat]
                if cards and seat != view.seat:
                    self._profiles[seat].watch(view.rules, cards, pool, last, move)
                last = move if isinstance(move, Bid) else None
        self._hands_studied = view.hand_number
