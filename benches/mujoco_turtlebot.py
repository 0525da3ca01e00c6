"""Sweeps with a TurtleBot3 Burger that has wheels, mass and friction in MuJoCo, and compares that with our simulator.

It needs `pip install mujoco`.
"""

import math
from typing import Any

import mujoco
import numpy as np
from cross_check import Episode, Run, count_onsets, main, wall_box

# Sizes and masses are from ROBOTIS's URDF. The servos and the friction are estimates.
WHEEL_RADIUS = 0.033
SCANNER = np.array([-0.032, 0.0, 0.149])
ROBOT = """
<body name="robot" pos="{x} {y} 0.033" euler="0 0 {facing}">
  <freejoint/>
  <inertial pos="-0.012 0 0.02" mass="0.945" diaginertia="0.0055 0.0055 0.003"/>
  <geom class="robot" type="box" pos="-0.032 0 0.047" size="0.07 0.07 0.0715"/>
  <geom class="robot" type="sphere" pos="-0.081 0 -0.028" size="0.005" condim="1" priority="1"/>
  <body pos="0 0.08 0"><joint name="left" class="wheel"/><geom class="wheel"/></body>
  <body pos="0 -0.08 0"><joint name="right" class="wheel"/><geom class="wheel"/></body>
</body>
"""
WORLD = """
<mujoco>
  <compiler angle="radian"/>
  <option timestep="0.01" integrator="implicitfast" cone="elliptic"/>
  <default>
    <default class="robot">
      <geom group="1" contype="0"/>
      <default class="wheel">
        <joint axis="0 1 0" armature="0.01"/>
        <geom type="ellipsoid" size="0.033 0.009 0.033" mass="0.0285" friction="0.9"/>
      </default>
    </default>
  </default>
  <worldbody>
    <geom type="plane" size="0 0 1" group="1" friction="0.9"/>
    {walls}
    {robot}
  </worldbody>
  <actuator>
    <velocity joint="left" kv="0.2" forcerange="-1.4 1.4"/>
    <velocity joint="right" kv="0.2" forcerange="-1.4 1.4"/>
  </actuator>
</mujoco>
"""
FLOOR = 0
HALF_THICKNESS = 0.002

# An LDS-02 has a beam for each degree. Here each has noise of its own.
BEAMS = np.radians(np.arange(360) - 14.5)
RANGE_MIN = 0.16
RANGE_MAX = 8.0
# The deviation of the gyro's heading after a metre of travel.
DRIFT = math.radians(0.5)


def build(episode: Episode) -> Any:
    boxes = [
        f'<geom type="box" pos="{x} {y} 0.2" size="{length / 2} {HALF_THICKNESS} 0.2" euler="0 0 {angle}"/>'
        for x, y, length, angle in map(wall_box, episode.walls)
    ]
    x, y, degrees = episode.start
    robot = ROBOT.format(x=x, y=y, facing=math.radians(degrees))
    return mujoco.MjModel.from_xml_string(WORLD.format(walls="".join(boxes), robot=robot))


class TurtleBot:
    def __init__(self, episode: Episode) -> None:
        self.model = build(episode)
        self.data = mujoco.MjData(self.model)
        mujoco.mj_forward(self.model, self.data)
        self.body = self.data.body("robot")
        self.random = np.random.default_rng(episode.seed)
        # x, y and radians, from the wheels' encoders and a gyro.
        self.odometry = np.zeros(3)

    def facing(self) -> float:
        return math.atan2(self.body.xmat[3], self.body.xmat[0])

    def rolled(self) -> float:
        """The mean distance that the wheels have rolled."""
        return float(self.data.qpos[-2] + self.data.qpos[-1]) / 2 * WHEEL_RADIUS

    def scan(self) -> Any:
        """Each beam's range, which is 0 where there is no return."""
        rotation = self.body.xmat.reshape(3, 3)
        directions = np.stack([np.cos(BEAMS), np.sin(BEAMS), np.zeros_like(BEAMS)], axis=1) @ rotation.T
        ranges = np.zeros(len(BEAMS))
        mujoco.mj_multiRay(
            m=self.model,
            d=self.data,
            pnt=self.body.xpos + rotation @ SCANNER,
            vec=directions.ravel(),
            geomgroup=np.array([1, 0, 0, 0, 0, 0], np.uint8),
            flg_static=True,
            bodyexclude=-1,
            geomid=np.zeros(len(BEAMS), np.int32),
            dist=ranges,
            normal=None,
            nray=len(BEAMS),
            cutoff=RANGE_MAX,
        )
        noisy = ranges + self.random.normal(0, 0.015 * np.maximum(ranges, 0.33))
        return np.where((ranges >= RANGE_MIN) & (ranges <= RANGE_MAX), noisy, 0.0)

    def roll(self, left: float, right: float, seconds: float) -> bool:
        """Drives the wheels at metres a second, and says whether the robot touched a wall."""
        facing = self.facing()
        rolled = self.rolled()
        self.data.ctrl[:] = left / WHEEL_RADIUS, right / WHEEL_RADIUS
        has_touched = False
        for _ in range(round(seconds / self.model.opt.timestep)):
            mujoco.mj_step(self.model, self.data)
            has_touched |= any(FLOOR not in pair for pair in self.data.contact.geom.tolist())

        distance = self.rolled() - rolled
        turn = math.remainder(self.facing() - facing, math.tau) + self.random.normal(0, DRIFT * abs(distance) ** 0.5)
        midway = self.odometry[2] + turn / 2
        self.odometry += distance * math.cos(midway), distance * math.sin(midway), turn
        return has_touched


def readings_from(scan: Any, controller: Any) -> list[int]:
    """The beams come in the order of the twelve sectors, thirty to each."""
    nearest = np.where(scan >= RANGE_MIN, scan, np.inf).reshape(len(controller.SENSORS), -1).min(axis=1)
    return [controller.reading_from_metres(sensor, metres) for sensor, metres in enumerate(nearest.tolist())]


def simulate(episode: Episode, controller: Any) -> Run:
    robot = TurtleBot(episode)
    state = controller.State(episode.seed)
    path = [robot.body.xpos.tolist()]
    is_touching = []
    scan = robot.scan()
    for _ in range(episode.steps):
        odometry = controller.odometry_from_metres(*robot.odometry.tolist())
        controller.give(state, odometry)
        command = controller.drive(state, readings_from(scan, controller), odometry=odometry)
        # The lidar turns once in a step, so the program gets each scan a step late.
        scan = robot.scan()
        is_touching.append(robot.roll(command.left_wheel / 1000, command.right_wheel / 1000, controller.PERIOD))
        path.append(robot.body.xpos.tolist())
    return Run(list(path), count_onsets(is_touching))


if __name__ == "__main__":
    main(__doc__, "turtlebot3", simulate)
