"""A backend's cameras by name."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest
from typer.testing import CliRunner

from robostream_bt import InputError, Routine, Status, replay
from robostream_bt.cameras.rig import CameraRig
from robostream_bt.catalogue import open_backend
from robostream_bt.cli.app import build_app
from robostream_bt.geometry.surfaces import signed_distance
from robostream_bt.perception.frames import read_written
from robostream_bt.robot import Trajectory
from robostream_bt.settings import Settings
from runs.support import SCENE, record_run, records


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "scene.yaml").write_text(SCENE)
    return tmp_path / "scene.yaml"


@pytest.mark.parametrize("robot", ["panda", "ur5e"])
def test_the_wrist_camera_moves_with_the_hand_and_sees_things_where_they_are(scene, robot):
    with closing(open_backend(Settings(robot=robot), scene)) as backend:
        rig, home = CameraRig.of(backend), backend.robot.home
        before = rig.capture("wrist")
        positions = np.array([home, home + 0.2 * np.eye(len(home))[0]])
        backend.arm.execute(Trajectory(np.array([0.0, 1.0]), positions, np.zeros_like(positions)))
        backend.advance(1.5)
        frame, cube = rig.capture("Wrist"), backend.truth()["blue"]
    assert (frame.camera_name, frame.depth.dtype) == ("wrist", np.float32)
    assert frame.camera_to_base.angle_to(before.camera_to_base) == pytest.approx(0.2, abs=0.01)
    blue = (frame.color[..., 2] > 3 * frame.color[..., 0].astype(int)) & (frame.depth > 0)
    points = frame.camera_to_base.apply(frame.intrinsics.rays[blue] * frame.depth[blue][:, None])
    assert len(points) > 50
    assert np.median(np.abs(signed_distance(cube, points))) < 0.004


def test_looking_through_one_camera_changes_no_frame_of_another(scene):
    plain, looked = (CameraRig.of(open_backend(Settings(), scene)) for _ in range(2))
    looked.capture("wrist")
    assert np.array_equal(plain.capture().depth, looked.capture("fixed").depth)


def test_a_backends_camera_is_the_first_whether_or_not_it_names_any():
    own, other = object(), object()
    assert CameraRig.of(SimpleNamespace(camera=own)).cameras == {"main": own}
    rig = CameraRig.of(SimpleNamespace(camera=own, cameras={"side": other, "front": own}))
    assert list(rig.cameras.items()) == [("front", own), ("side", other)]


def test_a_snapshot_is_of_the_camera_that_is_named(scene, tmp_path):
    def snapshot(name):
        arguments = ["snapshot", "--scene", str(scene), "--camera", name, "--out", str(tmp_path / name)]
        CliRunner().invoke(build_app(), arguments, catch_exceptions=False)
        return read_written(tmp_path / name)

    frame = snapshot("wrist")
    assert (frame.camera_name, frame.intrinsics.width) == ("wrist", 320)
    with pytest.raises(InputError, match="no camera 'rist'; did you mean 'wrist'"):
        snapshot("rist")


class SeesFromTheWrist(Routine):
    def run(self):
        frame, _ = yield from self.context.camera.take("wrist")
        return Status.SUCCESS if frame.camera_name == "wrist" else Status.FAILURE


def test_the_journal_says_which_camera_took_each_frame_and_a_replay_has_it_again(tmp_path):
    assert record_run(tmp_path, SeesFromTheWrist()).report["status"] == "success"
    jobs = [job for record in records(tmp_path / "run", "inbox") for job in record.get("jobs", ())]
    assert [heard[0]["value"]["camera"] for _, name, heard in jobs if name == "camera"] == ["fixed", "wrist"]
    assert records(tmp_path / "run", "start")[0]["cameras"] == ["fixed", "wrist"]
    assert replay(tmp_path / "run", SeesFromTheWrist).divergence is None
