"""Meshes found by the real Open3D in noisy simulated frames."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import trimesh

from meshes import SHAPES, leaning, mesh_of, placed, seen
from robostream_bt.cameras.libraries import open3d
from robostream_bt.geometry import Frame, Kind, Pose, Shape, Solid
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.geometry.symmetry import period
from robostream_bt.perception import Perceiver
from robostream_bt.perception.meshes import MeshFinder, Model
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from robostream_sim.scene.forms import assembled

MIDDLE = (0.5, 0.05)


@cache
def model(name):
    return Model.of(open3d("a test"), mesh_of(SHAPES[name]), name)


def matches(name, solids):
    true, found = seen(solids, [model(name)])
    return true, [solid for solid in found if solid.shape.label == name and solid.shape == model(name).shape]


def is_at(found, true):
    return math.dist(found.center, true.center) < 0.003 and math.degrees(found.pose.angle_to(true.pose)) < 5


@pytest.mark.parametrize(
    ("name", "yaw", "roll"), [("mug", 110, 0), ("bracket", 200, 90), ("hammer", 40, 180)]
)
def test_the_full_pose_is_found_whichever_side_is_down(name, yaw, roll):
    true, (found,) = matches(name, [placed(SHAPES[name], MIDDLE, yaw, 0, roll)])
    assert is_at(found, true)


def test_a_leaning_object_keeps_its_tilt():
    true, (found,) = matches("steps", leaning(placed(SHAPES["steps"], MIDDLE, 60)))
    assert true.pose.rotation[2, 2] < math.cos(math.radians(10))
    assert is_at(found, true)


def test_a_like_object_a_fifth_smaller_is_not_taken_for_it():
    smaller = [
        Solid(
            replace(part.shape, size=0.8 * np.array(part.shape.size)),
            Pose(0.8 * part.center, part.pose.rotation),
        )
        for part in SHAPES["bracket"].parts
    ]
    assert matches("bracket", [placed(assembled(smaller).shape, MIDDLE, 30)])[1] == []


def test_a_can_is_not_taken_for_a_jug_that_hides_its_handle():
    assert matches("jug", [placed(Shape(Kind.CYLINDER, (0.05, 0.05, 0.07)), MIDDLE, 0)])[1] == []


def test_a_curved_object_of_two_colours_is_one_token_at_its_pose():
    arc = trimesh.creation.revolve(
        trimesh.path.creation.circle(0.012).discrete[0] + (0.05, 0), angle=2.0, cap=False
    )
    mesh = arc + trimesh.creation.icosphere(2, 0.019).apply_translation((0.05, 0, 0.007))
    mesh.apply_translation(-mesh.bounds.mean(axis=0))
    hook, pose = Model.of(open3d("a test"), mesh, "hook"), Pose.at((*MIDDLE, mesh.extents[2] / 2), 0.7)
    rays = INTRINSICS.rays.reshape(-1, 3) @ CAMERA_POSE.rotation.T
    drawn, table = hook.cast(pose, CAMERA_POSE.position, rays)[0], -CAMERA_POSE.position[2] / rays[:, 2]
    depth = np.minimum(drawn, table) + np.random.default_rng(0).normal(0, 0.002, len(rays))
    knob = pose.local(CAMERA_POSE.position + rays * depth[:, None])[:, 1] < 0.04 - mesh.extents[1] / 2
    color = np.where(
        (drawn < table)[:, None], np.where(knob[:, None], (200, 40, 40), (40, 80, 200)), (170, 150, 120)
    )
    size = (INTRINSICS.height, INTRINSICS.width)
    frame = Frame(
        color.reshape(*size, 3).astype(np.uint8),
        depth.reshape(size).astype(np.float32),
        INTRINSICS,
        CAMERA_POSE,
    )
    (token,) = Perceiver(shape_estimators=[MeshFinder([hook])]).observe(frame).tokens
    assert is_at(token.solid, Solid(hook.shape, pose))


def test_the_pieces_hold_the_mesh_and_leave_a_mug_and_its_handle_open():
    mug, mesh = Solid(model("mug").shape, Pose()), mesh_of(SHAPES["mug"])
    assert signed_distance(mug, mesh.vertices).max() < 0.002
    assert signed_distance(mug, np.array([(-0.013, 0, 0.01), (0.028, 0, 0.002)])).min() > 0.003


def test_the_pieces_keep_a_meshs_symmetry():
    def period_of(mesh):
        centred = mesh.apply_translation(-mesh.bounds.mean(axis=0))
        return period(Solid(Model.of(open3d("a test"), centred, "it").shape, Pose()))

    assert period_of(trimesh.creation.cone(0.025, 0.08)) == 0
    assert period_of(trimesh.creation.box((0.08, 0.04, 0.03))) == math.pi
    assert period_of(mesh_of(SHAPES["bracket"])) == math.tau
