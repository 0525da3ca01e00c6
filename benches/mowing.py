"""Scores a mower's program on the maps of Jonnarth, Zhao and Felsberg, by their own measure.

    python benches/mowing.py EVOROVER PROGRAM MAP.yaml...

It needs NumPy, Pillow and SciPy. Each map's image lies beside its YAML file, with the same stem.
The measure leaves out floor within 4 pixels of an obstacle or of the image's edge.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.ndimage import binary_dilation

PIXEL = 0.0375
RADIUS = 0.15
SPEED = 0.26
PERIOD = 0.25

# An episode lasts this many times the least time. A share that it never reaches counts as infinite.
TIME_FACTOR = 8


def floor_to_cut(image: Path) -> NDArray[np.bool_]:
    """The pixels that count, with row 0 at the bottom."""
    is_blocked = np.array(Image.open(image).convert("L"))[::-1] < 128
    is_blocked[[0, -1], :] = True
    is_blocked[:, [0, -1]] = True
    return np.asarray(~binary_dilation(is_blocked, np.ones((9, 9), bool)))


def path_of(evorover: str, program: str, plan: Path, seed: int) -> NDArray[np.float64]:
    """The mower's position at each step, in pixels."""
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "trace.json"
        options = ["--on", "mow", "--map", str(plan), "--episodes", "1", "--seed", str(seed)]
        length = ["--set", f"task.time_factor={TIME_FACTOR}"]
        command = [evorover, "eval", program, *options, *length, "--trace", str(trace)]
        subprocess.run(command, check=True, capture_output=True)
        poses = json.loads(trace.read_text())["robots"][0]["poses"]
    return np.asarray(np.array(poses)[:, :2] / PIXEL)


def cutting_times(floor: NDArray[np.bool_], path: NDArray[np.float64]) -> NDArray[np.float64]:
    """The seconds at which each pixel that counts was first cut."""
    reach = RADIUS / PIXEL
    # Points half way through each step keep the track's edge smooth.
    points = np.repeat(path, 2, axis=0)[:-1]
    points[1::2] = (path[:-1] + path[1:]) / 2
    seconds = np.arange(len(points)) * PERIOD / 2

    times = np.full(floor.shape, np.inf)
    span = range(-int(reach) - 1, int(reach) + 2)
    for offset in np.array([(x, y) for x in span for y in span]):
        pixels = np.clip(points.astype(int) + offset, 0, np.array(floor.shape[::-1]) - 1)
        is_under = np.hypot(*(pixels + 0.5 - points).T) <= reach
        np.minimum.at(times, (pixels[is_under, 1], pixels[is_under, 0]), seconds[is_under])
    return np.asarray(times[floor])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("evorover")
    parser.add_argument("program")
    parser.add_argument("maps", nargs="+", type=Path)
    parser.add_argument("--starts", type=int, default=5)
    args = parser.parse_args()

    ratios = []
    print(f"map   least    T90  ratio    T99   (seconds; medians of {args.starts} starts)")
    for plan in args.maps:
        floor = floor_to_cut(plan.with_suffix(".png"))
        least = 0.9 * floor.sum() * PIXEL**2 / (2 * RADIUS * SPEED)
        paths = [path_of(args.evorover, args.program, plan, seed) for seed in range(args.starts)]
        times = [cutting_times(floor, path) for path in paths]
        t90, t99 = np.median([np.quantile(t, [0.9, 0.99], method="higher") for t in times], axis=0)
        ratios.append(t90 / least)
        print(f"{plan.stem:>3} {least:7.0f} {t90:6.0f} {ratios[-1]:6.2f} {t99:6.0f}")
    print(f"mean ratio {np.mean(ratios):.2f}")


if __name__ == "__main__":
    main()
