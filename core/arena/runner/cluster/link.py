"""The client's side of a job on a Dask cluster, as coroutines."""

import asyncio
import logging
import pickle
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import metadata
from typing import Any

from commune.core.arena.runner.cluster.task import Delivery, check_release, play_order
from commune.core.arena.table.chunks import Order
from commune.core.inputs.errors import JobError
from commune.core.version import version

DISTRIBUTION = "commune-arena"
CONNECT_SECONDS = 5
SILENT_SECONDS = 60  # A scheduler that says nothing for so long is taken to be lost.
ROLL_CALL_SECONDS = 0.5
MAX_FRUITLESS = 3  # Times in a row that Dask may give up on an order while no other finishes.


class Link:
    def __init__(self, address: str, bundle: bytes) -> None:
        self.threads = 0  # Of all the workers that are there now.
        self._address, self._bundle = address, bundle
        self._finished = 0  # Orders.
        self._job = uuid.uuid4().hex
        self._is_ready = asyncio.Event()
        self._client: Any = None
        self._ending: JobError | None = None
        self._until_closed = ExitStack()

    @property
    def is_connected(self) -> bool:
        return self._is_ready.is_set()

    async def keep(self) -> None:
        """Connects, and follows the workers' coming and going until cancelled or cut off."""
        from distributed import Client  # Takes a second, in which Ctrl-C must work.

        make_client: Callable[..., Any] = Client
        self._until_closed.enter_context(_quiet())  # After the import, which sets log levels.
        self._client = make_client(
            self._address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
        )
        try:
            await self._connect()
            await self._follow_workers()
        except JobError as error:
            self._ending = error
            raise
        finally:
            with suppress(Exception):
                await asyncio.wait_for(self._client.close(), 1)

    def close(self) -> None:
        """For when the event loop has ended: Dask's sender can outlive its client, and log."""
        self._until_closed.close()

    async def _connect(self) -> None:
        try:
            await asyncio.wait_for(self._client, 2 * CONNECT_SECONDS)
        except (OSError, ValueError, RuntimeError):
            raise JobError(
                f"no Dask scheduler answers at {self._address}. Check the address, and that "
                "`dask scheduler` is running there."
            ) from None

    async def _follow_workers(self) -> None:
        known: set[str] | None = None
        while True:
            threads = await self._from_scheduler(self._client.nthreads)
            if joined := set(threads) - (known or set()):
                await self._check_releases(joined)
            if not threads and known != set():
                sys.stderr.write(f"Waiting for a worker to join {self._address}.\n")
            known, self.threads = set(threads), sum(threads.values())
            if not self._is_ready.is_set():
                self._store_bundle()
                self._is_ready.set()
            await asyncio.sleep(ROLL_CALL_SECONDS)

    def _store_bundle(self) -> None:
        """As a task's result, since Dask can make that again when its worker is lost."""
        self._stored = self._client.submit(bytes, self._bundle, key=f"bundle-{uuid.uuid4().hex}")

    async def _check_releases(self, workers: set[str]) -> None:
        """By a function of the standard library, so that a worker without commune can answer."""
        found = await self._from_scheduler(
            self._client.run, metadata.version, DISTRIBUTION, workers=[*workers], on_error="return"
        )
        for worker, release in sorted(found.items()):
            with _blaming(f"the worker {worker} is refused"):
                if isinstance(release, metadata.PackageNotFoundError):
                    raise JobError(f"it does not have commune. Install {version()} there.")
                if isinstance(release, str):  # Any other error is that of a worker on its way out.
                    check_release(release, version())

    async def _from_scheduler(self, call: Callable[..., Any], *given: Any, **named: Any) -> Any:
        if self._client.status == "running":
            with suppress(OSError):
                return await asyncio.wait_for(call(*given, **named), SILENT_SECONDS)
        raise self._lost()

    def _lost(self) -> JobError:
        """Hanging up cuts off the orders in flight too, and they must give the same reason."""
        return self._ending or JobError(f"lost the Dask scheduler at {self._address}.")

    async def play(self, order: Order) -> Delivery:
        """Dask gives up on an order that has lost a few workers. We go on while others finish."""
        await self._is_ready.wait()
        from distributed import KilledWorker

        fruitless = 0
        while True:
            finished = self._finished
            try:
                delivery = await self._attempt(order, KilledWorker)
            except KilledWorker:
                fruitless = fruitless + 1 if finished == self._finished else 0
                if fruitless == MAX_FRUITLESS:
                    raise JobError(
                        "the cluster keeps losing workers, and finishes no games."
                    ) from None
                if self._stored.status == "error":
                    self._store_bundle()
            else:
                self._finished += 1
                return delivery

    async def _attempt(self, order: Order, passed_on: type[Exception]) -> Delivery:
        if self._client.status != "running":
            raise self._lost()
        future = self._client.submit(
            *(play_order, version(), self._job, self._stored, pickle.dumps(order)),
            key=f"order-{uuid.uuid4().hex}",
            priority=-order.start,  # Results are kept in order, so the earliest is needed first.
        )
        try:
            with _blaming("a worker of the cluster cannot play", passed_on):
                delivery: Delivery = pickle.loads(await future)
        except JobError:
            if future.cancelled() or self._client.status != "running":
                raise self._lost() from None
            raise
        finally:
            future.release()
        return delivery


@contextmanager
def _blaming(what: str, *passed_on: type[Exception]) -> Iterator[None]:
    try:
        yield
    except passed_on:
        raise
    except Exception as error:
        reason = str(error) if isinstance(error, JobError) else f"{type(error).__name__}: {error}"
        raise JobError(f"{what}: {reason}") from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for a lost connection, which a JobError says in a line."""
    warnings.filterwarnings("ignore", "Sending large graph", module="distributed")
    logger = logging.getLogger("distributed")
    quiet = [logger, *(logger.getChild(name) for name in ("client", "core"))]
    levels = [one.level for one in quiet]
    for one in quiet:
        one.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for one, level in zip(quiet, levels, strict=True):
            one.setLevel(level)
