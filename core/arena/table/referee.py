"""Decides whether a fault counts, and keeps those that do and the strikes that bench a strategy.

Strategies that share a process can break each other: by leaking memory, leaving a timer or a
thread running, or changing the working folder. So a fault counts only where no rival can have
caused it. Any other is raised out of the worker, whose parent has it tried again apart.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from attrs import evolve

from commune.core.arena.faults import Fault, FaultError, FaultKind, fault_of
from commune.core.arena.options import Limits, OnFault
from commune.core.arena.table.chunks import Order


def benching(limits: Limits) -> Fault:
    cause = "a hang or a crash" if limits.strikes == 1 else f"{limits.strikes} hangs or crashes"
    return Fault(FaultKind.BENCHED, f"forfeits the rest after {cause}")


class Referee:
    def __init__(self, order: Order, limits: Limits, users_here: Collection[int]) -> None:
        """`users_here` are the entrants in this process, but for the bundled ones."""
        self._limits, self.falls_back = limits, limits.on_fault is OnFault.FALLBACK
        self.faults: list[Fault] = []
        self.benched = limits.benched(order.strikes)
        self.remote: Collection[int] = ()  # The entrants that play the block in other processes.
        self._strikes, self._proven = Counter(order.strikes), set(order.proven)
        self._users_here = users_here
        self._reported: set[tuple[int, FaultKind, str]] = set()

    def judge(
        self, error: BaseException | Fault, place: Mapping[str, int], *, is_first: bool
    ) -> Fault:
        """Only a seat's first fault in a game is kept, and any that ends its process."""
        is_remote = place["entrant"] in self.remote
        if isinstance(error, Fault):
            error = FaultError(error)
        if isinstance(error, MemoryError) or (is_remote and not isinstance(error, FaultError)):
            raise error  # The worker is spoilt.
        fault = evolve(fault_of(error, with_stack=False), **place)  # type: ignore[arg-type]
        is_ruling = fault.kind in (FaultKind.BENCHED, FaultKind.SAT_OUT)
        has_rival = any(other != fault.entrant for other in self._users_here)
        if has_rival and not (is_remote or is_ruling or fault.signature in self._proven):
            raise FaultError(fault)
        self._proven.add(fault.signature)
        if is_first or fault.ends_process:
            is_new = fault.signature not in self._reported
            self._reported.add(fault.signature)
            self.faults.append(evolve(fault, stack=fault_of(error).stack) if is_new else fault)
        if fault.is_strike:
            self._strikes[fault.entrant] += 1
            self.benched = self._limits.benched(self._strikes)
        return fault
