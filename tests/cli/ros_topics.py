"""Plays a robot for the exported node, through real rclpy topics. Run it only where loopback is the only network.

Each line in is a pose and 12 readings, and each line out a velocity. At the end it checks each way of stopping.
"""

import json
import math
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from ros_scans import RANGE_MAX, RANGE_MIN, beams_of, wall_ahead
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Bool

NODE = "install/evorover_controller/lib/evorover_controller/node"
PERIOD_NANOSECONDS = 200_000_000
PATIENCE_SECONDS = 30


class Robot:
    """It owns the clock, so the node steps once for each tick."""

    def __init__(self, name: str, command_type: Any) -> None:
        self.node = rclpy.create_node("robot", namespace=name)
        self.scans = self.node.create_publisher(LaserScan, "scan", 10)
        self.poses = self.node.create_publisher(Odometry, "odom", 10)
        self.button = self.node.create_publisher(Bool, "stop", 10)
        self.clock = self.node.create_publisher(Clock, "/clock", 10)
        self.commands: list[Any] = []
        self.node.create_subscription(command_type, "cmd_vel", self.commands.append, 10)
        self.nanoseconds = 0

    def spin_until(self, is_done: Any, seconds: float = PATIENCE_SECONDS) -> bool:
        deadline = time.monotonic() + seconds
        while not is_done() and time.monotonic() < deadline:
            rclpy.spin_once(self.node, timeout_sec=0.01)
        return bool(is_done())

    def connect(self) -> None:
        """Waits for the node to hear every topic, and to answer a tick."""
        publishers = (self.scans, self.poses, self.button, self.clock)
        assert self.spin_until(lambda: all(publisher.get_subscription_count() for publisher in publishers))
        for _ in range(PATIENCE_SECONDS):
            self.advance_clock()
            if self.spin_until(lambda: self.commands, 1):
                break
        assert self.next_command() == (0, 0), "it moves before any scan"

    def advance_clock(self) -> None:
        self.commands.clear()
        self.nanoseconds += PERIOD_NANOSECONDS
        message = Clock()
        message.clock.sec, message.clock.nanosec = divmod(self.nanoseconds, 10**9)
        self.clock.publish(message)

    def next_command(self) -> tuple[float, float]:
        assert self.spin_until(lambda: self.commands), "the node sent no command"
        command = getattr(self.commands[-1], "twist", self.commands[-1])
        return command.linear.x, command.angular.z

    def tick(self) -> tuple[float, float]:
        # The node must take in what was published before its timer fires.
        time.sleep(0.04)
        self.advance_clock()
        return self.next_command()

    def see(self, first: float, increment: float, ranges: list[float]) -> None:
        angles = {"angle_min": math.radians(first), "angle_increment": math.radians(increment)}
        self.scans.publish(LaserScan(**angles, range_min=RANGE_MIN, range_max=RANGE_MAX, ranges=ranges))

    def locate(self, x: float, y: float, degrees: float) -> None:
        message = Odometry()
        pose = message.pose.pose
        pose.position.x = x
        pose.position.y = y
        pose.orientation.z = math.sin(math.radians(degrees) / 2)
        pose.orientation.w = math.cos(math.radians(degrees) / 2)
        self.poses.publish(message)

    def speeds_facing(self, metres: float, steps: int) -> list[float]:
        """The speeds that it is given while a wall stands this far ahead of its lidar."""
        speeds = []
        for _ in range(steps):
            self.see(0, 1, wall_ahead(metres))
            speeds.append(self.tick()[0])
        return speeds

    def get_going(self) -> None:
        assert self.speeds_facing(3, 8)[-1] > 0, "it stands with nothing in its way"


@contextmanager
def running(name: str, distribution: str, command_type: Any) -> Iterator[tuple[Robot, subprocess.Popen[str]]]:
    options = ["--ros-args", "-r", f"__ns:=/{name}", "-p", "use_sim_time:=true", "-p", "timeout:=1"]
    environment = {**os.environ, "ROS_DISTRO": distribution}
    with subprocess.Popen([sys.executable, NODE, *options], env=environment, stderr=subprocess.PIPE, text=True) as node:
        robot = Robot(name, command_type)
        try:
            robot.connect()
            yield robot, node
        finally:
            node.kill()
            robot.node.destroy_node()
            log = node.communicate()[1]
            print(log, file=sys.stderr, end="")
    assert f"Sending {command_type.__name__} on" in log


def follow_the_robot(robot: Robot) -> None:
    for step, line in enumerate(sys.stdin):
        pose, readings = json.loads(line)
        robot.see(*beams_of(readings, step))
        robot.locate(*pose)
        print(list(robot.tick()), flush=True)


def check_stops(robot: Robot) -> None:
    robot.get_going()
    assert robot.speeds_facing(0.12, 10)[1:] == [0] * 9, "it drives at a wall in the blind zone"

    robot.get_going()
    commands = [robot.tick() for _ in range(8)]
    assert commands[0] != (0, 0) and commands[5:] == [(0, 0)] * 3, f"on stale scans it gives {commands}"

    robot.get_going()
    robot.button.publish(Bool(data=True))
    assert robot.speeds_facing(3, 4)[1:] == [0] * 3, "it moves while stop is pressed"


def check_signal(number: signal.Signals, distribution: str, command_type: Any) -> None:
    with running(number.name, distribution, command_type) as (robot, node):
        robot.get_going()
        robot.commands.clear()
        node.send_signal(number)
        assert robot.next_command() == (0, 0), f"it drives on after {number.name}"
        assert node.wait(PATIENCE_SECONDS) == 0


assert [name for _, name in socket.if_nameindex()] == ["lo"], "DDS would announce itself on a real network"
rclpy.init()
with running("drive", "jazzy", TwistStamped) as (first_robot, _):
    follow_the_robot(first_robot)
    check_stops(first_robot)
check_signal(signal.SIGINT, "humble", Twist)
check_signal(signal.SIGTERM, "kilted", TwistStamped)
check_signal(signal.SIGHUP, "", TwistStamped)
rclpy.shutdown()
