"""Meshes and prints in scene files."""

import numpy as np
import pytest
import trimesh
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.perception.chromaticity import color_name
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.embedded.saved_world import kept_scene
from robostream_sim.layout import CAMERA_POSE, INTRINSICS
from robostream_sim.remote import refuse_unsupported
from robostream_sim.scene import load_scene
from worlds import PANDA

MESH = "{name: m, shape: mesh, file: part.obj, at: [0.5, 0]"
#: A 6 cm square pyramid, whose texture is red on the side of -y and blue on that of +y.
PYRAMID = """\
mtllib part.mtl
usemtl skin
v -0.03 -0.03 0\nv 0.03 -0.03 0\nv 0.03 0.03 0\nv -0.03 0.03 0\nv 0 0 0.04
vt 0.01 0.5\nvt 0.99 0.5\nvt 0.5 0.5
f 1/1 2/1 5/3\nf 2/1 3/2 5/3\nf 3/2 4/2 5/3\nf 4/2 1/1 5/3\nf 1/1 3/2 2/1\nf 1/1 4/2 3/2
"""


def scene_of(folder, *objects):
    path = folder / "scene.yaml"
    path.write_text("format: 1\nflaws: []\nobjects:\n" + "".join(f"  - {entry}\n" for entry in objects))
    return load_scene(path)


def colors_at(scene, *points):
    color = EmbeddedBackend(scene, PANDA).camera.capture().color
    pixels = INTRINSICS.project(CAMERA_POSE.local(np.array(points))).round().astype(int)
    return [color_name(tuple(color[row, column].tolist())) for column, row in pixels]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "part.obj").write_text(PYRAMID)
    (tmp_path / "part.mtl").write_text("newmtl skin\nmap_Kd skin.png\n")
    Image.fromarray(
        np.repeat([[[200, 30, 30], [30, 60, 200]]], 8, axis=1).repeat(8, axis=0).astype(np.uint8)
    ).save(tmp_path / "skin.png")
    return tmp_path


def test_a_mesh_shows_its_texture_unless_it_is_given_a_colour(folder):
    sides = (0.52, -0.015, 0.013), (0.52, 0.015, 0.013)
    assert colors_at(scene_of(folder, MESH + "}"), *sides) == ["red", "blue"]
    assert colors_at(scene_of(folder, MESH + ", color: green}"), *sides) == ["green", "green"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_material_file_reads_however_it_was_saved(folder, encoding):
    (folder / "part.mtl").write_bytes("newmtl skin\r\n# Stück\r\nmap_Kd skin.png\r\n".encode(encoding))
    assert colors_at(scene_of(folder, MESH + "}"), (0.52, -0.015, 0.013)) == ["red"]


@pytest.mark.parametrize("name", ["part.mtl", "skin.png"])
def test_a_missing_material_or_texture_is_named(folder, name):
    (folder / name).unlink()
    with pytest.raises(InputError, match=f"needs the file {name}"):
        scene_of(folder, MESH + "}")


def test_a_mesh_stands_on_the_table_at_the_size_that_it_is_given(folder):
    solid = EmbeddedBackend(scene_of(folder, MESH + ", size: [0.1, 0.08, 0.02]}"), PANDA).truth()["m"]
    assert (*solid.shape.size, *solid.center) == pytest.approx((0.1, 0.08, 0.02, 0.5, 0, 0.01), abs=0.001)


def test_a_hollow_mesh_is_not_felt_as_its_hull(folder):
    trimesh.creation.annulus(0.04, 0.055, 0.03).export(folder / "part.obj")
    cube = "{name: c, shape: box, size: [0.03, 0.03, 0.03], color: red, at: [0.5, 0]}"
    sim = EmbeddedBackend(scene_of(folder, MESH + "}", cube), PANDA)
    sim.advance(0.5)
    assert [solid.center.tolist() for solid in sim.truth().values()] == [
        pytest.approx((0.5, 0, 0.015), abs=0.003)
    ] * 2


def test_a_run_directory_keeps_the_mesh_and_its_texture(folder):
    scene = scene_of(folder, MESH + "}")
    EmbeddedBackend(scene, PANDA, directory=folder).close()
    (kept,) = kept_scene(folder).objects
    assert (kept.mesh, kept.finish) == (scene.objects[0].mesh, scene.objects[0].finish)


def test_a_label_is_a_band_round_the_middle(folder):
    can = "{name: c, shape: cylinder, size: [0.06, 0.06, 0.12], color: green, at: [0.5, 0], "
    can += "print: {motif: label, colors: [red]}}"
    assert colors_at(scene_of(folder, can), *((0.53, 0, z) for z in (0.01, 0.06, 0.11))) == [
        "green",
        "red",
        "green",
    ]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{name: m, shape: mesh, at: [0.5, 0]}", r"scene\.yaml:4: .*needs one"),
        (MESH.replace("part", "other") + "}", r"other\.obj: there is no such file"),
        (MESH + ", print: {motif: paisley, colors: [red]}}", r"scene\.yaml:4: .*stripes"),
        (
            "{name: m, shape: box, size: [0.04, 0.04, 0.04], at: [0.5, 0]}",
            r"scene\.yaml:4: .*color is missing",
        ),
    ],
)
def test_what_cannot_be_built_is_refused(folder, entry, message):
    with pytest.raises(InputError, match=message):
        scene_of(folder, entry)


def test_a_mesh_in_millimetres_needs_a_size(folder):
    trimesh.creation.box((40, 40, 40)).export(folder / "part.obj")
    with pytest.raises(InputError, match="40 long, which cannot be metres; give a size"):
        scene_of(folder, MESH + "}")


def test_other_simulators_refuse_what_they_would_draw_wrongly(folder):
    with pytest.raises(InputError, match="Gazebo has no meshes"):
        refuse_unsupported(scene_of(folder, MESH + "}"), "Gazebo")
