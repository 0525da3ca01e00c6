"""Carries the engine's tasks to a Dask cluster. Dask does the scheduling, and reruns what a lost worker held."""

from __future__ import annotations

import functools
import itertools
import threading

from . import _native

try:
    import dask
    from distributed import Client, Future, wait
except ImportError as error:
    raise _native.Error("a cluster needs Dask; install it with: pip install 'evorover[dask]'") from error

# Seconds to wait for a first worker, and for another once all have been lost.
PATIENCE_AT_FIRST = 10.0
PATIENCE_LATER = 120.0

_worker = functools.lru_cache(maxsize=4)(_native.Worker)


def _serve(packed: str, task: str) -> str:
    return _worker(packed).serve(task)


def _expect_a_worker(client: Client, seconds: float) -> None:
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError:
        fix = "start some, or call client.wait_for_workers(N) first"
        raise _native.Error(f"the Dask cluster has had no workers for {seconds:g} s; {fix}") from None


class Carrier:
    def __init__(self, client: Client) -> None:
        if not isinstance(client, Client):
            raise TypeError("`client` must be a distributed.Client; make one with Client(cluster) or Client(address)")
        _expect_a_worker(client, PATIENCE_AT_FIRST)
        self._threads = [address for address, count in client.nthreads().items() for _ in range(count)]
        self.slots = len(self._threads)
        self._busy = [0] * self.slots
        self._client, self._lock = client, threading.Lock()
        self._experiments: dict[int, Future[str]] = {}
        self._latest: list[Future[str]] = []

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
        # Left alone, Dask would queue every task on the worker that already holds the experiment. These are only
        # preferences, so a lost worker's tasks still go elsewhere.
        with self._lock:
            slots = list(
                itertools.islice(itertools.cycle(sorted(range(self.slots), key=self._busy.__getitem__)), len(tasks))
            )
            for slot in slots:
                self._busy[slot] += 1
        try:
            # One graph is one message, where each `submit` after the first would wait for Dask's next batch.
            calls = []
            for task, slot in zip(tasks, slots, strict=True):
                with dask.annotate(workers=[self._threads[slot]], allow_other_workers=True):
                    calls.append(dask.delayed(_serve)(self._experiments[key], task))
            # The last round's results are let go only now, or the message that frees them would hold this one up.
            self._latest = futures = self._client.compute(calls, optimize_graph=False)
            return self._gather(futures)
        finally:
            with self._lock:
                for slot in slots:
                    self._busy[slot] -= 1

    def _gather(self, futures: list[Future[str]]) -> list[str]:
        while True:
            try:
                wait(futures, timeout=5)
            except TimeoutError:
                _expect_a_worker(self._client, PATIENCE_LATER)
            else:
                return list(self._client.gather(futures))
