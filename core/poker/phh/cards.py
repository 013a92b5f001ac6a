"""Gathers the cards of a hand history, which come to light bit by bit, into a deck."""

from collections.abc import Iterable

from commune.core.cards.card import DECK, Card
from commune.core.inputs.errors import InputError, located
from commune.core.poker.phh.history import BETTING, History, Step


class KnownCards:
    """The centre, with None for a card dealt unseen, and what is known of each seat's hole.

    If the board is run more than once, `centre` goes on past the first one.
    """

    def __init__(self, history: History) -> None:
        self._history = history
        self._rules = history.rules
        self._seen: set[Card] = set()
        self.centre: list[Card | None] = []
        self.holes: list[list[Card]] = [[] for _ in history.stacks]
        for step in history.steps:
            if step.cards:
                with located(step.where):
                    self._note(step)
        self._check_board()

    def _note(self, step: Step) -> None:
        known = [card for card in step.cards if card is not None]
        if step.verb == "db":
            self._see(known)
            self.centre += step.cards
            return
        hole = self.holes[step.seat]
        new = [card for card in known if step.verb == "dh" or card not in hole]
        if len(hole) + len(new) > self._rules.hole:
            raise InputError(f"these are not the {self._rules.hole} cards of p{step.seat + 1}.")
        self._see(new)
        hole += new

    def _check_board(self) -> None:
        """Only the cards that are still to come when the betting ends can be dealt again."""
        size, dealt, shared = self._rules.centre_size, 0, 0
        for step in self._history.steps:
            dealt += len(step.cards) if step.verb == "db" else 0
            shared = dealt if step.verb in BETTING else shared
        if dealt > size and (shared >= size or (dealt - shared) % (size - shared)):
            raise InputError(f"the board has only {size} cards, not {dealt}.")

    def _see(self, cards: Iterable[Card]) -> None:
        for card in cards:
            if card in self._seen:
                raise InputError(f"the card {card} is dealt twice.")
            self._seen.add(card)

    def deck(self) -> list[Card]:
        """The centre and then each hole, with unused cards standing in for unknown ones."""
        places = _padded(self.centre, self._rules.centre_size)
        for hole in self.holes:
            places += _padded(hole, self._rules.hole)
        spare = (DECK[code] for code in self._rules.codes if DECK[code] not in self._seen)
        return [card or next(spare) for card in places]

    def contenders(self) -> set[int]:
        """The seats that neither fold nor muck."""
        gone = {step.seat for step in self._history.steps if step.verb in ("f", "muck")}
        return set(range(len(self.holes))) - gone

    def claimants(self) -> set[int]:
        """The contenders that can win: none if the cards do not tell. Hiding a hand is a muck."""
        contenders = self.contenders()
        if len(contenders) < 2:
            return contenders
        known = {seat for seat in contenders if len(self.holes[seat]) == self._rules.hole}
        return set() if None in self.centre else known


def _padded(cards: Iterable[Card | None], size: int) -> list[Card | None]:
    return [*cards, *[None] * size][:size]
