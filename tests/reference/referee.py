"""Referees for whole bluffing games: who opens, who loses each hand, and the final places.

Give `play_hand` each hand's cards and its moves in order. A move is a bid's text, "challenge", or
"forfeit" by the seat whose turn it is; Menteur adds "accept" and `Swap`. Anything against the
rules raises ValueError. Seats count from 0 and places from 1.
"""

from collections import Counter
from typing import NamedTuple

from tests.reference import bluff, menteur
from tests.reference.cards import deck, without


class Swap(NamedTuple):
    """A Menteur player's exchange with the stock."""

    discarded: list
    drawn: list


class Referee:
    """What all bluffing games share: turn order, the dealer, the opener and forfeits."""

    def __init__(self, players, *, levels, loser_opens):
        self.players = players
        self.levels = levels
        self.loser_opens = loser_opens
        self.dealer = players - 1
        self.losers = []  # one seat for each finished hand
        self.out = []  # in order of leaving

    @property
    def seats_in(self):
        """The seats still in the game."""
        return [seat for seat in range(self.players) if seat not in self.out]

    @property
    def over(self):
        """Whether the places are settled."""
        return len(self.seats_in) == 1

    @property
    def opener(self):
        """The seat that bids first in the coming hand."""
        candidates = [seat for seat in self.losers if seat not in self.out]
        return candidates[-1] if self.loser_opens and candidates else self.left_of(self.dealer)

    @property
    def places(self):
        """Each seat's place. Seats still in rank by hands lost; ties share the better place."""
        _require(self.over, "the game is not over")
        lost = [self.losers.count(seat) for seat in self.seats_in]
        return [
            self.players - self.out.index(seat)
            if seat in self.out
            else 1 + sum(other < self.losers.count(seat) for other in lost)
            for seat in range(self.players)
        ]

    def left_of(self, seat):
        """The next seat clockwise that is still in."""
        return min(self.seats_in, key=lambda other: (other - seat - 1) % self.players)

    def forfeit(self, seat):
        """Remove a seat. The hand is void: nobody loses it and the deal does not move."""
        _require(not self.over and seat in self.seats_in, f"seat {seat} is not playing")
        self.out.append(seat)

    def _check_raise(self, bid, last_bid):
        _require(bid in self.levels, f"{bid!r} is not a bid")
        is_higher = last_bid is None or self.levels[bid] > self.levels[last_bid]
        _require(is_higher, f"{bid!r} does not beat {last_bid!r}")

    def _end_hand(self, loser, *, knocked_out=False):
        self.losers.append(loser)
        if knocked_out:
            self.out.append(loser)
        self.dealer = self.left_of(self.dealer)
        return loser


class PoolReferee(Referee):
    """One game of Commune or Liars Cards under `bluff.PoolRules`."""

    def __init__(self, rules, players):
        super().__init__(players, levels=bluff.levels(rules), loser_opens=rules.opener == "loser")
        self.rules = rules

    @property
    def card_counts(self):
        """How many cards each seat holds in the coming hand; 0 for a seat that is out."""
        sizes = list(range(1, self.rules.max_cards + 1))
        if self.rules.cards == "down":
            sizes.reverse()
        return [
            0 if seat in self.out else sizes[self.losers.count(seat)]
            for seat in range(self.players)
        ]

    def play_hand(self, hands, moves):
        """Play one hand, given every seat's cards. Returns the loser, or None after a forfeit."""
        _require(not self.over, "the game is over")
        _require([len(hand) for hand in hands] == self.card_counts, "wrong numbers of cards")
        pool = [card for hand in hands for card in hand]
        _require_in_deck(pool, self.rules.jokers)
        *bids, ending = moves
        seat, bidder, last_bid = self.opener, None, None
        for bid in bids:
            self._check_raise(bid, last_bid)
            seat, bidder, last_bid = self.left_of(seat), seat, bid
        if ending == "forfeit":
            return self.forfeit(seat)
        _require(ending == "challenge" and bids, "a hand ends with a challenge to a bid")
        loser = seat if bluff.is_true(last_bid, pool, self.rules) else bidder
        knocked_out = self.losers.count(loser) + 1 == self.rules.max_cards
        return self._end_hand(loser, knocked_out=knocked_out)


class MenteurReferee(Referee):
    """One game of Menteur under `menteur.MenteurRules`."""

    def __init__(self, rules, players):
        super().__init__(players, levels=menteur.levels(rules), loser_opens=True)
        self.rules = rules

    @property
    def penalties(self):
        """Each seat's penalty points."""
        return [self.losers.count(seat) for seat in range(self.players)]

    @property
    def over(self):
        """Whether the places are settled."""
        return super().over or max(self.penalties) >= self.rules.penalty_limit

    def play_hand(self, hand, moves):
        """Play one hand from its first five cards. Returns the loser, or None after a forfeit.

        The moves run: bid, then any number of ("accept", Swap, bid), then "challenge".
        """
        _require(not self.over, "the game is over")
        _require(len(hand) == 5, "the hand has five cards")
        _require_in_deck(hand, jokers=2)
        *steps, ending = moves
        seat, bidder, last_bid = self.opener, None, None
        stock, due = without(deck(jokers=2), hand), "bid"
        for move in steps:
            if due == "bid":
                self._check_raise(move, last_bid)
                seat, bidder, last_bid, due = self.left_of(seat), seat, move, "response"
            elif due == "response":
                _require(move == "accept", f"expected accept, not {move!r}")
                _require(last_bid != "five A", "five aces must be challenged")
                due = "swap"
            else:
                hand, stock = _swap(hand, stock, move)
                due = "bid"
        if ending == "forfeit":
            return self.forfeit(seat)
        _require(ending == "challenge" and due == "response", "a hand ends with a challenge")
        return self._end_hand(seat if menteur.is_true(last_bid, hand, self.rules) else bidder)


def _swap(hand, stock, swap):
    """The hand and the stock after a swap. An empty stock is refilled from earlier discards."""
    _require(isinstance(swap, Swap), f"expected a swap, not {swap!r}")
    _require(len(swap.discarded) == len(swap.drawn) <= 4, "swap up to four cards, one for one")
    if len(swap.drawn) > len(stock):
        _require(Counter(stock) <= Counter(swap.drawn), "the stock is used up before a reshuffle")
        stock = without(deck(jokers=2), hand)
    _require(Counter(swap.discarded) <= Counter(hand), "a discard is not in the hand")
    _require(Counter(swap.drawn) <= Counter(stock), "a drawn card is not in the stock")
    return [*without(hand, swap.discarded), *swap.drawn], without(stock, swap.drawn)


def _require_in_deck(cards, jokers):
    _require(Counter(cards) <= Counter(deck(jokers)), f"one deck cannot deal {cards}")


def _require(condition, problem):
    if not condition:
        raise ValueError(problem)
