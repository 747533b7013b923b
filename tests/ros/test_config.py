import sys
from pathlib import Path

import pytest
import yaml

from robostream_bt.errors import ComponentError, InputError
from robostream_bt.robot import BackendOptions, load_robot
from robostream_bt.ros.backend import open_backend
from robostream_bt.ros.config import RosConfig, load_config
from robostream_bt.settings import Settings

ROOT = Path(__file__).parents[2]


def test_without_ros_the_backend_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "rclpy", None)
    with pytest.raises(ComponentError, match="install ROS 2 Jazzy or Kilted"):
        open_backend(BackendOptions(load_robot("fr3")))


def test_files_are_found_beside_the_config_and_a_serial_number_is_no_file(tmp_path):
    (tmp_path / "ros.yaml").write_text(
        "Camera: RealSense\nrealsense: 832112070000\ncalibration: camera.json\n"
    )
    config = load_config(tmp_path / "ros.yaml")
    assert (config.camera, config.realsense) == ("realsense", "832112070000")
    assert config.calibration == str(tmp_path / "camera.json")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("color_topic: my camera/image", "is no ROS name"),
        ("namespace: 1st", "is no ROS name"),
        ("namespace:", "it has no value"),
        ("gripper: vacuum", "'franka', 'parallel', 'command' or 'trajectory'"),
        ("state_timeout: 0", "state_timeout"),
        ("watchdogg: false", "did you mean 'watchdog'"),
    ],
)
def test_a_bad_value_is_named_with_its_line(tmp_path, line, reason):
    (tmp_path / "ros.yaml").write_text(f"format: 1\n{line}\n")
    with pytest.raises(InputError, match=f"ros.yaml:2: .*{reason}"):
        load_config(tmp_path / "ros.yaml")


@pytest.mark.parametrize("name", ["executive.yaml", "simulator.yaml"])
def test_the_shipped_parameter_files_set_only_what_exists(name):
    (node,) = yaml.safe_load((ROOT / "config" / name).read_text()).values()
    assert node["ros__parameters"].keys() <= {"runs", *RosConfig.model_fields, *Settings.model_fields}


def test_someone_elses_run_cannot_raise_the_collision_thresholds(tmp_path):
    (tmp_path / "ros.yaml").write_text("collision_force: 200")
    with pytest.raises(InputError, match="would raise the arm's collision thresholds"):
        open_backend(BackendOptions(load_robot("fr3"), config=tmp_path / "ros.yaml", trusted=False))
