"""The CSTG as RViz markers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from geometry_msgs.msg import Vector3
from scipy.spatial import ConvexHull
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from robostream_bt.geometry import Array, Solid
from robostream_bt.ros.messages import point

_GHOST = 0.45  # the opacity of what is only remembered, and of a cup over something
_TEXT, _ARROW = 0.014, 0.002  # m
_WHITE, _YELLOW = (255, 255, 255), (255, 210, 0)

Thing = Mapping[str, Any]


def scene_markers(things: Sequence[Thing], header: Any) -> Any:
    """A ``scene`` record's objects, their names, and an arrow from each to what bears or covers it."""
    solids = {thing["id"]: Solid.from_json(dict(thing)) for thing in things}
    covers = {thing["cover"] for thing in things}
    markers = [Marker(header=header, action=Marker.DELETEALL)]

    def add(
        group: str, kind: int, rgb: Sequence[int], opacity: float, scale: Sequence[float], **fields: Any
    ) -> Any:
        red, green, blue = (level / 255 for level in rgb)
        color, size = (
            ColorRGBA(r=red, g=green, b=blue, a=opacity),
            Vector3(x=scale[0], y=scale[1], z=scale[2]),
        )
        markers.append(
            Marker(header=header, ns=group, id=len(markers), type=kind, color=color, scale=size, **fields)
        )
        return markers[-1]

    for thing in things:
        solid, seen = solids[thing["id"]], thing["presence"] == "seen"
        opacity = 1.0 if seen and thing["id"] not in covers else _GHOST
        corners = [point(corner) for triangle in _triangles(solid) for corner in triangle]
        add("objects", Marker.TRIANGLE_LIST, thing["rgb"], opacity, (1.0, 1.0, 1.0), points=corners)
        text = thing["name"] if seen else f"{thing['name']} ({thing['presence']})"
        label = add("names", Marker.TEXT_VIEW_FACING, _WHITE, 1.0, (0.0, 0.0, _TEXT), text=text)
        label.pose.position = point([*solid.center[:2], solid.top + _TEXT if seen else solid.center[2]])
        for other in filter(solids.__contains__, (*thing["supports"], thing["cover"])):
            ends = [point(solid.center), point(solids[other].center)]
            add("relations", Marker.ARROW, _YELLOW, 1.0, (_ARROW, 3 * _ARROW, 0.0), points=ends)
    return MarkerArray(markers=markers)


def _triangles(solid: Solid) -> Iterator[Array]:
    """Each anticlockwise from outside, as RViz lights them."""
    for part in solid.parts:
        hull = ConvexHull(part.vertices)
        for corners, plane in zip(part.vertices[hull.simplices], hull.equations, strict=True):
            outward = np.cross(corners[1] - corners[0], corners[2] - corners[0]) @ plane[:3] > 0
            yield corners if outward else corners[::-1]
