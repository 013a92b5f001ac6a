"""Checks, before a stored run or league goes on, that its strategies still play as they did."""

import math
import time
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from attrs import evolve

from commune.core.arena.bots.cache.copies import manifest_of
from commune.core.arena.bots.entrants import Entrant
from commune.core.arena.bots.tracing.reads import changed_files
from commune.core.arena.bots.trials.nearby import changed_afar, changed_nearby, changes_read
from commune.core.arena.bots.trials.probe import require_unchanged
from commune.core.arena.bots.trials.trial import Length, has_changed, try_out
from commune.core.arena.faults import FaultKind
from commune.core.arena.jobs.playing import is_known_to_vary
from commune.core.arena.options import OnFault
from commune.core.arena.planning.plan import Plan
from commune.core.arena.planning.schedule import Block
from commune.core.arena.runfile.reader import HASH_BYTES, StoredRun
from commune.core.arena.runner.pool import LocalPool, play_alone
from commune.core.arena.table.chunks import Order
from commune.core.inputs.errors import InputError
from commune.core.inputs.paths import local_path

SAMPLE_BLOCKS, SAMPLE_SECONDS = 64, 0.5
CONFIRMATIONS, CONFIRMING_SECONDS = 30, 5.0
STEADY_FAULTS = (FaultKind.EXCEPTION, FaultKind.ILLEGAL_MOVE, FaultKind.SAT_OUT)
ADVICE = "Put it back as it was, or start a new run."


def require_same_run(run: StoredRun) -> None:
    """By their files, and for those that repeat themselves by the run's first blocks too."""
    plan, stopped = run.plan, run.path.stat().st_mtime if run.path else time.time()
    run.fetch_copies(plan.entrants)
    require_unchanged(plan.entrants, plan.limits)
    users = {at for at, one in enumerate(plan.entrants) if not (one.error or one.source.is_bundled)}
    sample, patience = _sample(run) if users else [], SAMPLE_SECONDS
    seated = {one for block in sample for lineup in block.lineups for one in lineup}
    for index in sorted(users):
        entrant = plan.entrants[index]
        changed = changed_nearby(entrant)
        if changed or index in seated:
            length = Length.FULL if changed else Length.BRIEF
            trial = try_out(entrant, plan.tables, plan.limits, length=length)
            if is_known_to_vary(plan, index):  # A short trial may repeat itself by chance.
                trial = evolve(trial, is_repeatable=False)
            files = changes_read(entrant, changed, trial)
            if far := changed_afar(entrant, trial, stopped):
                patience = math.inf  # Only all of the run's games can clear it.
                is_whole = len(sample) == run.schedule.count_blocks(0, run.stop)
                files += [] if is_whole and trial.is_repeatable else far
            if files:
                raise InputError(
                    f"the source has changed since the run began: {entrant.label} "
                    f"({', '.join(map(str, files[:3]))}). {ADVICE}"
                )
            if not trial.is_repeatable:
                sample = [one for one in sample if index not in _seated(one)]
                seated = {one for block in sample for one in _seated(block)}
    if block := _changed_block(run, [one for one in sample if _seated(one) & users], patience):
        labels = " or ".join(plan.entrants[one].label for one in sorted(_seated(block) & users))
        raise InputError(
            f"{labels} has changed since the run began: the block of game {block.first_game} now "
            f"comes out differently. It may read another file or variable. {ADVICE}"
        )


def _seated(block: Block) -> set[int]:
    return {entrant for lineup in block.lineups for entrant in lineup}


def _sample(run: StoredRun) -> list[Block]:
    """It ends before any fault that may not happen again."""
    sample: list[Block] = []
    batch = run.schedule.batch_at(0)
    for block in run.schedule.blocks(0, min(run.stop, run.schedule.stop_of(batch)), batch):
        kinds = [fault.kind for game in block.games for fault in run.faults_in(game)]
        if len(sample) == SAMPLE_BLOCKS or any(kind not in STEADY_FAULTS for kind in kinds):
            break
        sample.append(block)
    return sample


def _changed_block(run: StoredRun, sample: Sequence[Block], patience: float) -> Block | None:
    """One that steadily comes out otherwise: a bot that learns or gambles proves nothing."""
    limits = run.plan.limits
    if limits.on_fault is OnFault.ABORT:
        limits = evolve(limits, on_fault=OnFault.FORFEIT)
    plan = evolve(run.plan, limits=limits)
    with closing(LocalPool(plan, 1)) as pool:
        hash_of, deadline = partial(_hash_of, run, pool), time.monotonic() + patience
        for block in sample:
            if (now := hash_of(block)) != run.block_hash(block.position):
                deadline = time.monotonic() + CONFIRMING_SECONDS
                for attempt in range(CONFIRMATIONS):
                    if hash_of(block) != now:
                        return None
                    if attempt and time.monotonic() > deadline:
                        break
                return block
            if block is sample[0]:
                deadline = time.monotonic() + patience  # Loading took the time so far.
            elif time.monotonic() > deadline:
                break
    return None


def _hash_of(run: StoredRun, pool: LocalPool, block: Block) -> bytes:
    batch = run.schedule.batch_at(block.position)
    order = Order(start=block.position, stop=block.position + 1, batch=batch, controls=False)
    return play_alone(pool, order).hashes[:HASH_BYTES]


def require_same_versions(entrants: Sequence[Entrant], plan: Plan) -> None:
    """A league's copies cannot change, but what they read by an absolute path can."""
    require_unchanged(entrants, plan.limits)
    for entrant in [one for one in entrants if one.source.copy and not one.sent]:
        manifest = manifest_of(str(entrant.source.copy))
        top, reads = Path(local_path(manifest.top)), entrant.reads
        far = {name: reads[name] for name in reads if top not in Path(local_path(name)).parents}
        files = ", ".join(changed_files(far | manifest.outside)[:3])
        play = partial(try_out, entrant, plan.tables, plan.limits)
        moves = entrant.version.moves if entrant.version else ""
        if not files and moves and has_changed(moves, trial := play(), play):
            files = trial.fault.message.rstrip(".") if trial.fault else "it makes other moves"
        if files:
            raise InputError(
                f"{entrant.label} has changed since it joined: {files}. "
                "Put back what it reads, or enter it as a new version by `commune league add`."
            )
