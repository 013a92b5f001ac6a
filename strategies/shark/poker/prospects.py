"""Prices each move in chips, against what the opponents may hold and what they would do."""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from commune.core import BetView
from commune.strategies.shark.poker.bands import (
    ByBand,
    crowding,
    narrowed,
    settled_by_round,
    weighted,
)
from commune.strategies.shark.poker.matchups import Matchup
from commune.strategies.shark.poker.reading import Reader

DEFAULT_BET = 0.75  # Of the pot, where the limit allows it.
SHALLOW = 25  # Big blinds or antes. At this depth half of our care for the stack is gone.


class Rival(NamedTuple):
    seat: int
    weights: ByBand  # They add up to the chance that the seat is in the pot.
    matchup: Matchup


def share_against(rivals: Sequence[Rival], settled: float) -> float:
    """Our expected part of the pot. Each half is ours only if every rival lets us have it."""
    firsts, seconds = [], []
    for _, weights, (first, second) in rivals:
        absent = max(1 - sum(weights), 0)
        firsts.append(absent + weighted(weights, first))
        seconds.append(firsts[-1] if second is first else absent + weighted(weights, second))
    if len(rivals) == 1:
        return (firsts[0] + seconds[0]) / 2
    return (_all_of(firsts, settled) + _all_of(seconds, settled)) / 2


def _all_of(chances: list[float], settled: float) -> float:
    hardest, *others = sorted(chances)
    for chance in others:
        hardest *= chance ** crowding(settled)
    return hardest


class Prospects:
    """One decision. A fold is worth 0, so a move's worth is what it wins less what it costs."""

    def __init__(
        self, view: BetView, reader: Reader, rivals: Sequence[Rival], foresight: float, care: float
    ) -> None:
        """`foresight` and `care` are the strategy's `implied_odds` and `stack_care`."""
        self._view, self._reader, self._rivals, self._foresight = view, reader, rivals, foresight
        self._settled = settled_by_round(view.rules)[view.round]
        self._stacks, self._bets = view.stacks, view.bets
        self._rounds_left = view.rules.rounds - 1 - view.round
        self._most_bet = reader.limit and (reader.limit + (view.stakes.late_max_bet or 0)) / 2
        self._fear = 0.0 if view.rules.is_cash else care * _room_to_outplay(view)

    def of_calling(self) -> float:
        view = self._view
        to_act = any(seat not in self._reader.acted for seat, _, _ in self._rivals)
        total = self._bets[view.seat] + view.to_call
        pot = self._pot_at(total, self._rivals)
        share = share_against(self._rivals, self._settled)
        later = self._later(self._rivals, share, pot, total, to_act and not view.to_call)
        return self._worth(share, pot, later) - view.to_call

    def of_raising(self, total: int) -> float:
        """Either all fold, or we play on against the hands that stay, which are the better ones."""
        view = self._view
        total = min(total, max(self._reach(seat) for seat, _, _ in self._rivals))
        cost = total - self._bets[view.seat]
        staying = [self._staying(rival, total, view.pot + cost) for rival in self._rivals]
        all_fold = 1.0
        for rival in staying:
            all_fold *= max(1 - sum(rival.weights), 0)
        if len(staying) > 1:
            called = self._if_called(staying, 1 - all_fold)
        else:
            called = [_scaled(staying[0], 1 / (1 - all_fold))]
        pot, share = self._pot_at(total, called), share_against(called, self._settled)
        later = self._later(called, share, pot, total, False) + self._if_raised(called, pot, total)
        return all_fold * view.pot + (1 - all_fold) * (self._worth(share, pot, later) - cost)

    def _worth(self, share: float, pot: float, later: float) -> float:
        """Never below 0, since we can always give up."""
        return max(self._holding(share, pot) + later, 0)

    def _holding(self, share: float, pot: float) -> float:
        """Our part of a pot, less a charge for its variance."""
        return share * pot * (1 - min(self._fear * pot, 1) * (1 - share))

    def _staying(self, rival: Rival, total: int, pot: int) -> Rival:
        seat = rival.seat
        owed = min(total - self._bets[seat], self._stacks[seat])
        if owed <= 0:
            return rival
        chances = self._reader.would_stay(seat, owed / (pot + owed))
        return Rival(seat, narrowed(rival.weights, chances), rival.matchup)

    def _if_called(self, staying: Sequence[Rival], chance: float) -> list[Rival]:
        """Takes the likeliest caller as certain, and keeps the expected number of callers."""
        likeliest, *others = sorted(staying, key=lambda rival: -sum(rival.weights))
        lead, rest = sum(likeliest.weights), sum(sum(rival.weights) for rival in others)
        scale = max((lead + rest) / chance - 1, 0) / rest
        return [_scaled(likeliest, 1 / lead), *(_scaled(rival, scale) for rival in others)]

    def _reach(self, seat: int) -> int:
        return self._stacks[seat] + self._bets[seat]

    def _pot_at(self, total: int, rivals: Sequence[Rival]) -> float:
        """The pot that we can win once we and those who stay have put in that total."""
        view, bets = self._view, self._bets
        pot: float = view.pot + total - bets[view.seat]
        for seat, weights, _ in rivals:
            added = min(total, self._reach(seat)) - bets[seat]
            pot += added * sum(weights) if added > 0 else added
        return pot

    def _at_stake(self, seat: int, pot: float, total: int, bets: float) -> float:
        """The chips that so many more bets would put in against that seat."""
        behind = min(self._reach(seat), self._reach(self._view.seat)) - total
        usual = DEFAULT_BET * pot * (1 + bets) / 2
        return max(min(bets * (self._most_bet or usual), behind), 0)

    def _later(
        self, rivals: Sequence[Rival], share: float, pot: float, total: int, is_open: bool
    ) -> float:
        """Implied odds: strong hands will bet at us, and fair ones will pay us if we are ahead."""
        bets = self._foresight * self._rounds_left + is_open
        gain = 0.0
        for rival in rivals if bets else ():
            stake = self._at_stake(rival.seat, pot, total, bets)
            if stake:
                gain += self._clash(rival, self._reader.would_bet(rival.seat), pot, stake)
        return gain / sqrt(len(rivals))

    def _if_raised(self, rivals: Sequence[Rival], pot: float, total: int) -> float:
        gain = 0.0
        for rival in rivals:
            stake = self._at_stake(rival.seat, pot, total, 1)
            if stake:
                gain += self._clash(rival, self._reader.would_raise(rival.seat), pot, stake)
        return gain / sqrt(len(rivals))

    def _clash(self, rival: Rival, chances: ByBand, pot: float, stake: float) -> float:
        """What a rival's bet does for us: we play for the stake, or give up our part of the pot."""
        betting = narrowed(rival.weights, chances)
        often = sum(betting)
        if not often:
            return 0.0
        share = weighted(betting, rival.matchup.first) + weighted(betting, rival.matchup.second)
        share /= 2 * often
        playing_on = max(self._holding(share, pot + 2 * stake) - stake, 0)
        return often * (playing_on - self._holding(share, pot))


def _room_to_outplay(view: BetView) -> float:
    """One over an average stack, fading as the forced bets leave less room for skill."""
    stacks = [chips for chips in view.starting_stacks if chips]
    halved = view.rules.split.value != "none"  # A pot that is shared out swings less.
    return 1 / (sum(stacks) / len(stacks) + SHALLOW * view.stakes.unit) / (1 + halved)


def _scaled(rival: Rival, factor: float) -> Rival:
    return Rival(rival.seat, [weight * factor for weight in rival.weights], rival.matchup)
