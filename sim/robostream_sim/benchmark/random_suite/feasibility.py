"""Whether a robot could bring a goal about, by true geometry alone. It asks nothing of the executive.

A goal is impossible if a measure rules it out however the robot goes about it. It is plainly possible if
there is a direct way with room to spare. What lies between cannot be marked, and is not drawn.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import shapely

from robostream_bt.geometry import WALL, Kind, Pose, Solid
from robostream_bt.goals import Phrase, Stages
from robostream_bt.robot import Robot
from robostream_bt.robot.ik import can_reach
from robostream_sim.benchmark.random_suite.arrangement import AREA, is_in_scene
from robostream_sim.benchmark.random_suite.true_scene import EVERY, TABLE, TrueScene
from robostream_sim.benchmark.rules import SIDES
from robostream_sim.scene import is_paint
from robostream_sim.truth import Moment

_PLAY = 0.006  # m to spare, in the fingers or in an opening
_FINGER = 0.025  # m beside an object that an open finger needs
_LEVEL = math.cos(math.radians(2))
_STEADY = 0.2  # the least width of a footing, against the height that stands on it
_GRID = 0.02  # m between the spots that are tried


def obstacle(stages: Stages, scene: TrueScene, robot: Robot) -> str | None:
    """Why the goal is impossible; None if nothing rules it out."""
    pushed = {phrase.names[0] for stage in stages for phrase in stage if phrase.relation == "pushed"}
    for phrase in _single(stages, scene):
        if missing := scene.missing(phrase):
            return f"there is no {missing[0]}"
        if scene.holds(phrase):
            continue
        name, last = phrase.names[0], phrase.names[-1]
        raised = phrase.relation in ("in", "held", "bridges") or (
            phrase.relation == "on" and last != TABLE and not is_paint(scene[last])
        )
        if raised and name not in pushed and _thinnest(scene[name]) > robot.max_width:
            return f"{name} is too wide for the gripper"
        if phrase.relation == "in" and _thinnest(scene[name]) > min(scene[last].shape.size[:2]):
            return f"{name} does not fit into {last}"
        if phrase.relation == "covers" and _thinnest(scene[last]) > scene[name].shape.size[0] - 2 * WALL:
            return f"{last} does not fit under {name}"
    return None


def is_plainly_possible(stages: Stages, scene: TrueScene, robot: Robot) -> bool:
    way = _DirectWay(scene, robot)
    phrases = list(_single(stages, scene))
    return way.has_room_for_all(phrases) and all(
        way.can_free(phrase) and _WAYS[phrase.relation](way, *phrase.names) for phrase in phrases
    )


def _single(stages: Stages, scene: TrueScene) -> Iterator[Phrase]:
    """With one relation for each of "every"."""
    for phrase in (phrase for stage in stages for phrase in stage):
        first, *others = phrase.names
        names = scene.every(first) if first.startswith(EVERY) else [first]
        yield from (Phrase(phrase.relation, (name, *others)) for name in names)


def _thinnest(solid: Solid) -> float:
    """A width that no pinch of it is under. Of what has walls, parts or slopes, none is known."""
    return min(solid.shape.size) if solid.shape.kind in (Kind.BOX, Kind.CYLINDER) else 0.0


def _sides(outline: shapely.Geometry) -> list[float]:
    """Of the least rectangle around it, the shorter first."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(outline))
    return sorted(math.dist(corners[n], corners[n + 1]) for n in (0, 1))


def _footing(solid: Solid, height: float) -> shapely.Geometry:
    """The outline of its corners at this height: its underside, or its top."""
    return shapely.multipoints(solid.vertices[np.abs(solid.vertices[:, 2] - height) < 0.0005, :2]).convex_hull


