"""Imports ROS packages, and says how to get one that is missing."""

from __future__ import annotations

import importlib.util
from typing import Any

from robostream_bt.errors import ComponentError

_REMEDIES = {
    "rclpy": "install ROS 2 Jazzy or Kilted, and source its setup.bash before the venv "
    "(see docs/guides/a-real-arm.md)",
    "robostream_interfaces": "build interfaces/ with colcon, and source install/setup.bash "
    "(see docs/guides/a-real-arm.md)",
    "franka_msgs": "build and source franka_ros2, or for another arm set 'gripper', and 'mode_topic' to \"\"",
    "ur_dashboard_msgs": "sudo apt install ros-$ROS_DISTRO-ur, or without it set 'mode_topic' to \"\"",
    "epick_msgs": "build and source ros2_epick_gripper",
}


def is_installed(package: str) -> bool:
    """A mere folder of that name, which Python takes for a namespace package, does not count."""
    return (spec := importlib.util.find_spec(package)) is not None and spec.origin is not None


def require(module: str) -> Any:
    """The module, or ComponentError."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        remedy = _REMEDIES.get(package, f"sudo apt install ros-$ROS_DISTRO-{package.replace('_', '-')}")
        raise ComponentError(f"the ROS package {package} cannot be imported ({error}); {remedy}") from None
