"""Keeps the faults of a stretch of games, and the strikes that bench a strategy."""

from collections import Counter
from collections.abc import Iterable, Mapping

from commune.core.arena.playing import faults
from commune.core.arena.playing.faults import STRIKES, Fault, FaultKind, Foul, Verdict


class Referee:
    def __init__(self, strikes: Mapping[int, int], verdicts: Iterable[Verdict]) -> None:
        self.faults: list[Fault] = []
        self.benched = benched(strikes)
        self.verdicts: dict[int, list[Verdict]] = {}
        for verdict in sorted(verdicts, key=lambda verdict: verdict.call):
            self.verdicts.setdefault(verdict.game, []).append(verdict)
        self._strikes = Counter(strikes)
        self._reported: set[tuple[int, FaultKind, str]] = set()

    def note(self, error: BaseException, game: int, step: int, seat: int, entrant: int) -> None:
        kind, cause = faults.kind_of(error), faults.cause_of(error)
        is_new = (entrant, kind, cause) not in self._reported
        self._reported.add((entrant, kind, cause))
        self.faults.append(
            Fault(
                game=game,
                step=step,
                seat=seat,
                entrant=entrant,
                kind=kind,
                cause=cause,
                message=faults.message_of(error),
                stack=faults.own_traceback(error) if is_new else "",
            )
        )
        if kind in faults.STRIKE_KINDS:
            self._strikes[entrant] += 1
            self.benched = benched(self._strikes)


def benched(strikes: Mapping[int, int]) -> set[int]:
    return {entrant for entrant, count in strikes.items() if count >= STRIKES}


def benching() -> Foul:
    return Foul(FaultKind.BENCHED, f"forfeits the rest after {STRIKES} hangs or crashes")
