"""What `shark` learns about one seat of Menteur: when it challenges, and how it lies."""

from commune.core import Bid
from commune.strategies.shark.menteur.hands import height

# The candidate heights from which a seat challenges, each with its weight before any evidence.
LIMITS = {
    -1: 0.3,
    0.6: 0.3,
    0.97: 1.2,
    1.3: 0.7,
    1.6: 1,
    1.97: 2.5,
    2.5: 1,
    2.97: 1,
    3.97: 1,
    7: 0.5,
}
SURPRISE = 0.07  # The chance of a response against the limit.


class Rate:
    """How often something happens, starting from a guess that counts as a few cases."""

    def __init__(self, guess: float, cases: float) -> None:
        self.value, self._cases = guess, cases

    def add(self, happened: bool) -> None:
        self._cases += 1
        self.value += (happened - self.value) / self._cases


class Profile:
    def __init__(self) -> None:
        self.bluffs = Rate(0.15, 3)  # It lies although some raise is true.
        self.least_lies = Rate(0.6, 1)  # A lie is the lowest raise.
        self.full_truths = Rate(0.4, 1)  # A true claim is the best that the hand holds.
        self._limits = dict(LIMITS)
        self._erratic = 1.0  # The weight of the idea that the height makes no difference.

    def saw_claim(self, claim: Bid, is_true: bool, is_least: bool, best: Bid, forced: bool) -> None:
        if not forced:
            self.bluffs.add(not is_true)
        if is_true:
            self.full_truths.add(claim is best)
        else:
            self.least_lies.add(is_least)

    def saw_response(self, claim: Bid, challenged: bool) -> None:
        """Bayes' rule. The factors are doubled, so that the erratic seat's is 1."""
        level = height(claim)
        for limit in self._limits:
            self._limits[limit] *= 2 * (1 - SURPRISE if (level > limit) == challenged else SURPRISE)
        total = sum(self._limits.values()) + self._erratic
        self._limits = {limit: weight / total for limit, weight in self._limits.items()}
        self._erratic = max(self._erratic / total, 0.01)

    def challenge_chance(self, claim: Bid) -> float:
        level = height(claim)
        passed = sum([weight for limit, weight in self._limits.items() if level > limit])
        share = (passed + self._erratic / 2) / (sum(self._limits.values()) + self._erratic)
        return SURPRISE + (1 - 2 * SURPRISE) * share
