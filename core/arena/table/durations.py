"""How long a strategy's decisions took, as a histogram."""

from collections import Counter
from collections.abc import Iterable, Mapping

from attrs import field, frozen


@frozen
class Durations:
    """In nanoseconds. The keys of `counts` are rounded, by 3% at most."""

    longest: int = 0
    counts: Counter[int] = field(factory=Counter)

    def __add__(self, other: "Durations") -> "Durations":
        return Durations(max(self.longest, other.longest), self.counts + other.counts)

    def percentile(self, percent: int) -> int:
        above = self.counts.total() * (100 - percent) // 100
        for duration in sorted(self.counts, reverse=True):
            above -= self.counts[duration]
            if above < 0:
                return min(duration, self.longest)
        return 0


def merged(parts: Iterable[Mapping[int, Durations]]) -> dict[int, Durations]:
    whole: dict[int, Durations] = {}
    for part in parts:
        for key, durations in part.items():
            whole[key] = whole[key] + durations if key in whole else durations
    return whole
