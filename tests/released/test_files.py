"""Trees, scenes, cells, robots, cameras and settings that were stored for release 0.1.0 mean the same."""

import json
from pathlib import Path

import numpy as np
import pytest
import yaml

from released.support import RELEASED
from robostream_bt import open_run
from robostream_bt.perception import read_frame
from robostream_bt.robot import load_cell, load_robot
from robostream_bt.settings import load_settings
from runs.support import fault


@pytest.mark.parametrize("tree", ["executive.xml", "recovery.xml", "fill-kit.xml"])
def test_a_copy_of_a_shipped_tree_passes_the_check(robostream, tree):
    robostream("check", f"trees/{tree}")


def test_a_copy_of_the_executives_loop_reaches_a_goal(here):
    options = {"scene": "examples/row.scene.yaml", "goal": "on(green cube, red cube)"}
    with open_run("trees/executive.xml", **options) as run:
        assert run.execute().status == "success"
    assert fault(run, "on(green, red)") is None


@pytest.mark.parametrize(
    "scene", ["files/scene.yaml", "examples/kitchen.scene.yaml", "trees/fill-kit.scene.yaml"]
)
def test_a_scene_puts_its_objects_where_it_says(here, scene):
    with open_run(scene=scene, goal="restored(all)") as run:
        truth = run.executive.context.backend.annotate({"steps": []})["truth"]
    for entry in yaml.safe_load(Path(scene).read_text())["objects"]:
        assert entry["name"] in truth
        if "at" in entry and entry["shape"] in ("box", "cup", "tray", "marker"):
            assert truth[entry["name"]][:2] == pytest.approx(entry["at"], abs=0.001)


def test_a_cell_keeps_all_that_it_says():
    cell = load_cell(RELEASED / "files/cell.yaml")
    assert (cell.table_height, list(cell.fixtures)) == (0.0, ["grey block"])
    assert (list(cell.workspace.max), list(cell.keep_out[0].min)) == ([0.7, 0.35, 0.4], [0.6, 0.2, 0.0])
    assert [(place.name, list(place.at[:2]), place.yaw) for place in cell.places] == [
        ("slot 3", [0.4, -0.2], 90)
    ]
    assert [(entry.name, list(entry.size)) for entry in cell.objects] == [("mug", [0.07] * 3)]


def test_a_robot_file_gives_its_arm():
    robot = load_robot(str(RELEASED / "files/arm.yaml"))
    assert np.degrees(robot.home) == pytest.approx([-28, -113, 76, -53, -90, -118])
    assert robot.max_width == pytest.approx(0.085, abs=0.001)


def test_a_camera_file_gives_its_frame_a_pose_and_metres():
    folder = RELEASED / "runs/finished/frames/00001"
    frame = read_frame(folder / "color.png", folder / "depth.png", folder / "camera.json")
    stored = json.loads((folder / "camera.json").read_text())
    assert (frame.intrinsics.fx, frame.intrinsics.cy) == (525, 239.5)
    assert frame.camera_to_base.position == pytest.approx(np.array(stored["camera_to_base"])[:3, 3])
    assert np.median(frame.depth) == pytest.approx(0.9, abs=0.1)


def test_every_setting_is_taken():
    path = RELEASED / "files/robostream.yaml"
    stored = yaml.safe_load(path.read_text()) | {"cell": str(path.with_name("cell.yaml"))}
    assert stored.items() <= load_settings({}, path).model_dump(mode="json").items()
