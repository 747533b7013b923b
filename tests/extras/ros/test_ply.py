"""The PLY export, read back by Open3D."""

import numpy as np
import open3d
import pytest

from robostream_bt.cameras.ply import write_ply
from robostream_bt.errors import InputError
from robostream_bt.geometry import Kind, Pose, Shape, Solid
from robostream_bt.geometry.shapes import WALL

PURPLE, BROWN = (120, 50, 170), (120, 75, 40)


def thing(kind, size, rgb, presence):
    solid = Solid(Shape(kind, (size,) * 3), Pose.at((0.5, 0.1, size / 2)))
    return {"rgb": list(rgb), "presence": presence} | solid.to_json()


HIDDEN = thing(Kind.BOX, 0.04, PURPLE, "hidden")


def painted(mesh, rgb):
    return np.asarray(mesh.vertices)[np.all(np.round(np.asarray(mesh.vertex_colors) * 255) == rgb, axis=1)]


def test_a_hidden_cube_is_inside_its_hollow_cup_and_a_lost_one_is_left_out(tmp_path):
    things = [HIDDEN, thing(Kind.CUP, 0.07, BROWN, "seen"), thing(Kind.BOX, 0.2, (0, 0, 0), "lost")]
    assert write_ply(things, tmp_path / "scene.ply") == 2
    mesh = open3d.io.read_triangle_mesh(str(tmp_path / "scene.ply"))
    cube, cup = painted(mesh, PURPLE), painted(mesh, BROWN)
    assert len(cube) + len(cup) == len(mesh.vertices)
    assert [*cube.min(axis=0), *cube.max(axis=0)] == pytest.approx([0.48, 0.08, 0, 0.52, 0.12, 0.04])
    assert np.unique(cup[:, 2].round(6)) == pytest.approx([0, 0.07 - WALL, 0.07])


def test_faces_look_outwards(tmp_path):
    write_ply([HIDDEN], tmp_path / "scene.ply")
    mesh = open3d.io.read_triangle_mesh(str(tmp_path / "scene.ply"))
    corners = np.asarray(mesh.vertices)[np.asarray(mesh.triangles)]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(0.04**3)


def test_an_empty_scene_and_an_unwritable_path_are_bad_input(tmp_path):
    with pytest.raises(InputError, match="nothing to export"):
        write_ply([], tmp_path / "scene.ply")
    with pytest.raises(InputError, match=r"scene\.ply: cannot write"):
        write_ply([HIDDEN], tmp_path / "gone" / "scene.ply")
