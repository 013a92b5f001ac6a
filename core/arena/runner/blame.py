"""Finds out whose fault a timeout, a crash or an error is, by having the accused tried apart.

A worker gives up on an order when it dies, or meets a fault that a rival may have caused. The
order is then played again in a fresh worker, with the accused in a process of its own for that
block. There it plays the same moves, and whatever it does wrong is its own doing.
"""

from collections import Counter
from collections.abc import Callable

from attrs import evolve

from commune.core.arena.faults import NOBODY, Fault, FaultKind
from commune.core.arena.measures.measurer import blame_measure
from commune.core.arena.planning.plan import Plan
from commune.core.arena.process.streams import RELAY
from commune.core.arena.process.worker import unexplained
from commune.core.arena.table.chunks import Chunk, Order

MAX_RETRIALS = 3  # Of one entrant in one order. After that it plays the whole order apart.
MAX_ACQUITTALS = 2  # After which something is breaking it, and it plays the rest of the job apart.


class Blame:
    def __init__(self, plan: Plan, on_apart: Callable[[], object]) -> None:
        self._plan, self._on_apart = plan, on_apart
        self.proven: frozenset[tuple[int, FaultKind, str]] = frozenset()
        self._failed_in_lockstep: set[int] = set()
        self._acquittals: Counter[int] = Counter()
        self.apart: frozenset[int] = frozenset()

    def accuse(self, fault: Fault, order: Order) -> Order:
        """Gives the order to try next."""
        order = self._retrial(fault, order)
        if self._plan.record and fault.is_strike and fault.entrant not in (NOBODY, *self.apart):
            self._keep_apart(fault.entrant)  # A rival's moves may be costly to ask for twice.
        return order

    def settle(self, order: Order, outcome: Chunk) -> None:
        """Once an order is played through, each accusation is proven or the accused is cleared."""
        self.proven |= {fault.signature for fault in outcome.faults}
        counted = {(fault.entrant, fault.kind) for fault in outcome.faults}
        accused = {(fault.entrant, fault.kind): fault for fault in reversed(order.retrials)}
        # A lane may have met the fault in a game that, in the end, was never played.
        benched = self._plan.limits.benched(order.after(outcome).strikes)
        for (entrant, kind), fault in accused.items() if outcome.stop == order.stop else ():
            if (entrant, kind) not in counted and entrant not in benched:
                self._acquit(fault)

    def _retrial(self, fault: Fault, order: Order) -> Order:
        blame_measure(fault, self._plan.measures)
        everyone = frozenset(range(len(self._plan.entrants)))
        if order.apart == everyone:
            if fault.entrant == NOBODY or fault in order.rulings:
                raise unexplained(fault)
            return evolve(order, rulings=(*order.rulings, fault))
        earlier = [one.game for one in order.retrials if one.entrant == fault.entrant]
        retrials = (*order.retrials, fault)
        if fault.entrant == NOBODY or fault.entrant in order.apart or fault.game in earlier:
            # It was not in the worker, so something else there is to blame.
            return evolve(order, retrials=retrials, apart=everyone if earlier else order.apart)
        apart = order.apart | {fault.entrant} if len(earlier) >= MAX_RETRIALS else order.apart
        return evolve(order, retrials=retrials, apart=apart)

    def tell_of_lockstep_fault(self, fault: Fault) -> None:
        """A fault that comes only in batches would otherwise show as nothing but a slow run."""
        if fault.entrant != NOBODY and fault.entrant not in self._failed_in_lockstep:
            self._failed_in_lockstep.add(fault.entrant)
            label = self._plan.entrants[fault.entrant].label
            text = f"Some games are played again one at a time, which is slower, since {label} "
            text += f"failed while a policy played them in batches: {fault.message}"
            RELAY.show(f"{text}\n".encode())

    def _keep_apart(self, entrant: int) -> None:
        self.apart |= {entrant}
        self._on_apart()

    def _acquit(self, fault: Fault) -> None:
        if fault.entrant == NOBODY or fault.entrant in self.apart:
            return
        self._acquittals[fault.entrant] += 1
        label = self._plan.entrants[fault.entrant].label
        text = f"Not counted, since it did not recur when {label} had a process to itself: "
        text += f"{fault.kind.value} in game {fault.game} ({fault.message})."
        if self._acquittals[fault.entrant] >= MAX_ACQUITTALS:
            self._keep_apart(fault.entrant)
            text += " It keeps that process from now on, which is slower."
        RELAY.show(f"{text}\n".encode())