@dataclass(frozen=True)
class _DirectWay:
    """Each object is taken from above, after what lies on it and what crowds it."""

    scene: TrueScene
    robot: Robot

    def can_take(self, name: str) -> bool:
        solid = self.scene[name]
        if self.scene.item(name).mount or is_paint(solid):
            return False
        knob = (
            solid.pieces[-1] if solid.shape.label == "lid" and solid.pose.rotation[2, 2] > _LEVEL else solid
        )
        sloping = solid.shape.kind is Kind.PRISM and abs(solid.pose.rotation[2, 1]) > 0.5
        width = solid.shape.size[1] if solid.shape.kind is Kind.PRISM else _sides(knob.footprint)[0]
        return not sloping and width <= self.robot.max_width - _PLAY and self._can_reach(solid)

    def can_free(self, phrase: Phrase) -> bool:
        """Whether all can be taken away that lies on its objects, or leaves a finger no room by the first."""
        names = [name for name in phrase.names if name in self.scene.now.solids]
        first, solids = self.scene[names[0]], self.scene.now.solids
        crowd = {
            name
            for name, solid in solids.items()
            if solid.footprint.distance(first.footprint) < _FINGER and solid.top > first.center[2]
        }
        loads = {load for name in names for load in self.scene.loads(name)}
        walls = {name for name in crowd if solids[name].shape.kind is Kind.TRAY}
        roomy = all(self._has_finger_room(first, solids[name]) for name in walls - {names[0]})
        if self.scene.item(names[0]).mount:
            return not loads - {names[0]}
        return roomy and all(map(self.can_take, loads | (crowd - walls - {names[0]})))

    def has_room_for_all(self, phrases: list[Phrase]) -> bool:
        """What goes into one tray covers at most half of its floor."""
        wanted = [phrase.names for phrase in phrases if phrase.relation == "in"]
        needed = sum((2 * self.scene[name].radius) ** 2 for name, _ in wanted)
        return len(wanted) < 2 or needed <= self.scene[wanted[0][1]].footprint.area / 2

    def on(self, name: str, base: str) -> bool:
        if base == TABLE or is_paint(self.scene[base]):
            return self.can_take(name) and self._stands(name)
        top = _footing(self.scene[base], self.scene[base].top)
        flat = top.area > 0 and _sides(top)[0] >= _STEADY * max(
            self.scene[name].height, 2 * self.scene[name].radius
        )
        return self.can_take(name) and self._stands(name) and flat

    def into(self, name: str, tray: str) -> bool:
        (narrow, long), opening = _sides(self.scene[name].footprint), self.scene[tray].shape
        width, length = sorted(side - 2 * WALL - _PLAY for side in opening.size[:2])
        fits = math.hypot(narrow, long) <= width if opening.round else narrow <= width and long <= length
        return self.can_take(name) and fits

    def covers(self, cup: str, name: str) -> bool:
        (across, _, height), solid = self.scene[cup].shape.size, self.scene[name]
        fits = 2 * solid.radius <= across - 2 * WALL - _PLAY and solid.height <= height - WALL - _PLAY
        down = self.scene[cup].pose.rotation[2, 2] > _LEVEL
        return fits and down and self.can_take(cup) and (self._is_alone(name, across) or self.can_take(name))

    def bridges(self, beam: str, *piers: str) -> bool:
        first, second = (self.scene[pier] for pier in piers)
        long = max(self.scene[beam].shape.size) >= first.shape.size[0] + second.shape.size[0] + _PLAY
        return long and abs(first.height - second.height) < 0.001 and all(map(self.can_take, (beam, *piers)))

    def has_spot(self, relation: str, name: str, *others: str) -> bool:
        """Whether the relation holds at some free spot on the table, with room for the fingers."""
        scene, solid = self.scene, self.scene[name]
        rest = (s.footprint for n, s in scene.now.solids.items() if n != name and not is_paint(s))
        taken, (x0, y0, x1, y1) = shapely.union_all(list(rest)), AREA.bounds
        for x in np.arange(x0, x1, _GRID):
            for y in np.arange(y0, y1, _GRID):
                there = solid.moved(
                    solid.pose.shifted((x - solid.center[0], y - solid.center[1], -solid.bottom))
                )
                after = replace(scene, now=Moment({**scene.now.solids, name: there}))
                if (
                    after.holds(Phrase(relation, (name, *others)))
                    and there.footprint.distance(taken) >= _FINGER
                    and is_in_scene(there, scene.scene.camera)
                ):
                    return self.can_take(name) and self._stands(name)
        return False

    def slides(self, name: str) -> bool:
        """It stands on the table on a flat face, and is too stout to fall over."""
        solid = self.scene[name]
        stout = _footing(solid, solid.bottom).area > 0 and solid.height <= 1.5 * _sides(solid.footprint)[0]
        return stout and self.scene.holds(Phrase("on", (name, TABLE))) and self._can_reach(solid)

    def restores(self, name: str) -> bool:
        return self._stands(name) and self.scene.holds(Phrase("on", (name, TABLE)))

    def tips(self, name: str) -> bool:
        """The fingers span it along the axis of the turn, and it is steady on its end."""
        size = self.scene[name].shape.size
        return (
            self.can_take(name)
            and size[1] <= self.robot.max_width - _PLAY
            and min(size) >= _STEADY * max(size)
        )

    def works(self, name: str) -> bool:
        """A button or drawer that the arm reaches, or a pot whose lid it can take."""
        if self.scene.item(name).mount:
            return self._can_reach(self.scene[name])
        lids = [n for n, solid in self.scene.now.solids.items() if solid.shape.label == "lid"]
        return (
            len(lids) == 1 and self.on(lids[0], TABLE) and all(map(self.can_take, self.scene.loads(lids[0])))
        )

    def _stands(self, name: str) -> bool:
        """Whether it would stay as it is on a level face."""
        solid = self.scene[name]
        return bool(np.abs(solid.pose.rotation[2]).max() > _LEVEL or _footing(solid, solid.bottom).area > 0)

    def _is_alone(self, name: str, room: float) -> bool:
        others = (solid for other, solid in self.scene.now.solids.items() if other != name)
        return all(
            solid.footprint.distance(shapely.Point(self.scene[name].center)) > room for solid in others
        )

    def _has_finger_room(self, solid: Solid, tray: Solid) -> bool:
        """Whether a tray's wall is low or far enough for the fingers to get at what is in or by it."""
        return (
            solid.top >= tray.top + _PLAY or solid.footprint.distance(tray.footprint.exterior) >= _FINGER / 2
        )

    def _can_reach(self, solid: Solid) -> bool:
        return any(
            can_reach(self.robot, Pose.at(solid.center, yaw, roll=math.pi)) for yaw in (0, math.pi / 2)
        )


def _spot_for(relation: str) -> Callable[..., bool]:
    return lambda way, *names: way.has_spot(relation, *names)


_WAYS: dict[str, Callable[..., bool]] = {
    "on": _DirectWay.on,
    "in": _DirectWay.into,
    "covers": _DirectWay.covers,
    "bridges": _DirectWay.bridges,
    **{relation: _spot_for(relation) for relation in ("near", "between", *SIDES)},
    "restored": _DirectWay.restores,
    **dict.fromkeys(("clear", "uncovered"), lambda way, name: True),  # can_free is all that they take
    **dict.fromkeys(("upright", "lying", "upside_down"), _DirectWay.tips),
    "points": lambda way, name, _: way.on(name, TABLE),
    "held": _DirectWay.can_take,
    "pushed": _DirectWay.slides,
    **dict.fromkeys(("pressed", "open", "closed"), _DirectWay.works),
}
