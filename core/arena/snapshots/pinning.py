"""Records, checks and updates snapshots."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from commune.core.arena.loading.admission import admit
from commune.core.arena.loading.entrants import Entrant
from commune.core.arena.loading.entries import Entry, Kind, read_entry
from commune.core.arena.planning.claims import claimed_variants
from commune.core.arena.planning.keys import read_seed, seed_sets
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.seat import Mishap
from commune.core.arena.pool.errands import Errand, count_jobs, given_limits, run_errands
from commune.core.arena.pool.limits import Limits
from commune.core.arena.pool.worker import Death, Relay, Worker
from commune.core.arena.snapshots.changes import Change, SnapshotResult, change_in
from commune.core.arena.snapshots.file import Section, Snapshot, numbered, read_snapshot
from commune.core.arena.snapshots.games import Outcome, play_games, verified
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, located, loosely
from commune.core.inputs.records import require_between

DEFAULT_SEED_SET = "ci"
DEFAULT_OPPONENTS = ("odds", "honest")
DEFAULT_HANDS = {"bluff": 50, "poker": 3}  # Three hands of poker are as long as a bluffing game.
MAX_GAMES = 1000
LARGEST_USUAL_TABLE = 6


class NotRecorded(Exception):
    """A strategy committed a fault, or did not repeat itself."""

    def __init__(self, reason: str, change: Change) -> None:
        super().__init__(reason)
        self.change = change


@frozen(kw_only=True)
class Request:
    """What to record. What is None takes its usual value."""

    strategy: Entry
    opponents: tuple[Entry, ...]
    variants: Sequence[str] | None = None
    rules: Mapping[str, Any] | None = None
    players: int | None = None
    games: int | None = None
    hands: int | None = None
    seed: str | None = None


def load_snapshot(path: Path, strategy: Any = None) -> Snapshot:
    """Proves that every game can be played back. `strategy` replaces the recorded one."""
    snapshot = read_snapshot(path)
    if strategy is not None:
        entry = read_entry(strategy, Path())
        folder = Path(entry.source.folder or snapshot.folder)
        snapshot = evolve(snapshot, strategy=entry, folder=folder)
    with located(path):
        sections = [
            evolve(section, games=tuple(verified(section, snapshot.seed)))
            for section in snapshot.sections
        ]
    return evolve(snapshot, sections=tuple(sections))


@frozen(kw_only=True)
class Recorder:
    limits: Limits
    jobs: int | None = None
    isolate: bool = False

    def record(self, request: Request) -> Snapshot:
        entrants = self._admit([request.strategy, *request.opponents])
        seed = request.seed or DEFAULT_SEED_SET
        sets = seed_sets()
        games = sets.get(loosely(seed), sets[DEFAULT_SEED_SET]).games
        games = games if request.games is None else request.games
        require_between("games", games, 1, MAX_GAMES)
        variants = claimed_variants(entrants[0], request.variants, request.rules, request.players)
        blank = Snapshot(
            strategy=request.strategy,
            opponents=request.opponents,
            folder=Path.cwd(),
            seed=read_seed(seed),
            sections=numbered([_blank_section(one, request, games) for one in variants]),
        )
        return self._rewritten(blank, entrants, range(1, blank.games + 1))

    def check(self, snapshot: Snapshot, game: int | None = None) -> SnapshotResult:
        """Plays every game, or one, against the recorded moves. No opponent is loaded."""
        if game is not None:
            require_between("--game", game, 1, snapshot.games)
        games = range(1, snapshot.games + 1) if game is None else [game]
        return self._check(snapshot, self._admit([snapshot.strategy]), games)

    def update(self, snapshot: Snapshot, result: SnapshotResult) -> Snapshot:
        """Keeps each game up to its first changed decision, and plays it live from there."""
        entrants = self._admit([snapshot.strategy, *snapshot.opponents])
        updated = self._rewritten(snapshot, entrants, {change.game for change in result.changes})
        kept = [one for one in updated.sections if entrants[0].plays(one.variant)]
        if not kept:
            raise InputError(f"{entrants[0].label} plays none of its variants. Record a new one.")
        return evolve(updated, sections=numbered(kept))

    def plan(self, snapshot: Snapshot, entrants: Sequence[Entrant] | None = None) -> Plan:
        return Plan(
            entrants=tuple(entrants or self._admit([snapshot.strategy])),
            settings=(),
            games=snapshot.games,
            seed=snapshot.seed,
            limits=self.limits,
            isolate=self.isolate,
        )

    def _admit(self, entries: Sequence[Entry]) -> list[Entrant]:
        for entry in entries:
            if entry.source.kind is Kind.FOLDER:
                raise InputError(f"{entry.text}: a snapshot takes single strategies, not a folder.")
        return admit(entries, self.limits, isolate=self.isolate)

    def _check(
        self, snapshot: Snapshot, entrants: Sequence[Entrant], games: Collection[int]
    ) -> SnapshotResult:
        plan = self.plan(snapshot, entrants)
        outcomes = self._play(plan, snapshot, games)
        checked: dict[str, int] = {}
        changes = []
        for section in snapshot.sections:
            for game in _among(section, games):
                if game in outcomes or not entrants[0].plays(section.variant):
                    checked[section.variant.name] = checked.get(section.variant.name, 0) + 1
                    changes.append(change_in(plan, section, game, outcomes.get(game)))
        return SnapshotResult(
            strategy=entrants[0].label, checked=checked, changes=tuple(filter(None, changes))
        )

    def _rewritten(
        self, snapshot: Snapshot, entrants: Sequence[Entrant], games: Collection[int]
    ) -> Snapshot:
        plan = self.plan(snapshot, entrants)
        playable = [one for one in snapshot.sections if entrants[0].plays(one.variant)]
        for section in playable:
            _require_players(entrants[1:], section.variant)
        outcomes = self._play(plan, snapshot, games)
        written = evolve(
            snapshot, sections=tuple(_with_moves(one, outcomes) for one in snapshot.sections)
        )
        for section in written.sections:
            for game in _among(section, outcomes):
                if outcomes[game].mishap and (at := change_in(plan, section, game, outcomes[game])):
                    raise NotRecorded("a strategy committed a fault.", at)
        for change in self._check(written, entrants[:1], outcomes).changes:
            raise NotRecorded(
                f"{entrants[0].label} does not repeat its own decisions. `commune check` says why.",
                change,
            )
        return written

    def _play(self, plan: Plan, snapshot: Snapshot, games: Collection[int]) -> dict[int, Outcome]:
        """The outcomes by game. After a hang or a crash, some games are left unplayed."""
        tasks = [
            (section, chosen)
            for section in snapshot.sections
            if plan.entrants[0].plays(section.variant) and (chosen := _among(section, games))
        ]
        jobs, relay = count_jobs(self.jobs), Relay()
        errands = [_errand(plan, tasks[share::jobs], relay) for share in range(jobs)]
        return {one.game: one for outcomes in run_errands(errands, jobs) for one in outcomes}


def new_recorder(jobs: int | None = None, isolate: bool | None = None, **limits: Any) -> Recorder:
    return Recorder(limits=given_limits(limits), jobs=jobs, isolate=bool(isolate))


def _errand(
    plan: Plan, tasks: Sequence[tuple[Section, list[int]]], relay: Relay
) -> Errand[list[Outcome]]:
    outcomes: list[Outcome] = []
    with Worker(plan.limits, relay) as worker:
        for section, games in tasks:
            played = yield worker, partial(play_games, plan, section, games)
            if isinstance(played, Death):
                game, step = played.position.game, played.position.call
                is_by_script = len(plan.entrants) == 1 and step >= 0
                moves = section.games[game - section.first_game][:step] if is_by_script else None
                return [*outcomes, Outcome(game=game, moves=moves, mishap=Mishap.of_death(played))]
            outcomes += played
            if outcomes[-1].is_fatal:
                break
    return outcomes


def _among(section: Section, games: Collection[int]) -> list[int]:
    numbers = range(section.first_game, section.first_game + len(section.games))
    return [game for game in numbers if game in games]


def _with_moves(section: Section, outcomes: Mapping[int, Outcome]) -> Section:
    games = list(section.games)
    for game in _among(section, outcomes):
        games[game - section.first_game] = outcomes[game].moves or ()
    return evolve(section, games=tuple(games))


def _blank_section(variant: Variant, request: Request, games: int) -> Section:
    usual = min(1 + len(request.opponents), LARGEST_USUAL_TABLE, variant.most_players)
    hands = DEFAULT_HANDS[variant.family] if request.hands is None else request.hands
    require_between("hands", hands, 1, MAX_GAMES)
    players = request.players or usual
    return Section(variant=variant, players=players, hands=hands, games=((),) * games)


def _require_players(opponents: Sequence[Entrant], variant: Variant) -> None:
    for opponent in opponents:
        if not opponent.plays(variant):
            raise InputError(
                f"the opponent {opponent.label} does not play {variant.name}. "
                "Name the variants with -v, or other opponents with -s."
            )
