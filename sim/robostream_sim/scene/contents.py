"""What a scene holds."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.spatial.transform import Rotation

from robostream_bt.files import Schema
from robostream_bt.geometry import Pose, Solid
from robostream_bt.geometry.colors import PALETTE, RGB
from robostream_bt.robot.cell_values import Metres
from robostream_sim.finishes import Finish
from robostream_sim.layout import CAMERA_POSE
from robostream_sim.scene.meshes import Mesh
from robostream_sim.sensor import FLAWS, Flaw

_ACTIONS = ("move", "add", "remove", "topple", "undo", "drop", "miss", "block_camera")


class Disturbance(Schema):
    """One thing that happens to a run, during or after one of its steps.

    Attributes:
        after_step, during_step: the step, counted from 1. During a step, it happens once the object has been
            carried 4 cm.
        delay: makes it happen so many seconds into ``during_step``, or at that step's end at the latest.
        move: moves the named object to a free spot that the seed chooses.
        add: brings the named object into the scene, on top of whatever is at its place. Until then it is
            absent.
        remove: takes the named object away. A later ``add`` brings it back.
        to: the x and y for ``move`` or ``add``.
        lift: leaves behind what is on, in or under the object.
        topple: pushes the named object, with what stands on it, off its support.
        undo: puts the step's object back where it was.
        drop: makes the fingers lose their grip.
        miss: takes the object away as the fingers close.
        block_camera: blocks the camera's view for so many frames.
    """

    after_step: Annotated[int, Field(ge=1)] | None = None
    during_step: Annotated[int, Field(ge=1)] | None = None
    delay: Annotated[float, Field(ge=0, le=3600)] | None = None
    move: str | None = None
    add: str | None = None
    remove: str | None = None
    to: tuple[Metres, Metres] | None = None
    lift: bool = False
    topple: str | None = None
    undo: bool = False
    drop: bool = False
    miss: bool = False
    block_camera: Annotated[int, Field(ge=0, le=1000)] = 0

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.after_step is None) == (self.during_step is None):
            raise ValueError("give either after_step or during_step")
        if sum(bool(getattr(self, action)) for action in _ACTIONS) != 1:
            raise ValueError(f"give exactly one of {', '.join(_ACTIONS[:-1])} and {_ACTIONS[-1]}")
        if self.to and not (self.move or self.add):
            raise ValueError("to goes with move or add")
        if self.lift and not (self.move or self.remove):
            raise ValueError("lift goes with move or remove")
        if self.delay is not None and (self.after_step or self.miss or self.drop):
            raise ValueError("delay goes with during_step, and not with drop or miss")
        if (self.drop or self.miss) and self.after_step:
            raise ValueError("drop and miss happen during_step")
        if self.undo and self.during_step:
            raise ValueError("undo happens after_step")
        return self

    @property
    def subject(self) -> str | None:
        """The object that it names, if any."""
        return self.move or self.add or self.remove or self.topple

    @property
    def moment(self) -> tuple[int, float]:
        """Sorts disturbances by when they are due."""
        return (self.after_step, math.inf) if self.after_step else (self.during_step or 0, self.delay or 0.0)


@dataclass(frozen=True)
class Mount:
    """How an object is fixed to the table: rigidly, on a slide, or on a hinge.

    Attributes:
        housing: the name of the object that it slides in; None if it is rigid.
        axis: the way in which it is opened or pressed, in its own frame.
        travel: from one end stop to the other (m, or rad).
        start: how far along that it is at first.
        sprung: whether it goes back by itself.
        pivot: a point on the axis, in its own frame, if it turns about that and does not slide.
    """

    housing: str | None = None
    axis: tuple[float, float, float] = (1.0, 0.0, 0.0)
    travel: float = 0.0
    start: float = 0.0
    sprung: bool = False
    pivot: tuple[float, float, float] | None = None


@dataclass(frozen=True)
class SceneObject:
    name: str
    solid: Solid
    rgb: RGB
    mount: Mount | None = None
    finish: Finish | None = None
    mesh: Mesh | None = None
    mass: float | None = None  # kg; without it, the object is of wood

    def slid(self, now: Solid) -> float:
        """How far along its slide (m) or round its hinge (rad) it is, if it is now as given."""
        mount = self.mount or Mount()
        if mount.pivot is not None:
            turn = Rotation.from_matrix(self.solid.pose.rotation.T @ now.pose.rotation).as_rotvec()
            return mount.start + float(turn @ mount.axis)
        return mount.start + float(self.solid.pose.local(now.center) @ mount.axis)


@dataclass(frozen=True)
class Scene:
    objects: tuple[SceneObject, ...]
    disturbances: tuple[Disturbance, ...] = ()
    camera: Pose = CAMERA_POSE
    flaws: tuple[Flaw, ...] = FLAWS


def absent_at_first(script: Iterable[Disturbance]) -> set[str]:
    """The objects that are not there until a disturbance adds them."""
    latest_first = sorted(script, key=lambda item: item.moment)[::-1]
    first = {item.subject: item for item in latest_first if item.add or item.remove}
    return {item.add for item in first.values() if item.add}


def shade(word: str, random: np.random.Generator) -> RGB:
    """One of the many paints that people would call by this colour word."""
    paint = np.array(PALETTE[word]) * random.uniform(0.88, 1.06) * random.uniform(0.96, 1.04, 3)
    red, green, blue = (int(value) for value in np.clip(paint, 0, 255))
    return red, green, blue
