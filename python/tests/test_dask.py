"""A Dask cluster gives the same results as one machine, even when it loses a worker."""

import os
import signal
import time

import evorover
import pytest
from conftest import SMALL, command, results
from distributed import Client, LocalCluster
from evorover import _native


def local_cluster(worker_count):
    return LocalCluster(
        n_workers=worker_count,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )


@pytest.fixture(params=[1, 2])
def client(request):
    with local_cluster(request.param) as cluster, Client(cluster) as client:
        yield client


def test_a_cluster_gives_the_commands_bytes(client, expected):
    options = {"set": SMALL, "client": client}
    evorover.run("explore", seed=3, out="run", **options)
    evorover.run("explore", seeds=[2, 3], out="study", **options)
    address = client.scheduler.address
    command("run", "small.toml", "--seed", "3", "--out", "command", "--scheduler", address)
    assert results("run") == results("study/seed-3") == results("command") == expected

    def stop_early(generation):
        return generation.number == 1

    stopped = evorover.run("explore", seeds=[2, 3], out="stopped", callback=stop_early, **options)
    assert [run.summary["generations"] for run in stopped.runs] == [2, 2]


def test_a_worker_killed_in_the_middle_of_a_task_changes_nothing(client, expected, tmp_path):
    def die_in_third_task(flag):
        from evorover import _dask

        real_worker = _dask._worker
        calls = []

        def worker(packed):
            calls.append(packed)
            if len(calls) == 3:
                flag.touch()
                os.kill(os.getpid(), signal.SIGKILL)
                time.sleep(10)
            return real_worker(packed)

        _dask._worker = worker

    client.run(die_in_third_task, tmp_path / "died", workers=list(client.nthreads())[:1])
    evorover.run("explore", seed=3, set=SMALL, out="run", client=client)
    assert (tmp_path / "died").exists()
    assert results("run") == expected


def test_a_worker_of_another_version_is_refused():
    packed = evorover.Experiment("koza")._native.pack()
    with pytest.raises(evorover.Error, match="install the same version"):
        _native.Worker(packed.replace(evorover.__version__, "0.0.1", 1))


def test_a_cluster_with_no_workers_is_an_error(monkeypatch):
    monkeypatch.setattr("evorover._dask.PATIENCE_AT_FIRST", 0.2)
    with local_cluster(0) as cluster, Client(cluster) as client:
        with pytest.raises(evorover.Error, match="no workers"):
            evorover.run("koza", client=client)
