"""An open backend, driven as the executive drives it."""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TypeVar

import numpy as np

from robostream_bt import plugins
from robostream_bt.executive.assembly import HARDWARE_SPEED
from robostream_bt.executive.ticker import TICK_PERIOD
from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.robot import (
    ArmState,
    Backend,
    BackendOptions,
    Cell,
    MotionError,
    MotionRequest,
    Outcome,
    Trajectory,
)
from robostream_bt.robot.limits import violation
from robostream_sim.conformance.check import Breach, NotRun, expect
from robostream_sim.conformance.known import blocks

OVERTIME = 5.0  # s past its due time at which a motion counts as stuck, as in a run
GRIP_FORCE = 20.0  # N
Value = TypeVar("Value")


class Rig:
    """Opens the backend when it is first needed, and again after ``close``.

    Attributes:
        has_scene: whether the known scene is on the table.
    """

    def __init__(
        self, opener: Callable[[BackendOptions], Backend], options: BackendOptions, cell: Cell, built: bool
    ) -> None:
        self.opener, self.options, self.cell, self._built = opener, options, cell, built
        self._backend: Backend | None = None

    @property
    def backend(self) -> Backend:
        if self._backend is None:
            self._backend = self.opener(self.options)
        return self._backend

    @property
    def has_scene(self) -> bool:
        return self._built or not self.backend.hardware

    def close(self) -> None:
        backend, self._backend = self._backend, None
        if backend is not None:
            backend.close()

    def stop(self) -> None:
        if self._backend is not None:
            self._backend.arm.stop()
            self.rest(0.0)

    def block(self, name: str) -> Solid:
        solid = blocks()[name]
        return solid.moved(solid.pose.shifted((0, 0, self.cell.table_height)))

    def capture(self) -> Frame:
        return self.in_thread(self.backend.camera.capture)

    def in_thread(self, call: Callable[[], Value]) -> Value:
        with ThreadPoolExecutor(1) as worker:
            return worker.submit(call).result()

    def pointing_down(self, x: float, y: float, height: float) -> Pose:
        """A tool pose at this height above the table."""
        return Pose.at((x, y, self.cell.table_height + height), roll=math.pi)

    def tool(self) -> Pose:
        return self.backend.robot.tool_pose(self.backend.arm.state().positions)

    def plan(self, goal: Pose | Array, speed: float | None = None, touching: str = "") -> Trajectory:
        """A motion within the cell's limits: along a line if it has a ``speed`` (m/s)."""
        backend = self.backend
        obstacles = {f"keep-out {n}": zone.solid for n, zone in enumerate(self.cell.keep_out, 1)}
        obstacles |= {name: self.block(name) for name in blocks() if self.has_scene and name != touching}
        request = MotionRequest(
            backend.arm.state().positions,
            goal,
            obstacles,
            self.cell.table_height,
            backend.gripper.state().width,
            straight=speed is not None,
            speed=speed or MotionRequest.speed,
        )
        try:
            with closing(plugins.load("motion", "builtin")(backend.robot)) as planner:
                trajectory: Trajectory = planner.plan(request)
        except MotionError as error:
            raise NotRun(f"its motion cannot be planned: {error}") from error
        if fault := violation(backend.robot, self.cell, trajectory):
            raise NotRun(f"its motion {fault}")
        return trajectory.slowed(HARDWARE_SPEED) if backend.hardware else trajectory

    def follow(self, trajectory: Trajectory, contact_limit: float | None = None) -> ArmState:
        self.backend.arm.execute(trajectory, contact_limit)
        return self.rest(trajectory.duration)

    def go(self, goal: Pose | Array, speed: float | None = None, touching: str = "") -> None:
        state = self.follow(self.plan(goal, speed, touching))
        expect(state.outcome is Outcome.ARRIVED, f"a free motion ended as {described(state)}", "arrived")

    def go_home(self) -> None:
        if np.abs(self.backend.arm.state().positions - self.backend.robot.home).max() > 0.01:
            self.go(self.backend.robot.home)

    def rest(self, seconds: float) -> ArmState:
        """Wait for the arm, which should be at rest within ``seconds``."""
        arm = self.backend.arm
        self._wait(lambda: arm.state().outcome is not Outcome.MOVING, seconds, "the arm")
        return arm.state()

    def set_width(self, width: float) -> float:
        self.backend.gripper.move(width)
        return self._width_at_rest()

    def grasp(self) -> float:
        self.backend.gripper.grasp(GRIP_FORCE)
        return self._width_at_rest()

    def pass_time(self, seconds: float) -> None:
        for _ in range(round(seconds / TICK_PERIOD)):
            self.backend.advance(TICK_PERIOD)

    def _width_at_rest(self) -> float:
        gripper = self.backend.gripper
        self._wait(lambda: not gripper.state().moving, 0.0, "the gripper")
        return gripper.state().width

    def _wait(self, done: Callable[[], bool], seconds: float, who: str) -> None:
        for _ in range(round((seconds + OVERTIME) / TICK_PERIOD)):
            self.backend.advance(TICK_PERIOD)
            if done():
                return
        raise Breach(f"{who} says that it is moving {OVERTIME:g} s after it was due", "at rest by then")


def described(state: ArmState) -> str:
    return f"{state.outcome} ({state.fault})" if state.fault else str(state.outcome)
