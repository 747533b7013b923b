"""Any other body, as a few boxes and cylinders that are square to each other."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robostream_bt.geometry import Array, Kind, Pose, Solid
from robostream_bt.perception.bodies.cloud import Cloud, span, spanning
from robostream_bt.perception.fitting.forms import LEVER, Form, refined
from robostream_bt.perception.fitting.patch import Patch
from robostream_bt.perception.fitting.residuals import Residuals, combined, placed
from robostream_bt.perception.thresholds import CONTACT, DEPTH_STEP, LIKE_SIZE

_MAX_PIECES = 5
_LEAST_POINTS = 12  # of a piece
_WORTH_A_CUT = 0.07  # the share of the boxes' volume that a cut must save

#: A kind of piece, and along which of the body's axes its own x, y and z lie.
Style = tuple[Kind, tuple[int, int, int]]
_BOX: Style = (Kind.BOX, (0, 1, 2))
_ROUND: tuple[Style, ...] = (
    (Kind.CYLINDER, (0, 1, 2)),
    (Kind.TRAY, (0, 1, 2)),
    (Kind.CYLINDER, (1, 2, 0)),
    (Kind.CYLINDER, (2, 0, 1)),
)


@dataclass(frozen=True, eq=False)
class _Cell:
    """Some of the points, and the height from which the box around them rises."""

    points: Array
    base: float

    @cached_property
    def corners(self) -> Array:
        low, high = span(self.points)
        return np.array([(*low[:2], self.base), high])

    @cached_property
    def volume(self) -> float:
        return float(np.prod(np.diff(self.corners, axis=0) + CONTACT))


def built_fits(cloud: Cloud, limit: float) -> Iterator[tuple[Form, Residuals]]:
    """Fits with ever more pieces, each from cutting one box of the last where that saves most volume.

    Args:
        limit: the cost from which a first guess is not worth refining.
    """
    origin, patch, sparse = cloud.points.mean(axis=0) * (1, 1, 0), cloud.patch, cloud.patch.sparse(2)
    starts = {
        heading: list(_carvings(_Cell(Pose.at(origin, heading).local(cloud.points), cloud.base)))
        for heading in cloud.headings[:3]
    }
    heading = min(starts, key=lambda heading: sum(cell.volume for cell in starts[heading][:3][-1]))
    for cells in starts[heading][1:]:
        start = _styled(sparse, origin, heading, [_extents(cell, patch) for cell in cells])
        if start.against(patch).cost < limit:
            form, found = refined(start, patch, cloud.floor)
            # Which pieces are round is clearer once they are in place.
            fitted = [[corners] for corners in form.numbers[1:].reshape(-1, 2, 3)]
            again = _styled(patch, origin, form.numbers[0] / LEVER, fitted)
            changed = again.build != form.build
            other = refined(again, patch, cloud.floor) if changed else (form, found)
            yield min((form, found), other, key=lambda fit: fit[1].cost)
            # A bar that is first taken for a rod is refined as one, and then no box fits in its place.
            if isinstance(build := start.build, _Build) and (squared := build.without_rods) != build:
                yield refined(replace(start, build=squared), patch, cloud.floor)


def _carvings(whole: _Cell) -> Iterator[list[_Cell]]:
    cells, halves = [whole], {whole: _halves(whole)}
    yield cells
    for _ in range(_MAX_PIECES - 1):
        savings = {cell: cell.volume - sum(half.volume for half in halves[cell]) for cell in cells}
        cut = max(cells, key=savings.__getitem__)
        if len(halves[cut]) < 2 or savings[cut] < _WORTH_A_CUT * sum(cell.volume for cell in cells):
            return
        cells = [*(cell for cell in cells if cell is not cut), *halves[cut]]
        halves |= {half: _halves(half) for half in halves[cut]}
        yield cells


def _halves(cell: _Cell) -> list[_Cell]:
    """The two cells of least volume into which a plane cuts it; itself if it is too small."""
    if len(cell.points) <= 2 * _LEAST_POINTS:
        return [cell]
    offers = []
    for axis in range(3):
        columns = cell.points.T.take(np.argsort(cell.points[:, axis]), axis=1)
        points = columns.T
        volumes = []
        for run, upper in ((columns, False), (columns[:, ::-1], axis == 2)):
            low, high = np.fmin.accumulate(run, axis=1), np.fmax.accumulate(run, axis=1)
            low[2] = low[2] if upper else cell.base
            volumes.append(np.prod(high - low + CONTACT, axis=0))
        cut = _LEAST_POINTS + int((volumes[0] + volumes[1][::-1])[_LEAST_POINTS:-_LEAST_POINTS].argmin())
        base = span(points[:cut, 2])[1] if axis == 2 else cell.base
        offers.append([_Cell(points[:cut], cell.base), _Cell(points[cut:], float(base))])
    return min(offers, key=lambda halves: sum(half.volume for half in halves))


def _extents(cell: _Cell, patch: Patch) -> list[Array]:
    """The corners of the box around a cell; also off the ground, if its points are."""
    lowest = float(span(cell.points[:, 2])[0]) - CONTACT
    cells = [cell, replace(cell, base=lowest)] if lowest > cell.base + DEPTH_STEP / 2 else [cell]
    return [one.corners + patch.pixel_size / 2 * np.array([(-1, -1, 0), (1, 1, 0)]) for one in cells]


def _styled(patch: Patch, origin: Array, heading: float, extents: list[list[Array]]) -> Form:
    """For each piece, the one of its extents and the style that suit the evidence best."""
    frame = Pose.at(origin, heading)
    options = [[(style, corners) for corners in each for style in _styles(corners)] for each in extents]
    found = [[placed(_piece(frame, *option), patch) for option in each] for each in options]
    chosen = [0] * len(options)
    for index, each in enumerate(found):
        others = [found[other][choice] for other, choice in enumerate(chosen) if other != index]
        chosen[index] = int(np.argmin([combined([one, *others]).cost for one in each]))
    styles, corners = zip(*(each[choice] for each, choice in zip(options, chosen, strict=True)), strict=True)
    return Form(_Build(tuple(origin), styles), np.append(heading * LEVER, corners))


def _styles(corners: Array) -> list[Style]:
    """A box, and the round pieces that its sides allow."""
    sides = np.log(np.abs(corners[1] - corners[0]) + CONTACT)
    return [_BOX, *(s for s in _ROUND if abs(sides[s[1][0]] - sides[s[1][1]]) < math.log(LIKE_SIZE))]


@dataclass(frozen=True)
class _Build:
    """Makes the pieces from the body's heading, and two corners for each."""

    origin: tuple[float, ...]
    styles: tuple[Style, ...]

    @property
    def without_rods(self) -> _Build:
        """With a box for each piece that lies on its round side."""
        return replace(self, styles=tuple(style if style[1][2] == 2 else _BOX for style in self.styles))

    def __call__(self, numbers: Array) -> list[Solid]:
        frame = Pose.at(self.origin, numbers[0] / LEVER)
        return [_piece(frame, *each) for each in zip(self.styles, numbers[1:].reshape(-1, 2, 3), strict=True)]


def _piece(frame: Pose, style: Style, corners: Array) -> Solid:
    kind, order = style
    return spanning(kind, Pose(frame.position, frame.rotation[:, order]), *corners[:, order])
