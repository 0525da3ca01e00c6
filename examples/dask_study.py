"""Spreads the seeds of a study over a Dask cluster, here two local processes."""

import evorover
from distributed import Client, LocalCluster

if __name__ == "__main__":
    local = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with local, Client(local) as client:
        study = evorover.run("koza", seeds=range(1, 7), out="runs/dask-study", client=client)
    print(f"{len(study.runs)} runs, with an effort of {study.effort}")
