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
    # It challenges a claim when fewer than this share of fresh hands would beat it.
    rarity: Annotated[float, Range(0, 1)] = 0.1

    def respond(self, view: RespondView) -> object:
        raises = view.likeliest_raises()
        return ACCEPT if raises and view.odds(raises[0]) >= self.rarity else CHALLENGE

    def draw(self, view: DrawView) -> object:
        ranks = Counter(card.rank for card in view.hand)
        singles = [card for card in view.hand if ranks[card.rank] == 1 and not card.is_joker]
        swaps = [singles[:count] for count in range(min(len(singles), 4) + 1)]
        return discard(max(swaps, key=view.raise_odds))

    def claim(self, view: ClaimView) -> object:
        return view.likeliest_raises()[0]
