"""Solids and poses as the fields of Foxglove's SceneEntity and FrameTransform."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from robostream_bt.geometry import Kind, Pose, Solid
from robostream_bt.inspector.export.playback import Body
from robostream_bt.inspector.export.sketch import triangles
from robostream_bt.robot import Robot
from robostream_bt.robot.links import Link

#: The robot's base frame. URDFs often call a link of their own "base" or "world".
BASE = "robot_base"
_ARM = {"r": 0.85, "g": 0.86, "b": 0.88, "a": 1.0}
_LABEL = {"billboard": True, "scale_invariant": True, "font_size": 12, "color": dict.fromkeys("rgba", 1.0)}
_LABEL_HEIGHT = 0.02  # m above its object
_GLASSY = 0.55  # the opacity of a cup, whose contents should show, and of what is only remembered

Fields = dict[str, Any]


def transform(frame: str, pose: Pose, stamp: Fields) -> Fields:
    position, orientation = _pose(pose).values()
    frames = {"parent_frame_id": BASE, "child_frame_id": frame}
    return {"timestamp": stamp, "translation": position, "rotation": orientation} | frames


def of_link(link: Link, stamp: Fields) -> Fields:
    return _entity(link.name, link.name, link.solids, _ARM, stamp)


def of_body(body: Body, robot: Robot | None, stamp: Fields) -> Fields:
    """A held object is tied to the tool's frame, and so moves with it."""
    solid = body.solid
    opacity = _GLASSY if body.hidden or solid.shape.kind is Kind.CUP else 1.0
    color = dict(zip("rgba", (*(channel / 255 for channel in body.rgb), opacity), strict=True))
    frame = robot.tool if body.held and robot else BASE
    above = Pose(solid.center).shifted((0, 0, 0 if body.held else solid.height / 2 + _LABEL_HEIGHT))
    label = _LABEL | {"pose": _pose(above), "text": body.name + " (hidden)" * body.hidden}
    return _entity(body.id, frame, solid.parts, color, stamp) | {"texts": [label]}


def _entity(id: str, frame: str, solids: Iterable[Solid], color: Fields, stamp: Fields) -> Fields:
    entity: Fields = {"timestamp": stamp, "id": id, "frame_id": frame, "frame_locked": True}
    for solid in solids:
        shape, placed = solid.shape, {"pose": _pose(solid.pose), "color": color}
        if shape.kind is Kind.PRISM:
            corners = shape.vertices[triangles(shape)[0].ravel()]
            field, fields = "triangles", {"points": [_vector(corner) for corner in corners]}
        else:
            ends: Fields = {"bottom_scale": 1.0, "top_scale": 1.0} if shape.round else {}
            field, fields = "cylinders" if shape.round else "cubes", {"size": _vector(shape.size), **ends}
        entity.setdefault(field, []).append(placed | fields)
    return entity


def _pose(pose: Pose) -> Fields:
    return {"position": _vector(pose.position), "orientation": _vector(pose.quaternion)}


def _vector(values: Iterable[float]) -> Any:
    return dict(zip("xyzw", map(float, values), strict=False))
