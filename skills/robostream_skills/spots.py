"""Chooses free spots on the table, in a tray or on a broad top."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from robostream_bt.geometry import WALL, Array, Kind, Pose, Solid
from robostream_bt.geometry.symmetry import outline, period, turn_between
from robostream_bt.goals.relations import NEAR, SIDES, on_side, side_direction
from robostream_bt.memory import TABLE, Relation, Thing, World
from robostream_bt.memory.contact import floor_of

#: Where things are set down if the cell names no workspace: (x, y) minimum and maximum.
DEFAULT_AREA = ((0.32, -0.30), (0.68, 0.30))
GAP = 0.005  # m that a spot keeps from walls, edges and other objects at the least
_ROOMY = 0.04  # m around a spot that leave room for the fingers
_PALM_ROOM = 0.09  # m around a spot that leave room for the palm
_BESIDE = 0.025  # m between two objects that are put beside each other
_TABLE_GRID, _SURFACE_GRID = 0.015, 0.004
_DISTINCT = 0.02  # m between two spots that are both offered
_OFFERED = 12


def standing(solid: Solid, center: Array, bottom: float, turn: float = 0.0) -> Solid:
    """The solid turned about the vertical, and stood with its centre over ``center`` at that height."""
    position = np.array([center[0], center[1], bottom + solid.center[2] - solid.bottom])
    return solid.moved(Pose(position, solid.pose.rotation).turned(turn))


@dataclass(frozen=True)
class Area:
    """Anywhere on the TABLE, or on or in an object, that also meets the ``wish`` if there is one."""

    surface: str = TABLE
    wish: Relation | None = None

    def spots(self, world: World, thing: Thing, crowded: bool = False) -> Iterator[Solid]:
        """The thing at each good spot, best first. With ``crowded``, as if movable objects were not there."""
        base = None if self.surface == TABLE else world[self.surface]
        height = world.table_height if base is None else floor_of(base.solid)
        others = [
            t for t in world.placed if t.id not in (thing.id, self.surface) and t.solid.top > height - GAP
        ]
        others = [t for t in others if t.fixed or not crowded]
        obstacles = [other.solid for other in others] + [
            zone.solid for zone in world.cell.keep_out if zone.min[2] < height + thing.solid.height
        ]
        options = []
        for turn in _turns(thing.solid, base):
            solid = standing(thing.solid, np.zeros(2), height, turn)
            points = _table_points(world, solid) if base is None else _surface_points(base.solid, solid)
            if self.wish is not None:
                points = points[_meets(world, self.wish, solid, points)]
            gaps = _gaps(points, solid, obstacles)
            free = (gaps > GAP).all(axis=0)
            if base is None and thing.supports == (TABLE,) and self.wish is None:
                free &= _gaps(points, solid, [thing.solid])[0] > GAP  # to be set aside is to leave
            points, gaps = points[free], gaps[:, free]
            scores = _room(gaps) + self._preference(world, thing, solid, points)
            options += [(-scores[i], turn, tuple(points[i])) for i in _best_distinct(points, scores)]
        for _, turn, point in sorted(options)[:_OFFERED]:
            yield standing(thing.solid, np.array(point), height, turn)

    def _preference(self, world: World, thing: Thing, solid: Solid, points: Array) -> Array:
        wishes = [
            r for r in world.intent if r.arguments[0] == thing.id and (r.name == "near" or r.name in SIDES)
        ]
        score = sum((10.0 * _meets(world, wish, solid, points) for wish in wishes), np.zeros(len(points)))
        if self.surface != TABLE:
            company = {
                r.arguments[0]
                for r in world.intent
                if r.name in ("on", "in") and r.arguments[1] == self.surface
            }
            company -= {thing.id, *(other.id for other in world.resting_on(self.surface))}
            # Alone, take the middle. With more to come, pack from the far end, so that all stay in view.
            if company:
                return (
                    score
                    + 100 * np.linalg.norm(points - world.camera.position[:2], axis=1)
                    + 200 * np.linalg.norm(points - world[self.surface].solid.center[:2], axis=1)
                )
            return score - 10 * np.linalg.norm(points - world[self.surface].solid.center[:2], axis=1)
        if self.wish is not None:
            anchor = world[self.wish.arguments[1]].solid
            score -= 60 * np.abs(_gaps(points, solid, [anchor])[0] - _BESIDE)
            if self.wish.name in SIDES:
                x, y = side_direction(world.camera, self.wish.name)
                score -= 40 * np.abs((points - anchor.center[:2]) @ (-y, x))
        else:
            score -= 2 * np.linalg.norm(points - thing.solid.center[:2], axis=1)
        spoken_for = _gaps(points, solid, _reserved(world, thing)).min(axis=0, initial=_ROOMY)
        return (
            score
            + 60 * np.maximum(spoken_for, 0)
            - 3.0 * (spoken_for < GAP)
            - _in_shadow(world, thing, solid, points)
        )


def _turns(solid: Solid, base: Thing | None) -> list[float]:
    if base is None or not period(solid):
        return [0.0]
    turn = turn_between(solid, base.solid)
    return [turn] if period(solid) < math.pi else [turn, turn + math.pi / 2]


def _grid(low: Array, high: Array, step: float) -> Array:
    if np.any(low > high):
        return np.empty((0, 2))
    counts = np.minimum(2 * np.ceil((high - low) / step / 2).astype(int) + 1, 101)
    axes = [np.linspace(*ends) for ends in zip(low, high, counts, strict=True)]
    return np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)


def _table_points(world: World, solid: Solid) -> Array:
    space = world.cell.workspace
    low, high = np.array(DEFAULT_AREA if space is None else (space.min[:2], space.max[:2]))
    points = _grid(low + solid.radius / 2, high - solid.radius / 2, _TABLE_GRID)
    lens = world.intrinsics
    seen = world.camera.local(np.column_stack([points, np.full(len(points), solid.top)]))
    border = (1.5 * solid.radius * lens.fx / seen[:, 2])[:, None]
    pixels = lens.project(seen)
    return points[((pixels > border) & (pixels < (lens.width, lens.height) - border)).all(axis=1)]


def _surface_points(base: Solid, solid: Solid) -> Array:
    """Where the solid, lined up with the base, lies wholly on its top or within its walls."""
    inset = WALL + GAP if base.shape.kind is Kind.TRAY else 0.0
    axes = Pose.at((0, 0, 0), base.yaw).rotation[:2, :2]
    room = (
        np.array(outline(base)) / 2
        - inset
        - np.abs((solid.vertices - solid.center)[:, :2] @ axes).max(axis=0)
    )
    points = _grid(-room, room, _SURFACE_GRID)
    if base.shape.round:
        points = points[np.linalg.norm(points, axis=1) + solid.radius <= base.radius - inset]
    return points @ axes.T + base.center[:2]


def _gaps(points: Array, solid: Solid, others: list[Solid]) -> Array:
    """The gap from the solid at each point to each other solid, as (others, points); at worst too low."""
    gaps = np.empty((len(others), len(points)))
    corners = (solid.vertices - solid.center)[:, :2]
    for row, other in zip(gaps, others, strict=True):
        offsets = points - other.center[:2]
        if not period(other):
            row[:] = np.hypot(*offsets.T) - other.radius - solid.radius
            continue
        axes = Pose.at((0, 0, 0), other.yaw).rotation[:2, :2]
        apart = np.abs(offsets @ axes) - np.array(outline(other)) / 2 - np.abs(corners @ axes).max(axis=0)
        row[:] = np.hypot(*np.maximum(apart, 0).T)
    return gaps


def _room(gaps: Array) -> Array:
    """Room for the fingers matters most. Room for the palm lets it work beside a tower."""
    least = gaps.min(axis=0, initial=_PALM_ROOM)
    return 50 * np.minimum(least, _ROOMY) + 15 * least


def _meets(world: World, wish: Relation, solid: Solid, points: Array) -> Array:
    anchor = world[wish.arguments[1]].solid
    if wish.name == "near":
        return _gaps(points, solid, [anchor])[0] < NEAR - 3 * GAP
    centers = np.column_stack([points, np.full(len(points), solid.center[2])])
    nudges = [(x * 2 * GAP, y * 2 * GAP, 0) for x in (-1, 1) for y in (-1, 1)]
    return np.all(
        [on_side(world.camera, wish.name, centers + nudge, anchor.center) for nudge in nudges], axis=0
    )


def _reserved(world: World, thing: Thing) -> list[Solid]:
    """Places that are, or may be, wanted for something else."""
    remembered = [
        was.solid
        for snapshot in world.snapshots.values()
        for was in snapshot.values()
        if was.id != thing.id and was.solid.bottom < world.table_height + 0.01
    ]
    return remembered + [
        standing(thing.solid, np.array(place.at), world.table_height) for place in world.cell.places
    ]


def _in_shadow(world: World, thing: Thing, solid: Solid, points: Array) -> Array:
    """A penalty where the camera could not see the solid, and a smaller one where it would hide something."""
    eye = world.camera.position
    others = [t.solid for t in world.placed if t.id != thing.id and t.solid.shape.kind is not Kind.MARKER]
    if not others:
        return np.zeros(len(points))
    centers = np.array([other.center[:2] for other in others]) - eye[:2]
    radii, tops = np.array([(other.radius, other.top) for other in others]).T[:, :, None]
    distance = np.linalg.norm(centers, axis=1)[:, None]
    x, y = (centers / distance).T
    along = np.column_stack([x, y]) @ (points - eye[:2]).T - distance
    in_line = np.abs(np.column_stack([-y, x]) @ (points - eye[:2]).T) < radii + solid.radius
    reach = radii + solid.radius
    hidden = (along > 0) & (
        along < reach + distance * (tops - solid.bottom) / np.maximum(eye[2] - tops, 0.01)
    )
    hiding = (along < 0) & (-along < reach + distance * solid.height / (eye[2] - solid.bottom))
    return 2.5 * (in_line & hidden).any(axis=0) + 1.0 * (in_line & hiding).any(axis=0)


def _best_distinct(points: Array, scores: Array) -> Iterator[int]:
    left = scores.copy()
    spacing = min(_DISTINCT, float(np.ptp(points, axis=0).max()) / 4) if len(points) else 0.0
    for _ in range(min(_OFFERED, len(points))):
        best = int(np.argmax(left))
        if left[best] == -np.inf:
            return
        yield best
        left[np.hypot(*(points - points[best]).T) <= spacing] = -np.inf
