"""Collision checks for one motion request, on a MuJoCo model of what the executive remembers."""

from __future__ import annotations

import math
import threading
from dataclasses import replace
from functools import lru_cache
from itertools import combinations
from xml.etree.ElementTree import SubElement, tostring

import mujoco
import numpy as np

from robostream_bt.geometry import Array, Kind, Solid
from robostream_bt.robot import MotionRequest, Robot
from robostream_bt.robot.mjcf import add_robot, add_solid, body_name, new_model
from robostream_bt.robot.model import NEIGHBOURS
from robostream_skills.motion.posture import ARM_ROOM

#: Distances beyond this (m) are not measured.
HORIZON = 0.02
_RESOLUTION = 0.013  # m that a joint could move the outstretched tool between two checked states
_LOAD = "the held object"


class Collisions:
    """Measures how close the robot and its load come to the obstacles, the table and the robot itself."""

    def __init__(self, robot: Robot, request: MotionRequest) -> None:
        model, world = new_model()
        SubElement(SubElement(model, "default"), "geom", margin=str(HORIZON / 2))
        bodies = add_robot(model, world, robot)
        neighbours = SubElement(model, "contact")
        for first, second in combinations((link.name for link in robot.links if link.solids), 2):
            if abs(robot.depths[first] - robot.depths[second]) <= NEIGHBOURS:
                SubElement(neighbours, "exclude", body1=body_name(first), body2=body_name(second))
        SubElement(
            world, "geom", name="table/", type="plane", size="0 0 1", pos=f"0 0 {request.table_height}"
        )
        for number, solid in enumerate(request.obstacles.values()):
            for part, geom in enumerate(add_solid(model, world, _closed(solid))):
                geom.set("name", f"{number}/{part}")
        if request.held is not None:
            for part, geom in enumerate(add_solid(model, bodies[robot.tool], _closed(request.held))):
                geom.set("name", f"load/{part}")
        self._model = mujoco.MjModel.from_xml_string(tostring(model, encoding="unicode"))
        self._data = mujoco.MjData(self._model)
        self._joints = [self._model.joint(joint.name).qposadr[0] for joint in robot.arm_joints]
        for joint, position in robot.hand_positions(request.width).items():
            self._data.joint(joint.name).qpos[0] = position
        self._stride = _RESOLUTION / robot.span
        self._names, self._counts, self._of_arm = self._classify(robot, request)
        self._of_obstacle = np.array([name in request.obstacles for name in self._names])

    def clearance(self, positions: Array) -> float:
        """The least distance between two things that may not touch; negative if they intersect."""
        distances = self._distances(positions)
        return float(distances.min()) if len(distances) else HORIZON

    def arm_is_clear(
        self,
        positions: Array,
    ) -> bool:
        """Whether the arm meets nothing and keeps its room from obstacles, whatever the hand meets."""
        distances, pairs = self._distances(positions), self._data.contact.geom
        least = ARM_ROOM * self._of_obstacle[pairs].any(axis=1)
        return not np.any((distances < least) & self._of_arm[pairs].any(axis=1))

    def nearest_to_arm(self, positions: Array) -> tuple[float, str]:
        """How far the arm's links are from the obstacles, and which of those is the nearest."""
        distances, pairs = self._distances(positions), self._data.contact.geom
        among = self._of_arm[pairs].any(axis=1) & self._of_obstacle[pairs].any(axis=1)
        names = (self._names[pair[self._of_obstacle[pair]][0]] for pair in pairs[among])
        return min(zip(distances[among].tolist(), names, strict=True), default=(HORIZON, ""))

    def closest(self, positions: Array) -> str:
        """Such as "the hand would hit red cube"."""
        nearest = np.argmin(self._distances(positions))
        first, second = sorted(self._data.contact.geom[nearest], reverse=True)
        return f"{self._names[first]} would hit {self._names[second]}"

    def is_free(self, start: Array, end: Array, margin: float) -> bool:
        """Whether the straight line between two sets of joint positions keeps the margin."""
        count = math.ceil(np.abs(end - start).max() / self._stride) + 1
        line = np.linspace(start, end, count)
        coarse_first = np.argsort(np.arange(count) % 8, kind="stable")
        return all(self.clearance(line[index]) >= margin for index in coarse_first)

    def _distances(self, positions: Array) -> Array:
        self._data.qpos[self._joints] = positions
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_collision(self._model, self._data)
        pairs = self._data.contact.geom
        return np.where(self._counts[pairs[:, 0], pairs[:, 1]], self._data.contact.dist, HORIZON)

    def _classify(self, robot: Robot, request: MotionRequest) -> tuple[list[str], Array, Array]:
        """A name for each geom, which pairs of geoms count, and which geoms are the arm's."""
        labels = {"table": "table", "load": _LOAD} | {
            str(n): name for n, name in enumerate(request.obstacles)
        }
        geoms = [self._model.geom(index) for index in range(self._model.ngeom)]
        by_body = {self._model.body(body_name(link)).id: link for link in robot.depths}
        links = [by_body.get(geom.bodyid[0], "") for geom in geoms]
        names = [
            labels.get(geom.name.partition("/")[0], link) for geom, link in zip(geoms, links, strict=True)
        ]
        depth = np.array([robot.depths.get(link, -1) for link in links])
        on_robot, in_hand = depth >= 0, depth == len(robot.arm_joints)
        excused = np.outer(on_robot, on_robot) & (np.abs(depth[:, None] - depth) <= NEIGHBOURS)
        excused |= np.outer(in_hand, [name in request.touching for name in names])
        foot = [bool(link) and robot.is_foot(link, geom.pos) for geom, link in zip(geoms, links, strict=True)]
        excused |= np.outer(foot, [name == "table" for name in names])
        spoken = [f"the {name}" if name in robot.depths or name == "table" else name for name in names]
        return spoken, ~(excused | excused.T), on_robot & ~in_hand


def is_cramped(robot: Robot, positions: Array) -> bool:
    """Whether the arm is folded so far that two of its links all but meet, as they do not at home."""
    collisions, turn = _alone(robot)
    with turn:  # a search that was given up may still be running
        return collisions.clearance(positions) < collisions.clearance(robot.home) / 2


@lru_cache(maxsize=8)
def _alone(robot: Robot) -> tuple[Collisions, threading.Lock]:
    nothing_near = MotionRequest(robot.home, robot.home, {}, -2 * robot.span, robot.max_width)
    return Collisions(robot, nothing_near), threading.Lock()


def _closed(solid: Solid) -> Solid:
    """A cup as the solid that it looks like: nothing goes under one but the thing that it is put over."""
    if solid.shape.kind is not Kind.CUP:
        return solid
    return Solid(replace(solid.shape, kind=Kind.BOX), solid.pose)
