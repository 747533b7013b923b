"""What the executive needs from a robot or simulator, and from a motion planner.

Only ``Camera.capture``, ``MotionPlanner.plan`` and ``Hardware`` may block; the tick never calls them.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from robostream_bt.errors import RobostreamError
from robostream_bt.geometry import Array, Frame, Pose, Solid
from robostream_bt.robot.model import Robot
from robostream_bt.robot.trajectory import Trajectory


class Outcome(StrEnum):
    """Where the arm's latest motion stands. In all but MOVING the arm is at rest."""

    MOVING = "moving"
    ARRIVED = "arrived"
    CONTACT = "contact"  # it met the force limit that it was given
    STALLED = "stalled"  # it was given one, and came to rest short of its goal without feeling that force
    STOPPED = "stopped"
    FAULT = "fault"


@dataclass(frozen=True, eq=False)
class ArmState:
    """``lag`` adds up the seconds by which its controller has stretched motions, as for a speed slider."""

    time: float
    positions: Array
    outcome: Outcome
    effort: Array | None = None
    fault: str = ""
    lag: float = 0.0


@dataclass(frozen=True)
class GripperState:
    """``signal`` is whatever else it reports for its EndEffector to read, such as a level of vacuum."""

    width: float
    moving: bool
    signal: float = 0.0


class Camera(Protocol):
    def capture(self) -> Frame:
        """A frame exposed after this call began."""


@runtime_checkable
class NamedCameras(Protocol):
    """What a Backend with several cameras also has."""

    @property
    def cameras(self) -> Mapping[str, Camera]:
        """By name, with its ``camera`` first. One on a link gives each frame the pose that it had then."""


class Arm(Protocol):
    """The one owner of motion."""

    def state(self) -> ArmState:
        """The latest feedback. From the moment ``execute`` returns, it is about that motion."""

    def execute(self, trajectory: Trajectory, contact_limit: float | None = None) -> None:
        """Start to follow ``trajectory``, and stop if the force on the tool changes by the limit (N)."""

    def stop(self) -> None:
        """Start to brake. Safe from any thread; the outcome stays MOVING until the arm is at rest."""


@runtime_checkable
class FreeMover(Protocol):
    """What an Arm may also do, if it treats a motion that is to meet nothing otherwise than a touch."""

    def execute_free(self, trajectory: Trajectory, force_limit: float) -> None:
        """As ``execute``. The arm's own weight and inertia, which may be large here, are no contact."""


@dataclass(frozen=True, eq=False)
class Load:
    """What the tool holds: its mass, and in the tool frame its centre and its 3×3 inertia about that."""

    mass: float
    center: Array
    inertia: Array


@runtime_checkable
class LoadBearer(Protocol):
    """What an Arm may also do, if its controller can allow for what it carries."""

    def set_load(self, load: Load | None) -> None:
        """Called at rest; None is the tool alone. The outcome is MOVING until the controller has it."""


class Gripper(Protocol):
    """A tool without fingers is switched on by ``grasp`` and off by ``move``, and its width is 0."""

    def state(self) -> GripperState: ...

    def move(self, width: float) -> None:
        """Start to open or close to ``width``."""

    def grasp(self, force: float) -> None:
        """Start to close, and keep pressing with ``force`` (N a finger) on whatever is met."""


class Backend(Protocol):
    """A robot or simulator. One whose world ends with it may say ``resumable = False``.

    Attributes:
        lockstep: whether time passes only in ``advance``, so that the world waits while the executive thinks.
        hardware: whether it may be a real arm, so that the operator approves each step by default.
        motion: the name of the motion planner to use unless the user names another.
    """

    @property
    def robot(self) -> Robot: ...
    @property
    def camera(self) -> Camera: ...
    @property
    def arm(self) -> Arm: ...
    @property
    def gripper(self) -> Gripper: ...
    @property
    def lockstep(self) -> bool: ...
    @property
    def hardware(self) -> bool: ...
    @property
    def motion(self) -> str: ...

    def now(self) -> float:
        """Seconds on the clock that stamps frames and arm states."""

    def advance(self, seconds: float) -> None:
        """Let time pass: a simulator steps, and a robot sleeps."""

    def step_started(self, number: int) -> None:
        """The executive's step ``number`` (from 1) begins to move."""

    def step_finished(self, number: int) -> None:
        """The step is over, and the executive has looked at what it did."""

    def annotate(self, result: dict[str, Any]) -> dict[str, Any]:
        """The finished run's result with whatever the backend adds, such as a simulator's truth.

        Sentences under "notes" are shown to the user.
        """

    def close(self) -> None: ...


