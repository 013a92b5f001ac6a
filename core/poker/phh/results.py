"""Compares the stacks and winnings that a history records with those that its actions lead to."""

from decimal import Decimal
from operator import add

from attrs import frozen

from commune.core.inputs.errors import InputError
from commune.core.poker.phh.history import History

Amounts = tuple[Decimal, ...]

DEFAULT_MAX_RAKE = 0.1  # Of the pot.
NOISE = Decimal("1e-6")  # What binary floats add to an amount.


@frozen(kw_only=True)
class Outcome:
    """Where the actions lead, by seat. Until the hand is over, nothing is won."""

    chip: Decimal
    behind: Amounts  # The stacks before any winnings.
    won: Amounts
    returned: Amounts  # Bets that nobody matched.
    awaited: str | None  # What is to happen next, if the hand is not over.


def rake_of(history: History, outcome: Outcome, max_rake: float) -> Decimal:
    """What the house kept. InputError if the recorded results cannot come of these actions."""
    cuts: list[Amounts] = []
    if history.finishing_stacks is not None:
        stacks = tuple(map(add, outcome.behind, outcome.won))
        cuts.append(_cuts("finishing_stacks", history.finishing_stacks, stacks, outcome, max_rake))
    if history.winnings is not None:
        due = _winnings_due(history.winnings, cuts[0] if cuts else None, outcome)
        cuts.append(_cuts("winnings", history.winnings, due, outcome, max_rake))
    if not cuts:
        return Decimal(0)
    if any(abs(one - other) >= outcome.chip for one, other in zip(cuts[0], cuts[-1], strict=True)):
        raise InputError("finishing_stacks and winnings disagree on the rake.")
    return _total(cuts[0], outcome)


def _winnings_due(recorded: Amounts, cuts: Amounts | None, outcome: Outcome) -> Amounts:
    """Some sites count a bet that came back among the winnings, which then exceed the pots won."""
    due = []
    for seat, won in enumerate(outcome.won):
        before_rake = recorded[seat] + (cuts[seat] if cuts else 0)
        due.append(won + (outcome.returned[seat] if before_rake >= won + outcome.chip else 0))
    return tuple(due)


def _cuts(
    field: str, recorded: Amounts, due: Amounts, outcome: Outcome, max_rake: float
) -> Amounts:
    """How much less than its due each seat got."""
    cuts = tuple(
        (ours - theirs).quantize(NOISE) for ours, theirs in zip(due, recorded, strict=True)
    )
    rake, pot = _total(cuts, outcome), sum(outcome.won)
    # Only a winner pays rake. It may gain part of an odd chip, which we keep whole.
    is_possible = rake >= 0 and all(
        -outcome.chip < cut <= won if won else not cut
        for cut, won in zip(cuts, outcome.won, strict=True)
    )
    if not is_possible:
        cause = f" They end too soon: {outcome.awaited}." if outcome.awaited else ""
    elif rake > pot * Decimal(str(max_rake)):
        cause = f" That is a rake of {rake.normalize():f}, over {100 * max_rake:g}% of the pot."
    else:
        return cuts
    raise InputError(
        f"{field} are [{', '.join(map(str, recorded))}], "
        f"but the actions lead to [{', '.join(map(str, due))}].{cause}"
    )


def _total(cuts: Amounts, outcome: Outcome) -> Decimal:
    """Thirds of a chip that were rounded to two places do not quite add up."""
    total, winners = sum(cuts, Decimal(0)), sum(map(bool, outcome.won))
    return Decimal(0) if winners > 2 and abs(total) <= winners * outcome.chip / 200 else total
