"""Reads a scene file, stands its objects up, and checks that they fit."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import shapely

from robostream_bt.catalogue import EXAMPLES, examples
from robostream_bt.errors import InputError, choices
from robostream_bt.files import Document, read_document
from robostream_bt.geometry import WALL, Kind, Pose, Shape, Solid
from robostream_bt.geometry.colors import RGB
from robostream_bt.tasks import named_tasks
from robostream_sim.finishes import Finish, Print
from robostream_sim.layout import TABLE, WORK_AREA, in_picture
from robostream_sim.scene.contents import Scene, SceneObject, absent_at_first, shade
from robostream_sim.scene.meshes import load_mesh
from robostream_sim.scene.schema import Entry, SceneFile
from robostream_sim.scene.supports import basin, height_among_parts, height_on, overlap, resting

#: For each entry's name, its object; a mechanism's housing comes second.
_Built = Mapping[str, tuple[SceneObject, ...]]


def load_scene(path: str | Path, seed: int = 0) -> Scene:
    """Read and check a scene file. The seed picks a shade for each colour word."""
    document = read_document(path, SceneFile)
    file = document.content
    built = _arrange(document, np.random.default_rng(seed))
    _check_room(document, built)
    _check_disturbances(document, built)
    objects = tuple(item for entry in file.objects for item in built[entry.name])
    return Scene(objects, file.disturbances or (), file.camera.pose, file.flaws)


def given_scene(scene: object, seed: int) -> Scene:
    """What ``BackendOptions.scene`` stands for."""
    if isinstance(scene, str | Path):
        if str(scene) in (*named_tasks(), *examples()) and not Path(scene).is_file():
            remedy = f"to use its scene, write 'robostream run {scene}', with any goal of yours after that"
            raise InputError(f"'{scene}' is a task, not a scene file; {remedy}")
        return load_scene(scene, seed)
    if not isinstance(scene, Scene):
        raise InputError(
            "the simulator needs a scene: give --scene FILE, which lists the objects on the table. "
            f"There are some to try in {EXAMPLES}. For a real arm, give --backend ros"
        )
    return scene


def _arrange(document: Document[SceneFile], random: np.random.Generator) -> _Built:
    """Pose every object, each after the one that it stands on or in."""
    entries = document.content.objects
    waiting: dict[str, tuple[int, Entry]] = {}
    for index, entry in enumerate(entries):
        if waiting.setdefault(entry.name, (index, entry))[0] != index:
            raise document.error(f"two objects are named '{entry.name}'", "objects", index, "name")
    paints = {e.name: shade(e.color, random) if isinstance(e.color, str) else e.color for e in entries}
    absent = absent_at_first(document.content.disturbances or ())
    built: dict[str, tuple[SceneObject, ...]] = {}
    while waiting:
        ready = [pair for pair in waiting.values() if pair[1].base is None or pair[1].base in built]
        if not ready:
            index, entry = next(
                (p for p in waiting.values() if p[1].base not in waiting), min(waiting.values())
            )
            base, key = str(entry.base), "inside" if entry.inside else "on_top_of"
            cause = f"no object is named '{base}'; {choices(base, [*built, *waiting])}"
            if base in waiting:
                cause = f"{key} goes in a circle: {', '.join(waiting)} never reach the table"
            raise document.error(cause, "objects", index, key)
        for index, entry in sorted(ready, key=lambda pair: pair[1].shape not in ("marker", "tray")):
            if entry.seat is not None:
                seats = next(other.seats for other in entries if other.name == entry.base)
                if seats is None or entry.seat > len(seats.spots):
                    raise document.error(f"{entry.base} has no seat {entry.seat}", "objects", index, "seat")
                at = built[str(entry.base)][0].solid.pose.apply(np.array([*seats.spots[entry.seat - 1], 0]))
                entry = entry.model_copy(update={"at": tuple(at[:2])})
            elif entry.inside and basin(built[entry.inside][0].solid) is None:
                cause = f"{entry.inside} is not open above; only a tray, mug or drawer has an inside"
                raise document.error(cause, "objects", index, "inside")
            if entry.base in absent:
                cause = f"{entry.base} is not there until a disturbance adds it, so nothing can stand on it"
                raise document.error(cause, "objects", index)
            name, item = entry.name, _unplaced(entry, paints[entry.name], document.path.parent, random)
            solid = _stand(entry, item.solid.shape, {n: built[n] for n in built if n not in absent})
            built[name] = (replace(item, solid=solid, mass=entry.mass),)
            if mechanism := entry.mechanism:
                built[name] = mechanism.objects(name, solid, paints[name])
                for part in (it.name for it in built[name][1:] if it.name in paints):
                    what = "its housing" if part == built[name][-1].name else "one of its drawers"
                    raise document.error(f"{what} is named '{part}', as is another object", "objects", index)
            del waiting[name]
    return built


def _unplaced(entry: Entry, paint: RGB, folder: Path, random: np.random.Generator) -> SceneObject:
    shape, mesh, texture = (
        load_mesh(folder / entry.file, entry.size, "color" not in entry.model_fields_set)
        if entry.file
        else (entry.geometry(), None, None)
    )
    printed = None
    if wanted := entry.print:
        inks = tuple(shade(ink, random) if isinstance(ink, str) else ink for ink in wanted.colors)
        printed = Print(
            wanted.motif, inks, wanted.period or (shape.size[2] if wanted.motif == "label" else 0.02)
        )
    finish = Finish(printed, texture, entry.shiny)
    return SceneObject(
        entry.name, Solid(shape, Pose()), paint, None, None if finish == Finish() else finish, mesh
    )


def _base(entry: Entry, built: _Built) -> Solid | None:
    if entry.inside and entry.seat is None:
        return basin(built[entry.inside][0].solid)
    return built[entry.base][-1].solid if entry.base else None


def _stand(entry: Entry, shape: Shape, built: _Built) -> Solid:
    base = _base(entry, built)
    x, y = entry.at or (base or TABLE).center[:2]
    yaw = math.radians(entry.yaw) if entry.yaw is not None else base.yaw if base else 0.0
    solid = Solid(shape, Pose.at((x, y, 0), yaw, math.radians(entry.pitch), math.radians(entry.roll)))
    if base and base.shape.pieces and not base.shape.framed:
        return resting(solid, height_among_parts(base, solid))
    below = [base] if base else [item.solid for item, *_ in built.values() if _lies_under(item.solid, solid)]
    return resting(solid, max((height_on(other, solid) for other in below), default=0.0))


def _lies_under(other: Solid, solid: Solid) -> bool:
    """An object that is ``at`` a marker or a tray stands on it."""
    if other.shape.kind is Kind.MARKER:
        return solid.shape.kind is not Kind.MARKER and other.footprint.intersects(solid.footprint)
    return other.shape.kind is Kind.TRAY and other.footprint.buffer(-WALL).contains(solid.footprint)


def _check_room(document: Document[SceneFile], built: _Built) -> None:
    (near, left), (far, right) = WORK_AREA
    entries, camera = document.content.objects, document.content.camera.pose
    for index, entry in enumerate(entries):
        solid, base = built[entry.name][0].solid, _base(entry, built)
        (seen,) = in_picture(solid.center[None], camera)
        if not (seen and TABLE.footprint.contains(solid.footprint) and math.hypot(*solid.center[:2]) > 0.2):
            at = solid.center[:2].round(3).tolist()
            where = f"{entry.name} at {at} m is out of the arm's reach or the camera's view"
            raise document.error(
                f"{where}; both cover x {near} to {far}, y {left} to {right}", "objects", index
            )
        if base and entry.inside and not base.footprint.buffer(-WALL).contains(solid.footprint):
            raise document.error(f"{entry.name} does not fit inside {entry.inside} there", "objects", index)
        if base and not base.footprint.intersects(solid.footprint):
            raise document.error(f"{entry.name} is on_top_of {entry.base} but beside it", "objects", index)
    absent = absent_at_first(document.content.disturbances or ())
    items = [(n, item) for n, e in enumerate(entries) if e.name not in absent for item in built[e.name]]
    for (earlier, first), (index, second) in combinations(items, 2):
        if earlier != index and overlap(first.solid, second.solid):
            cause = f"{second.name} overlaps {first.name}; move one, or stack them with on_top_of"
            raise document.error(cause, "objects", index)


def _check_disturbances(document: Document[SceneFile], built: _Built) -> None:
    script = document.content.disturbances or ()
    absent = absent_at_first(script)
    for index, disturbance in sorted(enumerate(script), key=lambda pair: pair[1].moment):
        name = disturbance.subject
        if name and name not in built:
            raise document.error(
                f"no object is named '{name}'; {choices(name, built)}", "disturbances", index
            )
        if name and built[name][0].mount:
            raise document.error(f"{name} is fixed to the table", "disturbances", index)
        if name and (name in absent) != bool(disturbance.add):
            cause = f"{name} is {'already' if disturbance.add else 'not'} on the table by then"
            raise document.error(cause, "disturbances", index)
        if name and (disturbance.add or disturbance.remove):
            absent ^= {name}
        if disturbance.to and not shapely.contains_xy(TABLE.footprint, *disturbance.to):
            raise document.error(f"{list(disturbance.to)} is off the table", "disturbances", index, "to")
