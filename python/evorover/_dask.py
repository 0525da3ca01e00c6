"""Carries the engine's tasks to a Dask cluster. Dask does the scheduling, and reruns what a lost worker held."""

from __future__ import annotations

import functools
import threading

from . import _native

try:
    from distributed import Client, Future
except ImportError as error:
    raise _native.Error("a cluster needs Dask; install it with: pip install 'evorover[dask]'") from error

_worker = functools.lru_cache(maxsize=4)(_native.Worker)


def _serve(packed: str, task: str) -> str:
    return _worker(packed).serve(task)


class Carrier:
    def __init__(self, client: Client) -> None:
        client.wait_for_workers(1)
        self.slots = sum(client.nthreads().values())
        self._client, self._lock = client, threading.Lock()
        self._experiments: dict[int, Future[str]] = {}

    @classmethod
    def connect(cls, address: str) -> Carrier:
        return cls(Client(address, set_as_default=False))

    def knows(self, key: int) -> bool:
        return key in self._experiments

    def introduce(self, key: int, packed: str) -> None:
        # Unlike scattered data, a task's result is made again if the workers that hold it are lost.
        with self._lock:
            if key not in self._experiments:
                self._experiments[key] = self._client.submit(str, packed)

    def carry(self, key: int, tasks: list[str]) -> list[str]:
        serve = functools.partial(self._client.submit, _serve, self._experiments[key], pure=False)
        return list(self._client.gather([serve(task) for task in tasks]))
