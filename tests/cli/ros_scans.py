"""Laser scans such as a TurtleBot's LDS-02 gives, for the ROS 2 tests."""

import math

RANGE_MIN = 0.16
RANGE_MAX = 8.0
# The simulator's reading when nothing is in range.
NOTHING = 8000


def beams_of(readings: list[int], step: int) -> tuple[float, float, list[float]]:
    """The first beam's degrees, the degrees between beams and their ranges, with four beams for each sector.

    Each step's scan starts at another beam, turns the other way, and says "nothing there" in another way.
    """
    start = step % 48
    way = 1 if step % 2 else -1
    nothing = (math.inf, 0.0, math.nan)[step % 3]
    in_order = [readings[(start + way * beam) % 48 // 4] for beam in range(48)]
    return 7.5 * start - 11.25, 7.5 * way, [nothing if reading == NOTHING else reading / 1000 for reading in in_order]


def wall_ahead(metres: float) -> list[float]:
    """A range for each degree from straight ahead. It is 0 where the wall is too near or too far."""
    ranges = [metres / math.cos(math.radians(degrees)) for degrees in range(360)]
    return [length if RANGE_MIN <= length <= RANGE_MAX else 0.0 for length in ranges]
