"""Records, checks and updates snapshots."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from attrs import evolve, frozen

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.loader import Loader
from commune.core.arena.bots.sources.entries import Entry, lent, read_entry, stored_entry
from commune.core.arena.bots.trials.probe import probe
from commune.core.arena.faults import Fault
from commune.core.arena.jobs.analysis.replay import bot_to_debug
from commune.core.arena.jobs.snapshot.changes import Change, SnapshotResult, change_in
from commune.core.arena.jobs.snapshot.file import Section, Snapshot, numbered, read_snapshot
from commune.core.arena.jobs.snapshot.games import PINNED, Outcome, PinnedGame, play_games, verified
from commune.core.arena.options import Config
from commune.core.arena.planning.config import read_options
from commune.core.arena.planning.keys import read_seed, seed_sets
from commune.core.arena.planning.table_sizes import skip_notice, usual_sizes
from commune.core.arena.planning.variants import claimed_variants
from commune.core.arena.process.worker import Worker
from commune.core.arena.runner.scheduler import Scheduler, Steps, call
from commune.core.families import family_of
from commune.core.game.variant import Variant
from commune.core.inputs.errors import InputError, located, loosely
from commune.core.inputs.records import require_between

DEFAULT_SEED_SET = "ci"
DEFAULT_OPPONENTS = ("odds", "honest")
MAX_GAMES = 1000


class NotRecorded(Exception):
    """A strategy committed a fault, or did not repeat itself."""

    def __init__(self, reason: str, change: Change) -> None:
        super().__init__(reason)
        self.change = change


def load_snapshot(path: Path, strategy: object = None) -> Snapshot:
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


def snapshot_config(options: Mapping[str, object]) -> Config:
    """For checking and updating, where the file says what is played."""
    return read_options("snapshot", options, ())


def record(
    config: Config, hands: int | None, sizes: Sequence[int], notify: Callable[[str], object]
) -> Snapshot:
    """The first strategy is the one to pin, and the rest are its opponents."""
    asked, sets = config.selection, seed_sets()
    strategy, *opponents = asked.strategies
    opponents = opponents or [stored_entry(name, Path()) for name in DEFAULT_OPPONENTS]
    entrants = _probed([strategy, *opponents], config)
    at_smallest = evolve(asked, players=min(sizes, default=None))
    variants = claimed_variants(entrants[PINNED], at_smallest, notify)
    if len(asked.strategies) == 1 and not all(map(entrants[-1].plays, variants)):
        opponents = [evolve(strategy, label="copy")]  # No bundled strategy plays a plug-in's game.
        entrants = _probed([strategy, *opponents], config)
    seed = DEFAULT_SEED_SET if asked.seed is None else str(asked.seed)
    games = asked.games or sets.get(loosely(seed), sets[DEFAULT_SEED_SET]).games
    require_between("games", games, 1, MAX_GAMES)

    def blank_sections(variant: Variant) -> Iterator[Section]:
        most = family_of(variant).snapshot_hands if hands is None else hands
        require_between("hands", most, 1, MAX_GAMES)
        smallest, *larger = sizes or usual_sizes(variant, len(opponents))
        blank = Section(variant=variant, players=smallest, hands=most, games=((),) * games)
        yield blank
        for players in larger:
            try:
                variant.check_players(players)
                for entrant in entrants:
                    entrant.require_fit(variant, players)
                yield evolve(blank, players=players)
            except InputError as error:
                notify(skip_notice(variant, players, error))

    blank = Snapshot(
        strategy=strategy,
        opponents=tuple(opponents),
        folder=Path.cwd(),
        seed=read_seed(seed),
        sections=numbered([one for variant in variants for one in blank_sections(variant)]),
    )
    return _Players(config, entrants).rewritten(blank, range(1, blank.games + 1))


def check(config: Config, snapshot: Snapshot, game: int | None = None) -> SnapshotResult:
    """Plays every game, or one, against the recorded moves. No opponent is loaded."""
    if game is not None:
        require_between("--game", game, 1, snapshot.games)
    games = range(1, snapshot.games + 1) if game is None else [game]
    return _Players(config, _probed([snapshot.strategy], config)).check(snapshot, games)


def update(config: Config, snapshot: Snapshot, result: SnapshotResult) -> Snapshot:
    """Keeps each game up to its first changed decision, and plays it live from there."""
    entrants = _probed([snapshot.strategy, *snapshot.opponents], config)
    updated = _Players(config, entrants).rewritten(snapshot, {one.game for one in result.changes})
    kept = [one for one in updated.sections if entrants[PINNED].plays(one.variant)]
    if not kept:
        raise InputError(f"{entrants[PINNED].label} plays none of its variants. Record a new one.")
    return evolve(updated, sections=numbered(kept))


def debug(config: Config, snapshot: Snapshot, change: Change) -> None:
    if config.limits.isolate:
        raise InputError("--debug cannot enter a strategy that runs in a process of its own.")
    bot = bot_to_debug(*_probed([snapshot.strategy], config))
    if change.move is None:
        raise InputError(f"--debug: game {change.game} has no changed decision to stop at.")
    section = next(one for one in snapshot.sections if change.game in one.numbers)
    game = PinnedGame(section, snapshot.seed, change.game)
    game.debug(game.seat, bot, [move.text for move in game.script[: change.move - 1]], raises=False)


def _probed(entries: Sequence[Entry], config: Config) -> list[Entrant]:
    for entry in entries:
        entry.refuse_folder("a snapshot")
    return probe(lent(entries, config.selection.share), config.limits)


@frozen
class _Players:
    config: Config
    entrants: Sequence[Entrant]

    def check(self, snapshot: Snapshot, games: Collection[int]) -> SnapshotResult:
        outcomes, pinned = self._play(snapshot, games), self.entrants[PINNED]
        checked: dict[str, int] = {}
        seconds = {one.variant.name: 0.0 for one in snapshot.sections}
        changes = []
        for section in snapshot.sections:
            seconds[section.variant.name] += sum(
                outcomes[game].seconds for game in section.among(outcomes)
            )
            for game in section.among(games):
                if game in outcomes or not pinned.plays(section.variant):
                    checked[section.variant.name] = checked.get(section.variant.name, 0) + 1
                    played = PinnedGame(section, snapshot.seed, game)
                    changes.append(change_in(played, self.entrants, outcomes.get(game)))
        found = tuple(filter(None, changes))
        return SnapshotResult(
            strategy=pinned.label, checked=checked, changes=found, seconds=seconds
        )

    def rewritten(self, snapshot: Snapshot, games: Collection[int]) -> Snapshot:
        pinned, *opponents = self.entrants
        for variant in [one.variant for one in snapshot.sections if pinned.plays(one.variant)]:
            for opponent in [one for one in opponents if not one.plays(variant)]:
                raise InputError(
                    f"the opponent {opponent.label} does not play {variant.name}. "
                    "Name the variants with -v, or other opponents with -s."
                )
        outcomes = self._play(snapshot, games)
        is_shared = sum(not one.source.is_bundled for one in self.entrants) > 0
        if is_shared and any(outcome.fault for outcome in outcomes.values()):
            outcomes = self._play(snapshot, games, apart=True)  # A rival may have caused it.
        sections = tuple(_with_moves(one, outcomes) for one in snapshot.sections)
        for section in sections:
            for game in [game for game in section.among(outcomes) if outcomes[game].fault]:
                played = PinnedGame(section, snapshot.seed, game)
                if change := change_in(played, self.entrants, outcomes[game]):
                    raise NotRecorded("a strategy committed a fault.", change)
        written = evolve(snapshot, sections=sections)
        for change in _Players(self.config, [pinned]).check(written, outcomes).changes:
            reason = f"{pinned.label} does not repeat its own decisions. `commune check` says why."
            raise NotRecorded(reason, change)
        return written

    def _play(
        self, snapshot: Snapshot, games: Collection[int], *, apart: bool = False
    ) -> dict[int, Outcome]:
        """The outcomes by game. After a hang or a crash, later variants are left unplayed."""
        opponents, limits = len(self.entrants) - 1, self.config.limits

        def play(section: Section, _: Worker[Loader]) -> Steps[Loader, list[Outcome]]:
            chosen = section.among(games)
            played = yield from call(
                partial(play_games, section, snapshot.seed, chosen, opponents, apart)
            )
            if not isinstance(played, Fault):
                return played
            game = max(played.game, chosen[0])  # An import belongs to no game.
            moves = None if opponents else section.games[game - section.first_game][: played.step]
            return [Outcome(game=game, moves=moves if played.game else None, fault=played)]

        playable = (one for one in snapshot.sections if self.entrants[PINNED].plays(one.variant))
        tasks = [partial(play, section) for section in playable if section.among(games)]
        set_up, jobs = partial(Loader, self.entrants, limits), self.config.execution.jobs
        found: dict[int, Outcome] = {}
        with closing(Scheduler[Loader, list[Outcome]](limits, jobs, set_up)) as scheduler:
            for outcomes in scheduler.map(tasks):
                found |= {outcome.game: outcome for outcome in outcomes}
                if outcomes[-1].is_fatal:
                    break
        return found


def _with_moves(section: Section, outcomes: Mapping[int, Outcome]) -> Section:
    games = list(section.games)
    for game in section.among(outcomes):
        games[game - section.first_game] = outcomes[game].moves or ()
    return evolve(section, games=tuple(games))
