"""Turns a move_group's PlanningScene message into Surroundings."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.robot.urdf import Element
from robostream_skills.motion.moveit.cell_model import CellModel
from robostream_skills.motion.moveit.configuration import Configuration
from robostream_skills.motion.moveit.octomap import OCTOMAP, Octomap
from robostream_skills.motion.moveit.surroundings import Obstacle, Part, Surface, Surroundings, ball, placed

_BOX, _SPHERE, _CONE = 1, 2, 4  # of shape_msgs/SolidPrimitive
_PLANE = Shape(Kind.BOX, (20.0, 20.0, 0.001))
_CONE_FACES = 24


class _Body(NamedTuple):
    """``pose`` is in the base frame with the arm at home, and ``mount`` is from ``CellModel.carrier``."""

    name: str
    parts: Iterable[Part]
    pose: Pose
    mount: tuple[str | None, Pose]
    touch_links: Sequence[str]


class SceneReader:
    """For the move_group ``node``, which plans with ``urdf``."""

    def __init__(self, node: str, urdf: Element, configuration: Configuration) -> None:
        self._node, self._ignore = node, configuration.ignore
        self._ours = configuration.description.depths.keys()
        self._model = model = CellModel(urdf, configuration.robot, configuration.packages)
        others = [link for link in model.links if link not in self._ours and self._counts(link)]
        try:
            self._links = {link: parts for link in others if (parts := model.parts(link))}
        except InputError as error:
            raise InputError(
                f"{error.cause}, or list its link under 'ignore'", error.file, error.line
            ) from None

    def read(self, scene: Any) -> Surroundings:
        frames, allowed = self._frames(scene.robot_state), _AllowedCollisions(scene.allowed_collision_matrix)
        obstacles = []
        for name, parts, pose, (carrier, at_home), touch_links in self._bodies(scene, frames):
            there = tuple(placed(part, at_home.inverse() @ pose) for part in parts)
            links = tuple(link for link in self._ours if link in touch_links or allowed(name, link))
            obstacles.append(Obstacle(f"'{name}'", there, links, carrier))
        cells, octomap = scene.world.octomap, None
        if len(cells.octomap.data) and self._counts(OCTOMAP):
            pose = self._in_base_frame(frames, cells.header, cells.origin)
            octomap = Octomap(cells.octomap.data.tobytes(), cells.octomap.resolution, pose)
        return Surroundings(
            tuple(obstacles),
            tuple(pair for pair in combinations(self._ours, 2) if allowed(*pair)),
            max((link.padding for link in scene.link_padding), default=0.0),
            octomap,
            self._node,
        )

    def _frames(self, state: Any) -> dict[str, Pose]:
        joints, virtual = state.joint_state, state.multi_dof_joint_state
        frames = self._model.poses(dict(zip(joints.name, joints.position, strict=True)))
        # On a mobile base, the scene's frame is the parent of a virtual joint, and no link.
        for transform in virtual.transforms[:1]:
            root = _pose(transform.translation, transform.rotation)
            frames.setdefault(virtual.header.frame_id, frames[self._model.root] @ root.inverse())
        return frames

    def _bodies(self, scene: Any, frames: dict[str, Pose]) -> Iterator[_Body]:
        for link, parts in self._links.items():
            yield _Body(link, parts, frames[link], self._model.carrier(link), ())
        loose = [(it, self._model.root, ()) for it in scene.world.collision_objects]
        attached = [
            (it.object, it.link_name, it.touch_links) for it in scene.robot_state.attached_collision_objects
        ]
        for it, link, touch_links in (*loose, *attached):
            if self._counts(it.id):
                pose = self._in_base_frame(frames, it.header, it.pose)
                yield _Body(it.id, _parts(it), pose, self._model.carrier(link), touch_links)

    def _in_base_frame(self, frames: dict[str, Pose], header: Any, pose: Any) -> Pose:
        if (name := header.frame_id) not in frames:
            raise ComponentError(f"the scene of {self._node} is in the frame '{name}', which its URDF lacks")
        return frames[name] @ _pose_of(pose)

    def _counts(self, name: str) -> bool:
        return not any(name == pattern or fnmatchcase(name, pattern) for pattern in self._ignore)


class _AllowedCollisions:
    def __init__(self, matrix: Any) -> None:
        self._rows = {name: row for row, name in enumerate(matrix.entry_names)}
        self._values = [row.enabled for row in matrix.entry_values]
        self._defaults = dict(zip(matrix.default_entry_names, matrix.default_entry_values, strict=True))

    def __call__(self, first: str, second: str) -> bool:
        if first in self._rows and second in self._rows:
            return bool(self._values[self._rows[first]][self._rows[second]])
        said = [self._defaults[name] for name in (first, second) if name in self._defaults]
        return bool(said) and all(said)


def _parts(message: Any) -> Iterator[Part]:
    for form, shapes, poses in (
        (_primitive, message.primitives, message.primitive_poses),
        (_mesh, message.meshes, message.mesh_poses),
        (_plane, message.planes, message.plane_poses),
    ):
        for shape, pose in zip(shapes, poses, strict=True):
            yield placed(form(shape), _pose_of(pose))


def _primitive(message: Any) -> Part:
    if message.type == _BOX:
        return Solid(Shape(Kind.BOX, tuple(message.dimensions)), Pose())
    if message.type == _SPHERE:
        return ball(message.dimensions[0])
    height, radius = message.dimensions
    if message.type == _CONE:
        from trimesh.creation import cone  # slow to import

        mesh = cone(radius / math.cos(math.pi / _CONE_FACES), height, _CONE_FACES)
        return Surface(np.array(mesh.vertices) - (0, 0, height / 2), np.array(mesh.faces))
    return Solid(Shape(Kind.CYLINDER, (2 * radius, 2 * radius, height)), Pose())


def _mesh(message: Any) -> Part:
    vertices = np.array([(point.x, point.y, point.z) for point in message.vertices])
    return Surface(vertices, np.array([face.vertex_indices for face in message.triangles], dtype=int))


def _plane(message: Any) -> Part:
    *normal, offset = np.array(message.coef) / np.linalg.norm(message.coef[:3])
    turn = Rotation.align_vectors([normal], [(0, 0, 1)])[0]
    return Solid(_PLANE, Pose(-offset * np.array(normal), turn.as_matrix()))


def _pose_of(message: Any) -> Pose:
    return _pose(message.position, message.orientation)


def _pose(at: Any, turn: Any) -> Pose:
    return Pose.from_list([at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w])
