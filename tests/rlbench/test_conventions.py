import ast
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from robostream_bt.errors import InputError
from robostream_bt.geometry import Pose
from robostream_sim.rlbench import worker
from robostream_sim.rlbench.base_frame import fit_mounting
from robostream_sim.rlbench.observation import decode
from worlds import PANDA

RECORDED = Path(__file__).parents[3] / "shared" / "data" / "rlbench"
BASE = Pose.at((-0.27, -0.01, 0.75))


@pytest.fixture(scope="module")
def recorded():
    """A real observation's misc, its frame, and each pixel's place in RLBench's world."""
    if not RECORDED.is_dir():
        pytest.skip(f"RLBench's recorded observation is not at {RECORDED}")
    misc = json.loads((RECORDED / "observation.json").read_text())
    color, packed = (np.array(Image.open(RECORDED / f"front_{name}.png")) for name in ("rgb", "depth"))
    frame = decode(color, packed @ (65536, 256, 1) / (2**24 - 1), misc, BASE)
    return misc, frame, (BASE @ frame.camera_to_base).apply(frame.intrinsics.rays * frame.depth[..., None])


def test_the_real_table_is_level_at_its_height(recorded):
    assert np.abs(recorded[2][90:126, 10:118, 2] - 0.75).max() < 0.0005


def test_the_real_red_sphere_is_at_the_target(recorded):
    misc, frame, points = recorded
    red, green, blue = np.moveaxis(frame.color.astype(int), 2, 0)
    sphere = points[(red > 100) & (red > 3 * green) & (red > 3 * blue)]
    assert len(sphere) > 3
    assert np.median(np.linalg.norm(sphere - misc["target_position"], axis=1)) < 0.03


def test_a_real_frame_has_positive_focal_lengths_and_y_down(recorded):
    frame = recorded[1]
    assert min(frame.intrinsics.fx, frame.intrinsics.fy) > 0
    assert frame.camera_to_base.rotation[2, 1] < -0.9


def test_the_far_plane_is_no_reading():
    parts = {"intrinsics": np.diag([-1, -1, 1]), "extrinsics": np.eye(4), "near": 1.0, "far": 3.0}
    misc = {f"front_camera_{name}": value for name, value in parts.items()}
    assert decode(None, np.array([[0.0, 0.5, 1.0]]), misc, Pose()).depth.tolist() == [[1.0, 2.0, 0.0]]


def axes(angles, scale=1.0):
    links = PANDA.link_poses(angles, 0.0)
    frames = [BASE @ links[joint.child] @ Pose.at((0, 0, 0.03), yaw=1.0) for joint in PANDA.arm_joints]
    finger = links[PANDA.tool] @ Pose.at((0, 0, 0), roll=np.pi / 2)
    return np.array([Pose(f.position * scale, f.rotation).matrix for f in frames]), finger.matrix


def test_the_base_and_each_joint_zero_are_found_from_the_axes():
    zeros, positions = (
        np.array([0.02, -0.03, 0, -0.07, 0.05, 0.1, -0.78]),
        np.array([0, 0.17, 0, -0.87, 0, 1.2, 0.8]),
    )
    mounting = fit_mounting(PANDA, positions, *axes(positions + zeros))
    assert mounting.base.position == pytest.approx(BASE.position, abs=1e-5)
    assert mounting.zeros == pytest.approx(zeros, abs=1e-5)


def test_a_robot_of_another_size_is_refused():
    with pytest.raises(InputError, match="not RLBench's Panda"):
        fit_mounting(PANDA, PANDA.home, *axes(PANDA.home, scale=1.1))


@pytest.mark.parametrize(
    "path", sorted(Path(worker.__file__).parent.glob("*.py")), ids=lambda path: path.name
)
def test_the_worker_needs_only_an_old_python_with_rlbench(path):
    nodes = list(ast.walk(ast.parse(path.read_text(), feature_version=(3, 8))))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    imported += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {name.partition(".")[0] for name in imported} <= {
        *sys.stdlib_module_names,
        "numpy",
        "pyrep",
        "rlbench",
    }
