"""The least that a backend is. The embedded simulator's parts stand for your own devices.

robostream check-backend --module examples/small_backend.py
"""

import threading

import mujoco

from robostream_bt.errors import InputError
from robostream_sim.drives import CONTROL_PERIOD
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.embedded.drives import SimulatedArm, SimulatedGripper
from robostream_sim.embedded.physics import TIMESTEP, Physics
from robostream_sim.scene import given_scene


class SmallBackend:
    lockstep = True  # time passes only in advance()
    hardware = False  # nobody need be asked before it moves
    motion = "builtin"

    def __init__(self, scene, robot, seed):
        self.robot = robot
        self._world = Physics(scene, robot)
        self._lock = threading.Lock()  # capture() is called from another thread
        self.arm = SimulatedArm(self._world, robot)
        self.gripper = SimulatedGripper(self._world, robot)
        self.camera = RayCamera(self._world, seed, self._lock)

    def now(self):
        return self._world.data.time

    def advance(self, seconds):
        with self._lock:
            for _ in range(round(seconds / CONTROL_PERIOD)):
                self.arm.control()
                self.gripper.control()
                mujoco.mj_step(self._world.model, self._world.data, round(CONTROL_PERIOD / TIMESTEP))

    def step_started(self, number):
        """A simulator may get the scene's disturbances ready here."""

    def step_finished(self, number):
        """A simulator may note the true poses here."""

    def annotate(self, result):
        return result

    def close(self):
        """It has started no thread and no process."""


def open_backend(options):
    if options.resume:
        raise InputError("this simulator keeps no world, so the run cannot be resumed; start a new one")
    return SmallBackend(given_scene(options.scene, options.seed), options.robot, options.seed)
