"""What a skill turns a directive into: a list of phases for the arm and the gripper."""

from __future__ import annotations

from dataclasses import dataclass

from robostream_bt.geometry import Pose


@dataclass(frozen=True)
class Move:
    """Take the tool to a pose in the world's frame; or home, if there is none.

    Attributes:
        straight: along a line, at up to ``speed`` m/s.
        touching: the objects (or TABLE) that the hand or its load may touch on the way.
        contact_limit: stop when the force on the tool changes by this many newtons.
        slack: how far short of the pose (m) such a stop still counts as arriving.
        probes: level offsets (m) to try in turn from an earlier stop, as when a rim catches on an edge.
        blocked: what it means if the tool cannot get there.
    """

    label: str
    pose: Pose | None = None
    straight: bool = False
    speed: float = 0.2
    touching: frozenset[str] = frozenset()
    contact_limit: float | None = None
    slack: float = 0.0
    probes: tuple[tuple[float, float], ...] = ()
    blocked: str = "something is in the way"


@dataclass(frozen=True)
class Lift:
    """Take the tool straight up by ``height`` from wherever it is."""

    label: str
    height: float
    touching: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Grip:
    """Close the fingers on an object that is ``width`` across. It is held from then on."""

    label: str
    object: str
    width: float


@dataclass(frozen=True)
class Open:
    """Set the fingers to ``width``, letting go of whatever they hold."""

    label: str
    width: float


Phase = Move | Lift | Grip | Open
Program = tuple[Phase, ...]
