"""A cell's catalogue: the objects that an operator knows by their form."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from robostream_bt.errors import InputError
from robostream_bt.files import Schema
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.joints import Joint
from robostream_bt.geometry.mesh_file import read_mesh
from robostream_bt.robot.cell_values import (
    ColorWord,
    Mass,
    Name,
    Point,
    ShapeWord,
    Size,
    lower_case,
    shape_from,
)

if TYPE_CHECKING:
    from trimesh import Trimesh

#: The least and the greatest length (m) of a mesh. Beyond them its unit is most likely mistaken.
MESH_SIZES = (0.015, 0.5)
_UPRIGHT = 0.99
_UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}


def _unit(value: Any) -> Any:
    word = re.sub(r"met(re|er)s?$", "m", str(lower_case(value))).replace("milli", "m").replace("centi", "c")
    return "in" if word in ("inch", "inches") else word


class Handle(Schema):
    """The box to grip, with its joint closed.

    Attributes:
        at: the handle's centre while the joint is closed.
        size: how far it stands out, its width between the fingers, and its height.
        yaw: the direction in which it stands out. By default this is along the joint's axis.
    """

    at: Point
    size: Size
    yaw: float | None = None


class KnownJoint(Schema):
    """How a catalogue entry moves, in the base frame.

    Attributes:
        at: the object's centre when it is closed, or at rest.
        axis: the direction in which it slides open, or the axis about which it opens anticlockwise.
        range: how far it opens, in metres, or in degrees if it turns.
        pivot: a point on the axis, which makes the joint a hinge. With ``at`` within 2 cm of an upright axis,
            it is a knob.
        handle: the box to grip. Without one, the arm cannot move the part.
        sprung: true for a part that comes back by itself, such as a button.
    """

    at: Point
    axis: tuple[float, float, float]
    range: Annotated[float, Field(gt=0, lt=360)]
    pivot: Point | None = None
    handle: Handle | None = None
    sprung: bool = False

    @property
    def geometry(self) -> Joint:
        axis = np.array(self.axis) / np.linalg.norm(self.axis)
        joint = Joint(axis, self.range, np.array(self.at), sprung=self.sprung)
        if self.pivot is not None:
            joint = replace(joint, travel=math.radians(self.range), pivot=np.array(self.pivot))
        if (grip := self.handle) is None:
            return joint
        yaw = math.atan2(axis[1], axis[0]) if grip.yaw is None else math.radians(grip.yaw)
        return replace(joint, handle=Solid(Shape(Kind.BOX, grip.size), Pose.at(grip.at, yaw)))

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if not 0 < math.hypot(*self.axis) < math.inf:
            raise ValueError("'axis' is a direction, such as [1, 0, 0]")
        if self.pivot is None and self.range > 1:
            raise ValueError(
                "a sliding joint's 'range' is in metres, at most 1; one that turns needs a 'pivot'"
            )
        if (joint := self.geometry).spins and abs(joint.axis[2]) < _UPRIGHT:
            raise ValueError("'at' must be 2 cm off the axis, unless it is a knob and the axis is upright")
        return self


class KnownObject(Schema):
    """A catalogue entry. A seen object of this form, and of this colour if one is given, takes its name.

    Attributes:
        name: what goals and trees call it.
        shape, size, round: its form, as in a scene file. A seen object matches if it is within 6 mm of this
            size.
        color: if given, only objects of this colour, or on its border, match.
        mesh: an STL, OBJ, PLY, DAE or GLB file of up to 50 MB, in place of ``shape`` and ``size``. Its +z is
            up and its +x is the front. It need not be watertight.
        units, scale: the mesh's unit (``m``, ``cm``, ``mm`` or ``in``), and a further factor. The object must
            then be 1.5 to 50 cm long.
        joint: how it slides or turns.
        mass: its mass in kilograms.
        max_grip_force: the most newtons with which a finger may press on it, or a cup may pull.
    """

    name: Name
    shape: ShapeWord | None = None
    size: Size | None = None
    color: ColorWord | None = None
    round: bool | None = None
    mesh: Annotated[str, Field(min_length=1, max_length=1000)] | None = None
    units: Annotated[Literal["m", "cm", "mm", "in"], BeforeValidator(_unit)] = "m"
    scale: Annotated[float, Field(gt=0)] = 1.0
    joint: KnownJoint | None = None
    mass: Mass | None = None
    max_grip_force: Annotated[float, Field(gt=0)] | None = None

    @property
    def geometry(self) -> Shape | None:
        """None for a mesh."""
        return shape_from(self.shape, self.size, self.round) if self.shape and self.size else None

    def read_mesh(self) -> Trimesh:
        """In metres, and centred on its bounding box. Raises InputError."""
        mesh = read_mesh(Path(self.mesh or ""))
        mesh.apply_translation(-mesh.bounds.mean(axis=0)).apply_scale(self.scale * _UNITS[self.units])
        if not MESH_SIZES[0] <= (longest := mesh.extents.max()) <= MESH_SIZES[1]:
            limits = "between {} and {} m".format(*MESH_SIZES)
            cause = f"the mesh is {longest:.3g} m long, and must be {limits}"
            raise InputError(f"{cause}; give its 'units' ({', '.join(_UNITS)}) or a 'scale'", self.mesh)
        return mesh

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.mesh is None and self.geometry is None:
            raise ValueError("give a 'shape' and a 'size', or a 'mesh'")
        if self.mesh is None and (self.units, self.scale) != ("m", 1.0):
            raise ValueError("'units' and 'scale' are for a mesh; a 'size' is in metres")
        if self.mesh is not None and (self.shape or self.size or self.round is not None):
            raise ValueError("a mesh has its own form, so leave out 'shape', 'size' and 'round'")
        return self
