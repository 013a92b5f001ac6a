"""Adds up, block by block, what other moves would have gained, and proposes advice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

from attrs import frozen

from commune.core.arena.results.games.playback import Playback
from commune.core.game.tools.review import Advice, Alternative
from commune.core.ratings.intervals.scale import Estimate
from commune.core.ratings.intervals.search import Search

EXAMPLES = 3
PER_HANDS = 100
PER_TOPIC = 3  # Of the lines proposed.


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
    measured: bool  # By play. Otherwise it is exact for the hands that were dealt.
    unit: str
    advice: str  # All of it in a sentence.
    examples: tuple[Example, ...]  # Where the other move gained most, each in another game.


class Proposal(NamedTuple):
    """A line of advice, with its gain per hand as so many blocks of the run tell it."""

    advice: Advice
    gain: float
    blocks: int  # For a hunch, 0.
    is_exact: bool


class LeakLedger:
    def __init__(self) -> None:
        self.search = Search[Advice]()
        self.games = 0
        self._times = Counter[Advice]()
        self._guessed: set[Advice] = set()  # Its gain was not exact in some hand.
        self._examples: dict[Advice, list[tuple[float, int, int]]] = {}  # Loss, game and hand.
        self._hands = 0  # These two are of the block in progress.
        self._gains: dict[Advice, float] = defaultdict(float)

    def add_hand(self, game: int, hand: int, alternatives: Iterable[Alternative]) -> None:
        """Advice counts once in a hand: had it been taken, the rest would have gone otherwise."""
        self._hands += 1
        gains: dict[Advice, float] = {}
        for one in reversed(list(alternatives)):
            gains.update(dict.fromkeys(one.advice, one.gain))
            if not one.is_exact:
                self._guessed.update(one.advice)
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
        self._guessed |= other._guessed
        for advice, examples in other._examples.items():
            self._offer(advice, examples)

    def _offer(self, advice: Advice, examples: Sequence[tuple[float, int, int]]) -> None:
        best = self._examples.get(advice, [])
        if len(best) < EXAMPLES or examples[0] < best[-1]:
            by_game = {one[1]: one for one in sorted([*best, *examples], reverse=True)}
            self._examples[advice] = sorted(by_game.values())[:EXAMPLES]

    def exact(self) -> dict[Advice, Estimate]:
        """On each topic the surest advice that needs no play, if its whole interval is a gain."""
        estimates, surest = self.search.estimates(), dict[str, Advice]()
        for advice in _ranked(estimates, caution=1):
            if advice not in self._guessed and (estimates[advice].low or 0) > 0:
                surest.setdefault(advice.topic, advice)
        return {advice: estimates[advice] for advice in surest.values()}

    def proposals(self, most: int) -> list[Proposal]:
        """Those worth trying by play. Every topic gets a line before any gets another."""
        estimates = {one: gain for one, gain in self.search.estimates().items() if gain.value > 0}
        topics: dict[tuple[str, bool], list[Advice]] = defaultdict(list)
        for advice in _ranked(estimates, caution=0.5):
            alike = topics[advice.topic, advice.is_hunch]
            if all(estimates[one] != estimates[advice] for one in alike[-1:]):
                alike.append(advice)
        # Hopes are larger than estimates, so the two kinds take turns.
        order: list[tuple[int, int, Advice]] = []
        for is_hunch in (False, True):
            kind = [lines for (_, hunch), lines in topics.items() if hunch is is_hunch]
            turns = (one for lines in islice(zip_longest(*kind), PER_TOPIC) for one in lines if one)
            order += [(at * (1 + is_hunch), is_hunch, one) for at, one in enumerate(turns)]
        distinct: dict[Advice, Advice] = {}
        for *_, advice in sorted(order):
            distinct.setdefault(advice._replace(is_hunch=False), advice)
        blocks, guessed = self.search.blocks, self._guessed
        return [
            Proposal(one, estimates[one].value, 0 if one.is_hunch else blocks, one not in guessed)
            for one in islice(distinct.values(), most)
        ]

    def leak(
        self, advice: Advice, estimate: Estimate, variant: str, unit: str, *, measured: bool
    ) -> Leak:
        gain, low, high = (
            round(PER_HANDS * (value or 0), 4)
            for value in (estimate.value, estimate.low, estimate.high)
        )
        digits = 0 if high - gain >= 2 else 1 if high - gain >= 0.2 else 2
        figure = f"{gain:,.{digits}f} ± {high - gain:,.{digits}f} {unit} per {PER_HANDS} hands"
        return Leak(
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
            measured=measured,
            unit=unit,
            advice=f"{advice.situation}; {advice.doing} gains {figure}",
            examples=tuple(
                Example(game=game, hand=hand) for _, game, hand in self._examples[advice]
            ),
        )


def _ranked(estimates: Mapping[Advice, Estimate], caution: float) -> list[Advice]:
    """The surest first. Among ways to describe the same hands, that is the shortest."""
    keys = {
        advice: (caution * (gain.value - gain.low) - gain.value, len(advice.situation), advice[:5])
        for advice, gain in estimates.items()
        if gain.low is not None
    }
    return sorted(keys, key=keys.__getitem__)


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