@runtime_checkable
class Hardware(Protocol):
    """What a Backend also has if its robot must be set up, and can stop by itself. Both may block."""

    def prepare(self) -> bool:
        """Called off the tick before a run's first command, and again for as long as it gives True."""

    def recover(self, home_hand: bool = False) -> str:
        """Undo a stop of the arm's own, such as a reflex. Says what was done.

        No motion is sent, but an arm that restarts a program of its own runs what that holds.
        """


@runtime_checkable
class ContactJudge(Protocol):
    """What a simulator also has if it tells the contacts that a step means from those that it does not."""

    def step_announced(self, moved: Solid | None, named: tuple[Solid, ...]) -> None:
        """Before ``step_started``: what the step moves, and all that it names, as the executive has them."""


@dataclass(frozen=True)
class BackendOptions:
    """What a ``robostream.backends`` entry point is called with.

    Attributes:
        scene: a scene file, or the scene of a named task, which only the simulator can read.
        directory: where the backend may keep files of its own.
        config: a file of the backend's own settings.
        resume: the run in ``directory`` is being carried on. A simulator takes up the world that it kept
            there, or raises InputError if it keeps none.
        trusted: false if ``config`` is of someone else's run, and so may loosen no limit of the arm's.
        robot_named: false if the user has named none, so that a backend that can tell its own may use that.
    """

    robot: Robot
    scene: object = None
    seed: int = 0
    realtime: bool = False
    directory: Path | None = None
    config: Path | None = None
    resume: bool = False
    robot_named: bool = True
    trusted: bool = True


@dataclass(frozen=True, eq=False)
class MotionRequest:
    """One motion to plan.

    Attributes:
        goal: a tool pose in the base frame, or joint positions.
        obstacles: what to keep clear of, by name, in the base frame.
        width: the gripper's opening.
        held: what the gripper carries, in the tool frame.
        straight: move the tool along a line. Such a motion may come as close to things as it likes.
        touching: obstacles that the hand or the held object may touch; "table" is the table.
        speed: the highest tool speed of a straight motion, in m/s.
        onward: where straight motions will take the tool next, so that a posture is chosen that can follow.
        ramps: over how many metres of a straight motion the tool gathers that speed, and loses it again,
            at the least. They are where it expects to meet something.
    """

    start: Array
    goal: Pose | Array
    obstacles: Mapping[str, Solid]
    table_height: float
    width: float
    held: Solid | None = None
    straight: bool = False
    touching: frozenset[str] = frozenset()
    speed: float = 0.2
    onward: tuple[Pose, ...] = ()
    ramps: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class BlendRequest:
    """A planned straight motion with the tool's highest ``speed`` on it, and the free one that follows."""

    line: Trajectory
    speed: float
    free: Trajectory
    free_request: MotionRequest


class MotionError(RobostreamError):
    """No motion was found. ``request`` is the problem that failed."""

    def __init__(self, reason: str, request: MotionRequest) -> None:
        super().__init__(reason)
        self.request = request


class MotionPlanner(Protocol):
    """Plans and never moves. A ``robostream.motion`` entry point is called with the Robot to make one."""

    def plan(self, request: MotionRequest) -> Trajectory:
        """A smooth, collision-free motion within the joint limits, or MotionError."""

    def close(self) -> None:
        """Called as the run ends."""


@runtime_checkable
class Blender(Protocol):
    """What a MotionPlanner may also do. With one that does not, the arm rests between any two motions."""

    def blend(self, request: BlendRequest) -> Trajectory | None:
        """Both motions as one that is collision-free and does not stop between them; or None."""
