"""Adds up, block by block, what other moves would have gained, and picks out the leaks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from attrs import frozen

from commune.core.arena.results.playback import Playback
from commune.core.game.review import Advice, Alternative
from commune.core.ratings.search import Search

EXAMPLES = 3
PER_HANDS = 100


@frozen(kw_only=True, order=True)
class Example:
    game: int
    hand: int


@frozen(kw_only=True)
class Leak:
    """Gains are per 100 hands that the strategy was dealt into."""

    variant: str
    situation: str
    move: str
    instead: str
    round: int | None
    category: str | None
    times: int  # The hands in which it happened.
    gain: float
    gain_low: float
    gain_high: float
    unit: str
    advice: str  # All of it in a sentence.
    examples: tuple[Example, ...]  # Where the other move gained most, each in another game.


class LeakLedger:
    def __init__(self) -> None:
        self.search = Search[Advice]()
        self.games = 0
        self._times = Counter[Advice]()
        self._examples: dict[Advice, list[tuple[float, int, int]]] = {}  # Loss, game and hand.
        self._hands = 0  # These two are of the block in progress.
        self._gains: dict[Advice, float] = defaultdict(float)

    def add_hand(self, game: int, hand: int, alternatives: Iterable[Alternative]) -> None:
        """Advice counts once in a hand: had it been taken, the rest would have gone otherwise."""
        self._hands += 1
        gains: dict[Advice, float] = {}
        for covering, gain in reversed(list(alternatives)):
            gains.update(dict.fromkeys(covering, gain))
        self._times.update(gains.keys())
        for advice, gain in gains.items():
            self._gains[advice] += gain
            if gain > 0:
                self._offer(advice, [(-gain, game, hand)])

    def end_block(self) -> None:
        if self._hands:
            self.search.add_block(self._hands, self._gains)
        self._hands = 0
        self._gains.clear()

    def add(self, other: "LeakLedger") -> None:
        self.search.add(other.search)
        self.games += other.games
        self._times.update(other._times)
        for advice, examples in other._examples.items():
            self._offer(advice, examples)

    def _offer(self, advice: Advice, examples: Sequence[tuple[float, int, int]]) -> None:
        best = self._examples.get(advice, [])
        if len(best) < EXAMPLES or examples[0] < best[-1]:
            by_game = {one[1]: one for one in sorted([*best, *examples], reverse=True)}
            self._examples[advice] = sorted(by_game.values())[:EXAMPLES]

    def leaks(self, variant: str, unit: str) -> list[Leak]:
        """Costliest first: on each topic the surest advice, if its whole interval is a gain."""
        surest: dict[str, Leak] = {}
        for topic, leak in sorted(self._proven(variant, unit), key=_sureness):
            surest.setdefault(topic, leak)
        return sorted(surest.values(), key=lambda leak: -leak.gain)

    def _proven(self, variant: str, unit: str) -> Iterator[tuple[str, Leak]]:
        for advice, estimate in self.search.estimates().items():
            if estimate.low is None or estimate.high is None or estimate.low <= 0:
                continue
            gain, low, high = (
                round(PER_HANDS * value, 4)
                for value in (estimate.value, estimate.low, estimate.high)
            )
            digits = 0 if high - gain >= 2 else 1 if high - gain >= 0.2 else 2
            figure = f"{gain:,.{digits}f} ± {high - gain:,.{digits}f} {unit} per {PER_HANDS} hands"
            yield (
                advice.topic,
                Leak(
                    variant=variant,
                    situation=advice.situation,
                    move=advice.move,
                    instead=advice.instead,
                    round=advice.round,
                    category=advice.category,
                    times=self._times[advice],
                    gain=gain,
                    gain_low=low,
                    gain_high=high,
                    unit=unit,
                    advice=f"{advice.situation}; {advice.doing} gains {figure}",
                    examples=tuple(
                        Example(game=game, hand=hand) for _, game, hand in self._examples[advice]
                    ),
                ),
            )


def _sureness(entry: tuple[str, Leak]) -> tuple[float, int, str]:
    """Among ways to describe the same hands, the shortest comes first."""
    leak = entry[1]
    return -leak.gain_low, len(leak.situation), leak.advice


Ledgers = dict[tuple[int, str], LeakLedger]  # By setting and label.


def review_blocks(label: str | None, blocks: Iterable[Iterable[Playback]]) -> Ledgers:
    """For that strategy, or for all of them."""
    ledgers: Ledgers = defaultdict(LeakLedger)
    for games in blocks:
        in_block: set[LeakLedger] = set()
        for playback in games:
            by_seat = {
                seat: ledgers[playback.block.setting, name]
                for seat, name in enumerate(playback.labels)
                if label in (None, name)
            }
            _review_game(playback, by_seat)
            in_block.update(by_seat.values())
        for ledger in in_block:
            ledger.end_block()
    return ledgers


def _review_game(playback: Playback, by_seat: Mapping[int, LeakLedger]) -> None:
    for ledger in set(by_seat.values()):
        ledger.games += 1
    for hand in playback.hands() if by_seat else ():
        seats = [one.seat for one in playback.holdings(hand.number) if one.seat in by_seat]
        review = playback.review(hand) if seats else None
        for seat in seats:
            alternatives = () if review is None else review.alternatives(seat)
            by_seat[seat].add_hand(playback.game, hand.number, alternatives)
