"""Plays ROS 2 for an exported package: each line in is a heading and 48 beams, and each line out a velocity."""

import json
import math
import sys

import numpy as np
from evorover_controller.driver import STILL, Driver, fill_twist, readings_from_scan
from rosbags.typesys import Stores, get_typestore

STORE = get_typestore(Stores.ROS2_JAZZY)


def message(name, *fields):
    return STORE.types[name](*fields)


def over_the_wire(sent):
    return STORE.deserialize_cdr(STORE.serialize_cdr(sent, sent.__msgtype__), sent.__msgtype__)


def vector():
    return message("geometry_msgs/msg/Vector3", 0.0, 0.0, 0.0)


def twist():
    return message("geometry_msgs/msg/Twist", vector(), vector())


HEADER = message("std_msgs/msg/Header", message("builtin_interfaces/msg/Time", 0, 0), "base")


def scan(first, increment, ranges):
    first, increment = math.radians(first), math.radians(increment)
    angles = (first, first + increment * (len(ranges) - 1), increment)
    beams = (np.array(ranges, "f4"), np.array([], "f4"))
    return over_the_wire(message("sensor_msgs/msg/LaserScan", HEADER, *angles, 0.0, 0.2, 0.12, 3.5, *beams))


def odometry(degrees):
    half = math.radians(degrees) / 2
    turn = message("geometry_msgs/msg/Quaternion", 0.0, 0.0, math.sin(half), math.cos(half))
    pose = message("geometry_msgs/msg/Pose", message("geometry_msgs/msg/Point", 0.0, 0.0, 0.0), turn)
    pose = message("geometry_msgs/msg/PoseWithCovariance", pose, np.zeros(36))
    speed = message("geometry_msgs/msg/TwistWithCovariance", twist(), np.zeros(36))
    return over_the_wire(message("nav_msgs/msg/Odometry", HEADER, "base", pose, speed))


driver, now = Driver(), 0.0
assert driver.tick(now) == STILL, "it moves before any scan"
for step, line in enumerate(sys.stdin):
    heading, beams = json.loads(line)
    now, start, way = 0.2 * step, step % 48, 1 if step % 2 else -1
    # Each scan starts at another beam, turns the other way, and says "nothing there" in another way.
    nothing = (math.inf, 0.0, math.nan)[step % 3]
    ranges = [beams[(start + way * i) % 48] / 1000 for i in range(48)]
    driver.on_scan(scan(7.5 * start - 11.25, 7.5 * way, [nothing if r == 3.5 else r for r in ranges]), now)
    driver.on_odometry(odometry(heading), now)
    stamped = message("geometry_msgs/msg/TwistStamped", HEADER, twist())
    command = over_the_wire(fill_twist(stamped if step % 2 else twist(), driver.tick(now)))
    command = getattr(command, "twist", command)
    print([command.linear.x, command.angular.z], flush=True)

driver.on_odometry(odometry(0), now + 1)
assert driver.tick(now + 1) == STILL, "it moves on a stale scan"
for count in (7, 360, 1081):
    assert readings_from_scan(scan(-180, 360 / count, [1.5] * count)) == [1500] * 12
try:
    readings_from_scan(scan(-30, 1, [1.5] * 61))
except ValueError:
    pass
else:
    raise AssertionError("a scan that sees only ahead was taken for a whole one")
