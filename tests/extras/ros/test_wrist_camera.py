"""A second camera on the simulated arm's wrist."""

import numpy as np
import pytest

from robostream_bt.cameras.rig import CameraRig
from robostream_bt.errors import ComponentError
from robostream_sim.layout import WRIST_POSE

WRIST = {
    "wrist_color_topic": "camera/wrist/color/image_raw",
    "wrist_depth_topic": "camera/wrist/aligned_depth_to_color/image_raw",
    "wrist_info_topic": "camera/wrist/color/camera_info",
}


def test_its_frames_have_the_pose_that_the_joints_and_its_mount_give(simulator, connect):
    backend = connect(**WRIST)
    frame = CameraRig.of(backend).capture("wrist")
    true = backend.robot.tool_pose(backend.arm.state().positions) @ WRIST_POSE
    assert np.allclose(frame.camera_to_base.matrix, true.matrix, atol=0.01)
    points = frame.camera_to_base.apply((frame.intrinsics.rays * frame.depth[..., None])[frame.depth > 0])
    assert np.mean(np.abs(points[:, 2]) < 0.01) > 0.3  # the table


def test_one_that_is_silent_is_named_before_anything_moves(simulator, connect):
    with pytest.raises(ComponentError, match="set 'wrist_depth_topic'"):
        connect(**WRIST | {"wrist_depth_topic": "nowhere"}, connect_timeout=6.0).connect()
