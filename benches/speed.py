"""Runs evorover and the Numba baseline on the same fresh programs, turn about, and prints robot-steps a second.

evorover's time is the whole command's, world building included. The baseline's leaves out that and its compilation.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parent
KINDS = ("maze", "room")


def evolve(binary: str, seeds: list[int], folder: Path) -> Path:
    """Writes 16 programs of each seed's twentieth generation under Ito's search."""
    programs: list[str] = []
    for seed in seeds:
        run = folder / str(seed)
        command = [binary, "run", "ito", "--seed", str(seed), "--set", "search.generations=20", "--out", str(run)]
        subprocess.run(command, check=True, capture_output=True)
        programs += json.loads((run / "checkpoint").read_text().splitlines()[1])["population"][-16:]
    (folder / "programs.txt").write_text("\n".join(programs))
    return folder / "programs.txt"


def ours(binary: str, programs: Path, kind: str, worlds: int, threads: int) -> float:
    command = [binary, "eval", str(programs), "--on", "ito", "--set", f"world.kinds={kind}", "--json"]
    began = time.perf_counter()
    printed = subprocess.check_output([*command, "--episodes", str(worlds), "--threads", str(threads)])
    return float(json.loads(printed)["robot_steps"]) / (time.perf_counter() - began)


def baseline(programs: Path, worlds: int) -> dict[str, float]:
    command = [sys.executable, str(HERE / "ito_numba.py"), "eval", str(programs), "--worlds", str(worlds)]
    result = json.loads(subprocess.check_output(command))
    return {kind: result[kind]["robot_steps_per_second"] for kind in KINDS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the evorover to time")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], help="the runs that give the programs")
    parser.add_argument("--worlds", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=2, help="the best round of each is reported")
    args = parser.parse_args()
    best = {kind: [0.0, 0.0, 0.0] for kind in KINDS}
    with tempfile.TemporaryDirectory() as folder:
        programs = evolve(args.binary, args.seeds, Path(folder))
        for _ in range(args.rounds):
            theirs = baseline(programs, args.worlds)
            for kind in KINDS:
                rates = [theirs[kind], *(ours(args.binary, programs, kind, args.worlds, n) for n in (1, 2))]
                best[kind] = [max(pair) for pair in zip(best[kind], rates, strict=True)]
    print("millions of robot-steps a second\nworld  Numba  1 thread  ratio  2 threads  scaling")
    for kind, (numba, one, two) in best.items():
        print(f"{kind:5} {numba / 1e6:6.2f} {one / 1e6:9.2f} {one / numba:6.2f} {two / 1e6:10.2f} {two / one:8.2f}")
    print(f"geometric mean of the ratios: {math.sqrt(math.prod(one / numba for numba, one, _ in best.values())):.2f}")


if __name__ == "__main__":
    main()
