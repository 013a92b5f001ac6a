"""How `odds` plays Five Card Menteur."""

from collections import Counter
from typing import Annotated

from commune.core import (
    ACCEPT,
    CHALLENGE,
    ClaimView,
    DrawView,
    Range,
    RespondView,
    Strategy,
    discard,
)


class MenteurOdds(Strategy):
    # It challenges a first claim when its likeliest raise is true of fewer fresh hands than this.
    rarity: Annotated[float, Range(0.005, 0.6)] = 0.0585
    # Each of the first three draws multiplies that bar by this, since draws improve the hand.
    drift: Annotated[float, Range(0.4, 2)] = 0.5232
    # What each card swapped is worth, beside the chance that the swap gives a true raise.
    greed: Annotated[float, Range(-0.2, 0.2)] = -0.0427
    # Whether it claims the highest of its true raises, or the lowest.
    boast: bool = True

    def respond(self, view: RespondView) -> object:
        raises = view.likeliest_raises()
        draws = min(len(view.history) // 3, 3)  # A turn is three moves: accept, swap and claim.
        bar = self.rarity * self.drift**draws
        return ACCEPT if raises and view.odds(raises[0]) >= bar else CHALLENGE

    def draw(self, view: DrawView) -> object:
        ranks = Counter(card.rank for card in view.hand)
        singles = [card for card in view.hand if ranks[card.rank] == 1 and not card.is_joker]
        swaps = [singles[:count] for count in range(min(len(singles), 4) + 1)]
        return discard(max(swaps, key=lambda swap: view.raise_odds(swap) + self.greed * len(swap)))

    def claim(self, view: ClaimView) -> object:
        best = view.best_held
        if self.boast and best is not None and best.beats(view.last_bid):
            return best
        return view.likeliest_raises()[0]
