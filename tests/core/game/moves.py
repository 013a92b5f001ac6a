"""Random legal moves, for any variant."""

from commune.core import CALL, FOLD, Declare, raise_to


def any_move(view, rng):
    """In poker it mostly calls, so that hands last."""
    if hasattr(view, "legal_moves"):
        moves = view.legal_moves
        return moves[-1] if rng.random() < 0.1 else moves[rng.randrange(min(len(moves), 31))]
    if not hasattr(view, "to_call"):
        return rng.choice(list(Declare))
    if view.min_raise_to and rng.random() < 0.25:
        return raise_to(rng.choice([view.min_raise_to] * 5 + [view.max_raise_to]))
    return FOLD if rng.random() < 0.15 else CALL
