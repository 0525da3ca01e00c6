"""Sweeps with Enki's Thymio, and compares that with our simulator.

It needs Debian's python3-enki2, and so runs under /usr/bin/python3.
"""

import math
from typing import Any

import pyenki
from cross_check import Episode, Point, Run, count_onsets, main, wall_box

# Enki's lengths are centimetres, and an object whose mass is negative cannot be moved.
CENTIMETRES = 100
WALL_THICKNESS = 0.4
WALL_HEIGHT = 10
FIXED = -1
# Enki forgets a collision at its next step, so one of ours is several of its own.
SUBSTEPS = 4


def make_wall(wall: list[float]) -> Any:
    x, y, length, angle = wall_box(wall)
    box = pyenki.RectangularObject(CENTIMETRES * length, WALL_THICKNESS, WALL_HEIGHT, FIXED)
    box.pos = (CENTIMETRES * x, CENTIMETRES * y)
    box.angle = angle
    return box


def simulate(episode: Episode, controller: Any) -> Run:
    world = pyenki.World()
    world.setRandomSeed(episode.seed)
    x, y, degrees = episode.start
    thymio = pyenki.Thymio2()
    thymio.pos = (CENTIMETRES * x, CENTIMETRES * y)
    thymio.angle = math.radians(degrees)
    objects = [thymio, *map(make_wall, episode.walls)]
    for thing in objects:
        world.addObject(thing)
    # The sensors read nothing until the first step.
    world.step(controller.PERIOD)

    state = controller.State(episode.seed)
    path: list[Point] = [(x, y)]
    is_touching = []
    for _ in range(episode.steps):
        intensities = enumerate(thymio.proximitySensorValues)
        command = controller.drive(state, [controller.reading_from_intensity(*pair) for pair in intensities])
        thymio.leftSpeed = CENTIMETRES * command.left_wheel / 1000
        thymio.rightSpeed = CENTIMETRES * command.right_wheel / 1000
        overlap = 0.0
        for _ in range(SUBSTEPS):
            world.step(controller.PERIOD / SUBSTEPS)
            overlap += thymio.interlacedDistance
        is_touching.append(overlap > 0)
        path.append([part / CENTIMETRES for part in thymio.pos])
    return Run(path, count_onsets(is_touching))


if __name__ == "__main__":
    main(__doc__, "thymio", simulate)
