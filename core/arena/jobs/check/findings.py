"""What a check found."""

from typing import Any

from attrs import field, frozen

from commune.core.inputs.records import plain

FORMAT = 1

# The kinds of problem that are not kinds of fault.
IMPORT = "import"
SLOW = "slow"
UNSEEDED = "unseeded randomness"
CARRIED_STATE = "carried state"


@frozen(kw_only=True)
class Problem:
    """One cause, with its first occurrence."""

    kind: str
    message: str
    variants: tuple[str, ...] = ()
    players: int | None = None
    method: str | None = None
    spots: tuple[str, ...] = ()
    saw: str | None = None
    traceback: str = ""


@frozen(kw_only=True)
class Coverage:
    players: tuple[int, ...]
    games: int
    decisions: int
    spots: tuple[str, ...]  # Those that the strategy really faced.


@frozen(kw_only=True)
class Checked:
    strategy: str
    variants: dict[str, Coverage]
    problems: tuple[Problem, ...]
    skipped: tuple[str, ...] = ()  # Variants left out after a hang, a crash or a slow decision.
    notices: tuple[str, ...] = ()
    seconds: dict[str, float] = field(factory=dict, eq=False)  # Of each variant's first pass.

    @property
    def verdict(self) -> str:
        return "fault" if self.problems else "pass" if self.variants else "skipped"

    @property
    def decisions(self) -> int:
        return sum(coverage.decisions for coverage in self.variants.values())


@frozen
class CheckResult:
    strategies: tuple[Checked, ...]

    @property
    def verdict(self) -> str:
        return "fault" if any(one.problems for one in self.strategies) else "pass"

    def to_json(self) -> dict[str, Any]:
        strategies = [{"verdict": one.verdict, **plain(one)} for one in self.strategies]
        for one in strategies:
            del one["seconds"]
        return {"format": FORMAT, "verdict": self.verdict, "strategies": strategies}
