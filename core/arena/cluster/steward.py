"""A process beside a Dask worker that plays one job's orders, through a local pool of one.

A Dask worker has threads and may not have children of `multiprocessing`. This process is started
afresh and has neither limit, so faults are handled exactly as on one machine.
"""

import io
import os
import signal
import sys
from contextlib import closing, redirect_stderr, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve, frozen

from commune.core.arena.cluster.luggage import unpack
from commune.core.arena.loading.admission import readmit
from commune.core.arena.playing.chunks import Chunk, Order
from commune.core.arena.pool.local import LocalPool
from commune.core.inputs.errors import InputError, JobError


@frozen(kw_only=True)
class Delivery:
    chunk: Chunk
    printed: str  # By the strategies.


def serve(channel: Connection, root: Path) -> None:
    """Gets the luggage and then orders. Answers each order with a Delivery or a JobError."""
    plan, folder = unpack(channel.recv_bytes(), root)
    os.chdir(folder)
    order = channel.recv()
    try:
        # Otherwise a library that this machine lacks would count as the strategy's fault.
        readmit(plan.entrants, plan.limits, isolate=plan.isolate)
        with closing(LocalPool(plan, 1)) as pool:
            while True:
                channel.send(_play(pool, order, channel, root))
                order = channel.recv()
    except (InputError, JobError) as error:
        channel.send(JobError(str(error).replace(str(root), "")))


def _play(pool: LocalPool, order: Order, channel: Connection, root: Path) -> Delivery:
    with redirect_stderr(io.StringIO()) as printed:
        pool.submit(order)
        while not (chunks := pool.finished()):
            if channel.poll():  # Nothing is sent during an order, so the Dask worker is gone.
                raise EOFError
    return Delivery(chunk=_with_own_paths(chunks[0], str(root)), printed=printed.getvalue())


def _with_own_paths(chunk: Chunk, root: str) -> Chunk:
    """Faults name the client's files, and not their copies."""
    texts = ("cause", "message", "stack")
    faults = [
        evolve(fault, **{name: getattr(fault, name).replace(root, "") for name in texts})
        for fault in chunk.faults
    ]
    return evolve(chunk, faults=tuple(faults))


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    channel = Connection(os.dup(0))
    with TemporaryDirectory(dir=sys.argv[1]) as root, suppress(EOFError, ConnectionError):
        serve(channel, Path(root).resolve())
