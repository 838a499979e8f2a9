"""Has jobs done by a Dask client, or by an executor of `concurrent.futures`."""

import os
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from . import _native

# A cluster that grows with its load may have no worker until it gets jobs.
_SLOTS_OF_AN_EMPTY_CLUSTER = 16
_PATIENCE_SECONDS = 0.1
_CONNECTING_SECONDS = 10


def work(job: bytes, stop: threading.Event | None = None) -> bytes:
    """Runs on a worker. Dask cannot stop a thread, so the job asks whether it is still wanted."""
    try:
        worker = sys.modules["distributed"].get_worker()
        task = worker.state.tasks[worker.get_current_task()]
    except (KeyError, ValueError):
        task = None

    def tick() -> None:
        if (task is not None and task.state == "cancelled") or (stop is not None and stop.is_set()):
            raise RuntimeError("the job is no longer wanted")

    return _native.work(job, tick)


class _Running:
    def __init__(self, future: Any, stop: threading.Event | None) -> None:
        self._future, self._stop, self._done = future, stop, threading.Event()
        done = self._done
        future.add_done_callback(lambda _: done.set())

    def wait(self) -> bytes | None:
        return self._future.result() if self._done.wait(_PATIENCE_SECONDS) else None

    def cancel(self) -> None:
        self._future.cancel()
        if self._stop is not None:
            self._stop.set()


class Workers:
    def __init__(self, executor: Any) -> None:
        self._executor = executor
        if not hasattr(executor, "submit"):
            raise TypeError("an executor is a Dask client, its address, or one of concurrent.futures")
        if hasattr(executor, "nthreads"):
            threads: int = sum(executor.nthreads().values())
            if threads == 0:
                warnings.warn("the cluster has no worker yet, so the jobs wait for one", stacklevel=1)
            self.slots = threads or _SLOTS_OF_AN_EMPTY_CLUSTER
            self._options: dict[str, object] = {"pure": False, "retries": 1}
        else:
            self.slots, self._options = os.cpu_count() or 1, {}

    def start(self, job: bytes) -> _Running:
        stop = threading.Event() if isinstance(self._executor, ThreadPoolExecutor) else None
        return _Running(self._executor.submit(work, job, stop, **self._options), stop)


def connect(address: str) -> Workers:
    try:
        import distributed
    except ImportError:
        raise ImportError("Dask is missing; install fusee[cluster]") from None
    client: Any = distributed.Client
    return Workers(client(address, timeout=_CONNECTING_SECONDS, set_as_default=False))
