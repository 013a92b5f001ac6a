"""Keeps a baseline's games against a field, so that the next comparison need not play them.

They do not depend on the candidate. They are kept under a key of all that does decide them, and
some are always played again, to show that the strategies still repeat themselves.
"""

import hashlib
import json
import marshal
import os
import shutil
import sys
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.sources.entries import LIVE_CLASSES, Kind
from commune.core.arena.bots.tracing.reads import (
    VARIABLE,
    WRITTEN,
    Reads,
    changed_files,
    files_in,
    hashed,
    merged,
)
from commune.core.arena.bots.trials.nearby import changed_nearby, changes_read
from commune.core.arena.bots.trials.trial import try_out
from commune.core.arena.planning.plan import BASELINE, CANDIDATE, Plan
from commune.core.arena.planning.schedule import Schedule
from commune.core.arena.process.streams import RELAY
from commune.core.arena.runner.pool import WorkerPool
from commune.core.arena.table.chunks import Chunk, KeptGame, Order
from commune.core.inputs.errors import InputError
from commune.core.inputs.files import MEGABYTE
from commune.core.inputs.outputs import cache_folder, replacing
from commune.core.inputs.records import plain
from commune.core.variants import variant_to_json
from commune.core.version import version

MAX_BYTES = 256 * MEGABYTE  # For all baselines together. The least recently used go first.
TRIAL_GAMES = 24  # That must come out as they were kept, before any is reused.
RECHECK_GAP = 61  # After that, one game in so many. A prime, so that it favours no seat.
GAMES_PER_FILE = 10_000
UNREPEATABLE, RECORD = "unrepeatable", "files.json"


def reusing(pool: WorkerPool, plan: Plan) -> WorkerPool:
    """The same pool, unless the plan is a duel against a field whose files are all known."""
    has_field = plan.duel and len(plan.settings[0].field) > 2
    if not has_field or plan.record or not all(map(_is_known, plan.entrants[BASELINE:])):
        return pool
    try:
        folder = cache_folder("baselines") / _key(plan)
        folder.mkdir(exist_ok=True)
        return pool if (folder / UNREPEATABLE).exists() else _ReusingPool(pool, plan, folder)
    except (InputError, OSError):  # There is nowhere to keep them.
        return pool


def _is_known(entrant: Entrant) -> bool:
    """Nothing tells what a program reads, or what an installed package or a live class imports."""
    source = entrant.source
    is_live = (source.location, source.class_name) in LIVE_CLASSES
    is_own = source.kind is not Kind.EXEC and not is_live and bool(files_in(entrant.reads))
    is_quiet = WRITTEN not in entrant.reads.values()
    if source.is_bundled or entrant.error is not None:
        return True
    return is_own and is_quiet


def _variables(reads: Reads) -> str:
    """A variable can change a rare move, which the games that are played again would miss."""
    values = {name: os.environ.get(name[1:]) for name in sorted(reads) if reads[name] == VARIABLE}
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def _identity(entrant: Entrant) -> list[object]:
    source = entrant.source
    lent = str(source.working_folder) if source.shared else None  # Named after what it was lent.
    files = [entrant.fingerprint, source.revision, source.copy, lent, entrant.reads]
    return [source.class_name, entrant.parameters, files, _variables(entrant.reads)]


