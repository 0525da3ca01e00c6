"""Times each command on a small input, and how a run's time and memory grow with ten times the job."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TINY = "--set search.population=20 --set search.generations=2 --set task.steps=100"
SMALL = [
    "list",
    "completions bash",
    "new {out}.toml --from explore",
    "map room-1.map --robot turtlebot3 --image {out}.png",
    "show koza-2-best --on koza-2 --simplify --as rules",
    "show koza-best --on koza --as layers",
    "eval koza-best --on koza --report {out}.html",
    "eval ito-best --on ito --episodes 1",
    "eval bounce --on sweep --map room-1.map --episodes 1",
    "eval bounce --on explore --robot crazyflie --episodes 1",
    f"run koza {TINY} --out {{out}}",
    f"run koza {TINY} --seeds 1..3 --out {{out}}",
    "resume run",
    "report run",
    "compare study",
    "export bounce --on explore --robot crazyflie --to c --out {out}",
    "export run --to ros2 --out {out}",
]
RUN = "run ito --threads 1 --out {out} --set search.generations=2"
FLY = "eval bounce --on explore --robot crazyflie --threads 1 --set robot.contact=slide --episodes 20"
GROWTH = {
    "population": [f"{RUN} --set search.population={count}" for count in (100, 1000)],
    "steps": [f"{RUN} --set task.steps={count}" for count in (10_000, 100_000)],
    "team": [f"{RUN} --set team.size={count}" for count in (3, 30)],
    "team of 30": [f"{RUN} --set team.size={count} --set search.population=10" for count in (30, 300)],
    "team with bodies": [f"{FLY} --map room-10.map --set team.size={count}" for count in (3, 30)],
    "map": [f"{FLY} --map room-{copies}.map" for copies in (10, 100)],
}


def measure(binary: Path, line: str, folder: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes."""
    arguments = shlex.split(line.format(out=time.monotonic_ns()))
    began = time.perf_counter()
    child = subprocess.Popen([binary, *arguments], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {line}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def write_room(copies: int, folder: Path) -> None:
    """Rooms of 10 by 10 metres in a row, with pillars."""
    rows = [("..@..@...." if row % 3 == 1 else "." * 10) * copies for row in range(10)]
    header = f"type octile\nheight 12\nwidth {10 * copies + 2}\nmap\n"
    edge = "@" * (10 * copies + 2)
    (folder / f"room-{copies}.map").write_text(header + "\n".join([edge, *(f"@{row}@" for row in rows), edge]))


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for copies in (1, 10, 100):
            write_room(copies, folder)
        measure(binary, f"run koza {TINY} --out run", folder)
        measure(binary, f"run koza {TINY} --seeds 1..3 --vary robot.contact=slide,stop --out study", folder)
        for line in SMALL:
            print(f"{1000 * statistics.median(measure(binary, line, folder)[0] for _ in range(7)):5.0f} ms  {line}")
        for what, lines in GROWTH.items():
            usual, tenfold = (measure(binary, line, folder) for line in lines)
            print(
                f"ten times the {what}: {tenfold[0] / usual[0]:.1f}x the time, {tenfold[1] / usual[1]:.1f}x the memory"
            )


if __name__ == "__main__":
    main()
