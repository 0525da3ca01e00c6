"""Plays ROS 2 for an exported package: each line in is a pose and 12 readings, and each line out a velocity."""

import json
import math
import sys
from typing import Any

import numpy as np
from evorover_controller.driver import STILL, Driver, fill_twist, readings_from_scan, wants_stamps
from ros_scans import NOTHING, RANGE_MAX, RANGE_MIN, beams_of, wall_ahead
from rosbags.typesys import Stores, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)


def message(name: str, *fields: Any) -> Any:
    return STORE.types[name](*fields)


def over_the_wire(sent: Any) -> Any:
    return STORE.deserialize_cdr(STORE.serialize_cdr(sent, sent.__msgtype__), sent.__msgtype__)


def twist() -> Any:
    vectors = [message("geometry_msgs/msg/Vector3", 0.0, 0.0, 0.0) for _ in range(2)]
    return message("geometry_msgs/msg/Twist", *vectors)


HEADER = message("std_msgs/msg/Header", message("builtin_interfaces/msg/Time", 0, 0), "base")


def scan(first: float, increment: float, ranges: list[float]) -> Any:
    angles = map(math.radians, (first, first + increment * (len(ranges) - 1), increment))
    beams = (np.array(ranges, "f4"), np.array([], "f4"))
    return over_the_wire(message("sensor_msgs/msg/LaserScan", HEADER, *angles, 0.0, 0.2, RANGE_MIN, RANGE_MAX, *beams))


def odometry(x: float, y: float, degrees: float) -> Any:
    half = math.radians(degrees) / 2
    turn = message("geometry_msgs/msg/Quaternion", 0.0, 0.0, math.sin(half), math.cos(half))
    pose = message("geometry_msgs/msg/Pose", message("geometry_msgs/msg/Point", x, y, 0.0), turn)
    pose = message("geometry_msgs/msg/PoseWithCovariance", pose, np.zeros(36))
    speed = message("geometry_msgs/msg/TwistWithCovariance", twist(), np.zeros(36))
    return over_the_wire(message("nav_msgs/msg/Odometry", HEADER, "base", pose, speed))


def follow_the_robot() -> None:
    driver = Driver()
    assert driver.tick(0.0) == STILL, "it moves before any scan"
    for step, line in enumerate(sys.stdin):
        pose, readings = json.loads(line)
        now = 0.2 * step
        driver.on_scan(scan(*beams_of(readings, step)), now)
        driver.on_odometry(odometry(*pose), now)
        empty = message("geometry_msgs/msg/TwistStamped", HEADER, twist()) if step % 2 else twist()
        command = over_the_wire(fill_twist(empty, driver.tick(now)))
        command = getattr(command, "twist", command)
        print([command.linear.x, command.angular.z], flush=True)


def driver_that_sees(ranges: list[float]) -> Driver:
    driver = Driver()
    driver.on_scan(scan(0, 1, ranges), 0.0)
    driver.on_odometry(odometry(0, 0, 0), 0.0)
    return driver


def check_stops() -> None:
    assert driver_that_sees(wall_ahead(2)).tick(0.0)[0] > 0
    assert driver_that_sees(wall_ahead(0.12)).tick(0.0)[0] <= 0, "it drives at a wall in the blind zone"

    driver = driver_that_sees(wall_ahead(2))
    driver.on_odometry(odometry(0, 0, 0), 1.0)
    assert driver.tick(1.0) == STILL, "it moves on a stale scan"

    driver = driver_that_sees(wall_ahead(2))
    driver.on_stop(message("std_msgs/msg/Bool", True))
    assert driver.tick(0.0) == STILL, "it moves while stop is pressed"


def check_scans() -> None:
    for count in (7, 360, 1081):
        assert readings_from_scan(scan(-180, 360 / count, [1.5] * count)) == [1500] * 12
    with_posts = [0.05 if beam % 90 == 45 else 1.5 for beam in range(360)]
    assert readings_from_scan(scan(0, 1, with_posts)) == [1500] * 12, "it takes its own posts for walls"
    assert readings_from_scan(scan(0, 1, [0.0] * 360)) == [NOTHING] * 12
    try:
        readings_from_scan(scan(-30, 1, [1.5] * 61))
    except ValueError:
        return
    raise AssertionError("a scan that sees only ahead was taken for a whole one")


follow_the_robot()
check_stops()
check_scans()
assert not any(map(wants_stamps, ("foxy", "humble", "iron")))
assert all(map(wants_stamps, ("jazzy", "kilted", "lyrical", "rolling", "")))