def _key(plan: Plan) -> str:
    entrants = [_identity(one) for one in plan.entrants[BASELINE:]]
    settings = [[variant_to_json(one.variant), one.players, one.field] for one in plan.settings]
    options = [plan.seed, plain(plan.limits), plan.scoring.adjust_luck, plan.folder]
    text = json.dumps([version(), sys.version, entrants, settings, options], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class _ReusingPool:
    """Each file in its folder holds a stretch of games, and is named after the first and last."""

    def __init__(self, pool: WorkerPool, plan: Plan, folder: Path) -> None:
        self._pool, self._schedule, self._folder = pool, Schedule(plan), folder
        self.wait_until_ready, self.cancel = pool.wait_until_ready, pool.cancel
        self._candidates = plan.entrants[CANDIDATE].reads  # Its own, as far as its import shows.
        self._nearby = [one.nearby for one in plan.entrants[BASELINE:]]
        self._reads: Reads = {}  # In play. The key has those of the imports.
        if not self._is_current(plan):
            self._forget()
        folder.touch()
        spans = {path: path.stem.split("-") for path in folder.glob("*-*.games")}
        self._unread = {path: range(int(low), int(high) + 1) for path, (low, high) in spans.items()}
        self._kept: dict[int, KeptGame] = {}  # From the files, for the orders in flight.
        self._new: dict[int, KeptGame] = {}
        self._matched, self._is_repeatable = 0, True

    def _is_current(self, plan: Plan) -> bool:
        try:
            record = json.loads((self._folder / RECORD).read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return False
        self._reads = record["reads"]
        if changed_files(self._reads) or record["variables"] != _variables(self._reads):
            return False
        for entrant, nearby in zip(plan.entrants[BASELINE:], record["nearby"], strict=True):
            play = partial(try_out, entrant, plan.tables, plan.limits)
            changed = changed_nearby(evolve(entrant, nearby=nearby))
            if changed and changes_read(entrant, changed, play()):
                return False
        return True

    @property
    def size(self) -> int:
        return self._pool.size

    def submit(self, order: Order) -> None:
        games = self._games(order.start, order.stop)
        for path, span in list(self._unread.items()):
            if span.start < games.stop and games.start < span.stop:
                del self._unread[path]
                with suppress(OSError, zlib.error):
                    self._kept |= marshal.loads(zlib.decompress(path.read_bytes()))
        is_trusted = self._matched >= TRIAL_GAMES
        usable = [one for one in games if one in self._kept and one % RECHECK_GAP]
        known = {game: self._kept[game] for game in usable} if is_trusted else {}
        self._pool.submit(evolve(order, known=known) if self._is_repeatable else order)

    def _games(self, start: int, stop: int) -> range:
        return range(self._schedule.games_before(start) + 1, self._schedule.games_before(stop) + 1)

    def finished(self) -> list[Chunk]:
        chunks = self._pool.finished()
        for chunk in chunks if self._is_repeatable else ():
            self._take_in(chunk)
        if len(self._new) >= GAMES_PER_FILE:
            self._save()
        return chunks

    def _take_in(self, chunk: Chunk) -> None:
        for entrant, named in chunk.reads.items():
            reads = hashed(named)
            # A module that the candidate was the first to import may be the baseline's too.
            late = [path for path in reads if path.endswith(".py") and path not in self._candidates]
            self._reads = merged(
                self._reads, reads if entrant >= BASELINE else {one: reads[one] for one in late}
            )
        old = {game: self._kept.pop(game, None) for game in self._games(chunk.start, chunk.stop)}
        checks = [old[game] == played for game, played in chunk.kept.items() if old[game]]
        self._matched += len(checks)
        self._new |= {game: played for game, played in chunk.kept.items() if not old[game]}
        if not all(checks):
            RELAY.show(b"The baseline or its field does not repeat its games, so none is kept.\n")
        if not all(checks) or WRITTEN in self._reads.values():
            self._is_repeatable, self._new = False, {}
            with suppress(OSError):
                self._forget()
                (self._folder / UNREPEATABLE).touch()

    def _forget(self) -> None:
        self._reads = {}
        for path in self._folder.iterdir():
            path.unlink(missing_ok=True)

    def _save(self) -> None:
        new, self._new = self._new, {}
        with suppress(OSError):  # A full disk costs only the saving.
            if new and _make_room(self._folder):
                record = {"reads": self._reads, "nearby": self._nearby}
                with replacing(self._folder / RECORD) as draft:
                    draft.write_text(
                        json.dumps(record | {"variables": _variables(self._reads)}),
                        encoding="utf-8",
                    )
                with replacing(self._folder / f"{min(new)}-{max(new)}.games") as draft:
                    draft.write_bytes(zlib.compress(marshal.dumps(new), 1))

    def close(self) -> None:
        self._pool.close()
        self._save()


def _make_room(own: Path) -> bool:
    """Drops other baselines until all fit. False if this one alone has reached the limit."""
    folders = sorted(own.parent.iterdir(), key=lambda folder: folder.stat().st_mtime)
    sizes = {folder: sum(path.stat().st_size for path in folder.iterdir()) for folder in folders}
    total = sum(sizes.values())
    for folder in folders:
        if total > MAX_BYTES and folder != own:
            shutil.rmtree(folder, ignore_errors=True)
            total -= sizes[folder]
    return total <= MAX_BYTES
