"""A cell's named places: single or in a grid, fixed or on a carrier, open or in a pocket or round a peg."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations, product
from typing import Annotated, Self

import numpy as np
import shapely
from pydantic import AfterValidator, Field, model_validator

from robostream_bt.files import Schema
from robostream_bt.geometry import Array, Kind, Pose, Shape, Solid
from robostream_bt.geometry.seats import Seat, with_seats
from robostream_bt.robot.cell_values import Length, Metres, Name, Sides

MAX_IN_GRID = 200
_SHALLOWEST = 0.008  # m: less cannot be told from a part that sits on the rim
_THINNEST = 0.001  # m of wall or floor


def _point(numbers: tuple[float, ...]) -> tuple[float, ...]:
    if len(numbers) not in (2, 3):
        raise ValueError("a number is missing" if len(numbers) < 2 else "give [x, y] or [x, y, height]")
    return numbers


_Count = Annotated[int, Field(ge=1, le=MAX_IN_GRID)]


class Place(Schema):
    """A named spot, with a heading in degrees if that matters.

    Attributes:
        name: what goals and trees call it.
        at: the x and y of its centre. A third number is the height of its surface, if that is not the table.
        size: its extent along x and y. An object is on it anywhere that it lies wholly inside. Without a
            size, the object's centre must be within 6.5 mm of ``at``.
        yaw: the heading that an object's longer side must have. It also turns a grid.
        grid, pitch: makes it so many places along x and y, so far apart, with ``at`` in their middle. They
            are numbered along y first. A grid has up to 200 places, and a cell 2,000.
        carrier: the catalogue's object that it moves with. ``at`` and ``yaw`` then count from the middle of
            that object's underside, along the sides in its ``size``.
        pocket: the diameter or the two sides of a pocket, at least 8 mm deep. The third number of ``at`` is
            the height of its floor.
        peg: the diameter and height of a peg on the carrier's top.
    """

    name: Name
    at: Annotated[tuple[Metres, ...], AfterValidator(_point)]
    size: tuple[Length, Length] | None = None
    yaw: float | None = None
    grid: tuple[_Count, _Count] | None = None
    pitch: tuple[Metres, Metres] | None = None
    carrier: Name | None = None
    pocket: Sides | None = None
    peg: tuple[Length, Length] | None = None

    def height(self, table_height: float) -> float:
        return (*self.at, table_height)[2]

    def holds(self, points: Array, slack: float = 0.0) -> bool:
        """Whether all of the points are over it, or within ``slack`` of that."""
        return bool(np.all(np.abs(points[:, :2] - self.at[:2]) <= np.array(self.size or (0, 0)) / 2 + slack))

    def area(self, margin: float, offset: Array) -> shapely.Polygon:
        """From above and shifted by ``offset``: its extent, or else a square of that margin around it."""
        middle, half = np.add(self.at[:2], offset[:2]), np.array(self.size or (2 * margin,) * 2) / 2
        return shapely.box(*(middle - half), *(middle + half))

    @property
    def is_seat(self) -> bool:
        return bool(self.pocket or self.peg)

    @property
    def members(self) -> list[Place]:
        """A grid's places, "NAME 1" and so on, along y first. Any other place is its own only one."""
        if self.grid is None or self.pitch is None:
            return [self]
        frame = Pose.at((*self.at[:2], 0), math.radians(self.yaw or 0))
        steps = (np.array(list(product(*map(range, self.grid)))) - np.subtract(self.grid, 1) / 2) * self.pitch
        single = {"grid": None, "pitch": None}
        return [
            self.model_copy(update=single | {"name": f"{self.name} {n}", "at": (x, y, *self.at[2:])})
            for n, (x, y, _) in enumerate(frame.apply(np.pad(steps, ((0, 0), (0, 1)))).tolist(), 1)
        ]

    def carried(self, frame: Pose, floor: float) -> Place:
        """In the base frame, given its carrier's and the height at which things rest on that."""
        x, y, z = frame.apply(np.array([*self.at[:2], self.height(floor - frame.position[2])])).tolist()
        turn = math.degrees(math.atan2(frame.rotation[1, 0], frame.rotation[0, 0]))
        return self.model_copy(update={"at": (x, y, z), "yaw": None if self.yaw is None else self.yaw + turn})

    @model_validator(mode="after")
    def _complete(self) -> Self:
        faults = {
            "'grid' and 'pitch' go together": (self.grid is None) != (self.pitch is None),
            f"a grid has at most {MAX_IN_GRID} places": math.prod(self.grid or ()) > MAX_IN_GRID,
            "'pitch' is the distance between a grid's places, and cannot be 0": any(
                count > 1 and not step for count, step in zip(self.grid or (), self.pitch or (), strict=False)
            ),
            "'size' is for a single place that has no carrier": self.size and (self.grid or self.carrier),
            "give a 'pocket' or a 'peg', not both": self.pocket and self.peg,
            "a pocket or a peg needs the 'carrier' that it is part of": self.is_seat and not self.carrier,
            "a pocket or a peg lies as its carrier does, so leave out 'yaw'": self.is_seat and self.yaw,
            "a pocket's 'at' needs a third number, the height of its floor": self.pocket and not self.at[2:],
        }
        for fault in (text for text, found in faults.items() if found):
            raise ValueError(fault)
        return self


def seated_shape(box: Shape | None, name: str, places: Sequence[Place]) -> Shape:
    """A carrier's, with the pockets and pegs of these single places. ValueError says what does not fit."""
    if box is None or box.kind is not Kind.BOX:
        raise ValueError(f"a carrier of pockets or pegs must be a box, and '{name}' is none")
    top, body = box.size[2], Solid(box, Pose()).footprint.buffer(-_THINNEST / 2)
    seats = [_seat(place, top) for place in places]
    for place, seat in zip(places, seats, strict=True):
        if not body.contains(seat.solid.footprint):
            raise ValueError(
                f"'{place.name}' is not within '{name}'; 'at' is from the middle of its underside"
            )
    for (first, one), (second, other) in combinations(zip(places, seats, strict=True), 2):
        if one.solid.footprint.envelope.dwithin(other.solid.footprint.envelope, _THINNEST / 2):
            raise ValueError(f"'{first.name}' and '{second.name}' overlap")
    return with_seats(box.size, seats, name)


def _seat(place: Place, top: float) -> Seat:
    (x, y, *_), floor = place.at, place.height(top)
    if place.peg is not None and abs(floor - top) < _THINNEST and place.peg[1] >= _SHALLOWEST:
        return Seat.peg(place.peg[0], x, y, top, top + place.peg[1])
    if place.pocket is not None and _THINNEST <= floor <= top - _SHALLOWEST + 1e-9:
        return Seat.pocket(place.pocket, x, y, floor, top)
    what = "stand on top of its carrier, and be" if place.peg else "have a floor in its carrier, and be"
    raise ValueError(
        f"'{place.name}' must {what} at least {_SHALLOWEST:g} m {'high' if place.peg else 'deep'}"
    )
