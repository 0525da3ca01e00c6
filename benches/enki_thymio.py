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
SUBSTEPS = 4
# A body that goes this many centimetres off the way that its wheels took it has been pushed by a wall.
PUSH = 0.001


def make_wall(wall: list[float]) -> Any:
    x, y, length, angle = wall_box(wall)
    box = pyenki.RectangularObject(CENTIMETRES * length, WALL_THICKNESS, WALL_HEIGHT, FIXED)
    box.pos = (CENTIMETRES * x, CENTIMETRES * y)
    box.angle = angle
    return box


class Room:
    def __init__(self, episode: Episode) -> None:
        self.world = pyenki.World()
        self.world.setRandomSeed(episode.seed)
        # The world does not keep its objects alive.
        self.walls = [make_wall(wall) for wall in episode.walls]
        for wall in self.walls:
            self.world.addObject(wall)

    def add_thymio(self, position: Point, angle: float) -> Any:
        thymio = pyenki.Thymio2()
        thymio.pos = position
        thymio.angle = angle
        self.world.addObject(thymio)
        return thymio

    def intensities_at(self, position: Point, angle: float) -> list[float]:
        """What a Thymio would sense here.

        In Debian's Enki 1.6.99, a ray that has lost sight of a wall keeps its last value. A new robot has none.
        """
        thymio = self.add_thymio(position, angle)
        self.world.step(0.001)
        self.world.removeObject(thymio)
        return list(thymio.proximitySensorValues)

    def move(self, thymio: Any, seconds: float) -> bool:
        """Lets some time pass, and says whether the robot touched a wall."""
        has_touched = False
        for _ in range(SUBSTEPS):
            x, y = thymio.pos
            self.world.step(seconds / SUBSTEPS)
            speed_x, speed_y = thymio.speed
            free = (x + speed_x * seconds / SUBSTEPS, y + speed_y * seconds / SUBSTEPS)
            has_touched |= math.dist(thymio.pos, free) > PUSH
        return has_touched


def simulate(episode: Episode, controller: Any) -> Run:
    room = Room(episode)
    empty_room = Room(episode)
    x, y, degrees = episode.start
    thymio = room.add_thymio((CENTIMETRES * x, CENTIMETRES * y), math.radians(degrees))

    state = controller.State(episode.seed)
    path: list[Point] = [(x, y)]
    is_touching = []
    intensities = empty_room.intensities_at(thymio.pos, thymio.angle)
    for _ in range(episode.steps):
        readings = [controller.reading_from_intensity(*pair) for pair in enumerate(intensities)]
        command = controller.drive(state, readings)
        # Enki has no lag of its own. A Thymio reads its sensors once in a step, and takes time to decide.
        intensities = empty_room.intensities_at(thymio.pos, thymio.angle)
        thymio.leftSpeed = CENTIMETRES * command.left_wheel / 1000
        thymio.rightSpeed = CENTIMETRES * command.right_wheel / 1000
        is_touching.append(room.move(thymio, controller.PERIOD))
        path.append([part / CENTIMETRES for part in thymio.pos])
    return Run(path, count_onsets(is_touching))


if __name__ == "__main__":
    main(__doc__, "thymio", simulate)
