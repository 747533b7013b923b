"""An outside simulator as a backend."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal, NoReturn

from pydantic import Field

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.files import Schema
from robostream_bt.geometry import Frame
from robostream_bt.goals.request import GoalRequest
from robostream_bt.robot import BackendOptions, load_robot
from robostream_sim.bridge.process import SimulatorProcess
from robostream_sim.outside.arm import OutsideArm, Servos
from robostream_sim.outside.contract import Picture, Setup, State, Verdict, ask, refusal
from robostream_sim.outside.gripper import OutsideGripper
from robostream_sim.pace import Pace

NAME = "outside"

_PAST_A_LIMIT = 0.5  # rad or m by which a joint may be beyond its limit before its unit is doubted


class OutsideSettings(Schema):
    """The file that --backend-config names.

    Attributes:
        patience: seconds after which a call to the simulator counts as hung.
    """

    format: Literal[1] = 1
    patience: Annotated[float, Field(gt=0, le=3600)] = 120.0


@dataclass(frozen=True)
class Adapter:
    """A simulator's adapter, the command of the Python that runs it, and what to do if it does not start."""

    name: str
    file: Path
    python: Sequence[str | Path]
    remedy: str = ""


@dataclass(frozen=True)
class _Camera:
    capture: Callable[[], Frame]


class OutsideBackend:
    """One episode of one task. It runs in lockstep unless ``realtime``.

    Attributes:
        robot_name: the shipped robot or the robot file that the adapter names.
        request: the task's goal, if it has one.
    """

    hardware, motion, resumable = False, "builtin", False

    def __init__(self, adapter: Adapter, task: str, seed: int, realtime: bool, patience: float) -> None:
        self._name, self._lock, self.lockstep = adapter.name, threading.Lock(), not realtime
        self._steps, self._due, self._pace, self._unmet_at_limit = 0, 0.0, Pace(), False
        self._process = SimulatorProcess(adapter.name, patience, adapter.remedy)
        try:
            self._process.start(adapter.python, adapter.file, os.environ)
            self._reset(task, seed, adapter.file.parent)
            state = self._state()
            self._check_units(state)
            self._passes()  # so that a fault in it costs no episode
            self._servos = Servos(self.robot, self.setup, state)
            self.arm = OutsideArm(self._servos, self.robot, self.setup)
            self.gripper = OutsideGripper(state.width, self.setup.period)
            self.cameras = {name: _Camera(partial(self._frame, name)) for name in self.setup.cameras}
            self.camera = next(iter(self.cameras.values()), _Camera(self._frame))
            self.advance(self.setup.settling)
        except BaseException:
            self._process.close()
            raise

    def now(self) -> float:
        return self._servos.time()

    def advance(self, seconds: float) -> None:
        self._due += seconds
        with self._lock:
            while self.now() < self._due - self.setup.period / 2:
                self._step()
        if not self.lockstep:
            self._pace.keep(seconds)

    def step_started(self, number: int) -> None:
        """Nothing disturbs an outside world."""

    def step_finished(self, number: int) -> None:
        """Only the end is judged."""

    def annotate(self, result: dict[str, Any]) -> dict[str, Any]:
        """With the simulator's own verdict, unless its process has ended the run."""
        try:
            with self._lock:
                judged = self._passes()
        except ComponentError:
            if result.get("status") == "success":
                raise
            return result | {"judged": False}
        limit, late = self.setup.step_limit, judged and self._unmet_at_limit
        verdict = "passes, but only after its step limit" if late else "passes" if judged else "fails"
        used = f"{self._steps:,} steps" + (f" of {limit:,}" if limit else "")
        note = f"{self._name}'s own check {verdict} ({used})."
        added = {"judged": judged, "late": late, "simulator_steps": self._steps, "step_limit": limit}
        return result | added | {"notes": [*result.get("notes", ()), note]}

    def close(self) -> None:
        self._process.close()

    def _reset(self, task: str, seed: int, folder: Path) -> None:
        self.setup = setup = ask(self._process, Setup, "reset", task, seed)
        beside = folder / setup.robot
        self.robot_name = str(beside) if beside.is_file() else setup.robot
        try:
            self.robot = load_robot(self.robot_name)
            self.request = GoalRequest(setup.goal, setup.say) if setup.goal or setup.say else None
        except InputError as error:
            raise error if error.file else refusal(self._process, "reset", error) from None

    def _frame(self, *camera: str) -> Frame:
        with self._lock:
            return ask(self._process, Picture, "frame", *camera).frame(self.now())

    def _step(self) -> None:
        self.arm.control()
        self._process.call("step", self._servos.action(), self.gripper.wanted)
        self._servos.measure(state := self._state())
        self.gripper.measure(state.width)
        self._steps += 1
        if self._steps == self.setup.step_limit:
            self._unmet_at_limit = not self._passes()

    def _state(self) -> State:
        state, count = ask(self._process, State, "state"), len(self.robot.arm_joints)
        if len(state.joints) != count:
            cause = f"{len(state.joints)} joints, and the arm of '{self.setup.robot}' has {count}"
            raise refusal(self._process, "state", cause)
        return state

    def _check_units(self, state: State) -> None:
        for joint, position in zip(self.robot.arm_joints, state.joints, strict=True):
            if not joint.lower - _PAST_A_LIMIT < position < joint.upper + _PAST_A_LIMIT:
                limits = f"its limits of {joint.lower:.3g} to {joint.upper:.3g}"
                cause = f"joints: '{joint.name}' is at {position:.4g}, beyond {limits}; give radians"
                raise refusal(self._process, "state", cause)
        if state.width > 2 * (widest := self.robot.max_width):
            cause = f"width: it is {state.width:.4g}, and the gripper opens to {widest:.3g}; give metres"
            raise refusal(self._process, "state", cause)

    def _passes(self) -> bool:
        return ask(self._process, Verdict, "success").root


def open_backend(options: BackendOptions) -> NoReturn:
    """The ``outside`` entry point. Such a world is opened by its task, and ends with its process."""
    if options.resume:
        raise InputError("the simulator's world ended with its process, so this run cannot be resumed")
    raise InputError("an outside simulator comes with its task, as in 'robostream run robosuite/Stack'")
