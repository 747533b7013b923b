"""Arms that are no Franka."""

import json
import math
import subprocess

import pytest
from cell import end, start_node, until
from sensor_msgs.msg import JointState

from arms import CLOSING, own_arm
from robostream_bt.ros.streams import JointStream

SCENE = """format: 1
objects:
  - {name: cube, shape: box, size: [0.04, 0.04, 0.04], color: red, at: [0.5, 0.1]}
  - {name: mark, shape: marker, size: [0.08, 0.08, 0.001], color: green, at: [0.5, -0.1]}
"""


def test_a_six_axis_arm_whose_fingers_count_as_they_close_does_a_task(config_file, tmp_path):
    own_arm(tmp_path, CLOSING)
    robot, scene = tmp_path / "arm.yaml", tmp_path / "scene.yaml"
    scene.write_text(SCENE)
    clock = {"publish_clock": True, "real_time_factor": 2.0, "frame_rate": 1.5}
    simulator = start_node("simulator", namespace="six", robot=str(robot), scene=str(scene), **clock)
    config = config_file(namespace="six", mode_topic="")
    command = ["robostream", "run", "--goal", "on(red cube, green marker)", "--no-approve", "--json"]
    command += ["--backend", "ros", "--robot", robot, "--backend-config", config]
    try:
        run = subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, timeout=600, check=False)
    finally:
        end(simulator)
    result = json.loads(run.stdout)
    assert (result["status"], result["reason"], len(result["steps"])) == ("success", None, 1)


def test_an_endless_joint_counts_on_where_its_driver_wraps_it(probe):
    stream = JointStream(probe, "wrapping", "joint_topic", 60.0, ["endless", "bounded"], ["endless"])
    publisher = probe.node.create_publisher(JointState, "wrapping", 1)
    for angle in (3.1, -3.1):
        message = JointState(name=["endless", "bounded"], position=[angle, angle])
        until(
            lambda m=message: (publisher.publish(m), stream.poll(), stream.positions[1] == m.position[1])[-1]
        )
    assert stream.positions == pytest.approx([math.tau - 3.1, -3.1])
