"""Where an object could stand without any look having shown it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.affinity import translate

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.geometry.cavities import cavities
from robostream_bt.memory.contact import TOUCHING
from robostream_bt.memory.containers import can_open, is_open
from robostream_bt.memory.world import TABLE, World
from robostream_bt.perception.tokens import Observation
from robostream_bt.robot.area import work_area

#: The sides (m) of the cubes that are tried, from the smallest object that perception finds.
SIDES = (0.010, 0.014, 0.020, 0.028, 0.040, 0.056)
_SLIVER = 0.002  # m of an object that may show without its being found
_LEAST_AREA = _SLIVER**2
_GRAZING = 0.2  # the least slope of a ray that shows anything of a level surface
_LEVEL = 0.001  # m by which the corners of a flat top may differ


@dataclass(frozen=True)
class BlindSpot:
    """A cube of this ``side`` could stand on or in ``surface``, at ``place``, hidden by ``blocker``."""

    surface: str
    blocker: str
    side: float
    place: tuple[float, float, float]

    def text(self, world: World) -> str:
        """Such as "behind the blue box"."""
        if self.surface == self.blocker:
            return f"in {world.name(self.surface)}, behind its wall"
        return (
            f"on {world.name(self.surface)}, " * (self.surface != TABLE)
            + f"behind {world.name(self.blocker)}"
        )


@dataclass(frozen=True, eq=False)
class BlindSpots:
    """For each surface and side, the area in which a cube's centre could be. It moves with its surface."""

    areas: Mapping[tuple[str, float], shapely.Geometry]

    @classmethod
    def of(cls, world: World) -> BlindSpots:
        """Those of one look."""
        keys = ((surface, side) for surface in (TABLE, *(t.id for t in world.placed)) for side in SIDES)
        return cls({key: area for key in keys if (area := _unseen(world, *key)).area > _LEAST_AREA})

    def after(self, world: World, arm: Sequence[Solid] = ()) -> BlindSpots:
        """What is left after a further look, with the arm where it was then."""
        left = {
            key: area & _unseen(world, *key, arm) if key[0] == TABLE or world[key[0]].placed else area
            for key, area in self.areas.items()
        }
        return BlindSpots({key: area for key, area in left.items() if area.area > _LEAST_AREA})

    def after_close_look(self, world: World, seen: Observation) -> BlindSpots:
        """What is left after a look by a further camera, whose picture takes in only a part of the table."""
        there, lens = replace(world, camera=seen.camera_pose), seen.frame.intrinsics
        rays = lens.rays[[0, 0, -1, -1], [0, -1, -1, 0]] @ seen.camera_pose.rotation.T
        rays[:, 2] = np.minimum(rays[:, 2], -_GRAZING)
        left = {}
        for (surface, side), area in self.areas.items():
            if surface != TABLE and surface not in world.things:
                continue
            if (floor := _floor(world, surface)) and (drop := floor[1] - there.camera.position[2]) < 0:
                corners = there.camera.position + rays * drop / rays[:, 2:]
                pictured = shapely.Polygon(corners[:, :2] - _origin(world, surface)).buffer(-side)
                area -= pictured - _unseen(there, surface, side, seen.arm)
            left[surface, side] = area
        return BlindSpots({key: area for key, area in left.items() if area.area > _LEAST_AREA})

    def largest(self, world: World, surfaces: Collection[str] | None = None) -> list[BlindSpot]:
        """For each object that hides a part of these surfaces, the most that it could hide; largest first."""
        found: dict[str, BlindSpot] = {}
        for (surface, side), area in sorted(self.areas.items(), key=lambda item: -item[0][1]):
            if (surfaces is None or surface in surfaces) and (floor := _floor(world, surface)):
                level = floor[1] + side - _SLIVER
                there = translate(area, *_origin(world, surface))
                near = _box_around(there, _SLIVER)
                shadows = {thing.id: _shadow(world, [thing.solid], level, near) for thing in world.placed}
                for part in shapely.get_parts(there):
                    shares = {id: (part & shadow).area for id, shadow in shadows.items()}
                    if shares and shares[blocker := max(shares, key=shares.__getitem__)] > _LEAST_AREA:
                        point = part.representative_point()
                        found.setdefault(
                            blocker, BlindSpot(surface, blocker, side, (point.x, point.y, floor[1]))
                        )
        return list(found.values())


def _unseen(world: World, surface: str, side: float, arm: Sequence[Solid] = ()) -> shapely.Geometry:
    """Where the cube has room and its top is hidden, measured from the surface's own centre."""
    if (floor := _floor(world, surface)) is None:
        return shapely.Polygon()
    room, height = floor
    solids = [thing.solid for thing in world.placed]
    level, near = height + side - _SLIVER, _box_around(room, side)
    hidden = _shadow(world, [*solids, *arm], level, near).buffer(_SLIVER - side / 2) & room
    if surface != TABLE and cavities(world[surface].solid):
        hidden &= room.buffer(-side / 2)
    if hidden.is_empty:
        return hidden
    taken = [
        part.footprint
        for solid in solids
        for part in (solid.parts if cavities(solid) else [solid])
        if part.top > height + TOUCHING / 4 and part.bottom < height + side
    ]
    return translate(hidden - shapely.union_all(taken).buffer(side / 2), *-_origin(world, surface))


def _floor(world: World, surface: str) -> tuple[shapely.Geometry, float] | None:
    """The outline and the height of the place where things can stand on or in it, if it has one."""
    if surface == TABLE:
        low, high = work_area(world.cell)
        return shapely.box(*low, *high), world.table_height
    thing = world[surface]
    solid = thing.solid
    if not thing.placed or thing.cover:
        return None
    if hollows := cavities(solid):
        shut = can_open(thing) and not is_open(world, thing)
        return None if shut else (shapely.union_all([each.opening for each in hollows]), hollows[0].floor)
    top = shapely.multipoints(solid.vertices[solid.vertices[:, 2] > solid.top - _LEVEL, :2]).convex_hull
    return (top, solid.top) if top.area > _LEAST_AREA else None


def _origin(world: World, surface: str) -> Array:
    return np.zeros(2) if surface == TABLE else world[surface].solid.center[:2]


def _shadow(world: World, solids: Sequence[Solid], level: float, within: Array) -> shapely.Geometry:
    """The part of a level plane that they hide from the camera. It is exact ``within`` two corners."""
    casts = [cast for solid in solids for cast in _casts(solid, world.camera.position, level)]
    casts = [it for it in casts if np.all((it.max(axis=0) > within[0]) & (it.min(axis=0) < within[1]))]
    hulls = shapely.convex_hull([shapely.linestrings(cast) for cast in casts])
    return shapely.union_all(shapely.buffer(hulls, _SLIVER / 10, quad_segs=1))


def _casts(solid: Solid, eye: Array, level: float) -> Iterator[Array]:
    if solid.top <= level or eye[2] <= level:
        return
    for part in [solid] if solid.shape.kind is Kind.CUP else solid.parts:
        if part.top > level:
            heights = np.clip(part.vertices[:, 2:], level, eye[2] - (eye[2] - level) / 100)
            yield eye[:2] + (part.vertices[:, :2] - eye[:2]) * (eye[2] - level) / (eye[2] - heights)


def _box_around(area: shapely.Geometry, margin: float) -> Array:
    return np.reshape(area.bounds, (2, 2)) + np.array([[-margin], [margin]])
