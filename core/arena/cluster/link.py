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

from commune.core.arena.cluster.steward import Delivery
from commune.core.arena.cluster.task import check_release, play_order
from commune.core.arena.playing.chunks import Order
from commune.core.inputs.errors import JobError
from commune.core.version import version

DISTRIBUTION = "commune-arena"
CONNECT_SECONDS = 5
SILENT_SECONDS = 60  # A scheduler that says nothing for so long is taken to be lost.
ROLL_CALL_SECONDS = 0.5


class Link:
    def __init__(self, address: str, luggage: bytes) -> None:
        self.threads = 0  # Of all the workers that are there now.
        self._address, self._luggage = address, luggage
        self._job = uuid.uuid4().hex
        self._is_ready = asyncio.Event()
        self._client: Any = None
        self._ending: JobError | None = None
        self._until_closed = ExitStack()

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
                # A task's result, since Dask can make that again when its worker is lost.
                key = f"luggage-{self._job}"
                self._luggage = self._client.submit(bytes, self._luggage, key=key)
                self._is_ready.set()
            await asyncio.sleep(ROLL_CALL_SECONDS)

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
        """If a worker dies, Dask gives its orders to another."""
        await self._is_ready.wait()
        if self._client.status != "running":
            raise self._lost()
        future = self._client.submit(
            *(play_order, version(), self._job, self._luggage, pickle.dumps(order)),
            key=f"order-{uuid.uuid4().hex}",
            priority=-order.start,  # Results are kept in order, so the earliest is needed first.
        )
        try:
            with _blaming("a worker of the cluster cannot play"):
                delivery: Delivery = pickle.loads(await future)
        except JobError:
            if future.cancelled() or self._client.status != "running":
                raise self._lost() from None
            raise
        finally:
            future.release()
        return delivery


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    try:
        yield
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
