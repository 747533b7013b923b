"""The simulated cell. Its arm may be as soft as an FR3 under franka_ros2's trajectory controller."""

from __future__ import annotations

import threading
from typing import Any

import mujoco
import numpy as np

from robostream_bt.geometry import Array
from robostream_bt.robot import Robot
from robostream_bt.robot.mjcf import body_name
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.embedded.drives import CONTROL_PERIOD, simulated_tool
from robostream_sim.embedded.load_compensation import LoadCompensation
from robostream_sim.embedded.physics import TIMESTEP, Physics
from robostream_sim.embedded.wrist_camera import WristCamera
from robostream_sim.scene import Scene

#: From the base to the wrist: the gains (N·m/rad, N·m·s/rad) that franka_fr3_moveit_config sets.
STIFFNESS = (600.0, 600.0, 600.0, 600.0, 250.0, 150.0, 50.0)
DAMPING = (30.0, 30.0, 30.0, 30.0, 10.0, 10.0, 5.0)
#: N·m that the arm's own compensation leaves of its joints' friction. An estimate.
FRICTION = (0.8, 0.8, 0.8, 0.8, 0.4, 0.4, 0.3)
_JAMMED = 1000.0  # N·m
_SETTLE = 0.2  # s for a new scene to come to rest
_SENSING = 0.02  # s by which the low-pass filter of its force lags. An estimate.
_STILL = 0.002  # m/s


class Plant:
    """Gravity is compensated, as a Franka arm does by itself, and for a load that it is told of."""

    def __init__(self, scene: Scene, robot: Robot, seed: int, soft: bool) -> None:
        self.physics, count = Physics(scene, robot), len(robot.arm_joints)
        model, self._data = self.physics.model, self.physics.data
        joints = [model.joint(joint.name) for joint in robot.arm_joints]
        self._coordinates = [joint.qposadr[0] for joint in joints]
        self._speeds = [joint.dofadr[0] for joint in joints]
        stiffness, damping, self._friction = (
            np.interp(np.linspace(0, 1, count), np.linspace(0, 1, len(values)), values)
            for values in (STIFFNESS, DAMPING, FRICTION)
        )
        if soft:
            model.actuator_gainprm[:count, 0] = stiffness
            model.actuator_biasprm[:count, 1:3] = -np.column_stack([stiffness, damping])
        model.dof_solimp[self._speeds, :2] = 0.999  # or a joint would creep through its friction
        self._lag = model.actuator_biasprm[:count, 2] / model.actuator_biasprm[:count, 1]
        self._links = [model.body(body_name(link.name)).id for link in robot.links if robot.depths[link.name]]
        self._data.qpos[self._coordinates] = robot.home
        self.gripper = simulated_tool(self.physics, robot)
        self.compensation = LoadCompensation(self.physics, robot)
        self.camera = RayCamera(self.physics, seed, threading.Lock(), scene.camera, scene.flaws)
        self.wrist_camera = WristCamera(self.camera, robot.tool, seed)
        self._felt = np.zeros(3)
        self.handled: set[str] = set()
        self.jam(False)
        for _ in range(round(_SETTLE / CONTROL_PERIOD)):
            self.step(robot.home, np.zeros(count))

    @property
    def positions(self) -> Array:
        return self._data.qpos[self._coordinates]

    @property
    def velocities(self) -> Array:
        return self._data.qvel[self._speeds]

    @property
    def effort(self) -> Array:
        return self._data.actuator_force[: len(self._speeds)].copy()

    @property
    def external_force(self) -> Array:
        """In the base frame: of all that the arm touches, but for the weight that it has been told of."""
        told = self.compensation.load.mass if self.compensation.load else 0.0
        return self._felt - told * self.physics.model.opt.gravity

    def jam(self, jammed: bool) -> None:
        self.physics.model.dof_frictionloss[self._speeds] = _JAMMED if jammed else self._friction

    def step(self, positions: Array, velocities: Array) -> None:
        """One control period towards this set point."""
        self._data.ctrl[: len(positions)] = positions + self._lag * velocities
        self.gripper.control()
        self.compensation.control()
        self.physics.mind_the_edge()
        for _ in range(round(CONTROL_PERIOD / TIMESTEP)):
            mujoco.mj_step(self.physics.model, self._data)
            self._felt += (
                (self._data.cfrc_ext[self._links, 3:].sum(axis=0) - self._felt) * TIMESTEP / _SENSING
            )
        if not self.gripper.state().moving and (held := self.physics.gripped()):
            self.handled.add(held)

    def truth(self) -> dict[str, Any]:
        bodies = list(self.physics.bodies.values())
        speeds = [self._data.qvel[at : at + 3] for at in self.physics.model.body_dofadr[bodies] if at >= 0]
        return {
            "solids": {name: solid.to_json() for name, solid in self.physics.solids().items()},
            "still": bool(np.all(np.abs(speeds) < _STILL)),
            "gripped": self.physics.gripped(),
            "handled": sorted(self.handled),
            "positions": self.positions.tolist(),
            "velocities": self.velocities.tolist(),
            "width": self.gripper.state().width,
            "told_mass": load.mass if (load := self.compensation.load) else 0.0,
        }
