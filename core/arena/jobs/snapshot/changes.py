"""What a check of a snapshot found."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, field, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.jobs.snapshot.games import PINNED, Outcome, PinnedGame
from commune.core.arena.table.script import situation
from commune.core.inputs.records import plain

FORMAT = 1


@frozen(kw_only=True)
class Change:
    """The first changed decision of one game, or the fault that ended it."""

    game: int
    variant: str
    strategy: str
    move: int | None = None  # Counting every seat's moves from 1. None outside a decision.
    saw: str | None = None
    old: str | None = None
    new: str | None = None  # None after a fault, or if the strategy no longer plays the variant.
    fault: str | None = None  # Its kind and message.
    traceback: str = ""


@frozen(kw_only=True)
class SnapshotResult:
    strategy: str
    checked: dict[str, int]  # Games, by variant.
    changes: tuple[Change, ...]
    seconds: dict[str, float] = field(factory=dict, eq=False)  # By variant.

    @property
    def games(self) -> int:
        return sum(self.checked.values())

    @property
    def verdict(self) -> str:
        if any(change.fault for change in self.changes):
            return "fault"
        return "fail" if self.changes else "pass"

    def changes_in(self, variant: str) -> list[Change]:
        return [change for change in self.changes if change.variant == variant]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "verdict": self.verdict,
            "strategy": self.strategy,
            "games": self.games,
            "changed": len(self.changes),
            "variants": {
                name: {"games": games, "changed": len(self.changes_in(name))}
                for name, games in self.checked.items()
            },
            "changes": plain(self.changes),
        }


def change_in(
    game: PinnedGame, entrants: Sequence[Entrant], outcome: Outcome | None
) -> Change | None:
    """A game has no outcome if the strategy does not play its variant."""
    change = Change(game=game.number, variant=game.variant.name, strategy=entrants[PINNED].label)
    if outcome is None:
        return change
    if (fault := outcome.fault) is not None:
        change = evolve(
            change,
            strategy=entrants[fault.entrant].label,
            fault=f"{fault.kind.value}: {fault.message}",
            traceback=fault.stack,
        )
    if outcome.moves is None:
        return change
    script, step = game.script, len(outcome.moves)
    if step and outcome.moves[-1] != script[step - 1]:
        change, step = evolve(change, new=outcome.moves[-1].text), step - 1
    elif fault is None:
        return None
    game.follow_script(step)
    if game.is_over or game.engine.actor != game.seat:
        return change
    saw = situation(game.variant, game.engine.view())
    return evolve(change, move=step + 1, saw=saw, old=script[step].text if script[step:] else None)
