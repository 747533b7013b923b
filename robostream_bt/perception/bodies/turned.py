"""Bodies that are round about one axis, as a row of cylinders: bottles, carrots, round lids."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.perception.bodies.cloud import Cloud, axes_along, span, spanning
from robostream_bt.perception.fitting.forms import LEVER, Form
from robostream_bt.perception.thresholds import CONTACT

_MAX_SECTIONS = 5
_SLICE = 0.002  # m along the axis; twice that where it lies, as its flank then has fewer points to a slice
_LEAST_STEP = 0.0011  # m of radius between two sections
_FILLET = 0.0055  # m: smoothing rounds a step into a section of its own, up to this long
_LEAST_POINTS = 3  # in a slice


def lying_forms(cloud: Cloud) -> Iterator[Form]:
    for heading in cloud.headings[:3]:
        yield from _lying(cloud, heading)


def standing_forms(cloud: Cloud) -> Iterator[Form]:
    points, top = cloud.points, span(cloud.points[:, 2])[1]
    axis = np.mean(span(points[points[:, 2] > top - CONTACT, :2]), axis=0)
    radii = np.linalg.norm(points[:, :2] - axis, axis=1)
    slices = list(_slices(points[:, 2], _SLICE))
    profile = np.array([np.sort(radii[members])[4 * len(members) // 5] for _, members in slices])
    if len(cuts := _cuts(profile)) > 2:
        ends = [cloud.base, *(slices[cut][0] - _SLICE / 2 for cut in cuts[1:-1]), top]
        widths = [2 * np.median(profile[start:stop]) for start, stop in pairwise(cuts)]
        # A flat section shows mostly its top, whose points fall short of its edge.
        widths[0] = max(widths[0], 2 * span(radii[points[:, 2] <= ends[1]])[1])
        yield Form(_build_standing, np.array([*axis, *ends, *widths]), partial(_pruned, 1))
        # A plate under a knob is too thin to be sliced, but most of the points are on its top.
        if (level := np.median(points[:, 2])) < min(cloud.base + widths[0] / 4, slices[-1][0] - CONTACT):
            ends = [min(cloud.base, level - CONTACT), level, top]
            knob = 2 * np.median(profile[[start > level + CONTACT for start, _ in slices]])
            yield Form(_build_standing, np.array([*axis, *ends, 2 * span(radii)[1], knob]))


def _build_standing(numbers: Array) -> list[Solid]:
    """From its axis's x and y, the heights of the sections' ends, and their diameters."""
    count = (len(numbers) - 3) // 2
    frame, ends, radii = Pose.at((*numbers[:2], 0)), numbers[2:-count], numbers[-count:] / 2
    return [
        spanning(Kind.CYLINDER, frame, (-r, -r, start), (r, r, stop))
        for r, (start, stop) in zip(radii, pairwise(ends), strict=True)
    ]


def _lying(cloud: Cloud, heading: float) -> Iterator[Form]:
    frame = Pose(cloud.points.mean(axis=0), axes_along(heading))
    local, eye = frame.local(cloud.points), frame.local(cloud.patch.eye)[:2]
    # Across the line of sight the camera sees a section's whole width, and along it the near side.
    sight = np.array([(eye[1], -eye[0]), eye]) / np.linalg.norm(eye)
    seen, slices = local[:, :2] @ sight.T, list(_slices(local[:, 2], 2 * _SLICE))
    spans = np.array([span(seen[members]) for _, members in slices]).reshape(-1, 2, 2)
    radii = (spans[:, 1, 0] - spans[:, 0, 0]) / 2 + cloud.patch.pixel_size / 2
    centers = np.column_stack([spans[..., 0].mean(axis=1), spans[:, 1, 1] - radii]) @ sight
    if len(cuts := _cuts(radii)) > 2:
        first, last = span(local[:, 2])
        ends = [first - _SLICE / 2, *(slices[cut][0] for cut in cuts[1:-1]), last + _SLICE / 2]
        sections = np.column_stack([2 * radii, centers[:, 1]])
        sections = np.array([np.median(sections[start:stop], axis=0) for start, stop in pairwise(cuts)])
        numbers = [heading * LEVER, np.median(centers[:, 0]), *ends, *sections.ravel()]
        yield Form(partial(_build_lying, frame.position), np.array(numbers), partial(_pruned, 2))


def _build_lying(origin: Array, numbers: Array) -> list[Solid]:
    """From its heading, its offset sideways, the sections' ends, and each one's diameter and height.

    A tapering body lies with its tip down, so its sections are not all at one height.
    """
    count, side = (len(numbers) - 3) // 3, numbers[1]
    frame, ends = Pose(origin, axes_along(numbers[0] / LEVER)), numbers[2 : 3 + count]
    return [
        spanning(Kind.CYLINDER, frame, (side - d / 2, up - d / 2, start), (side + d / 2, up + d / 2, stop))
        for (d, up), (start, stop) in zip(numbers[3 + count :].reshape(-1, 2), pairwise(ends), strict=True)
    ]


def _pruned(columns: int, numbers: Array) -> Array:
    """Without fillets, and with sections of one width joined. Each has so many numbers besides its ends."""
    count = (len(numbers) - 3) // (1 + columns)
    ends, sections = list(numbers[2 : 3 + count]), list(numbers[3 + count :].reshape(count, columns))
    index = 0
    while index < len(sections) > 2:
        own = sections[index][0]
        neighbours = [other for other in (index - 1, index + 1) if 0 <= other < len(sections)]
        like = min(neighbours, key=lambda other: abs(sections[other][0] - own))
        flange = all(own > sections[other][0] + 2 * _LEAST_STEP for other in neighbours)
        short = ends[index + 1] - ends[index] < _FILLET
        if (
            (short and not flange)
            or own < CONTACT
            or abs(sections[like][0] - own) < max(_LEAST_STEP, own / 25)
        ):
            del sections[index], ends[max(index, like)]
            index = 0
        else:
            index += 1
    return np.array([*numbers[:2], *ends, *np.ravel(sections)])


def _slices(along: Array, thickness: float) -> Iterator[tuple[float, Array]]:
    """Where each slice that has points begins, and the indices of those points."""
    numbers = np.floor(along / thickness).astype(int)
    for number, count in zip(*np.unique(numbers, return_counts=True), strict=True):
        if count >= _LEAST_POINTS:
            yield number * thickness, np.flatnonzero(numbers == number)


def _cuts(radii: Array) -> list[int]:
    """The indices at which sections of even radius begin, and the end of the last."""
    cuts = [0, len(radii)]
    while len(cuts) <= _MAX_SECTIONS:
        steps = [
            (abs(step) * min(cut - start, stop - cut, 4) ** 0.5, cut)
            for start, stop in pairwise(cuts)
            for cut, step in _best_cut(radii, start, stop)
        ]
        if not steps:
            break
        cuts = sorted([*cuts, max(steps)[1]])
    return cuts


def _best_cut(radii: Array, start: int, stop: int) -> Iterator[tuple[int, float]]:
    """The cut that leaves the least variance, with two slices or more on each side, if it is at a step."""
    before = np.arange(2, stop - start - 1)
    if len(before):
        sums, after = np.cumsum(radii[start:stop]), stop - start - before
        steps = sums[before - 1] / before - (sums[-1] - sums[before - 1]) / after
        cut = start + int(before[np.argmax(steps**2 * before * after)])
        if abs(step := float(np.median(radii[start:cut]) - np.median(radii[cut:stop]))) > _LEAST_STEP:
            yield cut, step
