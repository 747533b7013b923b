"""The camera's topics, published from here."""

import json
from contextlib import closing

import numpy as np
import pytest
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image

from robostream_bt.errors import ComponentError
from robostream_bt.ros.connection import Connection
from robostream_bt.ros.messages import header, image

TOPICS = {"color_topic": "color", "depth_topic": "depth", "info_topic": "info"}
HERE = TOPICS | {"namespace": "bench", "use_sim_time": False}


@pytest.fixture
def camera():
    """Best effort, as many drivers publish. Each colour image shows its number, and so does its depth, which
    follows two images late. Gives what can be changed about it."""
    state = {"skew": 0.0, "age": 0.0, "sent": []}
    with closing(Connection.anonymous("camera", "bench")) as connection:
        color, depth, info = (
            connection.node.create_publisher(kind, topic, qos_profile_sensor_data)
            for kind, topic in zip((Image, Image, CameraInfo), TOPICS.values(), strict=True)
        )

        def publish():
            number, time = len(state["sent"]) % 200 + 1, connection.now() - state["age"]
            state["sent"].append((number, time))
            info.publish(CameraInfo(width=8, height=6, k=[9.0, 0.0, 4.0, 0.0, 9.0, 3.0, 0.0, 0.0, 1.0]))
            color.publish(image(np.full((6, 8, 3), number, np.uint8), "rgb8", header(time, "eye")))
            number, time = state["sent"][-3:][0]
            depth.publish(image(np.full((6, 8), number, "<u2"), "16UC1", header(time + state["skew"], "eye")))

        connection.every(0.05, publish)
        connection.start()
        yield state


@pytest.fixture
def calibration(tmp_path):
    pose = [[1, 0, 0, 0.5], [0, -1, 0, 0], [0, 0, -1, 0.9], [0, 0, 0, 1]]
    lens = {"width": 8, "height": 6, "fx": 9, "fy": 9, "cx": 4, "cy": 3, "depth_scale": 0.001}
    (tmp_path / "camera.json").write_text(json.dumps(lens | {"camera_to_base": pose}))
    return "camera.json"


def test_a_frame_is_one_moments_colour_and_depth_from_after_the_call(camera, connect, calibration):
    backend = connect(**HERE, calibration=calibration)
    for _ in range(3):
        asked = backend.now()
        frame = backend.camera.capture()
        assert frame.time >= asked
        assert round(frame.depth[0, 0] * 1000) == frame.color[0, 0, 0]
    assert frame.camera_to_base.position.tolist() == [0.5, 0, 0.9]


def test_a_camera_that_is_not_in_tf_gives_frames_without_a_pose(camera, connect):
    assert connect(**HERE).camera.capture().camera_to_base is None


@pytest.mark.parametrize(
    ("fault", "reason"), [({"skew": -1.013}, "enable_sync:=true"), ({"age": 60.0}, "synchronise the clocks")]
)
def test_stamps_that_do_not_fit_are_explained(camera, connect, fault, reason):
    camera.update(fault)
    with pytest.raises(ComponentError, match=reason):
        connect(**HERE, connect_timeout=3.0, stamp_tolerance=0.001).camera.capture()


def test_a_realsense_recording_stands_in_for_the_topics(connect, calibration, tmp_path):
    from software_camera import COLOR, SoftwareCamera

    SoftwareCamera().record(tmp_path / "scene.db3", range(60))
    frame = connect(
        **HERE, camera="realsense", realsense="scene.db3", calibration=calibration
    ).camera.capture()
    assert (frame.intrinsics.width, frame.camera_to_base.position[2]) == (COLOR.width, 0.9)
