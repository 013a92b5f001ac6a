"""What of a run may be published, and what more each entrant may see."""

from attrs import evolve, frozen

from commune.core.arena.jobs.leaks import DEFAULT_LEAK_GAMES, Leaks, find_leaks
from commune.core.arena.jobs.recall import recall
from commune.core.arena.jobs.replay import Loss, Playback, find_worst
from commune.core.arena.results.records import Result
from commune.core.arena.runfile.reader import StoredRun
from commune.core.inputs.errors import InputError

HIDDEN_SEED = "hidden"
WORST_HANDS = 3
NO_MOVES = "The run did not keep its moves, so leaks and worst hands need --leaks."


@frozen(kw_only=True)
class Feedback:
    label: str
    prints: dict[int, str]
    leaks: Leaks | None
    worst: list[tuple[Playback, Loss]]
    notices: list[str]


def published(run: StoredRun, result: Result, reader: str | None) -> Result:
    """Without any text that a strategy wrote or that names a file, but for the reader's own."""
    can_be_played = run.plan.league or not result.complete
    return evolve(
        result,
        seed=HIDDEN_SEED if can_be_played else result.seed,
        notices=(),
        faults=tuple(one for one in result.faults if one.strategy == reader),
        timing={who: one for who, one in result.timing.items() if who == reader},
        seconds_per_decision={
            who: mean for who, mean in result.seconds_per_decision.items() if who == reader
        },
        entrants=tuple(
            evolve(one, same_as=None, reason=one.reason if one.label == reader else None)
            for one in result.entrants
        ),
    )


def feedback_for(run: StoredRun, label: str, *, plays_again: bool) -> Feedback:
    own = [at for at, entrant in enumerate(run.plan.entrants) if entrant.label == label]
    prints = {game: text for entrant in own for game, text in run.prints(entrant).items()}
    leaks, worst, notices = None, [], []
    has_played = any(entrant in setting.field for setting in run.plan.settings for entrant in own)
    if has_played and not (run.plan.record or plays_again):
        notices.append(NO_MOVES)
    elif has_played:
        try:
            with recall(run, None) as games:
                found = find_worst(run, games, label, WORST_HANDS, lambda *_: None)
                worst = [(games.playback(loss.game), loss) for loss in found.losses]
            leaks = find_leaks(run, label, (), DEFAULT_LEAK_GAMES, None)
        except InputError as error:
            if not run.plan.record:  # Then it may be about a rival's files: the organiser's matter.
                raise
            notices.append(str(error))
    return Feedback(label=label, prints=prints, leaks=leaks, worst=worst, notices=notices)
