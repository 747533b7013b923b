"""Everyday objects, mechanisms and the camera in scene files."""

import math
import threading
from pathlib import Path

import mujoco
import numpy as np
import pytest

from robostream_bt.errors import InputError
from robostream_bt.robot import load_robot
from robostream_sim.embedded.backend import EmbeddedBackend
from robostream_sim.embedded.camera import RayCamera
from robostream_sim.embedded.physics import Physics
from robostream_sim.scene import load_scene
from robostream_sim.sensor import Sensor

KITCHEN = Path(__file__).parents[2] / "examples" / "kitchen.scene.yaml"
PANDA = load_robot("panda")
DRAWER = "{name: d, shape: drawer, size: [0.14, 0.15, 0.07], color: red, at: [0.45, 0]}"
CUBE = "{name: c, shape: box, size: [0.03, 0.03, 0.03], color: red, "


def scene_of(tmp_path, *objects, more=""):
    path = tmp_path / "scene.yaml"
    path.write_text("format: 1\nobjects:\n" + "".join(f"  - {entry}\n" for entry in objects) + more)
    return load_scene(path)


def shoved(physics, name, force, seconds):
    physics.data.xfrc_applied[physics.bodies[name], :3] = force
    physics.data.qvel[:] += 1e-9  # wakes what is asleep
    mujoco.mj_step(physics.model, physics.data, round(seconds / physics.model.opt.timestep))
    return physics.solid(name)


def test_every_kind_of_object_stands_still_as_the_file_has_it():
    scene = load_scene(KITCHEN)
    backend = EmbeddedBackend(scene, PANDA)
    backend.advance(1.0)
    for item in scene.objects:
        assert math.dist(backend.truth()[item.name].center, item.solid.center) < 0.0005, item.name


def test_size_is_the_outer_extent_of_an_everyday_object():
    sizes = {item.name: item.solid.shape.size for item in load_scene(KITCHEN).objects}
    assert sizes["mug"] == pytest.approx((0.085, 0.06, 0.07))
    assert sizes["spoon"] == pytest.approx((0.13, 0.036, 0.014))
    assert sizes["carrot"] == pytest.approx((0.11, 0.028, 0.028))


def test_parts_make_one_body_that_stands_on_the_table(tmp_path):
    parts = (
        "[{shape: box, size: [0.1, 0.02, 0.02]}, {shape: box, size: [0.02, 0.06, 0.02], at: [0.06, 0, 0]}]"
    )
    (hammer,) = scene_of(
        tmp_path, f"{{name: h, shape: parts, parts: {parts}, color: red, at: [0.5, 0]}}"
    ).objects
    assert hammer.solid.shape.size == pytest.approx((0.12, 0.06, 0.02))
    assert hammer.solid.center == pytest.approx((0.5, 0, 0.01))


def test_a_drawer_slides_to_its_stop_and_takes_its_load_along():
    scene = load_scene(KITCHEN)
    physics, (drawer, _, cube) = Physics(scene, PANDA), scene.objects[:3]
    assert drawer.slid(shoved(physics, "drawer", (-3, 0, 0), 1.5)) == pytest.approx(0, abs=0.001)
    assert physics.solid("cube").center[0] == pytest.approx(cube.solid.center[0] - 0.1, abs=0.01)


def test_a_button_switches_under_a_firm_push_only_and_springs_back():
    physics = Physics(load_scene(KITCHEN), PANDA)
    for force, pressed in ((2, set()), (6, {"button"}), (0, set())):
        shoved(physics, "button", (0, 0, -force), 0.3)
        assert physics.pressed() == pressed


def test_a_block_slides_onto_a_thin_marker(tmp_path):
    marker = "{name: m, shape: marker, size: [0.1, 0.1, 0.001], color: green, at: [0.5, 0]}"
    physics = Physics(
        scene_of(tmp_path, marker, CUBE.replace("0.03, 0.03, 0.03", "0.06, 0.06, 0.02") + "at: [0.41, 0]}"),
        PANDA,
    )
    block = shoved(physics, "c", (0.6, 0, 0), 0.3)
    assert block.center[0] > 0.45
    assert block.height == pytest.approx(0.02, abs=0.002)


def test_the_camera_is_where_the_scene_puts_it(tmp_path):
    scene = scene_of(tmp_path, DRAWER, more="camera: {at: [1.0, 0, 0.7], looking_at: [0.5, 0, 0], turn: 90}")
    position = EmbeddedBackend(scene, PANDA).camera.capture().camera_to_base.position
    assert np.linalg.norm(position - (0.5, 0.5, 0.7)) < 0.003


@pytest.mark.parametrize(
    ("second", "more", "message"),
    [
        (CUBE + "inside: d, at: [0.6, 0]}", "", ":4: c does not fit inside d"),
        (CUBE + "inside: e}", "", ":4: no object is named 'e'"),
        (CUBE + "at: [0.6, 0.2], open: 0.1}", "", ":4: .*open goes with shape: drawer"),
        (CUBE.replace("name: c", "name: d cabinet") + "at: [0.6, 0.2]}", "", ":3: its housing is named"),
        (CUBE.replace("box", "mug") + "at: [0.6, 0.2]}", "", ":4: .*a mug's size is"),
        (CUBE.replace("box", "parts") + "at: [0.6, 0.2]}", "", ":4: .*takes a list of parts"),
        (DRAWER.replace("name: d", "open: 0.5, name: e"), "", ":4: .*from 0 to 0.112"),
        (CUBE + "inside: d}", "disturbances: [{after_step: 1, move: d}]", ":5: d is fixed to the table"),
        (CUBE + "inside: d}", "camera: {at: [1, 0, 0]}", ":5: .*must look down"),
    ],
)
def test_what_cannot_be_built_is_refused_with_line_and_cause(tmp_path, second, more, message):
    with pytest.raises(InputError, match=r"scene\.yaml" + message):
        scene_of(tmp_path, DRAWER, second, more=more)


def test_a_picture_is_the_same_whatever_was_drawn_before():
    scene = load_scene(KITCHEN)
    physics, lock = Physics(scene, PANDA), threading.Lock()
    used, fresh = (RayCamera(physics, 0, lock) for _ in range(2))
    used.picture()
    physics.put("mug", physics.solid("mug").pose.shifted((0.2, -0.05, 0)))
    used.sensor = Sensor(0, flaws=used.sensor.flaws)
    after, first = used.capture(), fresh.capture()
    assert np.array_equal(after.color, first.color)
    assert np.array_equal(after.depth, first.depth)
