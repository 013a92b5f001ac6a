"""Adds to each chunk the files that Python's hooks do not see: programs' and C libraries'."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from commune.core.arena.bots.cache.copies import manifest_of
from commune.core.arena.bots.cache.revisions import checked_out
from commune.core.arena.bots.files.inventory import ready_to_play
from commune.core.arena.bots.tracing.reads import UNHASHED, Reads, merged
from commune.core.arena.bots.trials.opened import Opened, OwnFiles
from commune.core.arena.planning.plan import Plan
from commune.core.arena.process.file_uses import Named
from commune.core.arena.process.trace import Trace
from commune.core.arena.process.worker import Worker
from commune.core.arena.runner.scheduler import WAITING_PER_WORKER
from commune.core.arena.table.chunks import Chunk
from commune.core.inputs.errors import JobError


class Tracing:
    def __init__(self, plan: Plan, workers: Sequence[Worker[Any]]) -> None:
        """Bundled strategies and submissions have no files but those that came with them."""
        sources = self._sources = {
            index: one.source
            for index, one in enumerate(plan.entrants)
            if not (one.source.is_bundled or one.error or one.sent)
        }
        self._entrants = plan.entrants
        began, limits = time.time(), plan.limits
        self._own = cache(lambda at: OwnFiles(ready_to_play(sources[at], limits), began))
        self._traces = [Trace() for _ in workers if sources]
        for worker, trace in zip(workers, self._traces, strict=False):
            worker.trace = trace
        # By the start of each recent chunk, and by entrant.
        self._found = deque[tuple[int, dict[int, Opened]]](maxlen=WAITING_PER_WORKER * len(workers))
        self._programs = [at for at in sources if sources[at].copy and sources[at].starts_a_program]

    def close(self) -> None:
        for trace in self._traces:
            trace.close()

    def completed(self, chunk: Chunk, trace: Trace | None) -> Chunk:
        """Any later chunk may be dropped, so it also takes along what was found with those."""
        if trace is None:
            return chunk
        found = dict(self._new_files())
        while self._programs and not trace.sees_all:
            index = self._programs.pop()
            found[index] = Opened(self._whole_copy(index), set(), [])
        self._found.append((chunk.start, found))
        reads, missed = dict(chunk.reads), defaultdict[int, set[str]](set)
        for start, found in self._found:
            for index, opened in found.items() if start >= chunk.start else ():
                if opened.reads:
                    reads[index] = merged(reads.get(index, {}), opened.reads)
                missed[index].update(map(str, opened.missed))
        return evolve(chunk, reads=reads, missed={at: sorted(missed[at]) for at in missed})

    def _new_files(self) -> Iterator[tuple[int, Opened]]:
        """Of all workers, since a file that any of them writes is the bot's own to change."""
        by_entrant: dict[int, list[Named]] = defaultdict(list)
        for trace in self._traces:
            for named in trace.take():
                by_entrant[named.entrant].append(named)
        for index in by_entrant.keys() & self._sources.keys():
            opened = self._own(index).among(by_entrant[index])
            for path in opened.replaced:
                raise JobError(
                    f"{path} has changed since {self._entrants[index].label} first read it, so "
                    "its games would be those of two bots. Put it back to go on."
                )
            yield index, opened

    def _whole_copy(self, index: int) -> Reads:
        """Where the system cannot tell, a program is taken to read all of it."""
        source = checked_out(self._sources[index])
        files = manifest_of(str(source.copy)).files
        return {str(Path(str(source.own_folder), name)): UNHASHED for name in files}
