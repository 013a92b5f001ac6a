"""Plays a league round by round. Each round is a batch, chosen from the games before it alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from attrs import evolve

from commune.core.arena.jobs.league.members import change_plan
from commune.core.arena.jobs.playing import Director, Ending, Progress, play
from commune.core.arena.jobs.unchanged import require_same_versions
from commune.core.arena.options import MAX_GAMES, Execution
from commune.core.arena.planning.league import check_scoring
from commune.core.arena.planning.plan import Batch, Plan
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.results.columns import Games
from commune.core.arena.runfile.writer import RunWriter
from commune.core.arena.table.chunks import Chunk, Piece
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between
from commune.core.ratings.leaderboards.matchmaking import Matchmaker
from commune.core.ratings.luck.luck import RunningLuck
from commune.core.ratings.results.finishes import Finishes, joined


def set_scoring(writer: RunWriter, *, adjust_luck: bool, margin: float | None) -> None:
    """Both hold for the league from now on."""
    plan = writer.stored().plan
    scoring = evolve(plan.scoring, adjust_luck=adjust_luck or plan.scoring.adjust_luck)
    plan = evolve(plan, scoring=scoring if margin is None else evolve(scoring, margin=margin))
    check_scoring(plan)
    change_plan(writer, plan)


def play_league(
    writer: RunWriter, execution: Execution, games: int, progress: Progress | None = None
) -> Ending:
    """Up to that many more games of each variant. STOPPED means that the standings are settled."""
    require_between("games", games, writer.stored().plan.settings[0].players, MAX_GAMES)
    rounds = _Rounds(writer, games)
    if rounds.is_still_settled():
        return Ending.STOPPED
    rounds.get_ready()
    return play(writer, execution, rounds, progress)


class _Evidence:
    """Feeds the matchmaker whole rounds, so that how they were cut into chunks leaves no trace."""

    def __init__(self, plan: Plan, schedule: Schedule) -> None:
        self._plan, self._schedule = plan, schedule
        seats = plan.settings[0].players
        self.maker = Matchmaker(
            strategies=len(plan.entrants), seats=seats, margin=plan.scoring.margin
        )
        self._luck = RunningLuck()
        self._round: dict[int, list[Finishes]] = defaultdict(list)

    def add(self, pieces: Iterable[Piece]) -> None:
        for piece in pieces:
            games = Games(piece, self._plan, self._schedule)
            finishes = games.finishes_with_luck() if piece.luck else games.finishes()
            self._round[piece.setting].append(finishes)

    def end_round(self) -> None:
        for setting in sorted(self._round):
            finishes = joined(self._round.pop(setting))
            self.maker.feed(self._luck.adjust(finishes) if finishes.luck else finishes)


class _Rounds(Director):
    """`games` only says where to pause, so several short plays equal one long one."""

    def __init__(self, writer: RunWriter, games: int) -> None:
        super().__init__(run := writer.stored())
        self._writer, self._run = writer, run
        self._plan, self._batches = run.plan, list(run.plan.batches)
        self._count, self._seats = len(run.plan.settings), run.plan.settings[0].players
        # Every block has as many games as seats, so a position is also a count of games.
        self._stop = run.stop + games // self._seats * self._seats * self._count
        self._evidence = _Evidence(run.plan, run.schedule)
        self._read_stored()

    def is_still_settled(self) -> bool:
        """An earlier release may have thought so on less evidence."""
        if self._run.is_settled:
            self._evidence.end_round()
            if self._evidence.maker.next_round(self._fields()) is None:
                return True
            self._writer.set_plan(self._plan)
        return False

    def get_ready(self) -> None:
        if reason := self._obstacle():
            raise InputError(reason)
        self.plan = self._ready_plan()

    def schedules(self) -> Iterator[Schedule]:
        while True:
            if not self._batches or self.position == self._batches[-1].stop * self._count:
                if self._obstacle():  # Somebody has just been benched.
                    return
                if not self._begin_round():
                    self.ending = Ending.STOPPED
                    return
            if self.position == self._stop:
                return
            batch = self._batches[-1]
            batch = evolve(batch, stop=min(batch.stop, self._stop // self._count))
            yield Schedule(evolve(self.plan, batches=(batch,)))

    def is_ended_by(self, chunk: Chunk) -> bool:
        self._evidence.add(chunk.pieces)
        return False

    def progress(self) -> tuple[int, int]:
        return self.position - self._run.stop, self._stop - self._run.stop

    def _fields(self) -> list[list[int]]:
        out, entrants = self._plan.limits.benched(self.strikes), self._plan.entrants
        return [
            [one for one in setting.field if entrants[one].is_active and one not in out]
            for setting in self._plan.settings
        ]

    def _obstacle(self) -> str | None:
        fields = self._fields()
        advice = "Enter more with `commune league add`."
        if self._batches and self.position < self._batches[-1].stop * self._count:
            return None  # A round that has begun is finished, whoever has been benched in it.
        if max(map(len, fields)) < 2:
            return f"a league needs two strategies that are neither retired nor benched. {advice}"
        empty = [
            one.name for one, field in zip(self._plan.settings, fields, strict=True) if not field
        ]
        return f"nobody in this league plays {', '.join(empty)}. {advice}" if empty else None

    def _ready_plan(self) -> Plan:
        """An entrant that no longer loads, such as for want of a library, must not just forfeit."""
        out = self._plan.limits.benched(self.strikes)
        active = [
            at for at, one in enumerate(self._plan.entrants) if one.is_active and at not in out
        ]
        entrants = [self._plan.entrants[one] for one in active]
        self._run.fetch_copies(entrants)
        try:
            require_same_versions(entrants, self._plan)
        except InputError as error:
            raise InputError(f"{error}\nTo play on without it: commune league retire") from None
        # An error keeps the rest from being sent to a cluster.
        playing = tuple(
            one if at in active else evolve(one, error="is not playing")
            for at, one in enumerate(self._plan.entrants)
        )
        return evolve(self._plan, entrants=playing, batches=())

    def _read_stored(self) -> None:
        schedule, batch = self._run.schedule, None
        for piece in self._run.pieces():
            own = schedule.batch_at(schedule.position_of(piece.setting, piece.first_block))
            if own is not batch:
                self._evidence.end_round()
            self._evidence.add([piece])
            batch = own

    def _begin_round(self) -> bool:
        """Stores the next round, unless the standings are settled."""
        self._evidence.end_round()
        if (chosen := self._evidence.maker.next_round(self._fields())) is None:
            plan = evolve(self._writer.stored().plan, batches=tuple(self._batches))
            self._writer.set_plan(plan, settled=True)
            return False
        start = self.position // self._count
        stop = start + len(chosen.tables[0]) * chosen.repeats * self._seats
        if self._batches and self._batches[-1].start == start:  # It was dropped before it began.
            self._batches.pop()
        self._batches.append(Batch(start=start, stop=stop, tables=chosen.tables))
        self._writer.set_batch(len(self._batches) - 1, self._batches[-1])
        return True
