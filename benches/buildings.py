"""Breeds champions on generated worlds, and scores them beside the baselines in real buildings.

    python benches/buildings.py EVOROVER MAPS OUT [TRIAL...]

MAPS is the folder of public floor plans. Runs are kept in OUT, and one that is there is not repeated.
"""

import argparse
import json
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HOUSE = "aws/small_house/map.yaml"
HOMES = [
    HOUSE,
    "turtlebot/tb3_world/map.yaml",
    "houseexpo/7e80c5f4c9905bc273560854d8abe916.json",
    "houseexpo/2e33f6cbc0572efac33ff713a1eeebd4.json",
]
BUILDINGS = [HOUSE, "nav2/depot.yaml", "willow/willow-2010-02-18-0.10.yaml", "slam/building_31.yaml"]


@dataclass
class Trial:
    experiment: str
    maps: list[str]
    planners: list[str]


TRIALS = {
    "sweep": Trial("sweep", HOMES, ["frontier", "lanes"]),
    "map": Trial("explore --robot turtlebot3 --set team.size=1", BUILDINGS, ["frontier"]),
    "fly": Trial("explore --robot crazyflie", BUILDINGS, ["frontier"]),
    "vacuum": Trial("sweep --robot vacuum", HOMES, ["lanes"]),
}


def evaluate(evorover: str, programs: list[str], maps: list[Path], episodes: int) -> list[dict[str, Any]]:
    """The results of some programs, under the experiment of the run that is named first."""
    options = [f"--map={file}" for file in maps]
    command = [evorover, "eval", *programs, *options, f"--episodes={episodes}", "--json"]
    answer = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return list(answer["results"])


def describe_lead(rival: dict[str, Any]) -> str:
    return f"{-rival['vs_first']:+.3f} ± {rival['vs_first_margin']:.3f} over {rival['name']}"


def run_trial(name: str, seed: int, args: argparse.Namespace) -> float:
    """Prints one champion's figures. Gives its lead over the best baseline other than `greedy`."""
    trial = TRIALS[name]
    run = args.out / f"{name}-{seed}"
    if not run.exists():
        options = [f"--seed={seed}", f"--time={args.time}", f"--out={run}"]
        subprocess.run([args.evorover, "run", *trial.experiment.split(), *options], check=True, capture_output=True)

    maps = [args.maps / file for file in trial.maps]
    champion, *baselines = evaluate(args.evorover, [str(run), "baselines"], maps, args.episodes)
    greedy = baselines.pop()
    best = max(baselines, key=lambda baseline: baseline["mean"])
    _, *planners = evaluate(args.evorover, [str(run), *trial.planners], maps, 2)

    print(f"{name}, seed {seed}: {champion['size']} nodes score {champion['mean']:.3f},", end=" ")
    print(f"with {champion['collisions']:.2f} collisions and {champion['crashes']:.3f} crashes an episode")
    print("   ", "; ".join(describe_lead(rival) for rival in [best, greedy, *planners]), flush=True)
    return float(-best["vs_first"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evorover")
    parser.add_argument("maps", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("trials", nargs="*", help=f"any of {', '.join(TRIALS)}; by default all")
    parser.add_argument("--time", default="5m")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--episodes", type=int, default=20, help="on each map")
    args = parser.parse_args()

    for name in args.trials or TRIALS:
        leads = [run_trial(name, seed, args) for seed in range(1, args.seeds + 1)]
        print(f"{name}: the median lead is {statistics.median(leads):.3f}")


if __name__ == "__main__":
    main()
