"""Scene files: the objects on the table, and the disturbances that a run will meet."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import shapely
from pydantic import BeforeValidator, Field, model_validator

from robostream_bt.errors import InputError, choices
from robostream_bt.files import Document, Schema, read_document
from robostream_bt.geometry import WALL, Kind, Pose, Solid
from robostream_bt.geometry.colors import PALETTE, RGB, color_word
from robostream_bt.robot.cell import Metres, ShapeWord, Size, shape_from
from robostream_sim.layout import CAMERA_POSE, INTRINSICS, TABLE, WORK_AREA

MAX_OBJECTS = 100
_OVERLAP = 0.0005  # m by which two objects may seem to intersect, for rounded coordinates


class Disturbance(Schema):
    """One thing that happens to a run, during or after one of its steps."""

    after_step: Annotated[int, Field(ge=1)] | None = None
    during_step: Annotated[int, Field(ge=1)] | None = None
    move: str | None = None
    to: tuple[Metres, Metres] | None = None
    lift: bool = False
    topple: str | None = None
    undo: bool = False
    drop: bool = False
    miss: bool = False
    block_camera: Annotated[int, Field(ge=0, le=1000)] = 0

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.after_step is None) == (self.during_step is None):
            raise ValueError("give either after_step or during_step")
        if sum(map(bool, (self.move, self.topple, self.undo, self.drop, self.miss, self.block_camera))) != 1:
            raise ValueError("give exactly one of move, topple, undo, drop, miss and block_camera")
        if (self.to or self.lift) and not self.move:
            raise ValueError("to and lift go with move")
        if (self.drop or self.miss) and self.after_step:
            raise ValueError("drop and miss happen during_step")
        if self.undo and self.during_step:
            raise ValueError("undo happens after_step")
        return self


@dataclass(frozen=True)
class SceneObject:
    name: str
    solid: Solid
    rgb: RGB


@dataclass(frozen=True)
class Scene:
    objects: tuple[SceneObject, ...]
    disturbances: tuple[Disturbance, ...] = ()


def shade(word: str, random: np.random.Generator) -> RGB:
    """One of the many paints that people would call by this colour word."""
    paint = np.array(PALETTE[word]) * random.uniform(0.88, 1.06) * random.uniform(0.96, 1.04, 3)
    red, green, blue = (int(value) for value in np.clip(paint, 0, 255))
    return red, green, blue


def resting(solid: Solid, height: float) -> Solid:
    """The solid, raised or lowered until its underside is at ``height``."""
    return solid.moved(solid.pose.shifted((0, 0, height - solid.bottom)))


def surface(solid: Solid) -> float:
    """The height at which things rest on it, or in it if it is a tray."""
    return solid.bottom + WALL if solid.shape.kind is Kind.TRAY else solid.top


def overlap(first: Solid, second: Solid) -> bool:
    """Whether two level solids take up the same space."""
    if first.footprint.disjoint(second.footprint):
        return False
    return any(
        min(a.top, b.top) - max(a.bottom, b.bottom) > _OVERLAP
        and a.footprint.buffer(-_OVERLAP).intersects(b.footprint)
        for a in first.parts
        for b in second.parts
    )


def _paint(value: Any) -> Any:
    if isinstance(value, str) and (word := color_word(value)):
        return word
    if isinstance(value, list) and len(value) == 3 and all(type(v) is int and 0 <= v <= 255 for v in value):
        return value
    raise ValueError(f"give three whole numbers from 0 to 255, or a word; {choices(str(value), PALETTE)}")


class _Entry(Schema):
    name: Annotated[str, Field(min_length=1, max_length=60)]
    shape: ShapeWord
    size: Size
    color: Annotated[str | RGB, BeforeValidator(_paint)]
    at: tuple[Metres, Metres] | None = None
    on_top_of: str | None = None
    yaw: float | None = None
    pitch: float = 0.0
    round: bool | None = None

    @model_validator(mode="after")
    def _possible(self) -> Self:
        shape_from(self.shape, self.size, self.round)
        if self.at is None and self.on_top_of is None:
            raise ValueError("say where it stands, with at or on_top_of")
        if self.shape in ("cup", "tray") and min(*self.size[:2], 2 * self.size[2]) <= 2 * WALL:
            raise ValueError(f"this {self.shape} is too small for walls of {WALL} m")
        return self


class _SceneFile(Schema):
    format: Literal[1]
    objects: Annotated[tuple[_Entry, ...], Field(max_length=MAX_OBJECTS)]
    disturbances: Annotated[tuple[Disturbance, ...], Field(max_length=MAX_OBJECTS)] | None = None


def load_scene(path: str | Path, seed: int = 0) -> Scene:
    """Read and check a scene file. The seed picks a shade for each colour word."""
    document = read_document(path, _SceneFile)
    entries, disturbances = document.content.objects, document.content.disturbances or ()
    solids = _arrange(document)
    _check_room(document, solids)
    for index, disturbance in enumerate(disturbances):
        if (name := disturbance.move or disturbance.topple) and name not in solids:
            raise document.error(
                f"no object is named '{name}'; {choices(name, solids)}", "disturbances", index
            )
        if disturbance.to and not shapely.contains_xy(TABLE.footprint, *disturbance.to):
            raise document.error(f"{list(disturbance.to)} is off the table", "disturbances", index, "to")
    random = np.random.default_rng(seed)
    paints = [
        shade(entry.color, random) if isinstance(entry.color, str) else entry.color for entry in entries
    ]
    objects = (SceneObject(e.name, solids[e.name], paint) for e, paint in zip(entries, paints, strict=True))
    return Scene(tuple(objects), disturbances)


def given_scene(scene: object, seed: int) -> Scene:
    """What ``BackendOptions.scene`` stands for."""
    if isinstance(scene, str | Path):
        return load_scene(scene, seed)
    if not isinstance(scene, Scene):
        raise InputError("the simulator needs a scene: give --scene FILE, or name a task")
    return scene


def _arrange(document: Document[_SceneFile]) -> dict[str, Solid]:
    """Pose every object, each after the one that it stands on."""
    waiting: dict[str, tuple[int, _Entry]] = {}
    for index, entry in enumerate(document.content.objects):
        if waiting.setdefault(entry.name, (index, entry))[0] != index:
            raise document.error(f"two objects are named '{entry.name}'", "objects", index, "name")
    solids: dict[str, Solid] = {}
    while waiting:
        ready = [
            entry for _, entry in waiting.values() if entry.on_top_of is None or entry.on_top_of in solids
        ]
        if not ready:
            index, entry = next(
                (p for p in waiting.values() if p[1].on_top_of not in waiting), min(waiting.values())
            )
            base = str(entry.on_top_of)
            cause = f"no object is named '{base}'; {choices(base, [*solids, *waiting])}"
            if base in waiting:
                cause = f"on_top_of goes in a circle: {', '.join(waiting)} never reach the table"
            raise document.error(cause, "objects", index, "on_top_of")
        for entry in sorted(ready, key=lambda entry: entry.shape not in ("marker", "tray")):
            solids[entry.name] = _stand(entry, solids)
            del waiting[entry.name]
    return solids


def _stand(entry: _Entry, solids: dict[str, Solid]) -> Solid:
    base = solids[entry.on_top_of] if entry.on_top_of else None
    x, y = entry.at or solids[str(entry.on_top_of)].center[:2]
    yaw = math.radians(entry.yaw) if entry.yaw is not None else base.yaw if base else 0.0
    solid = Solid(
        shape_from(entry.shape, entry.size, entry.round), Pose.at((x, y, 0), yaw, math.radians(entry.pitch))
    )
    below = [base] if base else [other for other in solids.values() if _lies_under(other, solid)]
    heights = [
        surface(other) if other.footprint.buffer(-WALL).contains(solid.footprint) else other.top
        for other in below
    ]
    return resting(solid, max(heights, default=0.0))


def _lies_under(other: Solid, solid: Solid) -> bool:
    """An object that is ``at`` a marker or a tray stands on it."""
    if other.shape.kind is Kind.MARKER:
        return solid.shape.kind is not Kind.MARKER and other.footprint.intersects(solid.footprint)
    return other.shape.kind is Kind.TRAY and other.footprint.buffer(-WALL).contains(solid.footprint)


def _check_room(document: Document[_SceneFile], solids: dict[str, Solid]) -> None:
    (near, left), (far, right) = WORK_AREA
    entries = document.content.objects
    for index, entry in enumerate(entries):
        solid = solids[entry.name]
        pixel = INTRINSICS.project(CAMERA_POSE.local(solid.center))
        seen = np.all((pixel > 0) & (pixel < (INTRINSICS.width, INTRINSICS.height)))
        if not (seen and TABLE.footprint.contains(solid.footprint) and math.hypot(*solid.center[:2]) > 0.2):
            at = solid.center[:2].round(3).tolist()
            where = f"{entry.name} at {at} m is out of the arm's reach or the camera's view"
            raise document.error(
                f"{where}; both cover x {near} to {far}, y {left} to {right}", "objects", index
            )
        if entry.on_top_of and not solids[entry.on_top_of].footprint.intersects(solid.footprint):
            raise document.error(
                f"{entry.name} is on_top_of {entry.on_top_of} but beside it", "objects", index
            )
    for (_, first), (index, second) in combinations(enumerate(entries), 2):
        if overlap(solids[first.name], solids[second.name]):
            cause = f"{second.name} overlaps {first.name}; move one, or stack them with on_top_of"
            raise document.error(cause, "objects", index)
