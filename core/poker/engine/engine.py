# cython: boundscheck=False, wraparound=False, cdivision=True, infer_types=True
# cc: -O2
"""The state machine of one poker game: the button, the stakes, who is out, and the places."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cython

from commune.core.cards.deal import Deal
from commune.core.game.engine import GAME_OVER, Engine
from commune.core.game.tally import Tally
from commune.core.game.views import Scene
from commune.core.poker.engine.hand import Hand
from commune.core.poker.engine.pots import next_seat, several
from commune.core.poker.rules.entries import BIG_BLIND, SMALL_BLIND
from commune.core.poker.rules.moves import CALL, FOLD
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.shape import MAX_HOLE_CARDS
from commune.core.poker.rules.showdown import HIGH
from commune.core.poker.rules.stakes import Stakes
from commune.core.poker.rules.statistics import CAPPED_GAMES
from commune.core.poker.views.archive import Archive
from commune.core.poker.views.context import SeatContext
from commune.core.poker.views.log import Log
from commune.core.poker.views.making import bet_view, let_go_of_view, unpriced_view
from commune.core.poker.views.scene import draw_scene
from commune.core.poker.views.summary import PokerSummary

HOLE_BYTES = cython.declare(cython.int, MAX_HOLE_CARDS)
MORE_ROOM = cython.declare(bytes, bytes(128 * MAX_HOLE_CARDS))


class PokerEngine(Engine):
    """A freezeout or a cash game. `_chips` holds the stacks in one, the net results in the other.

    `_button`, `_small` and `_big` are places at the table; the first two may be empty ones.
    """

    def __init__(self, rules: PokerRules, seats: cython.int, deal: Deal, tally: Tally) -> None:
        rules.check_players(seats)
        Engine.__init__(self, seats)
        self.rules = rules
        self._deal, self._tally = deal, tally
        self._games = self._set_up_games(rules)
        self._cash = rules.is_cash
        self._most_hands = rules.hands if self._cash else rules.max_hands
        self._level_hands = self._most_hands if self._cash else rules.level_hands
        self._straddles = rules.straddle
        self._next_change = 0
        self._stakes: Stakes | None = None
        self._in_play = 0
        if not cython.compiled:
            self._chips, self._stacks_before, self._places = [0] * 23, [0] * 23, [0] * 23
            self._stacks = [0] * 23
        stacks, stack = rules.stacks, rules.stack
        for seat in range(seats):
            self._stacks[seat] = stacks[seat] if stacks else stack
        self.restart()

    def restart(self) -> bool:
        first: Hand = self._games[0][1]
        let_go_of_view()
        first.log.clear()
        if self._next_change > 0:
            self._archive.changes.clear()
            self._next_change = 0
        chips_before: cython.longlong = self._in_play
        self._in_play, self._in = 0, (1 << self.seats) - 1
        for seat in range(self.seats):
            self._chips[seat] = 0 if self._cash else self._stacks[seat]
            self._in_play += self._stacks[seat]
        if self.hands > self._level_hands or self._in_play != chips_before:
            self._stakes = None  # Otherwise they are still the first, which are slow to find.
        self.hands = 0
        self._start_hand()
        self._run()
        return True

    def _set_up_games(self, rules: PokerRules) -> list[Any]:
        """For each, its rules, its Hand and its contexts. All share one log."""
        log, keys, games = Log(self.seats), self._deal.seat_keys, []
        self._archive = Archive(rules, log)
        dealt = [bytearray() for _ in range(self.seats)]
        for game in rules.games:
            contexts = [
                SeatContext(at, keys[at], game, self._archive, dealt[at])
                for at in range(self.seats)
            ]
            games.append((game, Hand(game, self.seats, self._tally, log), contexts))
        return games

    def _change_game(self) -> cython.int:
        changes = self._archive.changes
        self._game, self._hand, self._contexts = self._games[len(changes) % len(self._games)]
        game, self._stakes, self._next_change = self._game, None, -1
        self._cards_needed = game.centre_size + self.seats * game.hole
        self._first_code, self._deck_size = game.codes.start, len(game.codes)
        if self.rules.rotation:
            changes.append((self.hands, game))
            self._next_change = self.hands + (self.rules.hands_each or self._count(self._in))
        return 0

    def view(self) -> Any:
        if self.actor == GAME_OVER:
            raise ValueError("the game is over: no seat has a decision to view.")
        context: SeatContext = self._contexts[self.actor]
        hole: cython.ulonglong = self._hand.dealer.packed_holes[self.actor]
        round: cython.int = self._hand.round
        pot: cython.longlong = self._hand.pots.total
        if self.decision:
            return unpriced_view(context, hole, self.hands, round, pot, self._hand.discarding != 0)
        to_call: cython.longlong = self._hand.betting.to_call
        least: cython.longlong = self._hand.betting.min_raise_to
        most: cython.longlong = self._hand.betting.max_raise_to
        return bet_view(context, hole, self.hands, round, pot, to_call, least, most)

    def apply(self, move: object) -> cython.longlong:
        code: cython.longlong = self._hand.apply(move)
        self._run()
        return code

    def passive_move(self) -> object:
        if self.decision:
            return self._hand.last_cards() if self._hand.discarding else HIGH
        return FOLD if self._hand.betting.to_call else CALL

    def forfeit(self, seat: int) -> None:
        if self.actor == GAME_OVER or not self.is_in(seat):
            return
        behind: cython.longlong = self._hand.pots.stacks[seat]
        self._chips[seat] += behind - self._stacks_before[seat]
        if not self._cash:
            self._in_play -= behind
            self._stakes = None  # They may now be past the chips in play.
        self._places[seat] = self._count(self._in)
        self._in &= ~(1 << seat)
        self._hand.forfeit(seat)
        self._run()

    def is_in(self, seat: int) -> bool:
        return 0 <= seat < self.seats and bool(self._in >> seat & 1)

    def summary(self, hand: int) -> PokerSummary:
        if not 0 <= hand < self.hands:
            raise IndexError(f"hand {hand} has not ended")
        summary: PokerSummary = self._archive.summary(hand)
        return summary

    def summary_for(self, hand: int, seat: int) -> PokerSummary:
        summary: PokerSummary = self._contexts[seat].own_archive().summary(hand)
        return summary

    def deck(self, hand: int) -> tuple[int, ...]:
        """The card codes of a hand's centre and then of each seat's hole, for hand histories."""
        game = self._archive.rules_of(hand)
        needed: cython.int = game.centre_size + self.seats * game.hole
        self._deal.shuffle(hand, len(game.codes), needed, game.codes.start)
        return tuple([self._deal.cards[top] for top in range(needed)])

    def scene(self, seat: int | None = None) -> Scene:
        """Once the game is over, this is the end of its last hand."""
        holes = [self._hand.dealer.held(holder) for holder in range(self.seats)]
        hand_log = self._hand.log.hand_log(self.hands - (self.actor == GAME_OVER))
        return draw_scene(self._game, hand_log, self._hand.round, holes, seat)

    def place(self, seat: cython.int) -> cython.int:
        if not 0 <= seat < self.seats:
            raise IndexError(f"there is no seat {seat}")
        return self._places[seat]

    def chips(self, seat: cython.int) -> cython.longlong:
        return self._chips[seat] if self._cash and 0 <= seat < self.seats else 0

    def _run(self) -> cython.int:
        """Deals on until a hand needs a decision, or the game is over."""
        while self._hand.actor < 0 and self._next_hand():
            pass
        self.actor = self._hand.actor
        self.decision = 2 if self._hand.discarding else self._hand.undeclared != 0
        return 0

    def _next_hand(self) -> cython.bint:
        """Books the hand that has ended, and starts another. False if the game is over instead."""
        self.hands += 1
        self._bank()
        if not several(self._in) or self.hands == self._most_hands:
            self._tally._count(CAPPED_GAMES, several(self._in) and not self._cash)
            self._rank(self._in, self._chips)
            return False
        self._start_hand()
        return True

    def _start_hand(self) -> cython.int:
        if self.hands == self._next_change:
            self._change_game()
        hand: Hand = self._hand
        if self._stakes is None or (self.hands and self.hands % self._level_hands == 0):
            self._set_stakes()
        self._move_button()
        assert self._stakes is not None
        hand.open(self._button, self._stakes)
        self._deal.shuffle(self.hands, self._deck_size, self._cards_needed, self._first_code)
        for top in range(self._cards_needed):
            hand.dealer.place(top, self._deal.cards[top])
        for seat in range(self.seats):
            if self._in >> seat & 1:
                self._stacks_before[seat] = self._stacks[seat] if self._cash else self._chips[seat]
                hand.sit(seat, self._stacks_before[seat])
            self._keep_hole(self._contexts[seat], hand.dealer.packed_holes[seat])
        self._post()
        if self._straddles and self._count(self._in) > 2:
            straddler: cython.int = next_seat(self._in, self._big)
            hand.betting.straddle(straddler, 2 * self._big_blind)
            return hand.start(straddler)
        return hand.start(self._big if self._big_blind else self._button)

    def _keep_hole(self, context: SeatContext, hole: cython.ulonglong) -> cython.int:
        """The room grows in steps, since appending each card is slower."""
        start: cython.Py_ssize_t = HOLE_BYTES * self.hands
        while start >= len(context.dealt):
            context.dealt += MORE_ROOM
        cards: cython.p_uchar = context.dealt  # type: ignore[assignment]
        card: cython.int
        for card in range(context.hole_size):
            cards[start + card] = hole >> 6 * card & 63
        return 0

    def _set_stakes(self) -> cython.int:
        self._stakes = self._game.stakes_at(self.hands // self._level_hands, self._in_play)
        self._ante = self._stakes.ante
        self._small_blind, self._big_blind = self._stakes.small_blind, self._stakes.big_blind
        return 0

    def _move_button(self) -> None:
        """The last seat deals first. With blinds, the big one moves on and the rest follow."""
        heads_up: cython.bint = self._count(self._in) == 2
        if not self.hands:
            self._button, self._small = self.seats - 1, 0
            self._big = 0 if heads_up else 1
        elif self._big_blind:
            self._button, self._small = self._small, self._big
            self._big = next_seat(self._in, self._big)
        else:
            self._button = next_seat(self._in, self._button)
            self._small = next_seat(self._in, self._button)  # The next game may have blinds.
            self._big = next_seat(self._in, self._small)
        if heads_up and self._big_blind:
            self._button = self._small = next_seat(self._in, self._big)

    def _post(self) -> cython.int:
        seat: cython.int = self._button
        for _ in range(self._count(self._in) if self._ante else 0):
            seat = next_seat(self._in, seat)
            self._hand.ante(seat, self._ante, False)
        if self._small_blind and self._in >> self._small & 1:
            self._hand.betting.post(SMALL_BLIND, self._small, self._small_blind)
        if self._big_blind:
            self._hand.betting.post(BIG_BLIND, self._big, self._big_blind)
        return 0

    def _bank(self) -> None:
        """Books the hand that has ended, and places the seats that it has broken."""
        broke: cython.int = 0
        for seat in range(self.seats):
            if self._in >> seat & 1:
                self._chips[seat] += self._hand.pots.stacks[seat] - self._stacks_before[seat]
                if not self._cash and not self._chips[seat]:
                    broke |= 1 << seat
        if broke:
            self._rank(broke, self._stacks_before)
            self._in &= ~broke

    def _rank(self, leaving: cython.int, chips: Sequence[int]) -> None:
        """Places those seats by their chips, behind every other seat that is still in."""
        staying: cython.int = self._count(self._in & ~leaving)
        for seat in range(self.seats):
            if leaving >> seat & 1:
                self._places[seat] = 1 + staying
                for other in range(self.seats):
                    if leaving >> other & 1 and chips[other] > chips[seat]:
                        self._places[seat] += 1

    def _count(self, seats: cython.int) -> cython.int:
        count: cython.int = 0
        while seats:
            seats &= seats - 1
            count += 1
        return count
