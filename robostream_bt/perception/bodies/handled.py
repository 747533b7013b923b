"""Round vessels with a handle on the side, standing, upside down or lying."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

from robostream_bt.geometry import WALL, Array, Kind, Pose, Solid
from robostream_bt.geometry.surfaces import as_tray
from robostream_bt.perception.bodies.cloud import Cloud, axes_along, span, spanning
from robostream_bt.perception.fitting.forms import LEVER, Form
from robostream_bt.perception.images import thinned
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, RAISED

_TRIPLES = np.random.default_rng(0).random((120, 3))  # which points to draw circles through
_LEAST_POINTS = 4  # of a handle
_BAR = 0.007  # m: the thickness at which the fit of a loop starts


def handled_forms(cloud: Cloud) -> Iterator[Form]:
    """First guesses about the axis that the points are roundest about, open at either end."""
    origin, some = cloud.points.mean(axis=0), thinned(cloud.points, 200)
    frames = {heading: Pose(origin, axes_along(heading)) for heading in (None, *cloud.headings)}
    circles = {heading: _circle(frame.local(some)[:, :2]) for heading, frame in frames.items()}
    # The flat top of a mug that is upside down is on no circle, so standing is always tried.
    for heading in dict.fromkeys((None, max(circles, key=lambda heading: circles[heading][2]))):
        if numbers := _measured(cloud, frames[heading], *circles[heading][:2], standing=heading is None):
            start = np.array([(heading or 0.0) * LEVER, *numbers, _BAR])
            for kind, loop in product((Kind.TRAY, Kind.CUP), (True, False)):
                yield Form(partial(_build, origin, heading is not None, kind, loop), start)


def _measured(cloud: Cloud, frame: Pose, center: Array, radius: float, standing: bool) -> list[float] | None:
    """The numbers of a vessel along the frame's z; None if nothing sticks out of its side."""
    local = frame.local(cloud.points)
    body = local[np.linalg.norm(local[:, :2] - center, axis=1) < radius + WALL, 2]
    local = np.vstack([local, _peeping(cloud, frame, center, radius)]) if standing else local
    offsets = local[:, :2] - center
    out = np.linalg.norm(offsets, axis=1) > radius + CONTACT
    if min(int(out.sum()), len(body)) < _LEAST_POINTS:
        return None
    start, stop = map(float, span(body))
    start = cloud.base - frame.position[2] if standing else start
    angle = math.atan2(*np.median(offsets[out], axis=0)[::-1])
    handle = Pose.at((*center, 0), angle)
    near = handle.local(local[out])
    near = near[(near[:, 0] > 0) & (np.abs(near[:, 1]) < radius)]
    if len(near) < _LEAST_POINTS:
        return None
    # Readings that fly off the rim are nearer to the wall than most of a handle is.
    (_, left, low), (reach, right, high) = span(near[near[:, 0] >= np.quantile(near[:, 0], 0.4)])
    if standing and (frame @ handle).local(cloud.patch.eye)[0] < 0:
        low = min(low, start + stop - high)  # The vessel hides its lower part.
    angle += (left + right) / 2 / reach
    width = min(max(right - left, RAISED), 2 * RAISED)
    return [*center, 2 * radius, start, stop, angle * LEVER, reach, width, low, high]


def _peeping(cloud: Cloud, frame: Pose, center: Array, radius: float) -> Array:
    """Points for a handle that only just shows over the far rim, where depth drops out, from the outline."""
    eye, rays, top = frame.local(cloud.patch.eye), cloud.patch.outline, cloud.patch.top - frame.position[2]
    rim, lower = (eye + rays * (z - eye[2]) / rays[:, 2:] for z in (top, top - DEPTH_STEP))
    offsets, away = rim[:, :2] - center, center - eye[:2]
    distances = np.linalg.norm(offsets, axis=1)
    behind = offsets @ away > 0.7 * distances * np.linalg.norm(away)
    return lower[behind & (distances > radius + WALL)]


def _circle(points: Array) -> tuple[Array, float, float]:
    """Centre, radius and score of the circle through three points that has most on it and few outside."""
    first, *others = points[(_TRIPLES * len(points)).astype(int)].transpose(1, 0, 2)
    chords = np.stack(others, axis=1) - first[:, None]
    offsets = np.linalg.solve(2 * chords + 1e-9 * np.eye(2), np.sum(chords**2, axis=2, keepdims=True))
    centers, radii = first + offsets[..., 0], np.linalg.norm(offsets[..., 0], axis=1)
    beyond = cdist(centers, points) - radii[:, None]
    scores = np.maximum(1 - (beyond / WALL) ** 2, 0).sum(axis=1) - (beyond > WALL).sum(axis=1) / 2
    best = int(np.where(radii < 0.7 * np.ptp(points, axis=0).max(), scores, -np.inf).argmax())
    return centers[best], float(radii[best]), float(scores[best])


def _build(origin: Array, lying: bool, kind: Kind, loop: bool, numbers: Array) -> list[Solid]:
    """The vessel, then its handle, which lies along each piece's x."""
    heading, x, y, across, start, stop, angle, reach, width, low, high, bar = numbers
    frame = Pose(origin, axes_along(heading / LEVER if lying else None)) @ Pose.at((x, y, 0), angle / LEVER)
    radius, side = across / 2, width / 2
    vessel, root = spanning(kind, frame, (-radius, -radius, start), (radius, radius, stop)), radius - WALL / 2
    bars = [(root, low, high)]
    if loop:
        bar = min(bar, (high - low) / 2, reach - root)
        bars = [(root, low, low + bar), (root, high - bar, high), (reach - bar, low, high)]
    handle = [spanning(Kind.BOX, frame, (x, -side, bottom), (reach, side, top)) for x, bottom, top in bars]
    return [as_tray(vessel) if kind is Kind.CUP else vessel, *handle]
