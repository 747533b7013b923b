"""The ways in which straight pushes can take an object from one pose to another, whatever stands around."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import Array, Solid
from robostream_bt.geometry.pose import wrap
from robostream_bt.geometry.symmetry import period, turn_between

_OBLIQUE = math.radians(12)  # off square to a side, within which even slippery fingers do not slide along it
_NEGLIGIBLE = 0.003  # m that are not worth a stroke
_NEGLIGIBLE_TURN = math.radians(4)
_TURN_RATE = math.radians(120)  # for each metre: an object follows fingers that turn no faster
_DETOURS = (0.07, 0.14, 0.21)  # m of a first leg that leads round something


@dataclass(frozen=True, eq=False)
class Leg:
    """One push. ``facing`` is the heading in which the fingers bear on the object as it starts."""

    start: Solid
    end: Solid
    facing: float

    @property
    def shift(self) -> Array:
        return self.end.center - self.start.center

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.shift))


Route = tuple[Leg, ...]


def level(heading: float) -> Array:
    return np.array([math.cos(heading), math.sin(heading), 0.0])


def routes(start: Solid, end: Solid) -> Iterator[Route]:
    """The direct ways, and then those that go round, shortest first. One that must turn does so first."""
    turn, lengths = turn_between(start, end), _DETOURS
    if abs(turn) <= _NEGLIGIBLE_TURN:
        turn = 0.0
        yield from direct_routes(start, end.center)
    else:
        least = abs(turn) / _TURN_RATE
        lengths = (least, least + _DETOURS[0], least + _DETOURS[1])
    firsts = [
        Leg(start, start.moved(start.pose.shifted(length * level(side + turn / 2)).turned(turn)), side)
        for side in _sides(start, _heading(end.center - start.center))
        for length in lengths
    ]
    longer = [(first, *rest) for first in firsts for rest in direct_routes(first.end, end.center)]
    yield from sorted(longer, key=lambda route: sum(leg.length + _DETOURS[0] for leg in route))


def direct_routes(start: Solid, goal: Array) -> list[Route]:
    """A round object goes straight there. Any other is pushed square to its sides, lest it spin."""
    shift = np.append((goal - start.center)[:2], 0.0)
    if np.linalg.norm(shift) < _NEGLIGIBLE:
        return [()]
    heading = _heading(shift)
    main, second, *_ = sorted(_sides(start, heading), key=lambda side: abs(wrap(side - heading)))
    if abs(wrap(main - heading)) <= _OBLIQUE:
        return [(_leg(start, shift, main),)]
    if shift @ level(second) < _NEGLIGIBLE:
        return [(_leg(start, (shift @ level(main)) * level(main), main),)]
    found: list[Route] = []
    for one, other in ((main, second), (second, main)):
        first = _leg(start, (shift @ level(one)) * level(one), one)
        found.append((first, _leg(first.end, shift - first.shift, other)))
    return found


def _sides(solid: Solid, towards: float) -> list[float]:
    """The headings in which it can be pushed: square to its sides, or if it has none, all around."""
    if period(solid):
        return [solid.yaw + quarter * math.pi / 2 for quarter in range(4)]
    return [towards + twelfth * math.pi / 6 for twelfth in range(12)]


def _leg(start: Solid, shift: Array, facing: float) -> Leg:
    return Leg(start, start.moved(start.pose.shifted(shift)), facing)


def _heading(shift: Array) -> float:
    return math.atan2(shift[1], shift[0])
