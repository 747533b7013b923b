"""A shallow round bowl at one end of a flat handle, as a spoon lies."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Pose, Solid
from robostream_bt.perception.bodies.cloud import Cloud, span, spanning
from robostream_bt.perception.fitting.forms import LEVER, Form
from robostream_bt.perception.thresholds import SLENDER

_END = 0.3  # the share of its length in which the bowl is sought
_WIDER = 1.5  # times as wide as the handle that a bowl is at the least


def spooned_forms(cloud: Cloud) -> Iterator[Form]:
    """First guesses, if it is low and clearly wider at one end."""
    top = cloud.patch.top
    for along in cloud.headings[:2] if top - cloud.base < SLENDER else ():
        for heading in (along, along + math.pi):
            frame = Pose.at((0, 0, 0), heading)
            x, y, _ = frame.local(cloud.points).T
            tail, tip = map(float, span(x))
            bowl, handle = y[x > tip - _END * (tip - tail)], y[x < (tail + tip) / 2]
            across, width = (float(np.ptp(span(part))) + cloud.patch.pixel_size for part in (bowl, handle))
            if _WIDER * width < across < (tip - tail) / 2:
                center = frame.apply(np.array([tip - across / 2, np.mean(span(bowl)), cloud.base]))
                sizes = across, top - cloud.base, tip - tail - across / 2, width, 0.75 * (top - cloud.base)
                yield Form(_build, np.array([*center, heading * LEVER, *sizes]))


def _build(numbers: Array) -> list[Solid]:
    """From the middle of the bowl's underside, the heading, the bowl's size, and the handle's."""
    across, height, reach, width, thickness = numbers[4:]
    frame, radius = Pose.at(numbers[:3], numbers[3] / LEVER), across / 2
    return [
        spanning(Kind.TRAY, frame, (-radius, -radius, 0), (radius, radius, height)),
        spanning(Kind.BOX, frame, (-reach, -width / 2, 0), (WALL - radius, width / 2, thickness)),
    ]
