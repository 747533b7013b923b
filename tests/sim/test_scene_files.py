import math

import pytest

from robostream_bt.errors import InputError
from robostream_sim.scene import load_scene

SCENE = """\
format: 1
objects:
  - {name: o1, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.50, 0.10], yaw: 20}
  - {name: o2, shape: cylinder, size: [0.03, 0.03, 0.05], color: [40, 90, 200], on_top_of: o1}
  - {name: o3, shape: cup, size: [0.06, 0.06, 0.07], color: brown, at: [0.45, -0.15]}
disturbances:
  - {after_step: 2, move: o2, to: [0.42, 0.22]}
"""


def read(tmp_path, text, seed=0):
    (tmp_path / "scene.yaml").write_text(text)
    return {item.name: item for item in load_scene(tmp_path / "scene.yaml", seed).objects}


def adding(line):
    return SCENE.replace("disturbances:", f"  - {{name: o4, color: green, {line}}}\ndisturbances:")


def test_an_object_on_top_of_another_stands_on_its_middle(tmp_path):
    objects = read(tmp_path, SCENE)
    assert objects["o2"].solid.center == pytest.approx([0.5, 0.1, 0.065])
    assert objects["o1"].solid.yaw == pytest.approx(math.radians(20))


def test_the_seed_shades_a_colour_word_but_not_given_rgb(tmp_path):
    first, second = read(tmp_path, SCENE, 1), read(tmp_path, SCENE, 2)
    assert first["o1"].rgb != second["o1"].rgb
    assert first["o2"].rgb == second["o2"].rgb == (40, 90, 200)


def test_a_pitched_cylinder_lies_on_the_table(tmp_path):
    lying = read(tmp_path, adding("shape: cylinder, size: [0.03, 0.03, 0.08], at: [0.6, 0], pitch: 90"))
    assert (lying["o4"].solid.bottom, lying["o4"].solid.top) == pytest.approx((0, 0.03))


@pytest.mark.parametrize(
    ("shape", "height", "floor"), [("marker", 0.001, 0.0), ("marker", 0.004, 0.004), ("tray", 0.02, 0.003)]
)
def test_an_object_at_a_marker_or_tray_stands_on_it(tmp_path, shape, height, floor):
    objects = read(tmp_path, adding(f"shape: {shape}, size: [0.1, 0.1, {height}], at: [0.5, 0.1]"))
    assert objects["o1"].solid.bottom == pytest.approx(floor)


def test_an_object_may_start_under_a_cup(tmp_path):
    objects = read(tmp_path, adding("shape: box, size: [0.03, 0.03, 0.03], at: [0.45, -0.15]"))
    assert objects["o3"].solid.bottom == objects["o4"].solid.bottom == pytest.approx(0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[0.45, -0.15]", "[0.52, 0.10]", r":5: o3 overlaps o1"),
        ("[0.45, -0.15]", "[1.5, 0]", r":5: o3 .* out of the arm's reach"),
        (", at: [0.45, -0.15]", "", r":5: .*say where it stands"),
        ("on_top_of: o1", "on_top_of: o9", r":4: no object is named 'o9'"),
        ("at: [0.50, 0.10]", "on_top_of: o2", r":3: on_top_of goes in a circle"),
        ("name: o3", "name: o1", r":5: two objects are named 'o1'"),
        ("shape: cup", "shape: cone", r":5: objects\[2\].shape: .*'cone'.* prism"),
        ("[40, 90, 200]", "[0.1, 0.3, 0.8]", r":4: .*whole numbers from 0 to 255"),
        ("[0.04, 0.04, 0.04]", "[0.04, 0, 0.04]", r":3: .*metres"),
        ("move: o2", "move: o7", r":7: no object is named 'o7'"),
        ("after_step: 2, ", "", r":7: .*after_step or during_step"),
        ("format: 1\n", "", r":1: format: this is required"),
    ],
)
def test_a_broken_scene_is_refused_with_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError, match=r"scene\.yaml" + message):
        read(tmp_path, SCENE.replace(old, new))
