"""Compares sweeping scores between our simulator and another, which the exported Python drives.

Both get the same walls, starts and time. `mujoco_turtlebot.py` and `enki_thymio.py` are the commands.
"""

import argparse
import importlib.util
import json
import math
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

# The most by which mean scores may differ, and the most touches of a wall in a mean run.
SCORE_TOLERANCE = 0.05
TOUCH_TOLERANCE = 1.0

Point = Sequence[float]


@dataclass
class Episode:
    """What both simulators are given. Lengths are metres."""

    # x and y of one end, and of the other.
    walls: list[list[float]]
    # x, y and degrees.
    start: list[float]
    steps: int
    # The seed of the program's RAND, which also serves for the other simulator's noise.
    seed: int


@dataclass
class Run:
    path: list[Point]
    # How many times the body came against a wall.
    touches: int


# Runs an episode in the other simulator, given the exported module.
Simulator = Callable[[Episode, Any], Run]


def wall_box(wall: list[float]) -> tuple[float, float, float, float]:
    """A wall's middle, its length, and its angle in radians."""
    x1, y1, x2, y2 = wall
    return (x1 + x2) / 2, (y1 + y2) / 2, math.hypot(x2 - x1, y2 - y1), math.atan2(y2 - y1, x2 - x1)


def count_onsets(is_touching: list[bool]) -> int:
    return sum(now and not before for before, now in pairwise([False, *is_touching]))


def swept_spots(path: list[Point], radius: float) -> int:
    """How many spots of a fine grid a round tool passes over. The path's steps are much shorter than the tool."""
    spacing = radius / 2
    spots = set()
    for x, y, *_ in path:
        for col in range(math.ceil((x - radius) / spacing), math.floor((x + radius) / spacing) + 1):
            half_chord = math.sqrt(max(0.0, radius**2 - (col * spacing - x) ** 2))
            rows = range(math.ceil((y - half_chord) / spacing), math.floor((y + half_chord) / spacing) + 1)
            spots.update([(col, row) for row in rows])
    return len(spots)


class Comparison:
    """One program on one robot."""

    def __init__(self, evorover: str, program: str, experiment: list[str], folder: Path) -> None:
        self.evorover = evorover
        self.arguments = [program, *experiment]
        self.folder = folder
        self.ask("export", "--to", "python", "--out", str(folder), "--test-steps", "1")
        spec = importlib.util.spec_from_file_location("controller", folder / "controller.py")
        assert spec and spec.loader
        self.controller = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.controller)

    def ask(self, command: str, *options: str) -> Any:
        line = [self.evorover, command, *self.arguments, *options, "--json"]
        done = subprocess.run(line, capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return json.loads(done.stdout)

    def run_both(self, seed: int, simulate: Simulator) -> tuple[float, float, int, int]:
        """Our score and the other's, and our blocked steps and the other's touches."""
        trace_file = self.folder / f"trace-{seed}.json"
        result = self.ask("eval", "--episodes", "1", "--seed", str(seed), "--trace", str(trace_file))
        trace = json.loads(trace_file.read_text())
        robot = trace["robots"][0]
        episode = Episode(trace["walls"], robot["poses"][0], len(robot["poses"]) - 1, robot["seed"])
        other = simulate(episode, self.controller)

        # One measure is put to both paths. Our score then says how much floor there is.
        radius = result["settings"]["task"].get("sweep_radius") or trace["radius"]
        ratio = swept_spots(other.path, radius) / swept_spots(robot["poses"], radius)
        blocked = result["results"][0]["episodes"][0]["collisions"]
        return trace["score"], trace["score"] * ratio, blocked, other.touches


def main(description: str | None, robot: str, simulate: Simulator) -> None:
    parser = argparse.ArgumentParser(description=description, epilog="Other options go to evorover, such as --map.")
    parser.add_argument("evorover", help="the command")
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--starts", type=int, default=10)
    options, others = parser.parse_known_args()
    experiment = ["--on", "sweep", "--robot", robot, *others]

    print("| Program | Our score | The other's | Our blocked steps | The other's touches | Most touches |")
    print("|---|---|---|---|---|---|")
    agrees = True
    for program in options.programs:
        with tempfile.TemporaryDirectory() as folder:
            comparison = Comparison(options.evorover, program, experiment, Path(folder))
            runs = [comparison.run_both(seed, simulate) for seed in range(1, options.starts + 1)]
        ours, theirs, blocked, touches = (fmean(column) for column in zip(*runs, strict=True))
        most = max(run[3] for run in runs)
        print(f"| `{program}` | {ours:.3f} | {theirs:.3f} | {blocked:.1f} | {touches:.1f} | {most} |", flush=True)
        agrees &= abs(ours - theirs) <= SCORE_TOLERANCE and touches <= TOUCH_TOLERANCE
    if not agrees:
        raise SystemExit("The simulators disagree.")
