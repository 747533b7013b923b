"""Puts a random scene's objects on the table, lets them come to rest, and places the camera."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from robostream_bt.geometry import WALL, Array, Kind, Pose, Solid
from robostream_sim.benchmark.random_suite.props import Prop, pick
from robostream_sim.layout import CAMERA_EYE, CAMERA_TARGET, WORK_AREA, in_picture
from robostream_sim.scene import SceneObject, height_on, is_paint, resting

AREA = shapely.box(*WORK_AREA[0], *WORK_AREA[1])
CAMERA_SPREAD = math.radians(45)

_TIPPED = 0.2  # the share that is laid on a side or turned over
_TIPS = ((90.0, 0.0), (-90.0, 0.0), (0.0, 90.0), (180.0, 0.0))  # degrees of pitch and roll
#: How an object comes to its place, and how often.
_MANNERS = {"free": 0.6, "touching": 0.12, "behind": 0.08, "on": 0.12, "leaning": 0.04, "covered": 0.04}
_HAIR = 0.0002  # m between two that touch
_HAND_ROOM = 0.04  # m kept free around a button or a drawer, which nothing could be done about
_TRIES = 60


class NoRoomError(Exception):
    """The objects that were drawn do not fit on the table in the way that was drawn."""


def draw_camera(random: Generator) -> Pose:
    """The default one, swung about what it looks at by up to ``CAMERA_SPREAD`` in any direction."""
    arm = np.subtract(CAMERA_EYE, CAMERA_TARGET)
    while True:
        axis = np.cross(arm, random.normal(size=3))
        swing = Rotation.from_rotvec(axis / np.linalg.norm(axis) * random.uniform(0, CAMERA_SPREAD))
        if (eye := CAMERA_TARGET + swing.apply(arm))[2] > CAMERA_TARGET[2]:
            return Pose.looking(eye, CAMERA_TARGET)


class Arrangement:
    """Objects at the poses from which they are let go.

    Attributes:
        solids: by name; for a mechanism, the room that it takes up.
    """

    def __init__(self, random: Generator, camera: Pose) -> None:
        self._random, self._camera = random, camera
        self._props: dict[str, Prop] = {}
        self.solids: dict[str, Solid] = {}

    def place(self, name: str, prop: Prop, on: str | None = None, tipped: bool | None = None) -> None:
        """Anywhere and in any pose, but for what is given. Raises NoRoomError."""
        flat = prop.mechanism is not None or prop.noun in ("marker", "tray", "pot")
        if tipped is None:
            tipped = not flat and self._random.random() < _TIPPED
        manner = str(self._random.choice(list(_MANNERS), p=list(_MANNERS.values())))
        for attempt in range(_TRIES):
            solid = self._turned(prop, tipped)
            bases = [name for name, other in self._props.items() if other.mechanism is None]
            if on is not None:
                found = self._onto(solid, self.solids[on], centred=prop.noun == "lid")
            elif manner == "free" or flat or not bases or attempt > _TRIES / 2:
                found = self._on_table(solid, self._random.uniform(*WORK_AREA))
            else:
                found = self._against(manner, solid, self.solids[pick(self._random, bases)])
            if found is not None and self._has_room(found, prop):
                self._props[name], self.solids[name] = prop, found
                return
        raise NoRoomError

    def objects(self) -> tuple[SceneObject, ...]:
        items: list[SceneObject] = []
        for name, prop in self._props.items():
            solid, mechanism = self.solids[name], prop.mechanism
            items += (
                mechanism.objects(name, solid, prop.rgb)
                if mechanism
                else [SceneObject(name, solid, prop.rgb)]
            )
        return tuple(items)

    def _turned(self, prop: Prop, tipped: bool) -> Solid:
        pitch, roll = pick(self._random, _TIPS) if tipped else (0.0, 0.0)
        if tipped and prop.shape.kind is Kind.PRISM and not roll:  # onto a slope
            pitch = 180 - math.degrees(math.atan2(prop.shape.size[2], prop.shape.size[0] / 2))
        turns = self._random.uniform(0, math.tau), math.radians(pitch), math.radians(roll)
        return resting(Solid(prop.shape, Pose.at((0, 0, 0), *turns)), 0.0)

    def _against(self, manner: str, solid: Solid, other: Solid) -> Solid | None:
        if manner == "on":
            return self._onto(solid, other)
        if manner == "covered":
            return self._under(solid, other)
        heading = self._random.uniform(0, math.tau)
        way = np.array([math.cos(heading), math.sin(heading)])
        if manner == "leaning":
            return self._dropped(_over(solid, other.center[:2] + way * other.radius))
        if manner == "touching":
            return self._on_table(solid, _beside(solid, other, way, _HAIR))
        away = (other.center - self._camera.position)[:2]
        spot = _beside(solid, other, away / np.linalg.norm(away), self._random.uniform(0.002, 0.02))
        return self._on_table(solid, spot) if other.top > solid.top else None

    def _on_table(self, solid: Solid, spot: Array) -> Solid | None:
        solid = _over(solid, spot)
        return None if self._beneath(solid) else solid

    def _onto(self, solid: Solid, base: Solid, centred: bool = False) -> Solid | None:
        spread = 0.0 if centred else max(min(base.shape.size[:2]) / 2 - solid.radius - WALL, 0.002)
        return self._dropped(_over(solid, base.center[:2] + self._random.uniform(-spread, spread, 2)))

    def _under(self, solid: Solid, cup: Solid) -> Solid | None:
        solid = _over(solid, cup.center[:2])
        down = cup.shape.kind is Kind.CUP and cup.pose.rotation[2, 2] > 0.99 and cup.bottom < WALL
        fits = (
            down
            and solid.top < cup.top - WALL
            and cup.footprint.buffer(-1.5 * WALL).contains(solid.footprint)
        )
        return solid if fits and self._beneath(solid) == [cup] else None

    def _dropped(self, solid: Solid) -> Solid:
        return resting(solid, max((height_on(other, solid) for other in self._beneath(solid)), default=0.0))

    def _beneath(self, solid: Solid) -> list[Solid]:
        return [other for other in self.solids.values() if other.footprint.intersects(solid.footprint)]

    def _has_room(self, solid: Solid, prop: Prop) -> bool:
        around = (
            other for name, other in self.solids.items() if prop.mechanism or self._props[name].mechanism
        )
        apart = all(other.footprint.distance(solid.footprint) > _HAND_ROOM for other in around)
        return apart and is_in_scene(solid, self._camera)


def is_in_scene(solid: Solid, camera: Pose) -> bool:
    """Whether it is in the work area and in the picture, though something may hide it."""
    return bool(AREA.contains(solid.footprint) and in_picture(solid.vertices, camera).all())


def settled(objects: tuple[SceneObject, ...], rested: Mapping[str, Solid]) -> tuple[SceneObject, ...]:
    """The objects at the poses in which they came to rest."""
    return tuple(
        item if item.mount or is_paint(item.solid) else replace(item, solid=rested[item.name])
        for item in objects
    )


def _over(solid: Solid, spot: Array) -> Solid:
    return solid.moved(solid.pose.shifted((*(spot - solid.center[:2]), 0.0)))


def _beside(solid: Solid, other: Solid, way: Array, gap: float) -> Array:
    """The spot, that way from the other, at which their outlines are ``gap`` apart."""
    spot = other.center[:2] + way * (solid.radius + other.radius + gap)
    for _ in range(20):
        spot = spot - way * (_over(solid, spot).footprint.distance(other.footprint) - gap)
    return spot
