"""Hand a function to the workers of the user's own Dask cluster."""

import re
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

import cv2
from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from threadpoolctl import threadpool_limits

from eigenfaces.base.errors import EigenfacesError

_PATIENCE = 15  # seconds to wait for the scheduler, and then for its first worker


class _Carrier(WorkerPlugin):
    """Carries the function, and the model in it, once to each worker.

    Unlike scattered data, a plugin also reaches a worker that joins or restarts later.
    """

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def setup(self, worker: object) -> None:
        cv2.setNumThreads(1)
        threadpool_limits(1)


def _call(carrier: str, item: Any) -> Any:
    return get_worker().plugins[carrier].function(item)  # type: ignore[attr-defined]


def _nothing() -> None:
    """A task that only a scheduler with this package can unpack."""


@contextmanager
def on_cluster(
    function: Callable[[Any], Any], address: str
) -> Iterator[tuple[Callable[[Any], Any], int]]:
    """Yield a function that submits one item and returns its future, and the thread count."""
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EigenfacesError(f"{address}: cannot reach a Dask scheduler ({error}).") from error
    name = f"eigenfaces-{uuid.uuid4().hex}"
    with client, _unregistering(client, name):
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            client.register_plugin(_Carrier(function), name=name)
            client.submit(_nothing, pure=False).result()
        except TimeoutError as error:
            raise EigenfacesError(f"{address}: the cluster has no workers.") from error
        except Exception as error:
            # Dask wraps a failure to unpickle in several ways.
            cause = re.split(r"\.\s|\n", str(error).strip())[0]
            raise EigenfacesError(
                f"{address}: install the same version of eigenfaces on the scheduler and on every "
                f"worker ({type(error).__name__}: {cause})."
            ) from error
        try:
            threads = sum(client.nthreads().values())
            yield (lambda item: client.submit(_call, name, item, pure=False)), max(threads, 1)
        except (KilledWorker, CancelledError) as error:
            raise EigenfacesError(f"{address}: the cluster gave up ({error}).") from error


@contextmanager
def _unregistering(client: Client, plugin: str) -> Iterator[None]:
    """Take the model off the workers, however the run ends."""
    try:
        yield
    finally:
        if client.status == "running":
            with suppress(OSError, ValueError, KeyError):  # it has gone, or never took the plugin
                client.unregister_worker_plugin(plugin)
