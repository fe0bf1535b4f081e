"""Hand a function to the workers of the user's own Dask cluster."""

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
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            client.register_plugin(_Carrier(function), name=name)
        except TimeoutError as error:
            raise EigenfacesError(f"{address}: the cluster has no workers.") from error
        except Exception as error:
            # The scheduler unpickles the plugin too, and Dask wraps its failure in several ways.
            raise EigenfacesError(
                f"{address}: install the same version of eigenfaces on the scheduler and on every "
                f"worker ({type(error).__name__}: {str(error).strip().partition(chr(10))[0]})."
            ) from error
        try:
            threads = sum(client.nthreads().values())
            yield (lambda item: client.submit(_call, name, item, pure=False)), max(threads, 1)
        except (KilledWorker, CancelledError) as error:
            raise EigenfacesError(f"{address}: the cluster gave up ({error}).") from error
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.unregister_worker_plugin(name)
