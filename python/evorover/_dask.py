"""Carries the engine's tasks to a Dask cluster.

Tasks and their answers are text. Dask schedules them, and reruns those that a lost worker held.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import threading
from collections.abc import Iterator

from . import _native

try:
    import dask
    from distributed import Client, Future, wait
except ImportError as error:
    message = "a cluster needs Dask; install it with: pip install 'evorover[dask]'"
    raise _native.Error(message) from error

# Seconds to wait for a first worker, and for another once all have been lost.
PATIENCE_AT_FIRST = 10.0
PATIENCE_LATER = 120.0

# Seconds between checks, while tasks are out, that the cluster still has a worker.
CHECK_INTERVAL = 5

# Each worker process keeps its latest experiments, since they are slow to unpack.
_worker = functools.lru_cache(maxsize=4)(_native.Worker)


def _serve(packed_experiment: str, task: str) -> str:
    """Does one task. This runs on a Dask worker."""
    return _worker(packed_experiment).serve(task)


def _expect_a_worker(client: Client, seconds: float) -> None:
    try:
        client.wait_for_workers(1, timeout=seconds)
    except TimeoutError:
        cause = f"the Dask cluster has had no workers for {seconds:g} s"
        remedy = "start some, or call client.wait_for_workers(N) first"
        raise _native.Error(f"{cause}; {remedy}") from None


class Carrier:
    """Sends tasks through a Dask client. The engine calls it from several threads at once.

    A slot is one thread of one worker. A key is the engine's number for an experiment.
    """

    def __init__(self, client: Client) -> None:
        if not isinstance(client, Client):
            remedy = "make one with Client(cluster) or Client(address)"
            raise TypeError(f"`client` must be a distributed.Client; {remedy}")
        _expect_a_worker(client, PATIENCE_AT_FIRST)

        self._client = client
        self._lock = threading.Lock()
        self._experiments: dict[int, Future[str]] = {}
        self._latest_futures: list[Future[str]] = []

        self._slot_addresses: list[str] = []
        for address, thread_count in client.nthreads().items():
            self._slot_addresses += [address] * thread_count
        self.slots = len(self._slot_addresses)
        self._slot_loads = [0] * self.slots

    @classmethod
    def connect(cls, address: str) -> Carrier:
        """A carrier with a client of its own, for the scheduler at `address`."""
        return cls(Client(address, set_as_default=False))

    def knows(self, key: int) -> bool:
        """Whether an experiment has been introduced."""
        return key in self._experiments

    def introduce(self, key: int, packed: str) -> None:
        """Puts a packed experiment on the cluster, so that tasks need not carry it."""
        # Unlike scattered data, a task's result is made again if the workers that hold it are lost.
        with self._lock:
            if key not in self._experiments:
                self._experiments[key] = self._client.submit(str, packed)

    def carry(self, key: int, tasks: list[str]) -> list[str]:
        """Has the cluster do tasks of one experiment, and returns their answers in order."""
        with self._reserve_slots(len(tasks)) as slots:
            calls = []
            for task, slot in zip(tasks, slots, strict=True):
                # Left alone, Dask would queue every task on the worker that holds the experiment.
                # This is only a preference, so a lost worker's tasks still go elsewhere.
                address = self._slot_addresses[slot]
                with dask.annotate(workers=[address], allow_other_workers=True):
                    calls.append(dask.delayed(_serve)(self._experiments[key], task))

            # One graph is one message. Each `submit` after the first would wait for the next batch.
            futures = self._client.compute(calls, optimize_graph=False)

            # The previous round's results are freed only now, or that message would delay this one.
            self._latest_futures = futures
            return self._gather(futures)

    @contextlib.contextmanager
    def _reserve_slots(self, task_count: int) -> Iterator[list[int]]:
        """Chooses a slot for each task, least loaded first, and counts it as loaded meanwhile."""
        with self._lock:
            by_load = sorted(range(self.slots), key=lambda slot: self._slot_loads[slot])
            slots = list(itertools.islice(itertools.cycle(by_load), task_count))
            for slot in slots:
                self._slot_loads[slot] += 1
        try:
            yield slots
        finally:
            with self._lock:
                for slot in slots:
                    self._slot_loads[slot] -= 1

    def _gather(self, futures: list[Future[str]]) -> list[str]:
        while True:
            try:
                with self._client.as_current():
                    wait(futures, timeout=CHECK_INTERVAL)
            except TimeoutError:
                _expect_a_worker(self._client, PATIENCE_LATER)
            else:
                return list(self._client.gather(futures))
