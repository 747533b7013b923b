"""What may be taken for a standing prism: one that lies on a slope or an end, or a half hidden roller."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.perception.bodies.cloud import Cloud, span
from robostream_bt.perception.fitting.forms import LEVER, Form
from robostream_bt.perception.thresholds import BLOCK_SIZE, CONTACT, RAISED

_RIDGE_ANGLES = np.radians([35, 52, 70, 90, 105])  # between the two slopes, to start from
_HEADINGS = np.radians(np.arange(0, 360, 5))


def toppled_forms(cloud: Cloud) -> Iterator[Form]:
    """First guesses, if it is of a block's size."""
    top = cloud.patch.top
    crest, height = cloud.points[cloud.points[:, 2] > top - CONTACT / 2, :2], top - cloud.base
    if cloud.item.extent > 1.5 * BLOCK_SIZE or height < RAISED or not len(crest):
        return
    along = np.array([math.cos(cloud.headings[0]), math.sin(cloud.headings[0])])
    first, last = span(cloud.points[:, :2] @ along)
    edge = crest.mean(axis=0) + along * ((first + last) / 2 - crest.mean(axis=0) @ along)
    # With its lower half hidden, any tall thing whose top is sloped would pass for a prism on its slope.
    for side, angle in product((-1, 1), _RIDGE_ANGLES if cloud.patch.bottom < top - height / 2 else ()):
        heading, slope = cloud.headings[0] + side * math.pi / 2, (height + CONTACT / 4) / math.sin(angle)
        size = (2 * slope * math.sin(angle / 2), float(last - first), slope * math.cos(angle / 2))
        yield Form(_on_a_slope, np.array([*edge, cloud.base, heading * LEVER, *size]))
    yield Form(_rolled, np.array([*edge, cloud.base, cloud.headings[0] * LEVER, height, last - first]))
    if len(crest) > len(cloud.points) / 5:
        for heading in sorted(_HEADINGS, key=partial(_triangle_area, crest))[:6]:
            frame = Pose.at((0, 0, 0), heading)
            low, high = span(frame.local(cloud.points))
            x, y, _ = frame.apply((low + high) / 2)
            size = (float(high[1] - low[1]) + CONTACT, height, float(high[0] - low[0]) + CONTACT)
            yield Form(_on_an_end, np.array([x, y, cloud.base, heading * LEVER, *size]))


def _triangle_area(points: Array, heading: float) -> float:
    """Of the least triangle around the points that has two equal sides and points this way."""
    cos, sin = math.cos(heading), math.sin(heading)
    along, across = (points @ np.array([[cos, -sin], [sin, cos]])).T
    depth, aside = along.max() + CONTACT - along, np.abs(across - (across.min() + across.max()) / 2)
    return float((aside / depth).max() * depth.max() ** 2)


def _shape(size: Array) -> Shape:
    x, y, z = np.maximum(size, CONTACT)
    return Shape(Kind.PRISM, (x, y, z))


def _on_a_slope(numbers: Array) -> list[Solid]:
    """From x and y of its topmost edge, the z of its underside, the way to its ridge, and its size."""
    shape = _shape(numbers[4:])
    x, _, z = shape.size
    tilt = Pose.at((0, 0, 0), numbers[3] / LEVER, math.pi / 2 + math.atan2(x / 2, z))
    highest, lowest = tilt.apply(np.array([(-x / 2, 0, -z / 2), (0, 0, z / 2)]))
    return [Solid(shape, tilt.shifted(numbers[:3] - (*highest[:2], lowest[2])))]


def _rolled(numbers: Array) -> list[Solid]:
    """From x and y of its middle, the z of its underside, its heading, diameter and length."""
    across, length = np.maximum(numbers[4:], CONTACT)
    pose = Pose.at((*numbers[:2], numbers[2] + across / 2), numbers[3] / LEVER, math.pi / 2)
    return [Solid(Shape(Kind.CYLINDER, (across, across, length)), pose)]


def _on_an_end(numbers: Array) -> list[Solid]:
    """From x and y of its middle, the z of its underside, the way its ridge lies from there, and its size."""
    shape, turn = _shape(numbers[4:]), numbers[3] / LEVER + math.pi / 2
    return [Solid(shape, Pose.at((*numbers[:2], numbers[2] + shape.size[1] / 2), turn, roll=math.pi / 2))]
