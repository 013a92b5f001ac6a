"""The summaries of a game's finished hands, each read from the log when it is first wanted."""

from collections.abc import Sequence

from commune.core.poker.entries import DEAD, DECLARED, GAGUINE, SHOWN, STACK, WON
from commune.core.poker.log import Log
from commune.core.poker.shape import Shape
from commune.core.poker.summary import DECLARES, PokerSummary


class Archive:
    """The log starts at `first_hand`, and `earlier` has whatever is known of the hands before."""

    def __init__(
        self, rules: Shape, log: Log, first_hand: int = 0, earlier: Sequence[PokerSummary] = ()
    ) -> None:
        self.log = log
        self.first_hand = first_hand
        self._rules = rules
        self._earlier = tuple(earlier[:first_hand])
        self._summaries: list[PokerSummary] = []

    def summary(self, hand: int) -> PokerSummary:
        self._read_until(hand + 1)
        return self._summaries[hand - self.first_hand]

    def before(self, hand: int) -> tuple[PokerSummary, ...]:
        self._read_until(hand)
        return self._earlier + tuple(self._summaries[: hand - self.first_hand])

    def _read_until(self, hand: int) -> None:
        for index in range(len(self._summaries), hand - self.first_hand):
            self._summaries.append(self._read(index))

    def _read(self, index: int) -> PokerSummary:
        page = self.log.page(index)
        return PokerSummary(
            rules=self._rules,
            hand_number=self.first_hand + index,
            button=page.button(),
            stakes=page.stakes,
            starting_stacks=page.values(STACK),
            history=page.history(),
            board=page.centre(),
            dead_cards=page.cards(DEAD),
            declares=tuple([DECLARES[number] for number in page.values(DECLARED)]),
            shown=page.cards(SHOWN),
            gaguine=page.seats_with(GAGUINE),
            winnings=page.values(WON),
        )
