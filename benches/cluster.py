"""Times Python and a local Dask cluster beside the command, on the same work."""

import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import evorover
from distributed import Client, LocalCluster

PROGRAMS = Path(__file__).with_name("ito-population.txt")


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(*args: object) -> float:
    line = [sys.executable, "-m", "evorover", *map(str, args), "--threads", "2"]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True))


def main(folder: Path) -> None:
    koza = evorover.Experiment("koza")
    text = evorover.Program("koza-best", on=koza).text
    once = min(timeit.repeat(lambda: evorover.evaluate(text, on=koza), number=200, repeat=5)) / 200
    print(f"one evaluate of koza-best: {1e6 * once:.0f} microseconds")
    batch = seconds(lambda: evorover.evaluate(PROGRAMS.read_text().splitlines(), on="ito", episodes=10, threads=2))
    print(f"evaluate: {batch:.2f} s; command: {command('eval', PROGRAMS, '--on', 'ito', '--episodes', 10):.2f} s")

    explore = evorover.Experiment("explore", set={"search.generations": 15})
    local = seconds(lambda: evorover.run(explore, out=folder / "python", threads=2))
    by_command = command("run", "explore", "--set", "search.generations=15", "--out", folder / "command")
    print(f"run: {local:.2f} s; command: {by_command:.2f} s")
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with cluster, Client(cluster) as client:
        tiny = {"search.population": 2, "search.generations": 200, "search.stop_at": False, "task.steps": 1}
        evorover.run("koza", set=tiny | {"search.generations": 2}, client=client)
        print(
            f"a round of two empty tasks: {5 * seconds(lambda: evorover.run('koza', set=tiny, client=client)):.1f} ms"
        )
        remote = seconds(lambda: evorover.run(explore, out=folder / "dask", client=client))
        print(f"two workers: {remote:.2f} s, or {local / remote:.0%} of the speed of two threads")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
